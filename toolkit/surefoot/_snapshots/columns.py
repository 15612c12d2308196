"""An image as flat tables and plain values, which is what both a pickle and a saved game hold."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from surefoot._character.drivers.state import STATE
from surefoot._character.saved import STATE_FIELDS
from surefoot._geometry.vectors import Vec3
from surefoot._scene.contact_events import CONTACT_EVENT
from surefoot._scene.event_buffer import Pending
from surefoot._scene.light_state import NEIGHBOUR, LightState
from surefoot._scene.marks import Birth
from surefoot._scene.timed_moves import TimedMove
from surefoot._snapshots.image import BODY, Entry, Image, bodies_of, chunks_of, count_of
from surefoot._snapshots.trie import Trie

TABLES: dict[str, tuple[np.dtype[Any], tuple[str, ...]]] = {
    "bodies": (BODY, BODY.names or ()),
    "states": (STATE, STATE_FIELDS),
    "pairs": (np.dtype([("ids", "i8", 2)]), ("ids",)),
    "events": (CONTACT_EVENT, ("ids", "owners", "triangle", "distance", "point", "normal")),
    "neighbours": (NEIGHBOUR, ("id", "part", "position", "rotation")),
}
"""Each table's type, and the fields of it that are stored. Slots are not, since they differ between managers."""

Tables = dict[str, NDArray[Any]]


def flatten(image: Image, entries: list[tuple[int, Entry]]) -> tuple[dict[str, Any], Tables]:
    """Values that JSON can hold, and the tables. The shapes of `entries` are left to the caller."""
    lights = sorted(image.light_bodies.items())
    values = {
        "up": image.up,
        "next_id": image.next_id,
        "epoch": image.epoch,
        "colliders": [_described(key, entry) for key, entry in entries],
        "timed": [
            [
                key,
                list(move.start),
                list(move.end),
                move.duration,
                move.elapsed,
                move.sweep,
                move.ignored.tolist(),
            ]
            for key, move in sorted(image.timed.items())
        ],
        "light_bodies": [
            [key, list(s.position), list(s.velocity), list(s.acceleration), s.ground, len(s.neighbours)]
            for key, s in lights
        ],
        "logs": [len(log) // CONTACT_EVENT.itemsize for log in image.logs],
        "pending": [
            [e.name, list(e.keys), list(e.ids), e.point and list(e.point), e.normal and list(e.normal)]
            for e in image.pending
        ],
    }
    return values, {
        "bodies": bodies_of([entry for _, entry in entries]),
        "states": np.frombuffer(b"".join(entry.states for _, entry in entries), STATE),
        "pairs": np.frombuffer(image.pairs.tobytes(), TABLES["pairs"][0]),
        "events": np.frombuffer(b"".join(image.logs), CONTACT_EVENT),
        "neighbours": np.frombuffer(b"".join(state.neighbours.tobytes() for _, state in lights), NEIGHBOUR),
    }


def gather(values: dict[str, Any], tables: Tables) -> Image:
    """The reverse of `flatten`. The entries have no collider and no shape."""
    bodies, states, events, near = (
        _Reader(tables[name]) for name in ("bodies", "states", "events", "neighbours")
    )
    entries = {
        c["key"]: Entry(
            None, (c["single"], c["character"]), None, Vec3(*c["scale"]), c["switches"], c["labels"],
            chunks_of(bodies.take(c["count"]).tobytes()), states.take(c["count"] * c["character"]).tobytes(),
            c["settings"], c["birth"] and Birth(*c["birth"]),
        )
        for c in values["colliders"]
    }  # fmt: skip
    timed = {
        key: TimedMove(Vec3(*start), Vec3(*end), duration, elapsed, sweep, np.array(ignored, np.int64))
        for key, start, end, duration, elapsed, sweep, ignored in values["timed"]
    }
    lights = {
        key: LightState(Vec3(*position), Vec3(*velocity), Vec3(*acceleration), ground, near.take(count))
        for key, position, velocity, acceleration, ground, count in values["light_bodies"]
    }
    pending = tuple(
        Pending(name, tuple(keys), tuple(ids), point and Vec3(*point), normal and Vec3(*normal))
        for name, keys, ids, point, normal in values["pending"]
    )
    logs = tuple(events.take(count).tobytes() for count in values["logs"])
    return Image(
        values["up"], values["next_id"], values["epoch"], Trie[Entry]().updated(entries), tables["pairs"]["ids"], timed,
        lights, logs, pending, {},
    )  # fmt: skip


def keys_in_events(image: Image) -> set[int]:
    """The keys of the colliders that the events still to be raised name."""
    logged = np.frombuffer(b"".join(image.logs), CONTACT_EVENT)["owners"].ravel().tolist()
    return {*logged, *(key for event in image.pending for key in event.keys)}


def _described(key: int, entry: Entry) -> dict[str, Any]:
    labels = entry.labels and {
        name: list(v) if isinstance(v, tuple) else v for name, v in entry.labels.items()
    }
    return {
        "key": key,
        "single": entry.kind[0],
        "character": entry.kind[1],
        "count": count_of(entry),
        "scale": list(entry.scale),
        "switches": dict(entry.switches),
        "labels": labels if labels or labels is None else {},
        "settings": dict(entry.settings),
        "birth": entry.birth and list(entry.birth),
    }


class _Reader:
    def __init__(self, table: NDArray[Any]) -> None:
        self._table, self._at = table, 0

    def take(self, count: int) -> NDArray[Any]:
        self._at += count
        return self._table[self._at - count : self._at]
