"""The contact events that the next `update` has to raise."""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from surefoot._geometry.vectors import Vec3
from surefoot._scene.contact_events import CONTACT_EVENT, order_by_pair

_SMALL = 1024


class Pending(NamedTuple):
    """An event that an `update` has found and not yet given to the handlers. Of each two, its own comes first."""

    name: str
    keys: tuple[int, ...]
    ids: tuple[int, ...]
    point: Vec3 | None
    normal: Vec3 | None


class EventLog:
    """Events in the order they were made. Repeats of a pair are dropped, so it stays small without updates."""

    def __init__(self) -> None:
        self.data = bytearray()
        self.is_muted = False
        self._limit = _SMALL * CONTACT_EVENT.itemsize

    def extend(self, events: bytes) -> None:
        if not self.is_muted:
            self.data += events
        if len(self.data) > self._limit:
            self.data = bytearray(self.read().tobytes())
            self._limit = 2 * len(self.data) + _SMALL * CONTACT_EVENT.itemsize

    def read(self) -> NDArray[Any]:
        events = np.frombuffer(bytes(self.data), CONTACT_EVENT)
        return events[np.sort(order_by_pair(events))] if len(events) > 1 else events


class EventBuffer:
    def __init__(self) -> None:
        self.hits, self.crossings, self.ends = self.logs = EventLog(), EventLog(), EventLog()
        self.departed: dict[int, Any] = {}
        """Removed colliders that a log may still name."""
        self.undelivered: deque[tuple[Pending, tuple[Any, Any]]] = deque()
        """Each with its two colliders."""
        self._departed_limit = _SMALL

    def remember(self, key: int, owner: object) -> None:
        """Keep a removed component or group for as long as a buffered event names it."""
        if any(log.data for log in self.logs):
            self.departed[key] = owner
        if len(self.departed) > self._departed_limit:
            named = self.named_keys()
            self.departed = {key: gone for key, gone in self.departed.items() if key in named}
            self._departed_limit = 2 * len(self.departed) + _SMALL

    def named_keys(self) -> set[int]:
        return {key for log in self.logs for key in log.read()["owners"].ravel().tolist()}

    @contextmanager
    def muted(self) -> Iterator[None]:
        """Drop the hits and crossings that are made in the block."""
        before, self.hits.is_muted, self.crossings.is_muted = self.hits.is_muted, True, True
        try:
            yield
        finally:
            self.hits.is_muted = self.crossings.is_muted = before

    def clear(self) -> None:
        for log in self.logs:
            log.data = bytearray()
        self.departed = {}
