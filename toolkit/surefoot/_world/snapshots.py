"""Save all that changes in a manager, and rewind to it."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from surefoot._character.records import STATE
from surefoot._character.saved import STATE_FIELDS
from surefoot._errors import InputError
from surefoot._geometry.shapes import Shape
from surefoot._geometry.vectors import Vec3
from surefoot._world import stored
from surefoot._world.bodies import ROW, Bodies
from surefoot._world.collider import SWITCHES
from surefoot._world.event_buffer import CONTACT_EVENT, keys_of, slots_in
from surefoot._world.motion import TimedMove
from surefoot._world.world import World

_POSE = ("position", "rotation")
_ROW_FIELDS = ("id", "owner", "ground", "moved", *_POSE, *SWITCHES)
_NOTE_FIELDS = ("ids", "owners", "triangle", "distance", "point", "normal")
_PAIR = np.dtype([("ids", "i8", 2)])


class _Saved(NamedTuple):
    """One collider. Pickling drops `collider`, and `shape` unless it is a primitive."""

    collider: Any
    kind: tuple[bool, bool]
    shape: Shape | None
    switches: dict[str, Any]
    states: NDArray[Any] | None
    settings: dict[str, Any]


class Snapshot:
    """A manager's changing state, from `CollisionManager.snapshot`.

    It keeps the components that it names alive, so that `restore` can bring back removed ones. Pickled,
    it holds no meshes, handlers or `user_data`.
    """

    _up: int
    _next_id: int
    _rows: NDArray[Any]
    _pairs: NDArray[Any]
    _colliders: dict[int, _Saved]
    _timed: dict[int, TimedMove]
    _logs: list[NDArray[Any]]
    _departed: dict[int, Any]
    _origin: object

    @property
    def version(self) -> int:
        """The version of the format that it is pickled in."""
        return stored.FORMAT_VERSION

    def __reduce__(self) -> tuple[Any, ...]:
        colliders = {
            key: (s.kind, stored.to_sizes(s.shape), s.switches, _stored_states(s.states), s.settings)
            for key, s in self._colliders.items()
        }
        timed = {
            key: (tuple(m.start), tuple(m.end), m.duration, m.elapsed, m.sweep, m.ignored.tolist())
            for key, m in self._timed.items()
        }
        data = {
            "version": stored.FORMAT_VERSION,
            "up": self._up,
            "next_id": self._next_id,
            "rows": stored.to_columns(self._rows, _ROW_FIELDS),
            "pairs": stored.to_columns(self._pairs, ("ids",)),
            "colliders": colliders,
            "timed": timed,
            "logs": [stored.to_columns(log, _NOTE_FIELDS) for log in self._logs],
        }
        return Snapshot, (), data

    def __setstate__(self, data: dict[str, Any]) -> None:
        stored.require_version(data)
        self._up, self._next_id, self._departed, self._origin = data["up"], data["next_id"], {}, None
        self._rows, self._pairs = (
            stored.from_columns(data["rows"], ROW),
            stored.from_columns(data["pairs"], _PAIR),
        )
        self._logs = [stored.from_columns(log, CONTACT_EVENT) for log in data["logs"]]
        self._colliders = {
            key: _Saved(
                None,
                kind,
                stored.from_sizes(sizes),
                switches,
                states and stored.from_columns(states, STATE),
                settings,
            )
            for key, (kind, sizes, switches, states, settings) in data["colliders"].items()
        }
        self._timed = {
            key: TimedMove(Vec3(*start), Vec3(*end), duration, elapsed, sweep, np.array(ignored, np.int64))
            for key, (start, end, duration, elapsed, sweep, ignored) in data["timed"].items()
        }


Snapshot.__module__ = "surefoot"  # pickles name the class, so they must not name a private module


def _stored_states(states: NDArray[Any] | None) -> stored.Columns | None:
    return None if states is None else stored.to_columns(states, STATE_FIELDS)


def take(world: World) -> Snapshot:
    snapshot, rows = Snapshot(), world.bodies.rows
    snapshot._up, snapshot._next_id, snapshot._origin = world.up, world.next_id, world.identity
    snapshot._rows = rows.take(_slots_by_id(world))
    snapshot._rows["moved"] |= snapshot._rows["dirty"]
    snapshot._pairs = np.zeros(len(world.events.pairs), _PAIR)
    snapshot._pairs["ids"] = rows["id"][slots_in(world.events.pairs)]
    snapshot._colliders = {key: _save(owner) for key, owner in world.owners.items()}
    snapshot._timed = {component._key: move for component, move in world.timed.items()}
    snapshot._logs = [log.read() for log in world.events.logs]
    snapshot._departed = dict(world.events.departed)
    return snapshot


def _save(owner: Any) -> _Saved:
    states, settings = (owner._states.copy(), owner._saved_settings()) if owner._is_character else (None, {})
    return _Saved(
        owner, (owner._single, owner._is_character), owner._shape, owner._switches, states, settings
    )


def restore(world: World, snapshot: Snapshot) -> None:
    colliders = _colliders_for(world, snapshot)
    world.bodies.rows["overlaps"][slots_in(world.events.pairs)] = 0
    world.events.pairs = np.zeros(0, np.int64)
    for key, owner in list(world.owners.items()):
        if colliders.get(key) is not owner:
            world.detach(owner)
    for key, owner in colliders.items():
        _restore_collider(world, snapshot, key, owner)
    world.next_id = snapshot._next_id
    slots = _restore_rows(world, snapshot._rows)
    _restore_links(world, snapshot, colliders, slots)


def _slots_by_id(world: World) -> NDArray[np.intp]:
    ids = world.bodies.rows["id"]
    slots = np.flatnonzero(ids)
    return slots[np.argsort(ids[slots], kind="stable")]


def _colliders_for(world: World, snapshot: Snapshot) -> dict[int, Any]:
    """The object for each key of the snapshot. Every refusal comes from here, before anything changes."""
    if snapshot._up != world.up:
        raise InputError("state was saved by a manager with another up axis")
    colliders = {}
    for key, saved in snapshot._colliders.items():
        owner = (
            saved.collider
            if snapshot._origin is world.identity
            else world.owners.get(key, world.former.get(key))
        )
        if owner is None or (owner._single, owner._is_character) != tuple(saved.kind):
            raise InputError(
                f"state holds a component with id {key} that this manager lacks: build it by the same calls, "
                "and keep a reference to anything that you remove and want back"
            )
        if owner._world not in (None, world):
            raise InputError(f"state holds {owner!r}, which now belongs to another manager")
        if saved.shape is None and stored.to_sizes(owner._shape) is not None:
            raise InputError(
                f"state was saved when {owner!r} had a mesh or hull, which a pickle does not hold; assign it first"
            )
        owner._allowed(saved.shape or owner._shape)
        colliders[key] = owner
    return colliders


def _restore_collider(world: World, snapshot: Snapshot, key: int, owner: Any) -> None:
    saved = snapshot._colliders[key]
    if saved.shape is not None and saved.shape is not owner._shape and saved.shape != owner._shape:
        owner._reshape(saved.shape)
    if owner._switches is not saved.switches:
        owner._switches = saved.switches
        if owner._world is world:
            world.track_reporting(owner)
    if owner._world is None or not owner._single:
        _restore_members(world, key, owner, snapshot._rows["id"][snapshot._rows["owner"] == key])
    if saved.states is not None:
        owner._states, owner._hits = saved.states.copy(), b""
        owner._restore_settings(saved.settings)


def _restore_members(world: World, key: int, owner: Any, ids: NDArray[np.int64]) -> None:
    """Give a collider exactly these ids. Their rows are filled in afterwards."""
    if owner._world is world and np.array_equal(owner._ids, ids):
        return
    if owner._world is world:
        world.detach(owner)
    owner._joining(world)
    owner._live_in(Bodies(owner._new_rows(len(ids))), np.arange(len(ids), dtype=np.int32))
    world.attach(owner, key, ids)


def _restore_rows(world: World, saved: NDArray[Any]) -> NDArray[np.intp]:
    rows, slots = world.bodies.rows, _slots_by_id(world)
    changed = np.zeros(len(slots), np.bool_)
    for name in _POSE:
        changed |= (rows[name][slots] != saved[name]).any(axis=1)
    for name in _ROW_FIELDS:
        rows[name][slots] = saved[name]
    rows["dirty"][slots[changed]] = True
    for key in np.unique(saved["owner"][changed | saved["moved"]]).tolist():
        world.dirty[world.owners[key]] = None
    return slots


def _restore_links(
    world: World, snapshot: Snapshot, colliders: dict[int, Any], slots: NDArray[np.intp]
) -> None:
    """Whatever names a body by its slot: overlaps, grounds and events."""
    known = np.append(snapshot._rows["id"], -1)

    def slots_for(ids: NDArray[np.int64]) -> NDArray[np.intp]:
        places = np.searchsorted(known[:-1], ids)
        return np.where(known[places] == ids, np.append(slots, 0)[places], 0)

    buffer, overlapping = world.events, slots_for(snapshot._pairs["ids"])
    buffer.pairs = np.sort(keys_of(overlapping))
    np.add.at(world.bodies.rows["overlaps"], overlapping.ravel(), 1)
    for owner in colliders.values():
        if owner._is_character:
            owner._states["ground_slot"] = slots_for(owner._states["ground_id"])
    world.timed = {colliders[key]: move for key, move in snapshot._timed.items()}
    buffer.clear()
    buffer.undelivered.clear()
    for log, events in zip(buffer.logs, snapshot._logs, strict=True):
        events = events.copy()
        events["slots"] = slots_for(events["ids"])
        log.extend(events.tobytes())
        for key in set(events["owners"].ravel().tolist()) - colliders.keys():
            gone = (
                snapshot._departed.get(key) if snapshot._origin is world.identity else world.former.get(key)
            )
            if gone is not None:
                buffer.departed[key] = gone
