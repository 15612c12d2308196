"""What the next `update` has to tell: the overlaps that stand, and what happened since the last one."""

from __future__ import annotations

from collections import deque
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from surefoot._kernels import ZERO, Record, Table, Vector, kernel, put, subkernel

if TYPE_CHECKING:
    from surefoot._world.collider import Collider

CONTACT_EVENT = np.dtype(
    [
        ("ids", "i8", 2),
        ("owners", "i8", 2),
        ("slots", "i4", 2),
        ("triangle", "i8"),
        ("distance", "f8"),  # along the mover's path
        ("point", "f8", 3),
        ("normal", "f8", 3),  # towards the first of the two
    ],
    align=True,
)
"""Something that happened between two bodies. Of a hit or a crossing, the first is the one that moved."""

SLOT_BITS = 32
SLOT_MASK = (1 << SLOT_BITS) - 1
_SMALL = 1024


@subkernel
def write_event(event: Record, rows: Any, first: int, second: int, point: Vector, normal: Vector) -> None:
    event.ids[0], event.ids[1] = rows[first].id, rows[second].id
    event.owners[0], event.owners[1] = rows[first].owner, rows[second].owner
    event.slots[0], event.slots[1] = first, second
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


def keys_of(slots: NDArray[Any]) -> NDArray[np.int64]:
    """One number for each pair of slots, whichever way round it is."""
    first, second = slots[:, 0].astype(np.int64), slots[:, 1].astype(np.int64)
    return np.minimum(first, second) << SLOT_BITS | np.maximum(first, second)


def slots_in(keys: NDArray[np.int64]) -> NDArray[np.int64]:
    return np.stack([keys >> SLOT_BITS, keys & SLOT_MASK], axis=1)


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


class EventLog:
    """Events in the order they were made. Repeats of a pair are dropped, so it stays small without updates."""

    def __init__(self) -> None:
        self.data = bytearray()
        self._limit = _SMALL * CONTACT_EVENT.itemsize

    def extend(self, events: bytes) -> None:
        self.data += events
        if len(self.data) > self._limit:
            self.data = bytearray(self.read().tobytes())
            self._limit = 2 * len(self.data) + _SMALL * CONTACT_EVENT.itemsize

    def read(self) -> NDArray[Any]:
        events = np.frombuffer(bytes(self.data), CONTACT_EVENT)
        return events[np.sort(order_by_pair(events))] if len(events) > 1 else events


class EventBuffer:
    def __init__(self) -> None:
        self.pairs = np.zeros(0, np.int64)
        """The sorted keys of the pairs that have begun and not ended."""
        self.hits, self.crossings, self.ends = self.logs = EventLog(), EventLog(), EventLog()
        self.departed: dict[int, Collider] = {}
        """Removed colliders that a log may still name."""
        self.undelivered: deque[Any] = deque()
        self._departed_limit = _SMALL

    def end_overlaps(self, rows: NDArray[Any], slots: NDArray[np.int32]) -> None:
        if rows["overlaps"][slots].any():
            pairs = slots_in(self.pairs)
            ending = np.isin(pairs, slots).any(axis=1)
            self.ends.extend(events_for(rows, pairs[ending]).tobytes())
            np.subtract.at(rows["overlaps"], pairs[ending].ravel(), 1)
            self.pairs = self.pairs[~ending]

    def remember(self, owner: Collider) -> None:
        if any(log.data for log in self.logs):
            self.departed[owner._key] = owner
        if len(self.departed) > self._departed_limit:
            named = {key for log in self.logs for key in log.read()["owners"].ravel().tolist()}
            self.departed = {key: gone for key, gone in self.departed.items() if key in named}
            self._departed_limit = 2 * len(self.departed) + _SMALL

    def clear(self) -> None:
        for log in self.logs:
            log.data = bytearray()
        self.departed = {}
