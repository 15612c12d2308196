"""The direct driver: a whole move is one kernel call, which calls the backend's function pointers."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from surefoot._character.drivers.candidates import choose_candidates, reach_of
from surefoot._character.drivers.committing import commit_move
from surefoot._character.drivers.shared import buffer_events, joined_events, may_carry, prepare_loose_crowd
from surefoot._character.drivers.starting import select, start_move
from surefoot._character.drivers.state import Order
from surefoot._character.drivers.workspace import (
    BAD_ANSWER,
    BUFFER,
    CARRIER_MOVED,
    DONE,
    FIND_IN_BOXES,
    HOOKS,
    NEEDS_FLUSH,
    NEEDS_ROOM,
    SET_BODIES,
    SET_BOXES,
    SHARED,
    Events,
    Lone,
    Mover,
    Shortcut,
    Workspace,
    halt,
    has_room,
    open_queries,
)
from surefoot._character.rules.channel import ASK_RAYS, body_at
from surefoot._character.rules.measures import NOTHING
from surefoot._character.rules.records import OWN, TRIAL
from surefoot._geometry.checks import Floats
from surefoot._kernels import (
    Callback,
    Direct,
    Record,
    Table,
    Vector,
    array_at,
    call_pointer,
    inline,
    kernel,
    pointer_to,
    record_at,
    row,
    subkernel,
    wide,
)
from surefoot._scene.scene import Scene
from surefoot._world.answers import hits_are_sound
from surefoot._world.bodies import FRAME, ROW, describe_body, put_box
from surefoot._world.poses import HISTORY, next_below
from surefoot.backend import BODY, HIT, FunctionPointer

_POINTER = np.dtype([("function", "i8"), ("user_data", "i8")], align=True)
_DIRECT = np.dtype(
    [
        *((name, SHARED[name]) for name in SHARED.names or ()),
        ("rules", "i8"),
        ("pointers", _POINTER, len(HOOKS)),
        ("found", BUFFER),
        ("candidates", BUFFER),
        ("rows", BUFFER),
        ("box", "f8", (1, 2, 3)),
        ("body", BODY),
    ],
    align=True,
)
_ITEMS = {"found": (np.int32, 2), "candidates": np.int32, "rows": HIT}

_SHARE = 256
"""Threads take this many members at a time: few, so that they finish together."""

_SHARES_FOR_A_THREAD = 2
"""Waking a thread pays only if there is this much for it to do."""


class DirectDriver:
    def __init__(
        self,
        scene: Scene,
        probe_shape: int,
        carry_riders: Callable[[], None],
        pointers: Mapping[str, FunctionPointer],
    ) -> None:
        """`carry_riders` is called whenever a character has moved under another."""
        self._world, self._events, self._probe_shape, self._pointers = (
            scene.world,
            scene.events,
            probe_shape,
            pointers,
        )
        self._carry_riders = carry_riders
        self._workspace = self._new_workspace()
        self._idle: list[Workspace] = []

    def shortcut_for(self, who: Lone) -> Shortcut:
        """`move` for the plain moves of a lone character, in as little Python as can be."""
        world, work, rules, slot = self._world, self._workspace, who._rules.address, who._slot
        address, bodies, shapes = work.address, world.bodies, world.shapes

        def move(who: Any, x: float, y: float, z: float, dt: float) -> bytes | None:
            if world.platform_moved:
                return None
            if dirty := world.dirty:
                if len(dirty) > 1 or who not in dirty:
                    return None
                dirty.clear()  # the kernel tells the backend where it ends, and nobody needs to know where it was put
            world.epoch = epoch = world.epoch + 1
            world.moved[who] = None
            outcome = _MOVE_ONE.call(
                address, rules, bodies.rows, world.history, shapes.bounds, who._settings, who._states, slot, x, y, z,
                dt, epoch,
            )  # fmt: skip
            return b"" if outcome is None else self._after_shortcut(who, *outcome)

        return move

    def _after_shortcut(self, who: Lone, status: int, done: int, hits: int, crossings: int) -> bytes | None:
        if not done:
            self._world.dirty[who] = None
            return None
        own = buffer_events(self._events, self._workspace.events(hits, crossings))
        if status != DONE and self._recover(self._workspace, who, status, who._slot, OWN):
            self._carry_riders()
        return own

    def move(self, who: Mover, members: NDArray[np.int64], velocities: Floats, order: Order) -> bytes:
        """Move `members` in their order, and buffer their events unless it is a trial. Returns those of their hits."""
        if not (who._single or who._collides_with_own):
            return self._move_loose_crowd(who, members, velocities, order)
        world, work, hits = self._world, self._workspace, []
        while len(members):
            world.flush()
            world.moved[who] = None
            status, done, events = self._run(work, who, members, velocities, order, True)
            hits.append(buffer_events(self._events, events, order.kind))
            if status != DONE and self._recover(work, who, status, who._slots[members[done - 1]], order.kind):
                self._carry_riders()
            members = members[done:]
        return b"".join(hits)

    def _move_loose_crowd(
        self, who: Mover, members: NDArray[np.int64], velocities: Floats, order: Order
    ) -> bytes:
        def run(first: int, end: int) -> list[Events]:
            work, parts = self._take_idle(), []
            while first < end:
                status, done, events = self._run(work, who, members[first:end], velocities, order, False)
                if status != DONE:
                    self._recover(work, who, status, 0, order.kind)
                parts.append(events)
                first += done
            self._idle.append(work)
            return parts

        prepare_loose_crowd(self._world, who, order)
        parts = self._world.workers.map(run, len(members), _SHARE, _SHARES_FOR_A_THREAD)
        hits = buffer_events(
            self._events, joined_events([events for part in parts for events in part]), order.kind
        )
        if may_carry(self._world, who._slots, order.kind):
            self._carry_riders()
        return hits

    def _run(
        self,
        work: Workspace,
        who: Mover,
        members: NDArray[np.int64],
        velocities: Floats,
        order: Order,
        in_turn: bool,
    ) -> tuple[int, int, Events]:
        """Move members until Python is needed. Returns the status, how many have moved, and their events."""
        world = self._world
        status, done, hits, crossings = _MOVE_MEMBERS.call(
            work.address, who._rules.address, world.bodies.rows, world.history, world.shapes.bounds, who._settings,
            who._states, who._slots, members, velocities, order, in_turn,
        )  # fmt: skip
        return status, done, work.events(hits, crossings)

    def _recover(self, work: Workspace, who: Mover, status: int, slot: int, kind: int) -> bool:
        """Do what a kernel has returned for. Returns whether the character in `slot` has riders to be carried."""
        if status == NEEDS_ROOM:
            work.make_room()
        elif status != CARRIER_MOVED:
            self._world.dirty[who] = None
            if status != NEEDS_FLUSH:
                hook = HOOKS[status - BAD_ANSWER]
                raise self._world.host.fault(hook, "its function pointer failed, or gave a malformed answer")
            return may_carry(self._world, np.array([slot], np.int32), kind)
        return status == CARRIER_MOVED

    def _take_idle(self) -> Workspace:
        try:
            return self._idle.pop()
        except IndexError:
            return self._new_workspace()

    def _new_workspace(self) -> Workspace:
        work = Workspace(self._world, self._probe_shape, _answer, _DIRECT, _ITEMS)
        work.record["pointers"] = [tuple(self._pointers[name]) for name in HOOKS]
        return work


@kernel
def _move_members(
    address: int, rules: int, rows: Table, history: Table, bounds: Table, settings: Table, states: Table, slots: Table,
    members: Table, velocities: Table, order: Order, in_turn: bool,
) -> tuple[int, int, int, int]:  # fmt: skip
    """Move members until Python is needed. Those that move `in_turn` tell the backend where they went.

    Returns the status, and the numbers of members that have moved, of hits and of crossings.
    """
    work, done = _open(address, rules, rows, history), 0
    while done < len(members) and work.status == DONE:
        index = members[done]
        done += _move(
            work, bounds, settings[0], states[index], slots[index], row(velocities, index), order, in_turn
        )
    return work.status, done, work.hits.count, work.crossings.count


@kernel
def _move_one(
    address: int, rules: int, rows: Table, history: Table, bounds: Table, settings: Table, states: Table, slot: int,
    x: float, y: float, z: float, dt: float, epoch: int,
) -> tuple[int, int, int, int] | None:  # fmt: skip
    """`_move_members` for a lone character. It returns `None` for a move that leaves Python nothing to do."""
    work, order = _open(address, rules, rows, history), Order(dt, wide(OWN), epoch, 0.0, wide(0), wide(0))
    done = wide(_move(work, bounds, settings[0], states[0], slot, (x, y, z), order, True))
    if work.status == DONE and work.hits.count + work.crossings.count == 0:
        return None
    return work.status, done, work.hits.count, work.crossings.count


_MOVE_MEMBERS, _MOVE_ONE = Direct(_move_members), Direct(_move_one)


@inline
def _open(address: int, rules: int, rows: Table, history: Table) -> Record:
    work = record_at(address, _DIRECT)
    work.queries.bodies, work.queries.body_count, work.queries.history = (
        pointer_to(rows),
        len(rows),
        pointer_to(history),
    )
    work.rules, work.queries.rows, work.status, work.hits.count, work.crossings.count = (
        rules,
        work.rows.address,
        DONE,
        0,
        0,
    )
    return work


@subkernel
def _move(
    work: Record,
    bounds: Table,
    settings: Record,
    state: Record,
    slot: int,
    velocity: Vector,
    order: Order,
    in_turn: bool,
) -> bool:
    """Make one move. If it could not be made, the status says why."""
    queries, character = work.queries, work.character
    select(queries, slot)
    start_move(queries, character, settings, state, bounds, velocity, order)
    if not (
        _find_candidates(work, state, bounds, in_turn, order)
        and call_pointer(work.rules, (pointer_to(work),))
    ):
        return False
    if (
        order.kind != TRIAL
        and commit_move(queries, character, queries.passing, state, order.epoch)
        and in_turn
    ):
        work.status = CARRIER_MOVED
    below = slot if in_turn and body_at(queries, slot).dirty else NOTHING
    while below != NOTHING:
        _tell_backend(work, below, bounds)
        is_linked = body_at(queries, slot).is_linked
        below = (
            next_below(array_at(queries.history, queries.body_count, HISTORY), slot, below)
            if is_linked
            else NOTHING
        )
    return True


@inline
def _find_candidates(work: Record, state: Record, bounds: Table, sees_own_group: bool, order: Order) -> bool:
    queries, pointer = work.queries, work.pointers[FIND_IN_BOXES]
    lower, upper = reach_of(queries, work.character)
    put_box(work.box, 0, lower, upper)
    count = call_pointer(
        pointer.function,
        (pointer.user_data, pointer_to(work.box), 1, work.found.address, work.found.capacity),
    )
    if not (has_room(work.found, count + 1) & has_room(work.candidates, count)):
        work.status = NEEDS_ROOM
        return False
    found, chosen = (
        array_at(work.found.address, (max(count, 0), 2), np.int32),
        array_at(work.candidates.address, max(count, 0), np.int32),
    )
    solids, triggers = choose_candidates(
        queries, work.character, bounds, found, sees_own_group, order, chosen
    )
    if count < 0 or solids < 0:
        work.status = BAD_ANSWER + FIND_IN_BOXES
        return False
    open_queries(queries, work.character, state, work.candidates.address, solids, triggers)
    return True


@Callback
def _answer(address: int, what: int, count: int) -> int:
    if what > ASK_RAYS:
        return 0
    work = record_at(address, _DIRECT)
    queries, pointer, rows = work.queries, work.pointers[what], work.rows
    asked = pointer_to(queries.rays) if what == ASK_RAYS else pointer_to(queries.query)
    found = call_pointer(
        pointer.function, (pointer.user_data, asked, count, queries.candidates, rows.address, rows.capacity)
    )
    if not has_room(rows, found + 1):
        return halt(queries, NEEDS_ROOM)
    bodies = array_at(queries.bodies, queries.body_count, ROW)
    if found < 0 or not hits_are_sound(bodies, array_at(rows.address, found, HIT), count):
        return halt(queries, BAD_ANSWER + what)
    return found


@inline
def _tell_backend(work: Record, slot: int, bounds: Table) -> None:
    """Flush the body that has just moved. If the backend does not take it, it stays dirty for the Python hooks."""
    narrow, broad, described = work.pointers[SET_BODIES], work.pointers[SET_BOXES], pointer_to(work.body)
    body = body_at(work.queries, slot)
    if body.part == FRAME:
        body.moved, body.dirty = True, False
        return
    describe_body(body, bounds, slot, work.body, work.box, 0)
    bodies = call_pointer(narrow.function, (narrow.user_data, described, 1))
    # A `BODY` starts with its id, so it serves as the array of ids too.
    boxes = call_pointer(broad.function, (broad.user_data, described, pointer_to(work.box), 1))
    if min(bodies, boxes) < 1:
        body.dirty = True
        work.status = (
            BAD_ANSWER + SET_BODIES if bodies < 0 else BAD_ANSWER + SET_BOXES if boxes < 0 else NEEDS_FLUSH
        )
