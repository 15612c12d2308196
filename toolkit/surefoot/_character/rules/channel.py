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
    view,
)
from surefoot._world.bodies import ROW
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
        ("knows_surfaces", "?"),
        ("is_tracing", "?"),
        # Set for each move
        ("halted", "?"),
        ("stage", "i4"),
        ("slot", "i8"),  # of the character
        ("bodies", "i8"),  # the address of the table of bodies
        ("body_count", "i8"),
        ("candidates", "i8"),  # the address of this move's: the solids, and then the triggers
        ("solid_count", "i8"),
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


@view
def solids_of(queries: Record) -> Table:
    """The slots of the bodies that may block the move."""
    return array_at(queries.candidates, queries.solid_count, np.int32)


@subkernel
def put_last(queries: Record, body: int) -> bool:
    """Move a body to the end of the solids, where a query can leave it out. False if it is not among them."""
    solids, found = solids_of(queries), False
    for k in range(0 if queries.halted else len(solids)):  # a query that is pending still names them
        if found:
            solids[k - 1], solids[k] = solids[k], body
        else:
            found = solids[k] == body
    return found


@subkernel
def prepare_query(queries: Record, margin: float, ignored: int) -> Record:
    """The query in hand, for the character's shape against all the solids but the one in slot `ignored`."""
    query, body = queries.query, body_at(queries, queries.slot)
    query.first, query.count, query.shape, query.margin = 0, queries.solid_count, body.shape, margin
    put_quaternion(query.rotation, body.rotation)
    if ignored >= 0:
        query.count -= put_last(queries, ignored)
    return query


@inline
def y_up(queries: Record, v: Vector) -> Vector:
    """A world vector in the rules' axes. Cycling the three is exact, and keeps them right-handed."""
    return v if queries.up == 1 else (v[1], v[2], v[0])


@inline
def in_world(queries: Record, v: Vector) -> Vector:
    return v if queries.up == 1 else (v[2], v[0], v[1])
