"""What a manager holds, as things to draw."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from surefoot._character.character import Character
from surefoot._debug.triangles import as_mesh
from surefoot._geometry import checks
from surefoot._geometry.checks import Floats
from surefoot._geometry.compound import Compound, parts_of
from surefoot._geometry.scaling import unscaled
from surefoot._geometry.shapes import SURFACES, Heightfield, Mesh, Shape
from surefoot._geometry.vectors import Quat
from surefoot._manager.manager import CollisionManager
from surefoot._scene.components import CollisionComponent
from surefoot._scene.groups import Group


class Kind(Enum):
    """What a body is to someone who is debugging. The value is its colour, as RGBA from 0 to 1."""

    SURFACE = (0.90, 0.90, 0.88, 1.0)
    SOLID = (0.66, 0.79, 0.93, 1.0)
    CHARACTER = (0.25, 0.70, 0.42, 1.0)
    TRIGGER = (1.0, 0.75, 0.05, 0.55)
    DISABLED = (0.65, 0.45, 0.75, 0.2)


@dataclass(frozen=True, eq=False)
class Exhibit:
    """Bodies that look alike: one mesh, turned by a (3, 3) matrix, at each of (n, 3) positions."""

    name: str
    kind: Kind
    convex: bool
    mesh: Mesh
    turn: Floats
    ids: NDArray[np.int64]
    positions: Floats

    def corners(self) -> Floats:
        """(m, 3, 3) the triangles of all its bodies, in the world."""
        turned = (self.mesh.vertices @ self.turn.T)[self.mesh.faces]
        return (turned + self.positions[:, None, None]).reshape(-1, 3, 3)

    def reach(self, direction: Floats) -> float:
        """How far along a direction its farthest point lies."""
        return float(
            (self.mesh.vertices @ self.turn.T @ direction).max() + (self.positions @ direction).max()
        )


def exhibits(manager: CollisionManager) -> list[Exhibit]:
    if not isinstance(manager, CollisionManager):
        raise checks.refuse("manager", "a CollisionManager", manager)
    owners: list[Any] = list(manager._scene.require_open().owners.values())
    return [exhibit for owner in owners for exhibit in _exhibits(owner, manager.up)]


def as_path(path: object) -> Path:
    if not isinstance(path, (str, os.PathLike)):
        raise checks.refuse("path", "a file's name", path)
    return Path(path)


def _is_all_holes(shape: Shape) -> bool:
    return isinstance(shape, Heightfield) and shape.holes is not None and bool(shape.holes.all())


def _exhibits(owner: CollisionComponent | Group, up: str) -> Iterator[Exhibit]:
    """One for each part of its shape, at each rotation that its bodies have."""
    rows = owner._bodies.read(owner._slots)
    rotations, which = np.unique(rows["rotation"], axis=0, return_inverse=True)
    for k, rotation in enumerate(rotations.tolist()):
        alike = rows[which.ravel() == k]
        for index, (solid, offset, turned) in enumerate(parts_of(owner._solid, Quat(*rotation))):
            shape, _ = unscaled(solid)
            if not _is_all_holes(shape):
                name = f"part {index} of compound" if isinstance(owner.shape, Compound) else shape._type.value
                convex, turn = (
                    not isinstance(shape, SURFACES),
                    np.transpose([turned.rotate(axis) for axis in np.eye(3)]),
                )
                yield Exhibit(
                    name,
                    _kind(owner, convex),
                    convex,
                    as_mesh(solid, up),
                    turn,
                    alike["id"],
                    alike["position"] + offset,
                )


def _kind(owner: CollisionComponent | Group, convex: bool) -> Kind:
    if not owner.enabled:
        return Kind.DISABLED
    if owner.trigger:
        return Kind.TRIGGER
    if isinstance(owner, Character):
        return Kind.CHARACTER
    return Kind.SOLID if convex else Kind.SURFACE
