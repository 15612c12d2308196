"""One run of a move: its rules, and then its events.

Each kind of controller is one C function, which both drivers call. So they run the same machine code, and only the
rules in use are compiled.
"""

import numpy as np

from surefoot._character.drivers.workspace import (
    NEEDS_ROOM,
    SHARED,
    halt,
    has_room,
)
from surefoot._character.rules import tolerances as tol
from surefoot._character.rules.channel import ASK_SWEEP, ask, prepare_query
from surefoot._character.rules.discrete import move_discretely
from surefoot._character.rules.measures import NOTHING
from surefoot._character.rules.move import move
from surefoot._character.rules.stages import Stage
from surefoot._kernels import (
    Callback,
    Record,
    Table,
    aim,
    array_at,
    each,
    inline,
    on_stack,
    record_at,
    sub,
    subkernel,
    vec,
)
from surefoot._scene.contact_events import CONTACT_EVENT, write_event
from surefoot._world.bodies import ROW


@Callback
def run_swept(address: int) -> int:
    work = record_at(address, SHARED)
    move(work.queries, work.character)
    return _write_events(work)


@Callback
def run_discrete(address: int) -> int:
    work = record_at(address, SHARED)
    move_discretely(work.queries, work.character)
    return _write_events(work)


@subkernel
def _write_events(work: Record) -> int:
    """Append the move's crossings and hits to the workspace's, unless the run is halted. Returns 1 if it is not."""
    queries, hits = work.queries, work.hits
    crossings = _sweep_triggers(work) if queries.path.count > 1 else work.crossings.count
    if not queries.halted and not has_room(hits, hits.count + queries.hits.count):
        halt(queries, NEEDS_ROOM)
    if queries.halted:
        return 0
    rows, events = (
        array_at(queries.bodies, queries.body_count, ROW),
        array_at(hits.address, hits.capacity, CONTACT_EVENT),
    )
    for hit in each(queries.hits):
        event = events[hits.count]
        write_event(event, rows, queries.slot, hit.body, vec(hit.point), vec(hit.normal))
        event.triangle, event.distance = hit.triangle, hit.distance
        hits.count += 1
    work.crossings.count = crossings
    return 1


@inline
def _sweep_triggers(work: Record) -> int:
    """Write an event for each trigger that the path enters, in its order, and return the new count of crossings."""
    queries, buffer, count = work.queries, work.crossings, work.crossings.count
    rows, path = array_at(queries.bodies, queries.body_count, ROW), each(queries.path)
    events, queries.stage = array_at(buffer.address, buffer.capacity, CONTACT_EVENT), Stage.TRIGGERS
    for k in range(len(path) - 1):
        query = prepare_query(queries, 0.0, NOTHING)
        query.first, query.count, query.every, query.escape = (
            queries.first_trigger,
            queries.trigger_count,
            True,
            False,
        )
        aim(query, vec(path[k].at), sub(vec(path[k + 1].at), vec(path[k].at)))
        hits, found = ask(queries, ASK_SWEEP, 1)
        if not has_room(buffer, count + found):
            return halt(queries, NEEDS_ROOM)
        for j in range(found):
            write_event(
                events[count + j], rows, queries.slot, hits[j].body, vec(hits[j].point), vec(hits[j].normal)
            )
            events[count + j].distance = np.rint(hits[j].distance / tol.SAME_DISTANCE) * tol.SAME_DISTANCE
        _sort_by_distance(events, count, count + found)
        count += found
    return count


@inline
def _sort_by_distance(events: Table, first: int, end: int) -> None:
    """Shell sort a run of events by their distance, and then by the id of what was crossed."""
    spare, gap = on_stack(1, CONTACT_EVENT), end - first
    while gap > 1:
        gap = max(gap // 3, 1)
        for k in range(first + gap, end):
            spare[0], place = events[k], k
            while place - gap >= first and _order_of(events[place - gap]) > _order_of(spare[0]):
                events[place] = events[place - gap]
                place -= gap
            events[place] = spare[0]


@inline
def _order_of(event: Record) -> tuple[float, int]:
    return event.distance, event.ids[1]
