"""The table of the timed moves that are under way."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from surefoot._geometry.vectors import Vec3
from surefoot._kernels import grown

_RECORD = np.dtype(
    [
        ("key", "i8"),  # 0 in a free place
        ("start", "f8", 3),
        ("end", "f8", 3),
        ("duration", "f8"),
        ("elapsed", "f8"),
        ("sweep", "?"),
    ],
    align=True,
)

ARRIVAL = 1 - 1e-9
"""The share of its duration after which a move has arrived, so that rounding costs it no further frame."""


class TimedMove(NamedTuple):
    start: Vec3
    end: Vec3
    duration: float
    elapsed: float
    sweep: bool
    ignored: NDArray[np.int64]


class _Entry(NamedTuple):
    """`move` is as it began. Its time since then is in the record at `place`."""

    place: int
    move: TimedMove
    velocity: tuple[float, ...]


class TimedMoves(Mapping[int, TimedMove]):
    """Moves by the key of the component that makes them, in the order of the keys. A batch reads `records`."""

    def __init__(self, moves: Mapping[int, TimedMove] | None = None) -> None:
        self.clear()
        for key, move in (moves or {}).items():
            self[key] = move

    def __len__(self) -> int:
        return len(self._entries)

    def __iter__(self) -> Iterator[int]:
        return iter(sorted(self._entries))

    def __contains__(self, key: object) -> bool:
        return key in self._entries

    def __getitem__(self, key: int) -> TimedMove:
        place, move, _ = self._entries[key]
        return move._replace(elapsed=self._elapsed.item(place))

    def __setitem__(self, key: int, move: TimedMove) -> None:
        self.pop(key)
        place = self._free.pop() if self._free else len(self._entries)
        if place == len(self.records):
            self._use(grown(self.records, place + 1))
        self.records[place] = key, *move[:5]
        velocity = tuple(round(part / move.duration, 6) for part in move.end - move.start)
        self._entries[key] = _Entry(place, move, velocity)
        self._by_velocity.setdefault(velocity, set()).add(key)

    def pop(self, key: int, default: None = None) -> None:
        """End the move of a component, if it has one."""
        if key in self._entries:
            place, _, velocity = self._entries.pop(key)
            self._keys[place] = 0
            self._free.append(place)
            self._by_velocity[velocity].remove(key)
            if not self._by_velocity[velocity]:
                del self._by_velocity[velocity]

    def clear(self) -> None:
        self._entries: dict[int, _Entry] = {}
        self._by_velocity: dict[tuple[float, ...], set[int]] = {}
        self._free: list[int] = []
        self._use(np.zeros(16, _RECORD))

    def places(self) -> NDArray[np.intp]:
        """Where each move is in `records`, in the order of the keys."""
        places = np.flatnonzero(self._keys)
        return places[np.argsort(self._keys[places], kind="stable")]

    def tick(self, key: int, dt: float) -> tuple[TimedMove, Vec3, bool]:
        """Add to a move's time. Returns the move as it began, where it should now be, and whether that is its end."""
        place, move, _ = self._entries[key]
        self._elapsed[place] = elapsed = self._elapsed.item(place) + dt
        if elapsed >= move.duration * ARRIVAL:
            return move, move.end, True
        return move, move.start + (move.end - move.start) * (elapsed / move.duration), False

    def companions(self, keys: list[int]) -> list[NDArray[np.int64]]:
        """For each key, the sorted keys of the moves that have its velocity, as the parts of one vehicle do."""
        velocities = [self._entries[key].velocity for key in keys]
        found = {each: np.array(sorted(self._by_velocity[each]), np.int64) for each in set(velocities)}
        return [found[each] for each in velocities]

    def _use(self, records: NDArray[Any]) -> None:
        self.records, self._keys, self._elapsed = records, records["key"], records["elapsed"]
