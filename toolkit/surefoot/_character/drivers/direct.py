"""The direct driver: a whole move is one kernel call, which calls the backend's function pointers."""

from collections.abc import Callable, Mapping

import numpy as np
from numpy.typing import NDArray

from surefoot._character.drivers.candidates import choose_candidates, reach_of
from surefoot._character.drivers.crowds import any_carries, joined_events, prepare_loose_crowd
from surefoot._character.drivers.state import Order, commit_move, start_move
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
    Mover,
    Workspace,
    halt,
    has_room,
    open_queries,
)
from surefoot._character.rules.channel import ASK_RAYS
from surefoot._character.rules.records import CARRIED
from surefoot._geometry.checks import Floats
from surefoot._kernels import (
    Callback,
    Direct,
    Record,
    Table,
    array_at,
    call_pointer,
    inline,
    kernel,
    pointer_to,
    record_at,
    row,
)
from surefoot._world.answers import hits_are_sound
from surefoot._world.bodies import ROW, describe_body, put_box
from surefoot._world.world import World
from surefoot.backend import BODY, HIT, FunctionPointer

_POINTER = np.dtype([("function", "i8"), ("user_data", "i8")], align=True)
_DIRECT = np.dtype(
    [
        *((name, SHARED[name]) for name in SHARED.names or ()),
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
        world: World,
        probe_shape: int,
        carry_riders: Callable[[], None],
        pointers: Mapping[str, FunctionPointer],
    ) -> None:
        """`carry_riders` is called whenever a character has moved under another."""
        self._world, self._probe_shape, self._pointers = world, probe_shape, pointers
        self._carry_riders = carry_riders
        self._workspace = self._new_workspace()
        self._idle: list[Workspace] = []

    def move(
        self, who: Mover, members: NDArray[np.int64], velocities: Floats, order: Order
    ) -> tuple[bytes, bytes]:
        """Move `members` in their order, and return the events of their hits and of their crossings."""
        world = self._world
        if not (who._single or who._collides_with_own):
            return self._move_loose_crowd(who, members, velocities, order)
        hits = crossings = b""
        while True:
            if world.dirty:
                world.flush()
            world.moved[who] = None
            done, more_hits, more_crossings = self._run(
                self._workspace, who, members, velocities, order, True
            )
            hits, crossings = hits + more_hits, crossings + more_crossings
            if done < 0:
                return hits, crossings
            members = members[done:]
            self._carry_riders()

    def _move_loose_crowd(
        self, who: Mover, members: NDArray[np.int64], velocities: Floats, order: Order
    ) -> tuple[bytes, bytes]:
        def run(first: int, end: int) -> tuple[bytes, bytes]:
            work = self._take_idle()
            _, hits, crossings = self._run(work, who, members[first:end], velocities, order, False)
            self._idle.append(work)
            return hits, crossings

        prepare_loose_crowd(self._world, who, order)
        events = joined_events(self._world.workers.map(run, len(members), _SHARE, _SHARES_FOR_A_THREAD))
        if order[1] != CARRIED and any_carries(self._world.bodies.rows, who._slots):
            self._carry_riders()
        return events

    def _run(
        self,
        work: Workspace,
        who: Mover,
        members: NDArray[np.int64],
        velocities: Floats,
        order: Order,
        in_turn: bool,
    ) -> tuple[int, bytes, bytes]:
        """Move members until one has moved under a rider. Returns how many that took or else -1, and their events."""
        world, first = self._world, 0
        while True:
            status, first, hits, crossings = _MOVE_MEMBERS.call(
                work.address, who._rules.address, world.bodies.rows, world.history, world.shapes.bounds, who._settings,
                who._states, who._slots, members, velocities, order, in_turn, first,
            )  # fmt: skip
            if status == DONE or status == CARRIER_MOVED:  # noqa: SIM109
                return (
                    first if status else -1,
                    work.events("hits", hits) if hits else b"",
                    work.events("crossings", crossings) if crossings else b"",
                )
            if status == NEEDS_ROOM:
                work.make_room()
                continue
            if in_turn:
                world.dirty[who] = None
            if status != NEEDS_FLUSH:
                raise world.host.fault(
                    HOOKS[status - BAD_ANSWER], "its function pointer failed, or gave a malformed answer"
                )
            world.flush()
            if world.bodies.rows["carries"][who._slots[members[first - 1]]] and order[1] != CARRIED:
                return first, work.events("hits", hits), work.events("crossings", crossings)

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
    address: int,
    rules: int,
    rows: Table,
    history: Table,
    bounds: Table,
    settings: Table,
    states: Table,
    slots: Table,
    members: Table,
    velocities: Table,
    order: Order,
    in_turn: bool,
    first: int,
) -> tuple[int, int, int, int]:
    """Move `members[first:]`, until Python is needed. Those that move `in_turn` tell the backend where they went.

    Returns the status, the member to go on from, and the numbers of hits and of crossings so far.
    """
    work = record_at(address, _DIRECT)
    queries, character = work.queries, work.character
    queries.bodies, queries.body_count, queries.rows, work.status = (
        pointer_to(rows),
        len(rows),
        work.rows.address,
        DONE,
    )
    queries.history = pointer_to(history)
    if first == 0:
        work.hits.count = work.crossings.count = 0
    while first < len(members) and work.status == DONE:
        index = members[first]
        queries.slot, state = slots[index], states[index]
        start_move(
            queries,
            character,
            settings[0],
            state,
            bounds[rows[queries.slot].shape],
            row(velocities, index),
            order,
        )
        if _find_candidates(work, state, bounds, in_turn) and call_pointer(rules, (address,)):
            if commit_move(queries, character, queries.passing, state) and in_turn:
                work.status = CARRIER_MOVED
            if in_turn and rows[queries.slot].dirty:
                _tell_backend(work, rows[queries.slot], bounds)
            first += 1
    return work.status, first, work.hits.count, work.crossings.count


_MOVE_MEMBERS = Direct(_move_members)


@inline
def _find_candidates(work: Record, state: Record, bounds: Table, sees_own_group: bool) -> bool:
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
    solids, triggers = choose_candidates(queries, work.character, bounds, found, sees_own_group, chosen)
    if count < 0 or solids < 0:
        work.status = BAD_ANSWER + FIND_IN_BOXES
        return False
    open_queries(queries, state, work.candidates.address, solids, triggers)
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
def _tell_backend(work: Record, body: Record, bounds: Table) -> None:
    """Flush the body that has just moved. If the backend does not take it, it stays dirty for the Python hooks."""
    narrow, broad, described = work.pointers[SET_BODIES], work.pointers[SET_BOXES], pointer_to(work.body)
    describe_body(body, bounds, work.queries.slot, work.body, work.box, 0)
    bodies = call_pointer(narrow.function, (narrow.user_data, described, 1))
    # A `BODY` starts with its id, so it serves as the array of ids too.
    boxes = call_pointer(broad.function, (broad.user_data, described, pointer_to(work.box), 1))
    if min(bodies, boxes) < 1:
        body.dirty = True
        work.status = (
            BAD_ANSWER + SET_BODIES if bodies < 0 else BAD_ANSWER + SET_BOXES if boxes < 0 else NEEDS_FLUSH
        )
