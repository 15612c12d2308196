"""A part is one Bullet shape: a convex solid, or a patch of a mesh. Bullet gets it on its first use."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from surefoot_pybullet._client import Client, bullet
from surefoot_pybullet._narrowphase.vectors import NO_TURN, ZERO, Quaternion, Vector
from surefoot_pybullet._spans import Floats

MARGIN = 1e-5
"""Bullet's default of 1 mm would round every corner by that much, and at 0 its searches break down."""

PATCH = 2048
"""The most triangles in a part. That is within every platform's limit on a mesh and on an answer."""

_BODY_WEIGHT = 40
_HIDDEN, _SHOWN, _ALL = 0, 1, -1


@dataclass(eq=False, slots=True)
class Part:
    """`centre` and `turn` place it in its shape's frame. `padding` is what Bullet adds to its surface."""

    geometry: int
    dimensions: dict[str, Any]
    box: Floats
    centre: Vector = ZERO
    turn: Quaternion = NO_TURN
    margin: float = MARGIN
    padding: float = 0.0
    triangles: int = 0
    shape_id: int = -1
    body_id: int = -1

    @property
    def weight(self) -> int:
        """The memory that Bullet holds for it, counted in triangles."""
        return _BODY_WEIGHT + self.triangles if self.body_id >= 0 else 0


class Stage(Client):
    """The client in which all parts rest, each about the origin, where floats are finest."""

    _shown = -1

    def load(self, part: Part) -> None:
        dimensions = {name: np.asarray(value).tolist() for name, value in part.dimensions.items()}
        part.shape_id = self.new_shape(part.geometry, **dimensions)
        # A shape's margin can be set only through a body, so one that is only a probe gets a body too.
        part.body_id = self.new_body(part.shape_id, baseOrientation=part.turn)
        bullet.changeDynamics(part.body_id, -1, collisionMargin=part.margin, physicsClientId=self.id)
        self._set_group(part.body_id, _HIDDEN)

    def show_only(self, part: Part) -> None:
        """Bullet casts rays against its whole world, so all other parts are filtered out."""
        if part.body_id < 0:
            self.load(part)
        if part.body_id != self._shown:
            if self._shown >= 0:
                self._set_group(self._shown, _HIDDEN)
            self._set_group(part.body_id, _SHOWN)
            self._shown = part.body_id

    def clear(self) -> None:
        bullet.resetSimulation(physicsClientId=self.id)
        self._shown = -1

    def _set_group(self, body: int, group: int) -> None:
        mask = _ALL if group else _HIDDEN
        bullet.setCollisionFilterGroupMask(body, -1, group, mask, physicsClientId=self.id)


def patches_of(vertices: Floats, faces: NDArray[np.int32]) -> list[Part]:
    """Halve a mesh along its longest side until each patch is small enough."""
    corners = vertices[faces]
    corners = corners[_has_area(corners)]
    centres, patches = corners.mean(axis=1), []
    waiting = [np.arange(len(corners))] if len(corners) else []
    while waiting:
        chosen = waiting.pop()
        if len(chosen) <= PATCH:
            patches.append(_patch(corners[chosen].reshape(-1, 3)))
            continue
        own, half = centres[chosen], len(chosen) // 2
        order = np.argpartition(own[:, np.ptp(own, axis=0).argmax()], half)
        waiting += [chosen[order[half:]], chosen[order[:half]]]
    return patches


def _has_area(corners: Floats) -> NDArray[np.bool_]:
    """Bullet would treat a triangle without area as a line that blocks."""
    a, b = corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]
    longer = np.maximum((a * a).sum(axis=1), (b * b).sum(axis=1))
    return np.linalg.norm(np.cross(a, b), axis=1) > 1e-12 * longer


def _patch(points: Floats) -> Part:
    box = np.array([points.min(axis=0), points.max(axis=0)])
    centre = box.mean(axis=0)
    dimensions = {"vertices": points - centre, "indices": np.arange(len(points), dtype=np.int32)}
    return Part(
        bullet.GEOM_MESH, dimensions, box, centre.tolist(), padding=MARGIN, triangles=len(points) // 3
    )
