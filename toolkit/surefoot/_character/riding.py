"""Carry all the riders of moving platforms together, before any of them walks.

Carried one at a time in its own move, a rider would be blocked by a neighbour that had not been carried yet.
"""

import itertools
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Protocol, cast

import numpy as np
from numpy.typing import NDArray

from surefoot._character.drivers.choice import Drivers
from surefoot._character.drivers.state import is_flying_behind, is_left_behind
from surefoot._character.drivers.workspace import Mover
from surefoot._character.rules.records import CARRIED, PASSIVE
from surefoot._geometry.vectors import Vec3
from surefoot._kernels import Direct, Table, dot, kernel, normalize, vec
from surefoot._queries.paths import paths_of
from surefoot._scene.motion import Travelled
from surefoot._scene.scene import Scene
from surefoot._world.poses import SET_POSITIONS, SET_ROTATIONS, motion_at

_NEAR = 0.25
"""Metres. Characters this near a timed move may be carried or pushed by it."""

_TALLEST_STACK = 16

_TURN = np.dtype(
    [("lead", "f8"), ("id", "i8"), ("owner", "i8"), ("member", "i8"), ("slot", "i8")], align=True
)
"""A character that is to be carried. `lead` is how far ahead it is along its motion."""

_NO_TURNS = np.zeros(0, _TURN)


class Rider(Mover, Protocol):
    """A character or a crowd."""

    def _move_passively(self, members: NDArray[np.int64], kind: int, reach: float) -> None: ...

    def _members_with(self, ids: NDArray[np.int64]) -> NDArray[np.int64]: ...


def drivers_of(scene: Scene) -> Drivers:
    if Drivers not in scene.services:
        scene.services[Drivers] = Drivers(scene, lambda: _carry_and_free(scene, _NO_TURNS, 0.0))
    return scene.services[Drivers]


def before_move(scene: Scene, who: Rider) -> None:
    """Carry everyone whose platform has moved. A character with nobody to meet is carried in its own move instead."""
    scene.world.platform_moved = False
    if len(scene.characters) > 1 or who._collides_with_own:
        _carry(scene, _NO_TURNS, 0.0)


def follow_timed_moves(scene: Scene, travelled: Travelled | None) -> None:
    """Carry and push the characters near the bodies that have just moved."""
    if travelled is None:
        return
    world, (movers, starts, ends) = scene.world, travelled
    world.flush()
    _, boxes, motions = paths_of(world, movers, starts, ends)
    boxes += np.array([[-_NEAR], [_NEAR]])
    which, slots = world.checked_candidates(boxes, motions).T
    near = world.bodies.rows["character"][slots] & (slots != movers[which])
    if near.any():
        travels = ends - starts
        slots, first = np.unique(slots[near], return_index=True)
        directions = [Vec3(*travel).normalized() for travel in travels[which[near][first]].tolist()]
        world.history["travel"][movers], world.bodies.rows["travels"][movers] = travels, True
        try:
            turns = _turns_of(scene, slots, np.array(directions))
            _carry_and_free(scene, turns, np.linalg.norm(travels, axis=1).max().item(), movers)
        finally:
            world.bodies.rows["travels"][movers] = False


@contextmanager
def riders_carried(scene: Scene, who: Rider) -> Iterator[None]:
    """Do what comes before a move, and afterwards undo it."""
    world, logs = scene.world, scene.events.logs
    if not world.platform_moved:
        yield
        return
    riders = [cast(Rider, owner) for owner in scene.characters.values()]
    saved = [(rider._states.copy(), world.bodies.read(rider._slots)) for rider in riders]
    events = [bytes(log.data) for log in logs]
    try:
        before_move(scene, who)
        yield
    finally:
        for rider, (states, rows) in zip(riders, saved, strict=True):
            rider._states[:], world.dirty[rider] = states, None
            world.set_poses(SET_POSITIONS, rider._slots, rows["position"].copy())
            world.set_poses(SET_ROTATIONS, rider._slots, rows["rotation"].copy())
        for log, data in zip(logs, events, strict=True):
            log.data = bytearray(data)
        world.platform_moved = True


def _carry_and_free(scene: Scene, pushed: NDArray[Any], reach: float, movers: Any = ()) -> None:
    """Carry riders and push those that are `pushed`. Then let each get out of what it is in, and find its ground."""
    turns = _carry(scene, pushed, reach)
    scene.world.bodies.rows["travels"][list(movers)] = False
    turns = turns[np.unique(turns["id"], return_index=True)[1]]
    grounds = scene.world.bodies.rows["ground"][turns["slot"]].tolist()
    _move_in_turn(scene, turns, PASSIVE, 0.0)
    for (_, _, key, member, _), ground in zip(turns.tolist(), grounds, strict=True):
        if cast(Rider, scene.characters[key])._states["crushed"][member]:
            _crush_carrier(scene, ground)


def _crush_carrier(scene: Scene, number: int) -> None:
    """A character does not see its rider, so one that has pressed it into something is marked as crushed here."""
    carrier = scene.find(number)
    body = None if carrier is None else scene.world.bodies.rows[carrier._slot]
    if body is not None and body["character"]:
        rider = cast(Rider, scene.characters[body["owner"]])
        rider._states["crushed"][rider._members_with(np.array([number]))], body["stands"] = True, False


def _carry(scene: Scene, pushed: NDArray[Any], reach: float) -> NDArray[Any]:
    """Carry each level of riders from the front to the back, so that a queue closes up at a wall. Returns them all."""
    rows, done = scene.world.bodies.rows, [_NO_TURNS]
    try:
        for _ in range(_TALLEST_STACK):
            riders = _left_behind(scene)
            turns = (
                np.concatenate([riders, pushed[~np.isin(pushed["id"], riders["id"])]])
                if len(pushed)
                else riders
            )
            if len(turns) == 0:
                break
            done.append(turns)
            rows["waits"][riders["slot"]] = True
            _move_in_turn(scene, turns[np.lexsort((turns["id"], -turns["lead"]))], CARRIED, reach)
            if not rows["carries"][turns["slot"]].any():
                break
            pushed = _NO_TURNS
    finally:
        for turns in done:
            rows["waits"][turns["slot"]] = rows["travels"][turns["slot"]] = False
    return np.concatenate(done)


def _move_in_turn(scene: Scene, turns: NDArray[Any], kind: int, reach: float) -> None:
    first = 0
    for key, run in itertools.groupby(turns["owner"].tolist()):
        end = first + len(list(run))
        cast(Rider, scene.characters[key])._move_passively(turns["member"][first:end].copy(), kind, reach)
        first = end


def _left_behind(scene: Scene) -> NDArray[Any]:
    """A turn for each character whose ground has moved since it did."""
    riders = [cast(Rider, owner) for owner in scene.characters.values()]
    turns, count = np.empty(sum(len(rider._slots) for rider in riders), _TURN), 0
    for rider in riders:
        count = _FIND_LEFT_BEHIND.call(scene.world.bodies.rows, rider._slots, rider._states, turns, count)
    return turns[:count]


@kernel
def _find_left_behind(rows: Table, slots: Table, states: Table, turns: Table, count: int) -> int:
    for member in range(len(slots)):
        body, state = rows[slots[member]], states[member]
        if is_left_behind(rows, body, state) or is_flying_behind(rows, body, state):
            position, turn = vec(body.position), turns[count]
            motion = motion_at(
                position, state.ground_position, state.ground_rotation, rows[state.ground_slot]
            )
            turn.lead, turn.id, turn.owner = dot(position, normalize(motion)), body.id, body.owner
            turn.member, turn.slot = member, slots[member]
            count += 1
    return count


_FIND_LEFT_BEHIND = Direct(_find_left_behind)


def _turns_of(scene: Scene, slots: NDArray[np.int32], directions: NDArray[Any]) -> NDArray[Any]:
    """A turn for each of these characters, which may be pushed in these directions."""
    slots, first = np.unique(slots, return_index=True)
    bodies, turns = scene.world.bodies.read(slots), np.empty(len(slots), _TURN)
    turns["lead"] = np.einsum("ij,ij->i", bodies["position"], directions[first])
    turns["id"], turns["owner"], turns["slot"] = bodies["id"], bodies["owner"], slots
    for key in set(bodies["owner"].tolist()):
        own = bodies["owner"] == key
        turns["member"][own] = cast(Rider, scene.characters[key])._members_with(bodies["id"][own])
    return turns
