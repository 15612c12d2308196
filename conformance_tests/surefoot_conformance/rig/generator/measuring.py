"""What the oracle says of a recording: how each character lies to still things, movers and other characters."""

import itertools
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

import surefoot as sf
from surefoot_conformance.rig import oracle
from surefoot_conformance.rig.generator.plan import Block, Plan
from surefoot_conformance.rig.oracle import Floats
from surefoot_conformance.rig.walker import DEEPEST, SHAPES

_DIRECTIONS = np.array([way for way in itertools.product((-1.0, 0.0, 1.0), repeat=3) if any(way)])
_DETOURS = np.concatenate([_DIRECTIONS * reach for reach in (0.25, 0.5)])


class Path:
    """Where a block is at each of a plan's times."""

    def __init__(self, block: Block, times: Floats) -> None:
        rotations, self.centres = block.poses(times)
        self.block, self.matrices = block, rotations.as_matrix()
        turned = np.einsum("fij,tcj->ftci", self.matrices, oracle.box_triangles(block.half))
        self.triangles = turned + self.centres[:, None, None]
        steps = np.diff(self.triangles, axis=0, prepend=self.triangles[:1])
        self.travel = np.linalg.norm(steps, axis=-1).max(axis=(1, 2))

    def is_steady(self) -> NDArray[np.bool_]:
        """Whether all its points have kept one and the same velocity up to each time."""
        steps = np.diff(self.triangles, axis=0)
        is_changed = np.abs(steps - steps[0, 0, 0]).max(axis=(1, 2, 3)) > 1e-9
        return np.append(True, ~np.logical_or.accumulate(is_changed))

    def local(self, points: Floats) -> Floats:
        return np.einsum("fij,fi->fj", self.matrices, points - self.centres)

    def distances(self, points: Floats) -> Floats:
        return oracle.to_box(self.block.half, self.local(points))

    def depths(self, shape: sf.Shape, centres: Floats, turns: Floats | None = None) -> Floats:
        """The block is solid, so a shape that is wholly inside it is deep too."""
        by_centre = oracle.half_extents(shape).min() - self.distances(centres)
        return np.maximum(turned_depths(shape, centres, turns, self.triangles), by_centre)


def turned_depths(shape: sf.Shape, centres: Floats, turns: Floats | None, triangles: Floats) -> Floats:
    """The depth of a shape in each frame's own triangles, when it is turned by each frame's matrix in `turns`."""
    if turns is None:
        return oracle.moving_depths(shape, centres, triangles)
    return oracle.moving_depths(shape, 0 * centres, (triangles - centres[:, None, None]) @ turns[:, None])


def separations(plan: Plan, who: int, own: Floats, everyone: Floats) -> Iterator[tuple[int, Floats]]:
    """Each character that blocks `who`, and its distance in each row of the centres."""
    shape = SHAPES[plan.characters[who].shape]
    for other, character in enumerate(plan.characters):
        if other != who and plan.company != "alone":
            yield other, oracle.separations(shape, SHAPES[character.shape], own - everyone[:, other])


def went_through(shape: sf.Shape, centres: Floats, triangles: Floats) -> NDArray[np.bool_]:
    """Whether the centre came to each place through a triangle.

    A long move may slide round a corner that its chord cuts, so a chord with a short way round is excused.
    """
    through = np.zeros(len(centres), bool)
    lengths = np.linalg.norm(np.diff(centres, axis=0), axis=1)
    # After a shorter move through a triangle, the shape is still deep in it.
    for row in np.flatnonzero(lengths > oracle.half_extents(shape).min() / 2):
        start, end = centres[row], centres[row + 1]
        if oracle.crosses(start, end, triangles).any():
            vias = (start + end) / 2 + _DETOURS * lengths[row]
            vias = vias[oracle.depths(shape, vias, triangles) < DEEPEST, None]
            is_cut = oracle.crosses(start, vias, triangles) | oracle.crosses(vias, end, triangles)
            through[row + 1] = is_cut.any(axis=1).all()
    return through
