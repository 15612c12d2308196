"""Pose many components in one call."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from surefoot._errors import InputError
from surefoot._geometry import checks
from surefoot._geometry.vectors import Quat, as_rotations
from surefoot._scene.components import CollisionComponent
from surefoot._scene.hierarchy import ancestors
from surefoot._scene.scene import Scene
from surefoot._world.poses import SET_POSITIONS, SET_ROTATIONS


def set_poses(
    scene: Scene, components: Iterable[Any], positions: ArrayLike, rotations: ArrayLike | None
) -> None:
    """The same as assigning each `position` and `rotation`, parents first. Nothing changes if any is refused."""
    if not isinstance(components, Iterable):
        raise checks.refuse("components", "a list of components", components)
    listed = list(components)
    for component in listed:
        if not isinstance(component, CollisionComponent):
            raise checks.refuse("each of components", "a CollisionComponent", component)
        if component._scene is not scene:
            raise InputError(f"components holds one that is not in this manager: {component!r}")
    points = checks.vectors("positions", positions, len(listed))
    turns = None if rotations is None else as_rotations("rotations", rotations, len(listed))
    characters = [k for k, component in enumerate(listed) if component._is_character]
    for k in characters if turns is not None else ():
        listed[k]._allowed_rotation(Quat(*turns[k].tolist()))  # type: ignore[index]

    world, slots = scene.world, np.array([component._slot for component in listed], np.int32)
    world.dirty |= dict.fromkeys(listed)
    for level in _by_depth(listed):
        world.set_poses(SET_POSITIONS, slots[level], points[level])
        if turns is not None:
            world.set_poses(SET_ROTATIONS, slots[level], turns[level])
    for k in characters:
        listed[k]._forget_motion(0)
    for component in listed if scene.timed else ():
        component.stop()


def _by_depth(components: list[CollisionComponent]) -> list[Any]:
    """Indices for each depth in the hierarchy, or all at once where none of the components has a child."""
    if not any(component._children for component in components):
        return [slice(None)]
    depths = np.array([sum(1 for _ in ancestors(component)) for component in components])
    return [np.flatnonzero(depths == depth) for depth in np.unique(depths)]
