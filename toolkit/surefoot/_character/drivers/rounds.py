"""The kernels of the replay driver.

Each move has a log of answers. A query whose answer is logged gets it. The first that is not is written into the
round's batch and halts the move. Once the hooks have answered, the move is run again from its start.
"""

import numpy as np

from surefoot._character.drivers.candidates import choose_candidates, reach_of
from surefoot._character.drivers.committing import commit_move
from surefoot._character.drivers.starting import select, start_move
from surefoot._character.drivers.state import STATE, Order
from surefoot._character.drivers.workspace import (
    BAD_ANSWER,
    BUFFER,
    DONE,
    FIND_IN_BOXES,
    NEEDS_ROOM,
    PENDING,
    SHARED,
    halt,
    has_room,
    open_queries,
)
from surefoot._character.rules import tolerances as tol
from surefoot._character.rules.channel import (
    ASK_CONTACTS,
    ASK_RAYS,
    ASK_SWEEP,
    CHECKPOINT,
    QUERIES,
    REMARK,
    in_world,
)
from surefoot._character.rules.measures import NOTHING
from surefoot._character.rules.records import CHARACTER, TRIAL, VECTOR
from surefoot._kernels import (
    Callback,
    Record,
    Table,
    array_at,
    call_pointer,
    inline,
    kernel,
    on_stack,
    pointer_to,
    put,
    record_at,
    row,
    subkernel,
    vec,
)
from surefoot._world.answers import hits_are_sound
from surefoot._world.bodies import BOUNDS, ROW, put_box
from surefoot.backend import HIT, QUERY, RAY

_END = -1

_ENTRY = np.dtype([("first", "i8"), ("count", "i8"), ("next", "i8")], align=True)
"""One answer in a move's log: a run of the logged rows, and the entry after it or `_END`."""

_MOVE = np.dtype(
    [
        ("character", CHARACTER),  # where a run starts; once the move is over, its result
        ("passing", QUERIES["passing"]),  # once the move is over
        ("index", "i8"),
        ("slot", "i8"),
        ("first_candidate", "i8"),
        ("solids", "i8"),
        ("triggers", "i8"),
        ("first_entry", "i8"),
        ("last_entry", "i8"),
        ("pending", "i8"),  # what it has asked in this round, or `NOTHING`
        ("first_pending", "i8"),  # its place in that hook's batch
        ("pending_count", "i8"),
    ],
    align=True,
)

ITEMS = {
    "moves": _MOVE,
    "active": np.int32,  # the moves that are not over
    "boxes": (np.float64, (2, 3)),
    "chosen": np.int32,  # each move's candidates
    "candidates": np.int32,  # a copy, which a run may reorder
    "entries": _ENTRY,
    "rows": HIT,
    "contacts": QUERY,
    "sweeps": QUERY,
    "rays": RAY,
}

REPLAY = np.dtype(
    [
        *((name, SHARED[name]) for name in SHARED.names or ()),
        *((name, BUFFER) for name in ITEMS),
        ("states", "i8"),  # an address
        ("bounds", "i8"),  # an address
        ("rules", "i8"),
        ("order", [(name, kind) for name, kind in Order.__annotations__.items()]),
        ("sees_own_group", "?"),
        ("is_first_round", "?"),
        ("current", "i8"),  # the move that is being run
        ("next_entry", "i8"),  # in its log
        ("has_checkpoint", "?"),
        ("at_checkpoint", QUERIES),
        ("last_asked", [("stage", "i8"), ("code", "i8"), ("position", *VECTOR)]),  # for a trace
    ],
    align=True,
)

_ANY = 2**31


@inline
def _move_at(work: Record, k: int) -> Record:
    return array_at(work.moves.address, work.moves.count, _MOVE)[k]


@inline
def _state_of(work: Record, move: Record) -> Record:
    return array_at(work.states, move.index + 1, STATE)[move.index]


@kernel
def begin(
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
    sees_own_group: bool,
) -> bool:
    """Start a move for each of `members`, and write the box that it cannot leave. False if that needs more room."""
    work, count = record_at(address, REPLAY), len(members)
    queries = work.queries
    has_all = has_room(work.moves, count) & has_room(work.active, count) & has_room(work.boxes, count)
    has_all &= (
        has_room(work.contacts, count)
        & has_room(work.sweeps, count)
        & has_room(work.rays, count * tol.MAX_RAYS)
    )
    if not (has_all & has_room(work.hits, count * tol.MAX_HITS)):
        return False
    queries.bodies, queries.body_count, work.states, work.bounds = (
        pointer_to(rows),
        len(rows),
        pointer_to(states),
        pointer_to(bounds),
    )
    work.rules, work.sees_own_group, queries.history = rules, sees_own_group, pointer_to(history)
    kept = work.order
    kept.dt, kept.kind, kept.epoch, kept.pusher_reach, kept.ignored, kept.ignored_count = order
    work.is_first_round, work.has_checkpoint = True, False
    work.moves.count = work.active.count = count
    work.hits.count = work.crossings.count = work.entries.count = work.rows.count = 0
    work.contacts.count = work.sweeps.count = work.rays.count = 0
    for k in range(count):
        move, index = _move_at(work, k), members[k]
        array_at(work.active.address, count, np.int32)[k] = k
        move.index, move.slot, move.pending, move.first_entry = index, slots[index], NOTHING, _END
        select(queries, move.slot)
        start_move(
            queries,
            move.character,
            settings[0],
            states[index],
            bounds,
            row(velocities, index),
            order,
        )
        lower, upper = reach_of(queries, move.character)
        put_box(array_at(work.boxes.address, (count, 2, 3), np.float64), k, lower, upper)
    return True


@kernel
def run_round(
    address: int, found: Table, contacts: Table, sweeps: Table, rays: Table
) -> tuple[int, int, int, int, int, int]:
    """Log the answers to the last round, and run every move that is not over. When all are, commit them.

    Returns the status, and the numbers of pending contact queries, sweeps and rays, and of hits and crossings.
    """
    work = record_at(address, REPLAY)
    status = _check_round(work, found, contacts, sweeps, rays)
    if status != DONE:
        return status, 0, 0, 0, 0, 0
    _log_answers(work, contacts, sweeps, rays)
    active, count = array_at(work.active.address, work.active.count, np.int32), 0
    for k in active:
        active[count] = k
        count += not _run(work, k)
    work.active.count = count
    for k in range(
        0 if count > 0 or work.order.kind == TRIAL or work.queries.is_tracing else work.moves.count
    ):
        move = _move_at(work, k)
        select(work.queries, move.slot)
        commit_move(work.queries, move.character, move.passing, _state_of(work, move), work.order.epoch)
    return (
        DONE if count == 0 else PENDING,
        work.contacts.count,
        work.sweeps.count,
        work.rays.count,
        work.hits.count,
        work.crossings.count,
    )


@inline
def _check_round(work: Record, found: Table, contacts: Table, sweeps: Table, rays: Table) -> int:
    """Check the answers and that the round has room, and before the first round share out the candidates."""
    bodies = array_at(work.queries.bodies, work.queries.body_count, ROW)
    if not hits_are_sound(bodies, contacts, work.contacts.count):
        return BAD_ANSWER + ASK_CONTACTS
    if not hits_are_sound(bodies, sweeps, work.sweeps.count):
        return BAD_ANSWER + ASK_SWEEP
    if not hits_are_sound(bodies, rays, work.rays.count):
        return BAD_ANSWER + ASK_RAYS
    logged = work.rows.count + len(contacts) + len(sweeps) + len(rays)
    has_all = has_room(work.rows, logged) & has_room(work.entries, work.entries.count + work.active.count)
    has_all &= has_room(work.chosen, len(found)) & has_room(work.candidates, len(found))
    if not (has_all & has_room(work.crossings, logged)):  # each crossing comes from a logged row
        return NEEDS_ROOM
    if work.is_first_round and not _share_candidates(work, found):
        return BAD_ANSWER + FIND_IN_BOXES
    work.is_first_round = False
    return DONE


@inline
def _share_candidates(work: Record, found: Table) -> bool:
    """Give each move its run of the broadphase's rows. False if those are malformed."""
    end, bounds, kept = 0, array_at(work.bounds, _ANY, BOUNDS), work.order
    order = Order(kept.dt, kept.kind, kept.epoch, kept.pusher_reach, kept.ignored, kept.ignored_count)
    for k in range(work.moves.count):
        move, first = _move_at(work, k), end
        while end < len(found) and found[end, 0] == k:
            end += 1
        select(work.queries, move.slot)
        move.first_candidate = first
        own = array_at(pointer_to(found) + 8 * first, (end - first, 2), np.int32)
        chosen = array_at(work.chosen.address + 4 * first, end - first, np.int32)
        move.solids, move.triggers = choose_candidates(
            work.queries, move.character, bounds, own, work.sees_own_group, order, chosen
        )
        if move.solids < 0:
            return False
    return end == len(found)


@inline
def _log_answers(work: Record, contacts: Table, sweeps: Table, rays: Table) -> None:
    """Append to the log of each pending move the rows that answer it. Moves and rows are in the same order."""
    entries, logged = array_at(work.entries.address, _ANY, _ENTRY), array_at(work.rows.address, _ANY, HIT)
    read = on_stack(3, np.int64)
    read[ASK_CONTACTS] = read[ASK_SWEEP] = read[ASK_RAYS] = 0
    for k in array_at(work.active.address, work.active.count, np.int32):
        move, entry = _move_at(work, k), entries[work.entries.count]
        if move.pending == NOTHING:
            continue
        entry.first, entry.next = work.rows.count, _END
        hits = contacts if move.pending == ASK_CONTACTS else sweeps if move.pending == ASK_SWEEP else rays
        while move.pending != REMARK and read[move.pending] < len(hits):
            hit = hits[read[move.pending]]
            if hit.query >= move.first_pending + move.pending_count:
                break
            logged[work.rows.count] = hit
            logged[work.rows.count].query -= move.first_pending
            work.rows.count += 1
            read[move.pending] += 1
        entry.count = work.rows.count - entry.first
        if move.first_entry == _END:
            move.first_entry = work.entries.count
        else:
            entries[move.last_entry].next = work.entries.count
        move.last_entry = work.entries.count
        work.entries.count += 1
    work.contacts.count = work.sweeps.count = work.rays.count = 0


@inline
def _run(work: Record, k: int) -> bool:
    """Run a move from its start, or from its checkpoint. Returns whether it got to its end."""
    move, candidates = _move_at(work, k), work.candidates.address + 4 * _move_at(work, k).first_candidate
    work.current, work.next_entry, work.character = k, move.first_entry, move.character
    select(work.queries, move.slot)
    _copy_candidates(move, work.chosen, work.candidates)
    if work.has_checkpoint:
        work.queries = work.at_checkpoint
    else:
        open_queries(
            work.queries, work.character, _state_of(work, move), candidates, move.solids, move.triggers
        )
    is_over = call_pointer(work.rules, (pointer_to(work),)) != 0
    if is_over:
        move.character, move.passing = work.character, work.queries.passing
    return is_over


@subkernel
def _copy_candidates(move: Record, source: Record, target: Record) -> None:
    for k in range(move.first_candidate, move.first_candidate + move.solids + move.triggers):
        array_at(target.address, _ANY, np.int32)[k] = array_at(source.address, _ANY, np.int32)[k]


@Callback
def answer(address: int, what: int, count: int) -> int:
    work = record_at(address, REPLAY)
    queries, move = work.queries, _move_at(work, work.current)
    if what == CHECKPOINT:
        if work.moves.count == 1 and work.next_entry == _END:  # there is room for one checkpoint
            move.character, work.at_checkpoint, work.has_checkpoint = work.character, queries, True
            move.first_entry, work.entries.count, work.rows.count = _END, 0, 0
            _copy_candidates(move, work.candidates, work.chosen)
        return 0
    if work.next_entry != _END:
        entry = array_at(work.entries.address, _ANY, _ENTRY)[work.next_entry]
        work.next_entry = entry.next
        queries.rows = pointer_to(array_at(work.rows.address, _ANY, HIT)[entry.first])
        return entry.count
    _submit(work, move, what, count)
    return halt(queries, PENDING)


@inline
def _submit(work: Record, move: Record, what: int, count: int) -> None:
    """Add the query in hand to this round's batch for its hook."""
    queries, batch = (
        work.queries,
        work.contacts if what == ASK_CONTACTS else work.sweeps if what == ASK_SWEEP else work.rays,
    )
    move.pending, move.first_pending, move.pending_count = what, batch.count, count
    work.last_asked.stage, work.last_asked.code = queries.stage, count
    put(work.last_asked.position, in_world(queries, vec(work.character.position)))
    if what == ASK_RAYS:
        rays = array_at(batch.address, batch.capacity, RAY)
        for k in range(count):
            rays[batch.count] = queries.rays[k]
            rays[batch.count].first += move.first_candidate
            batch.count += 1
    elif what != REMARK:
        shapes = array_at(batch.address, batch.capacity, QUERY)
        shapes[batch.count] = queries.query
        shapes[batch.count].first += move.first_candidate
        batch.count += 1
