"""An image as the plain data of a pickle, and the migration from format version 1."""

from typing import Any

import numpy as np

from surefoot._character.drivers.state import STATE
from surefoot._geometry.digest import digest_of
from surefoot._geometry.scaling import UNSCALED
from surefoot._scene import stored
from surefoot._scene.contact_events import CONTACT_EVENT
from surefoot._snapshots.columns import TABLES, Tables, flatten, gather
from surefoot._snapshots.image import BODY, Entry, Image
from surefoot._world.bodies import ROW


def to_data(image: Image) -> dict[str, Any]:
    entries = image.entries.items()
    values, tables = flatten(image, entries)
    values["shapes"] = [_shape_of(entry) for _, entry in entries]
    columns = {name: stored.to_columns(tables[name], fields) for name, (_, fields) in TABLES.items()}
    return {"version": stored.FORMAT_VERSION, **values, "tables": columns}


def from_data(data: dict[str, Any]) -> Image:
    if stored.require_version(data)["version"] == 1:
        data, tables = _from_version_1(data)
    else:
        tables = {name: stored.from_columns(data["tables"][name], kind) for name, (kind, _) in TABLES.items()}
    image = gather(data, tables)
    shaped = {
        key: entry._replace(digest=shape)
        if isinstance(shape, str)
        else entry._replace(shape=stored.from_sizes(shape))
        for (key, entry), shape in zip(image.entries.items(), data["shapes"], strict=True)
    }
    return image._replace(entries=image.entries.updated(shaped))


def _shape_of(entry: Entry) -> tuple[Any, ...] | str | None:
    """A primitive's sizes, or another shape's digest."""
    return entry.digest if entry.shape is None else stored.to_sizes(entry.shape) or digest_of(entry.shape)


def _from_version_1(old: dict[str, Any]) -> tuple[dict[str, Any], Tables]:
    """It has one table of rows in the order of the ids, and states and events in tables of their own."""
    rows = stored.from_columns(old["rows"], ROW)
    rows, colliders = rows[np.argsort(rows["owner"], kind="stable")], sorted(old["colliders"].items())
    bodies, keys = np.zeros(len(rows), BODY), [key for key, _ in colliders]
    for name in ("id", "ground", "position", "rotation", "moved"):
        bodies[name] = rows[name]
    counts = (rows["owner"].searchsorted(keys, "right") - rows["owner"].searchsorted(keys)).tolist()
    described = [
        {
            "key": key,
            "single": kind[0],
            "character": kind[1],
            "count": count,
            "scale": UNSCALED,
            "switches": switches,
        }
        | {"labels": None, "settings": settings, "birth": None}
        for (key, (kind, _, switches, _, settings)), count in zip(colliders, counts, strict=True)
    ]
    states = [stored.from_columns(columns, STATE) for _, (_, _, _, columns, _) in colliders if columns]
    logs = [stored.from_columns(log, CONTACT_EVENT) for log in old["logs"]]
    values = {
        "up": old["up"],
        "next_id": old["next_id"],
        "epoch": 1,
        "colliders": described,
        "shapes": [sizes for _, (_, sizes, *_) in colliders],
        "timed": [[key, *move] for key, move in old["timed"].items()],
        "light_bodies": [],
        "logs": [len(log) for log in logs],
        "pending": [],
    }
    return values, {
        "bodies": bodies,
        "states": np.frombuffer(b"".join(part.tobytes() for part in states), STATE),
        "pairs": stored.from_columns(old["pairs"], TABLES["pairs"][0]),
        "events": np.frombuffer(b"".join(log.tobytes() for log in logs), CONTACT_EVENT),
        "neighbours": np.zeros(0, TABLES["neighbours"][0]),
    }
