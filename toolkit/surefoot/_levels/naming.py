"""Give each part a name of its own, and leave parts out by name."""

import fnmatch
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from surefoot._errors import InputError, LevelError, suggest
from surefoot._geometry import checks
from surefoot._levels.scene import Part, Scene


def as_patterns(exclude: Any) -> list[str]:
    if exclude is None:
        return []
    patterns = list(exclude) if isinstance(exclude, Iterable) and not isinstance(exclude, str) else [exclude]
    if not all(isinstance(pattern, str) for pattern in patterns):
        raise checks.refuse("exclude", "a name or a list of names", exclude)
    return patterns


def chosen_parts(scene: Scene, unnamed: str, exclude: list[str]) -> dict[str, list[Part]]:
    """The parts that `exclude` leaves, by unique name. Those without a name take `unnamed`."""
    names = [part.name or unnamed for part in scene.parts]
    if not scene.repeats_are_one_part:
        names = _numbered(names)
    known = {*names, *(part.name for part in scene.parts)}
    known.update(*{part.groups for part in scene.parts})
    dropped = {name for pattern in exclude for name in _matches(pattern, known - {""})}
    chosen = defaultdict(list)
    for name, part in zip(names, scene.parts, strict=True):
        if name not in dropped and part.name not in dropped and dropped.isdisjoint(part.groups):
            chosen[name].append(part)
    if dropped and not chosen:
        raise LevelError(f"exclude={exclude} leaves none of its parts")
    return chosen


def _numbered(names: list[str]) -> list[str]:
    """The second "door" becomes "door#2": merged, two trigger zones would make one hull across the level."""
    taken, seen, result = set(names), Counter[str](), []
    for name in names:
        seen[name] += 1
        while seen[name] > 1 and f"{name}#{seen[name]}" in taken:
            seen[name] += 1
        result.append(name if seen[name] == 1 else f"{name}#{seen[name]}")
    return result


def _matches(pattern: str, known: set[str]) -> list[str]:
    if pattern in known:
        return [pattern]
    if "*" in pattern or "?" in pattern:
        # Brackets are common in names, so they stand for themselves.
        return [name for name in known if fnmatch.fnmatchcase(name, pattern.replace("[", "[[]"))]
    # Passing over a misspelt name would leave an invisible wall in the level.
    raise InputError(f"exclude names {pattern!r}, but the level has no such part.{suggest(pattern, known)}")
