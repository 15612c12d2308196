"""The record of a hit, a crossing, or the begin or end of an overlap."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from surefoot._kernels import ZERO, Record, Table, Vector, kernel, put, subkernel
from surefoot._world.bodies import whole_of

CONTACT_EVENT = np.dtype(
    [
        ("ids", "i8", 2),
        ("owners", "i8", 2),
        ("slots", "i4", 2),
        ("triangle", "i4"),
        ("part", "i4"),  # of the second, as a row has it
        ("distance", "f8"),  # along the mover's path
        ("point", "f8", 3),
        ("normal", "f8", 3),  # towards the first of the two
    ],
    align=True,
)
"""Something that happened between two bodies. Of a hit or a crossing, the first is the one that moved."""


@subkernel
def write_event(event: Record, rows: Any, first: int, second: int, point: Vector, normal: Vector) -> None:
    event.ids[0], event.ids[1] = rows[first].id, rows[second].id
    event.owners[0], event.owners[1] = rows[first].owner, rows[second].owner
    event.slots[0], event.slots[1] = whole_of(rows, first), whole_of(rows, second)
    event.part = rows[second].part
    event.triangle, event.distance = -1, 0.0
    put(event.point, point)
    put(event.normal, normal)


def events_for(rows: NDArray[Any], slots: NDArray[Any]) -> NDArray[Any]:
    """Events without a point or a normal, for (k, 2) slots."""
    events = np.zeros(len(slots), CONTACT_EVENT)
    _write_events(rows, np.ascontiguousarray(slots, np.int64), events)
    return events


@kernel
def _write_events(rows: Table, slots: Table, events: Table) -> None:
    for k in range(len(events)):
        write_event(events[k], rows, slots[k, 0], slots[k, 1], (np.nan, np.nan, np.nan), ZERO)


def pairs_in(events: NDArray[Any]) -> NDArray[np.int64]:
    """The (k, 2) ids, the lower first."""
    first, second = events["ids"].T
    pairs = np.empty((len(events), 2), np.int64)
    pairs[:, 0], pairs[:, 1] = np.minimum(first, second), np.maximum(first, second)
    return pairs


def order_by_pair(events: NDArray[Any]) -> NDArray[np.intp]:
    """Where the first event of each pair is, in the order of the pairs' ids."""
    pairs = pairs_in(events)
    if len(pairs) and max(pairs.max(), len(pairs)) < 1 << 21:  # all fit one number, which sorts far faster
        order = np.sort(pairs[:, 0] << 42 | pairs[:, 1] << 21 | np.arange(len(pairs))) & (1 << 21) - 1
    else:
        order = np.lexsort((pairs[:, 1], pairs[:, 0]))
    pairs = pairs.take(order, 0)
    fresh = np.ones(len(order), np.bool_)
    fresh[1:] = (pairs[1:, 0] != pairs[:-1, 0]) | (pairs[1:, 1] != pairs[:-1, 1])
    return order[fresh]


def joined(parts: list[NDArray[Any]]) -> NDArray[Any]:
    return np.concatenate([part.view(np.uint8) for part in parts]).view(CONTACT_EVENT)
