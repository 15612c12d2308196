"""Take an image of a scene, at a cost in proportion to what has changed since the last one."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from surefoot._scene.pair_cache import slots_in
from surefoot._scene.scene import Scene
from surefoot._snapshots.image import BODY, Entry, Image, chunks_of
from surefoot._snapshots.trie import Trie
from surefoot._world.world import slots_of


class Journal:
    """The entries of a scene's last image. The world's `changed` names those that may be out of date."""

    def __init__(self) -> None:
        self.entries: Trie[Entry] = Trie()
        self.pair_keys: NDArray[np.int64] | None = None
        self.pairs = np.zeros((0, 2), np.int64)


def take(scene: Scene) -> Image:
    world, journal = scene.world, scene.services.setdefault(Journal, Journal())
    if len(world.dirty) > len(scene.characters):
        world.flush()  # or in a world that is never queried, each image would look at them all again
    keys = (
        {*scene.owners, *dict(journal.entries.items())}
        if world.changed is None
        else {*world.changed, *scene.characters}
    )
    keys.update(owner._key for owner in world.dirty)
    changes: dict[int, Entry | None] = {key: None for key in keys if key not in scene.owners}
    owners: list[Any] = [scene.owners[key] for key in keys if key not in changes]
    if world.has_links and owners:
        below = world.bodies.rows["owner"][world.with_descendants(slots_of(owners))]
        owners = [scene.owners[key] for key in {*below.tolist(), *(owner._key for owner in owners)}]
    for owner, entry in zip(owners, _entries_of(scene, owners, journal.entries), strict=True):
        if entry is not None:
            changes[owner._key] = entry
    journal.entries, world.changed = journal.entries.updated(changes), set()
    if journal.pair_keys is not scene.pairs.keys:
        journal.pairs, journal.pair_keys = _pairs_of(scene), scene.pairs.keys
    return _image_of(scene, journal.entries, journal.pairs)


def take_afresh(scene: Scene) -> Image:
    """An image that trusts only the owners and their own rows, and calls no backend."""
    entries: Trie[Entry] = Trie()
    made = _entries_of(scene, list(scene.owners.values()), entries)
    return _image_of(scene, entries.updated(dict(zip(scene.owners, made, strict=True))), _pairs_of(scene))


def entry_of_departed(owner: Any) -> Entry:
    """The entry of a collider that is in no manager any more, with no parent and no past."""
    rows, bodies = owner._bodies.read(owner._slots), np.zeros(len(owner._slots), BODY)
    for name in ("id", "position", "rotation"):
        bodies[name] = rows[name]
    return _entry_of(owner, chunks_of(bodies.tobytes()), None)


def _image_of(scene: Scene, entries: Trie[Entry], pairs: NDArray[np.int64]) -> Image:
    events = scene.events
    pending = tuple(event for event, _ in events.undelivered)
    departed = dict(events.departed)
    for event, owners in events.undelivered:
        departed |= {key: o for key, o in zip(event.keys, owners, strict=True) if key not in scene.owners}
    return Image(
        scene.world.up, scene.next_id, scene.world.epoch, entries, pairs, dict(scene.timed), dict(scene.light_bodies),
        tuple(log.read().tobytes() if log.data else b"" for log in events.logs), pending, departed,
    )  # fmt: skip


def _pairs_of(scene: Scene) -> NDArray[np.int64]:
    """In the order of the ids, since slots differ between managers."""
    pairs = np.sort(scene.world.bodies.rows["id"][slots_in(scene.pairs.keys)], axis=1)
    return pairs[np.lexsort(pairs.T[::-1])]


def _entries_of(scene: Scene, owners: list[Any], last: Trie[Entry]) -> list[Entry | None]:
    """A new entry for each owner, or `None` where its last one still holds."""
    data, at = _bodies_in(scene, slots_of(owners)).tobytes(), 0
    entries: list[Entry | None] = []
    for owner in owners:
        size, old = len(owner._slots) * BODY.itemsize, last.get(owner._key)
        chunks, at = (data[at : at + size],) if owner._single else chunks_of(data[at : at + size]), at + size
        entry = _entry_of(owner, chunks, old)
        entries.append(None if entry == old else entry)
    return entries


def _entry_of(owner: Any, chunks: tuple[bytes, ...], old: Entry | None) -> Entry:
    states, settings = (
        (owner._states.tobytes(), owner._saved_settings()) if owner._is_character else (b"", _NONE)
    )
    if old is not None:
        settings = old.settings if settings == old.settings else settings
        if not owner._single:
            kept = (was if was == now else now for was, now in zip(old.bodies, chunks, strict=False))
            chunks = (*kept, *chunks[len(old.bodies) :])
    kind = owner._single, owner._is_character
    return Entry(
        owner,
        kind,
        owner._shape,
        owner._scale,
        owner._switches,
        owner._labels,
        chunks,
        states,
        settings,
        owner._birth,
    )


_NONE: dict[str, Any] = {}


def _bodies_in(scene: Scene, slots: NDArray[np.int32]) -> NDArray[Any]:
    world, bodies = scene.world, np.zeros(len(slots), BODY)
    rows, history = world.bodies.read(slots), world.history.take(slots)
    for name in ("id", "ground", "position", "rotation"):
        bodies[name] = rows[name]
    bodies["moved"], bodies["epoch"] = rows["moved"] | rows["dirty"], history["epoch"]
    bodies["last_position"], bodies["last_rotation"] = history["position"], history["rotation"]
    if world.has_links and len(children := np.flatnonzero(history["parent"])):
        parents = world.bodies.read(history["parent"][children] - 1)
        bodies["parent"][children], bodies["parent_key"][children] = parents["id"], parents["owner"]
        for name in ("local_position", "local_rotation"):
            bodies[name][children] = history[name][children]
    return bodies
