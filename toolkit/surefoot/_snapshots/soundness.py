"""What a saved game must satisfy before it is used, since it may come from a stranger."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from surefoot._character.saved import require_sound, require_unit
from surefoot._errors import InputError
from surefoot._geometry import checks
from surefoot._geometry.checks import MAX_COORDINATE, MAX_ID
from surefoot._geometry.compound import Compound
from surefoot._geometry.shapes import Shape
from surefoot._snapshots.columns import Tables
from surefoot._snapshots.image import Image, bodies_of, count_of, parents_first

MAX_BODIES = 4_000_000
"""Components, members and the parts of their compounds."""

_DELEGATES = ("on_hit", "on_begin_overlap", "on_end_overlap")
_FAR = 16 * MAX_COORDINATE
"""A point on a shape, or a child, may lie beyond the farthest position."""


def require_sound_values(values: dict[str, Any], tables: Tables) -> None:
    """Check each number by itself, and that the counts add up to the tables' lengths."""
    checks.whole("up", values["up"], 1, 2)
    checks.whole("next_id", values["next_id"], 1, 2 * MAX_ID)
    checks.whole("epoch", values["epoch"], 1, 2**62)
    colliders = values["colliders"]
    for c in colliders:
        _require_ids([c["key"]], 1)
        _require(type(c["single"]) is type(c["character"]) is bool, "a collider's kind is not True or False")
        checks.whole("a count", c["count"], int(c["single"]), 1 if c["single"] else MAX_BODIES)
    _require(len({c["key"] for c in colliders}) == len(colliders), "two colliders have one id")
    for key, start, end, duration, elapsed, sweep, ignored in values["timed"]:
        _require_ids([key, *ignored], -(2**63), 2**63 - 1)
        _require_vectors(start, end)
        checks.number("a move's time", elapsed, 0, checks.size("a move's duration", duration))
        checks.flag("sweep", sweep)
        _require(ignored == sorted(ignored), "a move's ignored ids are out of order")
    for key, position, *rates, ground, count in values["light_bodies"]:
        _require_ids([key, ground, count], 0)
        _require_vectors(position)
        _require(
            np.shape(rates) == (2, 3) and np.isfinite(rates).all(), "a light body's velocity is not finite"
        )
    for name, keys, ids, point, normal in values["pending"]:
        _require(name in _DELEGATES and len(keys) == len(ids) == 2, "an event is malformed")
        _require_ids([*keys, *ids], 1)
        _require_vectors(*(vector for vector in (point, normal) if vector is not None))
    _require(len(values["logs"]) == 3, "its events are malformed")
    _require_ids(values["logs"], 0)
    counts = {
        "bodies": sum(c["count"] for c in colliders),
        "states": sum(c["count"] for c in colliders if c["character"]),
        "events": sum(values["logs"]),
        "neighbours": sum(light[-1] for light in values["light_bodies"]),
    }
    for name, count in counts.items():
        _require(len(tables[name]) == count, f"it has {len(tables[name])} {name} and names {count}")
    _require_sound_tables(tables)


def require_few_bodies(shapes: list[Shape], counts: list[int]) -> None:
    sizes = (1 + len(shape.parts) if isinstance(shape, Compound) else 1 for shape in shapes)
    total = sum(size * max(count, 1) for size, count in zip(sizes, counts, strict=True))
    _require(total <= MAX_BODIES, f"it has {total:,} bodies and parts, and the limit is {MAX_BODIES:,}")


def checked_switches(switches: dict[str, Any], is_character: bool) -> dict[str, Any]:
    _require(not (is_character and switches["trigger"]), "a character is a trigger")
    return {
        **{name: checks.bits(name, switches[name]) for name in ("layer", "mask")},
        **{name: checks.flag(name, switches[name]) for name in ("enabled", "trigger", "one_way")},
        "overlap_events": checks.whole("overlap_events", switches["overlap_events"], -1, 1),
        "hit_events": checks.flag("hit_events", switches["hit_events"]),
    }


def require_sound_references(image: Image) -> None:
    """Check that each id names one body, and that whatever refers to a body finds it."""
    items = image.entries.items()
    entries = [entry for _, entry in items]
    bodies, counts = bodies_of(entries), [count_of(entry) for entry in entries]
    ids, keys = bodies["id"], np.array([key for key, _ in items], np.int64).repeat(counts)
    singles = {key for key, entry in items if entry.kind[0]}
    _require(len(np.unique(ids)) == len(ids), "two bodies have one id")
    _require(
        (ids >= 1).all() and max([ids.max(initial=0), *dict(items)]) < image.next_id, "an id is out of range"
    )
    _require((np.diff(ids)[np.diff(keys) == 0] > 0).all(), "the ids of a group do not rise")
    _require(all(key in singles for key in (*image.timed, *image.light_bodies)), "a move has no component")
    is_single = np.isin(keys, list(singles))
    _require((ids == keys)[is_single].all(), "a component has the wrong id")
    _require(not np.isin(ids[ids != keys], list(dict(items))).any(), "a member has the id of another group")
    pairs = np.sort(image.pairs, axis=1)
    is_whole = np.isin(pairs, ids).all() and (pairs[:, 0] != pairs[:, 1]).all()
    _require(is_whole and len(np.unique(pairs, axis=0)) == len(pairs), "an overlap names no two bodies")
    may_have_parent = np.array([entry.kind == (True, False) for entry in entries], np.bool_).repeat(counts)
    _require(not bodies["parent"][~may_have_parent].any(), "a character or a member has a parent")
    _require_tree(bodies[bodies["parent"] != 0], dict(zip(ids.tolist(), keys.tolist(), strict=True)))


def _require_tree(children: NDArray[Any], key_of: dict[int, int]) -> None:
    for parent, key in zip(children["parent"].tolist(), children["parent_key"].tolist(), strict=True):
        _require(key_of.get(parent) == key, "a parent is missing")
    _require(len(parents_first(children)) == len(children), "its parents form a cycle")


def _require_sound_tables(tables: Tables) -> None:
    bodies, events, near = tables["bodies"], tables["events"], tables["neighbours"]
    require_sound(tables["states"])
    for name in ("position", "last_position", "local_position"):
        _require((np.abs(bodies[name]) <= _FAR).all(), f"a {name} is not finite, or too far away")
    require_unit("a rotation", bodies["rotation"])
    require_unit("a last rotation", bodies["last_rotation"][bodies["epoch"] != 0])
    require_unit("a local rotation", bodies["local_rotation"][bodies["parent"] != 0])
    require_unit("a neighbour's rotation", near["rotation"])
    unused = (
        bodies["last_rotation"],
        bodies["local_rotation"],
        near["position"],
        events["normal"],
        events["distance"],
    )
    _require(all((np.abs(numbers) <= _FAR).all() for numbers in unused), "a number is not finite")
    _require(not np.isinf(events["point"]).any(), "a number is not finite")  # NaN stands for no point
    _require((events["ids"] > 0).all() and (near["part"] >= 0).all(), "an id is out of range")


def _require_ids(numbers: list[Any], low: int, high: int = 2 * MAX_ID) -> None:
    for number in numbers:
        checks.whole("an id or a count", number, low, high)


def _require_vectors(*vectors: Any) -> None:
    for vector in vectors:
        _require(
            len(vector) == 3 and all(abs(x) <= _FAR for x in vector), "a vector is not finite, or too long"
        )


def _require(holds: Any, fault: str) -> None:
    if not holds:
        raise InputError(fault)
