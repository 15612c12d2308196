"""Push crates ahead of characters.

A move is first made as a trial, which says what on a layer of `push_mask` is in its way, and by how much. That is swept
aside, and the real move then meets whatever could not give way.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from surefoot._character.orientation import ups_of
from surefoot._character.rules import tolerances as tol
from surefoot._character.rules.records import OWN, TRIAL
from surefoot._geometry.vectors import Vec3
from surefoot._scene.components import CollisionComponent
from surefoot._scene.contact_events import CONTACT_EVENT
from surefoot._scene.scene import Scene

_TRIES = 3
"""A character may push several crates, and a crate may slide along a wall and meet another."""

_LONGEST_ROW = 100
"""Crates behind this many block."""

_LEAST = 1e-7
"""Metres. A push this short is rounding."""

Move = Callable[[NDArray[np.int64], int], bytes]
"""Makes a kind of move for some members, and returns their hits."""


def move_and_push(
    scene: Scene,
    ids: NDArray[np.int64],
    members: NDArray[np.int64],
    mask: int,
    move: Move,
    carry_riders: Callable[[], None],
) -> bytes:
    """Move `members` in their order, each after it has pushed. `ids` holds the ids of all members."""
    pushers = np.isin(ids[members], _pushes(move(members, TRIAL))["ids"][:, 0])
    hits, first = [], 0
    for place in np.flatnonzero(pushers).tolist():
        hits.append(move(members[first:place], OWN))
        first = place
        for _ in range(_TRIES):
            gave_way = False
            for push in _pushes(move(members[place : place + 1], TRIAL)):
                up = _up_of(scene, int(push["slots"][0]))
                direction = _level(-Vec3(*push["normal"].tolist()), up)
                gave_way |= _push(
                    scene.find(int(push["ids"][1])), direction * push["distance"], up, mask, _LONGEST_ROW
                )
            if not gave_way:
                break
            if scene.world.platform_moved:  # what stands on a crate may have made its own move already
                carry_riders()
    return b"".join([*hits, move(members[first:], OWN)])


def _pushes(hits: bytes) -> NDArray[Any]:
    events = np.frombuffer(hits, CONTACT_EVENT)
    return events[events["distance"] > _LEAST]


def _push(crate: Any, motion: Vec3, up: Vec3, mask: int, row: int) -> bool:
    """Sweep a crate by `motion`, pushing the next and sliding along the rest. Returns whether it moved at all."""
    if not (row and isinstance(crate, CollisionComponent) and crate.layer & mask and _can_sweep(crate)):
        return False
    start = crate.position
    target = start + motion
    for _ in range(_TRIES):
        hit = crate._shove_to(target)
        left = target - crate.position
        if hit is None or left.length() <= _LEAST:
            break
        ahead = _level(-hit.normal, up)
        is_ground = hit.normal.dot(up) > tol.HEAD_ON
        if is_ground or not _push(hit.component, ahead * max(left.dot(ahead), 0.0), up, mask, row - 1):
            target -= hit.normal * min(left.dot(hit.normal), 0.0)
    return (crate.position - start).length() > _LEAST


def _can_sweep(crate: CollisionComponent) -> bool:
    """A mesh cannot be swept against the level's, so it only blocks."""
    world = crate._managed().world
    return not world.bodies.rows["mesh"][world.with_descendants(crate._slots)].any()


def _up_of(scene: Scene, slot: int) -> Vec3:
    return Vec3(*ups_of(scene.world.bodies.rows["rotation"][[slot]], scene.world.up)[0].tolist())


def _level(direction: Vec3, up: Vec3) -> Vec3:
    return (direction - up * direction.dot(up)).normalized()
