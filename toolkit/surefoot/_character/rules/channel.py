"""The channel through which a move asks about the world, whichever driver is at its other end.

A rule writes a query into the `QUERIES` record and calls `ask`, which calls the driver's `answer`. A driver that
cannot answer yet sets `halted`. Every later query then finds nothing, and the driver throws the run away.
"""

import numpy as np

from surefoot._character.rules import tolerances as tol
from surefoot._character.rules.records import VECTOR
from surefoot._kernels import (
    Record,
    Table,
    Vector,
    array_at,
    call_pointer,
    inline,
    list_of,
    pointer_to,
    put_quaternion,
    subkernel,
    to_world,
    view,
)
from surefoot._kernels.vectors import stored_axes, to_local
from surefoot._world.bodies import ROW, whole_of
from surefoot._world.filters import sort_by_id
from surefoot._world.poses import HISTORY
from surefoot.backend import HIT, QUERY, RAY

ASK_CONTACTS, ASK_SWEEP, ASK_RAYS, REMARK, CHECKPOINT = range(5)
"""What `answer` can be called for. The last two have no answer."""

_HIT = np.dtype(
    [("body", "i4"), ("triangle", "i4"), ("distance", "f8"), ("point", *VECTOR), ("normal", *VECTOR)],
    align=True,
)
_POINT = np.dtype([("at", *VECTOR)], align=True)

QUERIES = np.dtype(
    [
        # Set once for a manager
        ("answer", "i8"),  # the driver's function of (this record's address, what is asked, a number)
        ("up", "i8"),
        ("tolerance", "f8"),
        ("probe_shape", "i8"),
        ("has_surface_normals", "?"),
        ("is_tracing", "?"),
        # Set for each move
        ("halted", "?"),
        ("is_tilted", "?"),  # the character's up is not the world's
        ("stage", "i4"),
        ("axes", "f8", (3, 3)),  # if so, the world directions of the rules' axes
        ("rotation", "f8", 4),  # of the character
        ("slot", "i8"),  # of the character
        ("bodies", "i8"),  # the address of the table of bodies
        ("body_count", "i8"),
        ("history", "i8"),  # the address of their history
        ("candidates", "i8"),  # the address of this move's: the solids, and then the triggers
        ("solid_count", "i8"),
        ("set_aside", "i8"),
        ("first_trigger", "i8"),
        ("trigger_count", "i8"),
        ("was_passing", "i8", tol.MAX_PASSING),  # the ids of the one-way bodies that it was in
        # The query in hand, and where the driver has put the rows of its answer
        ("query", QUERY),
        ("rays", RAY, tol.MAX_RAYS),
        ("rows", "i8"),
        # What the move has to report, in world axes
        ("passing", list_of(np.int64, tol.MAX_PASSING)),
        ("hits", list_of(_HIT, tol.MAX_HITS)),
        ("path", list_of(_POINT, tol.MAX_PATH_POINTS)),
    ],
    align=True,
)


@inline
def ask(queries: Record, what: int, count: int) -> tuple[Table, int]:
    """The rows of `HIT` that answer the query in hand or its first `count` rays, and their number.

    They are valid until the next query.
    """
    found = 0 if queries.halted else call_pointer(queries.answer, (pointer_to(queries), what, count))
    return array_at(queries.rows, found, HIT), found


@inline
def remark(queries: Record, code: int) -> None:
    """Put a `Verdict` or a `Limit` into the trace, if there is one."""
    if queries.is_tracing:
        ask(queries, REMARK, code + 0)


@inline
def checkpoint(queries: Record) -> None:
    """Say that the move can go on from the character's record alone, so a replay need not start any earlier."""
    ask(queries, CHECKPOINT, 0)


@inline
def body_at(queries: Record, slot: int) -> Record:
    return array_at(queries.bodies, queries.body_count, ROW)[slot]


@inline
def history_of(queries: Record, slot: int) -> Record:
    """The history of the component that a body belongs to."""
    return array_at(queries.history, queries.body_count, HISTORY)[whole_at(queries, slot)]


@inline
def whole_at(queries: Record, slot: int) -> int:
    """The slot of the component that a body belongs to. `NOTHING` stays as it is."""
    return whole_of(array_at(queries.bodies, queries.body_count, ROW), slot) if slot >= 0 else slot


@inline
def knows_surfaces(queries: Record) -> bool:
    """Whether contacts have their `surface`. Where faces meet, a backend chooses by the world's up."""
    return queries.has_surface_normals and not queries.is_tilted


@view
def solids_of(queries: Record) -> Table:
    """The slots of the bodies that may block the move. Queries leave out the first `queries.set_aside` of them."""
    return array_at(queries.candidates, queries.solid_count, np.int32)


@subkernel
def place_of(queries: Record, body: int) -> int:
    """Where a body is among the solids that are not set aside, or -1."""
    solids = solids_of(queries)
    for k in range(queries.set_aside, len(solids)):
        if solids[k] == body:
            return k
    return -1


@subkernel
def set_aside(queries: Record, body: int) -> None:
    """Leave a body out of all queries, until `bring_back`."""
    solids, place = solids_of(queries), place_of(queries, body)
    if place >= 0 and not queries.halted:  # a query that is pending still names the solids as they are
        for k in range(place, queries.set_aside, -1):
            solids[k] = solids[k - 1]
        solids[queries.set_aside] = body
        queries.set_aside += 1


@subkernel
def bring_back(queries: Record) -> None:
    """Put the bodies that were set aside back in the order of the ids, which decides ties."""
    if queries.set_aside > 0 and not queries.halted:
        sort_by_id(
            array_at(queries.bodies, queries.body_count, ROW), solids_of(queries), 0, queries.solid_count
        )
    queries.set_aside = 0


@subkernel
def prepare_query(queries: Record, margin: float, only: int) -> Record:
    """The query in hand, for the character's shape against the solids; or against `only` the component in a slot."""
    query, body = queries.query, body_at(queries, queries.slot)
    query.first, query.count = queries.set_aside, queries.solid_count - queries.set_aside
    query.shape, query.margin = body.shape, margin
    put_quaternion(query.rotation, queries.rotation)
    if only >= 0:
        solids, query.count = solids_of(queries), 0
        for k in range(
            len(solids) - 1, queries.set_aside - 1, -1
        ):  # the parts of a compound lie side by side
            if body_at(queries, solids[k]).id == body_at(queries, only).id:
                query.first, query.count = k, query.count + 1
    return query


@inline
def y_up(queries: Record, v: Vector) -> Vector:
    """A world vector in the rules' axes. Cycling the three is exact, and keeps them right-handed."""
    if queries.is_tilted:
        return to_local(stored_axes(queries.axes), v)
    return v if queries.up == 1 else (v[1], v[2], v[0])


@inline
def in_world(queries: Record, v: Vector) -> Vector:
    if queries.is_tilted:
        return to_world(stored_axes(queries.axes), v)
    return v if queries.up == 1 else (v[2], v[0], v[1])
