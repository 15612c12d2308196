"""Find the colliders of a scene that an image from a pickle or another manager stands for. Nothing is changed."""

from typing import Any

from surefoot._errors import InputError
from surefoot._geometry.digest import digest_of
from surefoot._geometry.scaling import scaled
from surefoot._scene.scene import Scene
from surefoot._scene.stored import to_sizes
from surefoot._snapshots.columns import keys_in_events
from surefoot._snapshots.image import Entry, Image
from surefoot._snapshots.trie import Trie


def matched(scene: Scene, image: Image) -> Image:
    """The image with the scene's own colliders in its entries, and with what the entries lacked taken from those."""
    if image.up != scene.world.up:
        raise InputError("state was saved by a manager with another up axis")
    entries: dict[int, Entry] = {}
    keys_of: dict[int, int] = {}
    for key, entry in image.entries.items():
        owner = _collider_for(scene, key, entry)
        if (other := keys_of.setdefault(id(owner), key)) != key:
            raise InputError(
                f"state holds components with ids {other} and {key}, and here both are {owner!r}"
            )
        shape = owner._allowed(entry.shape or _own_shape(key, entry, owner))
        scaled(shape, entry.scale)
        labels = owner._labels if entry.labels is None else entry.labels
        entries[key] = entry._replace(
            collider=owner, shape=shape, labels=labels, birth=owner._birth, digest=None
        )
    _require_same_order(entries, image.entries)
    gone = {
        key: scene.owners.get(key, scene.former.get((key,))) for key in keys_in_events(image) - entries.keys()
    }
    departed = {key: owner for key, owner in gone.items() if owner is not None}
    return image._replace(entries=image.entries.updated(entries), departed=departed)


def _collider_for(scene: Scene, key: int, entry: Entry) -> Any:
    """After a restore an id is given again, so both its present and its former holder are candidates."""
    marks = entry.birth[:2] if entry.birth else ()
    candidates = scene.owners.get(key), scene.former.get((key,)), scene.former.get((key, *marks))
    holders: list[Any] = [owner for owner in candidates if owner is not None]
    if not holders:
        raise InputError(
            f"state holds a component with id {key} that this manager lacks: build it by the same calls, "
            "and keep a reference to anything that you remove and want back"
        )
    alike = [owner for owner in holders if _is_alike(owner, entry)]
    if not alike:
        was = "a mesh, hull or compound" if entry.shape is None else repr(entry.shape)
        raise InputError(
            f"state holds a component with id {key}, of {was}, that differs from this manager's {holders[0]!r}: "
            "build it by the same calls, in the same order"
        )
    return next((owner for owner in alike if owner._birth[:2] == marks), alike[0])


def _is_alike(owner: Any, entry: Entry) -> bool:
    """Whether the two were added as the same thing, or are the same now."""
    if (owner._single, owner._is_character) != entry.kind:
        return False
    if entry.birth is None or entry.birth.make == owner._birth.make:
        return True
    was = to_sizes(entry.shape), entry.switches["trigger"], (entry.labels or {}).get("name")
    return was == (to_sizes(owner._shape), owner.trigger, owner.name)


def _require_same_order(entries: dict[int, Entry], stored: Trie[Entry]) -> None:
    """Refuse two like components of which one was added here where the state's other was."""
    own = {key: entry.collider._birth[:2] for key, entry in entries.items()}
    wanted = {key: e.birth[:2] for key, e in stored.items() if e.birth and e.birth[:2] != own[key]}
    misplaced = {own[key]: key for key in wanted}
    for key, marks in wanted.items():
        if marks in misplaced:
            raise InputError(
                f"state holds a component with id {key} that has the id {misplaced[marks]} in this manager: "
                "add things in the same order"
            )


def _own_shape(key: int, entry: Entry, owner: Any) -> Any:
    if to_sizes(owner._shape) is not None or entry.digest not in (None, digest_of(owner._shape)):
        raise InputError(
            f"state was saved when the component with id {key}, here {owner!r}, had another mesh, hull or compound, "
            "which a pickle does not hold; add things in the same order, or assign that shape first"
        )
    return owner._shape
