"""The memory that a driver's kernels work in. They get it as one address, since each array argument costs time."""

from collections.abc import Callable, Mapping
from typing import Any, ClassVar, Protocol

import numpy as np
from numpy.typing import NDArray

from surefoot._character.rules import tolerances as tol
from surefoot._character.rules.channel import QUERIES
from surefoot._character.rules.records import CHARACTER
from surefoot._kernels import (
    Callback,
    Record,
    address_of,
    grown,
    inline,
    pointer_to,
    put_quaternion,
    record_at,
    subkernel,
)
from surefoot._scene.contact_events import CONTACT_EVENT
from surefoot._world.world import World
from surefoot.backend import Capability

BUFFER = np.dtype([("address", "i8"), ("capacity", "i8"), ("count", "i8"), ("wanted", "i8")], align=True)
"""An array that Python owns. A kernel that finds it too small says what it `wanted`, and returns."""

DONE, PENDING, NEEDS_ROOM, NEEDS_FLUSH, CARRIER_MOVED, BAD_ANSWER = range(6)
"""Why a kernel returned. `BAD_ANSWER + k` means that the hook `HOOKS[k]` failed or gave a malformed answer."""

HOOKS = ("contacts", "sweep", "raycast", "find_in_boxes", "set_bodies", "set_boxes")
"""The first three are in the order of `ASK_CONTACTS`, `ASK_SWEEP` and `ASK_RAYS`."""

FIND_IN_BOXES, SET_BODIES, SET_BOXES = range(3, 6)

SHARED = np.dtype(
    [
        ("queries", QUERIES),
        ("character", CHARACTER),
        ("hits", BUFFER),  # of `CONTACT_EVENT`
        ("crossings", BUFFER),
        ("status", "i8"),
    ],
    align=True,
)
"""The start of both drivers' records, so the address of `queries` is that of the whole."""

Events = tuple[bytes, bytes]
"""Rows of `CONTACT_EVENT`: the hits and the crossings."""

_FIRST_CAPACITY = 64
_EVENT_SIZE = CONTACT_EVENT.itemsize


class Mover(Protocol):
    """A character or a crowd, as a driver sees it."""

    _single: ClassVar[bool]
    _rules: ClassVar[Callback]
    _collides_with_own: bool
    _key: int
    _slots: NDArray[np.int32]
    _children: Any
    _states: NDArray[Any]
    _settings: NDArray[Any]


class Lone(Mover, Protocol):
    _slot: int


Shortcut = Callable[[Any, float, float, float, float], bytes | None]
"""Moves a lone character at a velocity for `dt`, and returns its hits; or `None` if that needs the whole driver."""


class Workspace:
    """Owns a driver's record, and the array of each `BUFFER` in it. One thread uses it at a time."""

    def __init__(
        self,
        world: World,
        probe_shape: int,
        answer: Callback,
        record: np.dtype[Any],
        items: Mapping[str, Any],
    ) -> None:
        """`items` gives the type of the items of each buffer."""
        self.record = np.zeros(1, record)
        self.address = address_of(self.record)
        self.arrays: dict[str, NDArray[Any]] = {}
        self._bytes: dict[str, memoryview] = {}
        queries = self.record["queries"]
        queries["answer"], queries["up"], queries["probe_shape"] = answer.address, world.up, probe_shape
        queries["tolerance"] = world.host.tolerance
        queries["has_surface_normals"] = Capability.SURFACE_NORMALS in world.host.capabilities
        for name, item in {"hits": CONTACT_EVENT, "crossings": CONTACT_EVENT, **items}.items():
            self._use(name, np.zeros(_FIRST_CAPACITY, item))

    def make_room(self) -> None:
        """Grow each buffer to what a kernel wanted of it, keeping what it holds."""
        for name, array in self.arrays.items():
            if (wanted := self.record[name]["wanted"].item()) > len(array):
                self._use(name, grown(array, wanted))

    def events(self, hits: int, crossings: int) -> Events:
        """Copies of the first so many of each."""
        return (
            self._bytes["hits"][: hits * _EVENT_SIZE].tobytes() if hits else b"",
            self._bytes["crossings"][: crossings * _EVENT_SIZE].tobytes() if crossings else b"",
        )

    def _use(self, name: str, array: NDArray[Any]) -> None:
        self.arrays[name], self._bytes[name] = array, array.reshape(-1).view(np.uint8).data
        self.record[name][["address", "capacity"]] = address_of(array), len(array)


@inline
def has_room(buffer: Record, count: int) -> bool:
    """Whether a buffer can hold `count` items. If not, `Workspace.make_room` will see to that."""
    if count > buffer.capacity:
        buffer.wanted = count
    return count <= buffer.capacity


@inline
def halt(queries: Record, status: int) -> int:
    """Stop the move in hand. Returns the number of rows that its query found, which is none."""
    queries.halted, record_at(pointer_to(queries), SHARED).status = True, status
    return 0


@subkernel
def open_queries(
    queries: Record, character: Record, state: Record, candidates: int, solids: int, triggers: int
) -> None:
    """Make `queries` ready for a run of one move, whose candidates are at the address `candidates`."""
    queries.candidates, queries.solid_count = candidates, solids
    queries.first_trigger, queries.trigger_count, queries.halted = solids, triggers, False
    put_quaternion(queries.rotation, character.rotation)
    queries.set_aside = queries.passing.count = queries.hits.count = queries.path.count = 0
    for k in range(tol.MAX_PASSING):
        queries.was_passing[k] = state.passing[k]
