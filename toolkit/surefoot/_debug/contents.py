"""What a manager holds, as things to draw."""

import os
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
from surefoot._geometry.shapes import SURFACES, Heightfield, Mesh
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
    """A component or a group: one mesh, turned by a (3, 3) matrix, at each of (n, 3) positions."""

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
    return [_exhibit(owner, manager.up) for owner in owners if not _is_empty(owner)]


def as_path(path: object) -> Path:
    if not isinstance(path, (str, os.PathLike)):
        raise checks.refuse("path", "a file's name", path)
    return Path(path)


def _is_empty(owner: CollisionComponent | Group) -> bool:
    shape = owner.shape
    is_all_holes = isinstance(shape, Heightfield) and shape.holes is not None and bool(shape.holes.all())
    return is_all_holes or (isinstance(owner, Group) and len(owner) == 0)


def _exhibit(owner: CollisionComponent | Group, up: str) -> Exhibit:
    if isinstance(owner, Group):
        turn, ids, positions = np.eye(3), owner.ids, owner.positions
    else:
        turn = np.transpose([owner.rotation.rotate(axis) for axis in np.eye(3)])
        ids, positions = np.array([owner.id]), np.array([owner.position])
    convex, mesh = not isinstance(owner.shape, SURFACES), as_mesh(owner._solid, up)
    return Exhibit(owner.collision_type.value, _kind(owner), convex, mesh, turn, ids, positions)


def _kind(owner: CollisionComponent | Group) -> Kind:
    if not owner.enabled:
        return Kind.DISABLED
    if owner.trigger:
        return Kind.TRIGGER
    if isinstance(owner, Character):
        return Kind.CHARACTER
    return Kind.SURFACE if isinstance(owner.shape, SURFACES) else Kind.SOLID
