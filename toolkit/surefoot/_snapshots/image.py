"""`Image`: all that changes in a scene, as it stood at one time. Images are immutable, and share parts."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from surefoot._geometry.shapes import Shape
from surefoot._geometry.vectors import Vec3
from surefoot._scene.event_buffer import Pending
from surefoot._scene.light_state import LightState
from surefoot._scene.marks import Birth
from surefoot._scene.timed_moves import TimedMove
from surefoot._snapshots.trie import Trie

BODY = np.dtype(
    [
        ("id", "<i8"),
        ("ground", "<i8"),
        ("position", "<f8", 3),
        ("rotation", "<f8", 4),
        ("epoch", "<i8"),  # this and the next two say how it last moved
        ("last_position", "<f8", 3),
        ("last_rotation", "<f8", 4),
        ("parent", "<i8"),  # an id, or 0
        ("parent_key", "<i8"),
        ("local_position", "<f8", 3),
        ("local_rotation", "<f8", 4),
        ("moved", "<i8"),  # 1 if its overlaps are to be found again
    ]
)
"""A component or a member. The fields' names are part of the stored formats."""

CHUNK = 64 * BODY.itemsize
"""A group's bodies are kept in runs of this many bytes, so that those in which nothing moved are shared."""


class Entry(NamedTuple):
    """One component or group.

    A pickle has no `collider`, and no `shape` but a primitive; a `digest` stands for the others. Version 1 has no
    `labels`, `birth` or `digest`.
    """

    collider: Any
    kind: tuple[bool, bool]
    """Whether it is single, and whether it is a character."""
    shape: Shape | None
    scale: Vec3
    switches: dict[str, Any]
    labels: Mapping[str, Any] | None
    bodies: tuple[bytes, ...]
    states: bytes
    settings: dict[str, Any]
    birth: Birth | None
    digest: str | None = None


class Image(NamedTuple):
    up: int
    next_id: int
    epoch: int
    entries: Trie[Entry]
    pairs: NDArray[np.int64]
    """(k, 2) ids."""
    timed: dict[int, TimedMove]
    light_bodies: dict[int, LightState]
    logs: tuple[bytes, ...]
    pending: tuple[Pending, ...]
    departed: dict[int, Any]
    """The removed colliders that events still name, by key."""


def chunks_of(bodies: bytes) -> tuple[bytes, ...]:
    return tuple(bodies[at : at + CHUNK] for at in range(0, len(bodies), CHUNK))


def bodies_of(entries: list[Entry]) -> NDArray[Any]:
    """The rows of `BODY` of these entries, one after another; read-only."""
    return np.frombuffer(b"".join(chunk for entry in entries for chunk in entry.bodies), BODY)


def count_of(entry: Entry) -> int:
    return sum(map(len, entry.bodies)) // BODY.itemsize


def parents_first(children: NDArray[Any]) -> list[Any]:
    """Rows of `BODY` that have a parent, each after its parent's. Those in or below a cycle are left out."""
    below: dict[int, list[Any]] = {}
    for body in children[np.argsort(children["id"])]:
        below.setdefault(int(body["parent"]), []).append(body)
    ordered = [body for top in sorted(below.keys() - set(children["id"].tolist())) for body in below[top]]
    for body in ordered:
        ordered += below.get(int(body["id"]), ())
    return ordered
