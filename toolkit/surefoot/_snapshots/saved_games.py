"""Saved games: an image, with the shapes and the classes that it takes to make its components again."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from surefoot._character.controller import CharacterController, DiscreteCharacterController
from surefoot._character.crowd import Crowd
from surefoot._errors import InputError
from surefoot._geometry import checks
from surefoot._geometry.scaling import as_scale, scaled
from surefoot._geometry.shapes import Shape
from surefoot._scene.components import BoxCollisionComponent, CollisionComponent, SphereCollisionComponent
from surefoot._scene.groups import Group
from surefoot._scene.marks import Birth
from surefoot._scene.scene import Scene
from surefoot._snapshots import archive, soundness
from surefoot._snapshots.applying import dress
from surefoot._snapshots.columns import TABLES, Tables, flatten, gather, keys_in_events
from surefoot._snapshots.image import Entry, Image, bodies_of
from surefoot._snapshots.saved_shapes import POOLS, ShapeReader, ShapeWriter
from surefoot._snapshots.taking import entry_of_departed, take
from surefoot._world.bodies import Bodies

FORMAT = "surefoot saved game"
VERSION = 1

_MOST_MARKS = Birth(2**32 - 1, 2**32 - 1, 2**62, 1)

_CLASSES: dict[str, Any] = {
    kind.__name__: kind
    for kind in (
        DiscreteCharacterController, CharacterController, Crowd, Group, BoxCollisionComponent, SphereCollisionComponent,
        CollisionComponent,
    )
}  # fmt: skip
"""Subclasses come first. A user's own subclass is saved as the nearest of these."""


def save(scene: Scene, file: archive.File) -> None:
    image, shapes = take(scene), ShapeWriter()
    named = sorted(key for key in keys_in_events(image) & image.departed.keys() if key not in scene.owners)
    entries = image.entries.items() + [(key, entry_of_departed(image.departed[key])) for key in named]
    values, tables = flatten(image, entries)
    for described, (_, entry) in zip(values["colliders"], entries, strict=True):
        described["class"] = next(name for name, kind in _CLASSES.items() if isinstance(entry.collider, kind))
        described["shape"] = shapes.number_of(entry.shape)
    header = {"format": FORMAT, "version": VERSION, **values, "departed": named, "shapes": shapes.described}
    arrays = {
        f"{name}.{field}": tables[name][field] for name, (_, fields) in TABLES.items() for field in fields
    }
    archive.write(file, header, arrays | shapes.pools())


def load(file: archive.File) -> Image:
    """An image with new colliders in it. All of it has been checked, and no kernel or backend has seen any."""
    try:
        header, arrays = archive.read(file)
        if not isinstance(header, dict) or header.get("format") != FORMAT:
            raise InputError("it is no saved game")
        if header.get("version") != VERSION:
            raise InputError(
                f"it has format version {header.get('version')!r}, and this surefoot reads version {VERSION}"
            )
        try:
            return _image_in(header, arrays)
        except InputError as error:
            raise InputError(f"it is damaged: {error}") from error
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
            raise InputError(
                f"it is damaged: a value is missing or of the wrong kind ({error!r:.100})"
            ) from error
    except InputError as error:
        raise InputError(f"cannot load {archive.name_of(file)}: {error}") from error


def _image_in(header: dict[str, Any], arrays: dict[str, NDArray[Any]]) -> Image:
    tables = {name: _table(name, arrays) for name in TABLES}
    soundness.require_sound_values(header, tables)
    shapes = ShapeReader(
        header["shapes"], {name: _typed(name, arrays, kind, ()) for name, kind in POOLS.items()}
    )
    image, entries = gather(header, tables), dict[int, Entry]()
    used = [shapes.shape_at(described["shape"]) for described in header["colliders"]]
    soundness.require_few_bodies(used, [described["count"] for described in header["colliders"]])
    for described, shape in zip(header["colliders"], used, strict=True):
        entry: Any = image.entries.get(described["key"])
        entries[described["key"]] = _with_collider(_CLASSES[described["class"]], shape, entry)
    departed = {key: _as_departed(key, entries.pop(key)) for key in header["departed"]}
    image = image._replace(
        entries=image.entries.updated(entries | dict.fromkeys(departed)), departed=departed
    )
    soundness.require_sound_references(image)
    return image


def _table(name: str, arrays: dict[str, NDArray[Any]]) -> NDArray[Any]:
    kind, fields = TABLES[name]
    columns = {
        field: _typed(f"{name}.{field}", arrays, kind[field].base, kind[field].shape) for field in fields
    }
    if len(lengths := {len(column) for column in columns.values()}) != 1:
        raise InputError(f"the columns of its {name} differ in length")
    table = np.zeros(lengths.pop(), kind)
    for field, column in columns.items():
        table[field] = column.view(np.uint8) != 0 if column.dtype == np.bool_ else column
    return table


def _typed(name: str, arrays: Tables, kind: np.dtype[Any], shape: tuple[int, ...]) -> NDArray[Any]:
    array = arrays[name]
    if array.dtype != kind or array.ndim == 0 or array.shape[1:] != shape:
        raise InputError(f"its array {name} has the wrong type or shape")
    return array


def _with_collider(kind: Any, shape: Shape, entry: Entry) -> Entry:
    """Make a collider, and give it the entry's values by the setters that check a user's."""
    if kind is Group:
        collider = Group(shape, np.zeros((0, 3)), False, 1, 1, False, None)
    elif kind is Crowd:
        collider = Crowd(np.zeros((0, 3)), shape)
    elif kind._is_character:
        collider = kind(shape)
    else:  # a box or a sphere component may have been given any shape since
        collider = kind.__new__(kind)
        CollisionComponent.__init__(collider, shape)
    if (collider._single, collider._is_character) != entry.kind:
        raise InputError(f"a {kind.__name__} is stored as another kind of component")
    if entry.scale != collider._scale and (collider._is_character or not collider._single):
        raise InputError("a character or a group has a scale")
    scaled(shape, scale := as_scale("scale", entry.scale))
    labels = dict(entry.labels or {})
    if labels:
        collider.name, collider.surface_velocity = (
            labels.get("name"),
            labels.get("surface_velocity", (0, 0, 0)),
        )
    return entry._replace(
        collider=collider,
        shape=shape,
        scale=scale,
        switches=soundness.checked_switches(entry.switches, collider._is_character),
        labels={name: value for name, value in collider._labels.items() if name in labels},
        settings=_checked_settings(collider, entry.settings) if collider._is_character else {},
        birth=Birth(
            *(
                checks.whole("a birth mark", *pair)
                for pair in zip(entry.birth or (), (0,) * 4, _MOST_MARKS, strict=True)
            )
        ),
    )


def _checked_settings(character: Any, saved: dict[str, Any]) -> dict[str, Any]:
    for name in (
        "step_height", "max_slope", "snap_distance", "skin", "gravity", "push_mask", "inherit_velocity",
        "turn_with_ground",
    ):  # fmt: skip
        setattr(character, name, saved[name])
    if isinstance(character, DiscreteCharacterController):
        character.slide_push = saved["slide_push"]
    if isinstance(character, Crowd):
        character.collide_members = saved["own"]
    return character._saved_settings()


def _as_departed(key: int, entry: Entry) -> Any:
    """A collider that has been removed, for the events that still name it."""
    collider, bodies = entry.collider, bodies_of([entry])
    rows = collider._new_rows(len(bodies))
    for name in ("id", "position", "rotation"):
        rows[name] = bodies[name]
    collider._key = key
    collider._live_in(Bodies(rows), np.arange(len(rows), dtype=np.int32))
    dress(collider, entry)
    return collider
