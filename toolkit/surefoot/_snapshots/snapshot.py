"""Save all that changes in a manager, and rewind to it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from surefoot._character.drivers.state import STATE
from surefoot._character.saved import STATE_FIELDS
from surefoot._errors import InputError
from surefoot._geometry.scaling import UNSCALED, scaled
from surefoot._geometry.shapes import Shape
from surefoot._geometry.vectors import Vec3
from surefoot._scene import stored
from surefoot._scene.collider import SWITCHES
from surefoot._scene.contact_events import (
    CONTACT_EVENT,
)
from surefoot._scene.light_state import LightState
from surefoot._scene.pair_cache import keys_of, slots_in
from surefoot._scene.scene import Scene
from surefoot._scene.timed_moves import TimedMove, TimedMoves
from surefoot._snapshots.family import LINK, cut_links, restore_links, take_links
from surefoot._world.bodies import ROW, Bodies
from surefoot._world.compounds import part_slots
from surefoot._world.poses import SET_POSITIONS, SET_ROTATIONS

_BESIDES_POSE = ("id", "owner", "ground", "moved", *SWITCHES)
_ROW_FIELDS = (*_BESIDES_POSE, "position", "rotation")
_EVENT_FIELDS = ("ids", "owners", "triangle", "distance", "point", "normal")
_HISTORY = np.dtype([("id", "i8"), ("epoch", "i8"), ("position", "f8", 3), ("rotation", "f8", 4)])
"""How a body last moved, for those that have."""

_PAIR = np.dtype([("ids", "i8", 2)])


class _Saved(NamedTuple):
    """One collider. Pickling drops `collider`, and `shape` unless it is a primitive."""

    collider: Any
    kind: tuple[bool, bool]
    shape: Shape | None
    switches: dict[str, Any]
    states: NDArray[Any] | None
    settings: dict[str, Any]
    labels: Mapping[str, Any] | None  # unknown to version 1, which leaves them as they are
    scale: Vec3


class Snapshot:
    """A manager's changing state, from `CollisionManager.snapshot`.

    It keeps the components that it names alive, so that `restore` can bring back removed ones. Pickled,
    it holds no meshes, handlers or `user_data`.
    """

    _up: int
    _next_id: int
    _rows: NDArray[Any]
    _pairs: NDArray[Any]
    _links: NDArray[Any]
    _epoch: int
    _history: NDArray[Any]
    _colliders: dict[int, _Saved]
    _timed: dict[int, TimedMove]
    _light_bodies: dict[int, LightState]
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
            "labels": {key: dict(s.labels) for key, s in self._colliders.items() if s.labels},
            "links": stored.to_columns(self._links, LINK.names or ()),
            "epoch": self._epoch,
            "history": stored.to_columns(self._history, _HISTORY.names or ()),
            "colliders": colliders,
            "scales": {key: tuple(s.scale) for key, s in self._colliders.items() if s.scale != UNSCALED},
            "timed": timed,
            "light_bodies": {key: state.stored() for key, state in self._light_bodies.items()},
            "logs": [stored.to_columns(log, _EVENT_FIELDS) for log in self._logs],
        }
        return Snapshot, (), data

    def __setstate__(self, data: dict[str, Any]) -> None:
        stored.require_version(data)
        self._epoch = data.get("epoch", 1)  # version 1 has none of these
        self._links = stored.from_columns(data["links"], LINK) if "links" in data else np.zeros(0, LINK)
        self._history = (
            stored.from_columns(data["history"], _HISTORY) if "history" in data else np.zeros(0, _HISTORY)
        )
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
                data["labels"].get(key, {}) if "labels" in data else None,
                Vec3(*data.get("scales", {}).get(key, UNSCALED)),
            )
            for key, (kind, sizes, switches, states, settings) in data["colliders"].items()
        }
        self._light_bodies = {key: LightState.opened(s) for key, s in data.get("light_bodies", {}).items()}
        self._timed = {
            key: TimedMove(Vec3(*start), Vec3(*end), duration, elapsed, sweep, np.array(ignored, np.int64))
            for key, (start, end, duration, elapsed, sweep, ignored) in data["timed"].items()
        }


Snapshot.__module__ = "surefoot"  # pickles name the class, so they must not name a private module


def _stored_states(states: NDArray[Any] | None) -> stored.Columns | None:
    return None if states is None else stored.to_columns(states, STATE_FIELDS)


def take(scene: Scene) -> Snapshot:
    snapshot, rows = Snapshot(), scene.world.bodies.rows
    snapshot._up, snapshot._next_id, snapshot._origin = scene.world.up, scene.next_id, scene.identity
    snapshot._rows = rows.take(_slots_by_id(scene))
    snapshot._rows["moved"] |= snapshot._rows["dirty"]
    snapshot._pairs = np.zeros(len(scene.pairs.keys), _PAIR)
    snapshot._pairs["ids"] = rows["id"][slots_in(scene.pairs.keys)]
    snapshot._epoch, snapshot._history = scene.world.epoch, _take_history(scene)
    snapshot._links = take_links(scene)
    snapshot._colliders = {key: _save(owner) for key, owner in scene.owners.items()}
    snapshot._timed = dict(scene.timed)
    snapshot._light_bodies = dict(scene.light_bodies)
    snapshot._logs = [log.read() for log in scene.events.logs]
    snapshot._departed = dict(scene.events.departed)
    return snapshot


def _take_history(scene: Scene) -> NDArray[Any]:
    slots = np.flatnonzero(scene.world.history["epoch"])
    slots = slots[scene.world.bodies.rows["part"][slots] <= 0]
    saved = np.zeros(len(slots), _HISTORY)
    saved["id"] = scene.world.bodies.rows["id"][slots]
    for name in ("epoch", "position", "rotation"):
        saved[name] = scene.world.history[name][slots]
    return saved


def _save(owner: Any) -> _Saved:
    states, settings = (owner._states.copy(), owner._saved_settings()) if owner._is_character else (None, {})
    return _Saved(
        owner,
        (owner._single, owner._is_character),
        owner._shape,
        owner._switches,
        states,
        settings,
        owner._labels,
        owner._scale,
    )


def restore(scene: Scene, snapshot: Snapshot) -> None:
    colliders = _colliders_for(scene, snapshot)
    cut_links(scene, colliders.values())
    scene.world.bodies.rows["overlaps"][slots_in(scene.pairs.keys)] = 0
    scene.pairs.keys = np.zeros(0, np.int64)
    for key, owner in list(scene.owners.items()):
        if colliders.get(key) is not owner:
            scene.detach(owner)
    for key, owner in colliders.items():
        _restore_collider(scene, snapshot, key, owner)
    scene.next_id = snapshot._next_id
    slots = _restore_rows(scene, snapshot._rows)
    restore_links(scene, snapshot._links)
    _restore_slots(scene, snapshot, colliders, slots)


def _slots_by_id(scene: Scene) -> NDArray[np.int32]:
    ids = scene.world.bodies.rows["id"]
    slots = np.flatnonzero(ids)
    if scene.world.has_compounds:  # parts follow from their frames
        slots = slots[scene.world.bodies.rows["part"][slots] <= 0]
    return slots[np.argsort(ids[slots], kind="stable")].astype(np.int32)


def _colliders_for(scene: Scene, snapshot: Snapshot) -> dict[int, Any]:
    """The object for each key of the snapshot. Every refusal comes from here, before anything changes."""
    if snapshot._up != scene.world.up:
        raise InputError("state was saved by a manager with another up axis")
    colliders = {}
    for key, saved in snapshot._colliders.items():
        owner: Any = (
            saved.collider
            if snapshot._origin is scene.identity
            else scene.owners.get(key, scene.former.get(key))
        )
        if owner is None or (owner._single, owner._is_character) != tuple(saved.kind):
            raise InputError(
                f"state holds a component with id {key} that this manager lacks: build it by the same calls, "
                "and keep a reference to anything that you remove and want back"
            )
        if owner._scene not in (None, scene):
            raise InputError(f"state holds {owner!r}, which now belongs to another manager")
        if saved.shape is None and stored.to_sizes(owner._shape) is not None:
            raise InputError(
                f"state was saved when {owner!r} had a mesh or hull, which a pickle does not hold; assign it first"
            )
        scaled(owner._allowed(saved.shape or owner._shape), saved.scale)
        colliders[key] = owner
    return colliders


def _restore_collider(scene: Scene, snapshot: Snapshot, key: int, owner: Any) -> None:
    saved = snapshot._colliders[key]
    if saved.scale != owner._scale:
        owner._set_solid(saved.shape or owner._shape, saved.scale)
    elif saved.shape is not None and saved.shape is not owner._shape and saved.shape != owner._shape:
        owner._reshape(saved.shape)
    if saved.labels is not None and owner._labels is not saved.labels:
        owner._label(saved.labels)
    if owner._switches is not saved.switches:
        owner._switches = saved.switches
        if owner._scene is scene:
            scene.track_reporting(owner)
            owner._switch_parts()
    if owner._scene is None or not owner._single:
        _restore_members(scene, key, owner, snapshot._rows["id"][snapshot._rows["owner"] == key])
    if saved.states is not None:
        owner._use_states(saved.states.copy())
        owner._hits = b""
        owner._restore_settings(saved.settings)


def _restore_members(scene: Scene, key: int, owner: Any, ids: NDArray[np.int64]) -> None:
    """Give a collider exactly these ids. Their rows are filled in afterwards."""
    if owner._scene is scene and np.array_equal(owner._ids, ids):
        return
    if owner._scene is scene:
        scene.detach(owner)
    if owner._is_character:
        owner._wanted_ups, owner._has_own_up = None, True  # the snapshot has their rotations
    owner._joining(scene)
    owner._live_in(Bodies(owner._new_rows(len(ids))), np.arange(len(ids), dtype=np.int32))
    scene.attach(owner, key, ids)


def _restore_rows(scene: Scene, saved: NDArray[Any]) -> NDArray[np.int32]:
    rows, slots = scene.world.bodies.rows, _slots_by_id(scene)
    scene.world.set_poses(SET_POSITIONS, slots, np.ascontiguousarray(saved["position"]))
    scene.world.set_poses(SET_ROTATIONS, slots, np.ascontiguousarray(saved["rotation"]))
    for name in _BESIDES_POSE:
        rows[name][slots] = saved[name]
    parts = part_slots(scene.world, slots)
    rows["moved"][parts] = rows["moved"][rows["frame"][parts]]
    for key in np.unique(saved["owner"][rows["dirty"][slots] | saved["moved"]]).tolist():
        scene.world.dirty[scene.owners[key]] = None
    return slots


def _restore_slots(
    scene: Scene, snapshot: Snapshot, colliders: dict[int, Any], slots: NDArray[np.int32]
) -> None:
    """Whatever names a body by its slot: overlaps, grounds and events."""
    known = np.append(snapshot._rows["id"], -1)

    def slots_for(ids: NDArray[np.int64]) -> NDArray[np.intp]:
        places = np.searchsorted(known[:-1], ids)
        return np.where(known[places] == ids, np.append(slots, 0)[places], 0)

    buffer, overlapping = scene.events, slots_for(snapshot._pairs["ids"])
    scene.pairs.keys = np.sort(keys_of(overlapping))
    np.add.at(scene.world.bodies.rows["overlaps"], overlapping.ravel(), 1)
    for owner in colliders.values():
        if owner._is_character:
            owner._states["ground_slot"] = slots_for(scene.world.bodies.rows["ground"][owner._slots])
            owner._mark_ground()
    scene.world.epoch, scene.world.history["epoch"] = snapshot._epoch, 0
    for name in ("epoch", "position", "rotation"):
        scene.world.history[name][slots_for(snapshot._history["id"])] = snapshot._history[name]
    scene.timed = TimedMoves(snapshot._timed)
    scene.light_bodies = {
        key: state.in_slots(slots_for, scene.part_slot) for key, state in snapshot._light_bodies.items()
    }
    buffer.clear()
    buffer.undelivered.clear()
    for log, events in zip(buffer.logs, snapshot._logs, strict=True):
        events = events.copy()
        events["slots"] = slots_for(events["ids"])
        log.extend(events.tobytes())
        for key in set(events["owners"].ravel().tolist()) - colliders.keys():
            gone = (
                snapshot._departed.get(key) if snapshot._origin is scene.identity else scene.former.get(key)
            )
            if gone is not None:
                buffer.departed[key] = gone
