"""What the next `update` has to tell: the overlaps that stand, and what happened since the last one."""

from __future__ import annotations

from collections import deque
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from surefoot._kernels import ZERO, Record, Table, Vector, kernel, put, subkernel

if TYPE_CHECKING:
    from surefoot._world.collider import Collider

NOTE = np.dtype(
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
def write_note(note: Record, rows: Any, first: int, second: int, point: Vector, normal: Vector) -> None:
    note.ids[0], note.ids[1] = rows[first].id, rows[second].id
    note.owners[0], note.owners[1] = rows[first].owner, rows[second].owner
    note.slots[0], note.slots[1] = first, second
    note.triangle, note.distance = -1, 0.0
    put(note.point, point)
    put(note.normal, normal)


def notes_for(rows: NDArray[Any], slots: NDArray[Any]) -> NDArray[Any]:
    """Notes without a point or a normal, for (k, 2) slots."""
    notes = np.zeros(len(slots), NOTE)
    _write_notes(rows, np.ascontiguousarray(slots, np.int64), notes)
    return notes


@kernel
def _write_notes(rows: Table, slots: Table, notes: Table) -> None:
    for k in range(len(notes)):
        write_note(notes[k], rows, slots[k, 0], slots[k, 1], (np.nan, np.nan, np.nan), ZERO)


def keys_of(slots: NDArray[Any]) -> NDArray[np.int64]:
    """One number for each pair of slots, whichever way round it is."""
    first, second = slots[:, 0].astype(np.int64), slots[:, 1].astype(np.int64)
    return np.minimum(first, second) << SLOT_BITS | np.maximum(first, second)


def slots_in(keys: NDArray[np.int64]) -> NDArray[np.int64]:
    return np.stack([keys >> SLOT_BITS, keys & SLOT_MASK], axis=1)


def pairs_in(notes: NDArray[Any]) -> NDArray[np.int64]:
    """The (k, 2) ids, the lower first."""
    first, second = notes["ids"].T
    pairs = np.empty((len(notes), 2), np.int64)
    pairs[:, 0], pairs[:, 1] = np.minimum(first, second), np.maximum(first, second)
    return pairs


def order_by_pair(notes: NDArray[Any]) -> NDArray[np.intp]:
    """Where the first note of each pair is, in the order of the pairs' ids."""
    pairs = pairs_in(notes)
    if len(pairs) and max(pairs.max(), len(pairs)) < 1 << 21:  # all fit one number, which sorts far faster
        order = np.sort(pairs[:, 0] << 42 | pairs[:, 1] << 21 | np.arange(len(pairs))) & (1 << 21) - 1
    else:
        order = np.lexsort((pairs[:, 1], pairs[:, 0]))
    pairs = pairs.take(order, 0)
    fresh = np.ones(len(order), np.bool_)
    fresh[1:] = (pairs[1:, 0] != pairs[:-1, 0]) | (pairs[1:, 1] != pairs[:-1, 1])
    return order[fresh]


def joined(parts: list[NDArray[Any]]) -> NDArray[Any]:
    return np.concatenate([part.view(np.uint8) for part in parts]).view(NOTE)


class Log:
    """Notes in the order they were made. Repeats of a pair are dropped, so it stays small without updates."""

    def __init__(self) -> None:
        self.data = bytearray()
        self._limit = _SMALL * NOTE.itemsize

    def extend(self, notes: bytes) -> None:
        self.data += notes
        if len(self.data) > self._limit:
            self.data = bytearray(self.read().tobytes())
            self._limit = 2 * len(self.data) + _SMALL * NOTE.itemsize

    def read(self) -> NDArray[Any]:
        notes = np.frombuffer(bytes(self.data), NOTE)
        return notes[np.sort(order_by_pair(notes))] if len(notes) > 1 else notes


class Journal:
    def __init__(self) -> None:
        self.pairs = np.zeros(0, np.int64)
        """The sorted keys of the pairs that have begun and not ended."""
        self.hits, self.crossings, self.ends = self.logs = Log(), Log(), Log()
        self.departed: dict[int, Collider] = {}
        """Removed colliders that a log may still name."""
        self.undelivered: deque[Any] = deque()
        self._departed_limit = _SMALL

    def end_overlaps(self, rows: NDArray[Any], slots: NDArray[np.int32]) -> None:
        if rows["overlaps"][slots].any():
            pairs = slots_in(self.pairs)
            ending = np.isin(pairs, slots).any(axis=1)
            self.ends.extend(notes_for(rows, pairs[ending]).tobytes())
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
