"""Sweeps of any shape. A compound is swept a part at a time."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from surefoot._errors import InputError
from surefoot._geometry.checks import Floats
from surefoot._geometry.compound import Part, parts_of
from surefoot._geometry.shapes import SURFACES, Shape
from surefoot._geometry.vectors import IDENTITY, Quat
from surefoot._queries import casts, turning
from surefoot._queries.filter import Filter
from surefoot._world.world import World
from surefoot.backend import HIT


def sweep_one(
    world: World, shape: Shape, start: Floats, end: Floats, first: Quat, last: Quat | None, keep: Filter, every: bool
) -> list[Any]:  # fmt: skip
    """Rows of `HIT`, nearest first, from (1, 3) `start` to `end` while turning from `first` to `last`."""
    turned = parts_of(shape, first)
    if len(turned) == 1 and last is None:
        return _straight(world, turned[0], start, end, keep, every)
    turns = last is not None and turning.angle_between(first, last) > 0
    found = []
    for part, in_frame in zip(turned, parts_of(shape, IDENTITY), strict=True):
        if not turns:
            rows = _straight(world, part, start, end, keep, every)
        elif isinstance(part.shape, SURFACES):
            raise InputError("end_rotation needs a convex shape; use a ConvexHull for a mesh that turns")
        elif (swing := turning.swing_of(world, in_frame, start[0], end[0], first, last or first)).radius:
            rows = list(turning.cast_turning(world, swing, keep, every))
        else:
            rows = _straight(world, part, start, end, keep, every)
        found.append(np.array(rows, HIT))
    if len(found) == 1:
        return list(found[0])
    hits = casts.each_surface(world, np.concatenate(found, dtype=HIT), swept=True)
    return hits if every else hits[:1]


def sweep_many(
    world: World, shape: Shape, rotation: Quat, starts: Floats, ends: Floats, keep: Filter
) -> NDArray[Any]:
    """A row of `RESULT` for each sweep."""
    first, *others = parts_of(shape, rotation)
    results = _many(world, first, starts, ends, keep)
    for part in others:
        more = _many(world, part, starts, ends, keep)
        np.copyto(results, more, where=more["distance"] < results["distance"])
    return results


def _straight(world: World, part: Part, start: Floats, end: Floats, keep: Filter, every: bool) -> list[Any]:
    start, end = _shifted(part, start, end)
    hits = casts.cast_shapes(
        world, part.shape, world.shapes.borrow(part.shape), part.rotation, start, end, keep, every
    )
    if every:
        return casts.each_surface(world, hits, swept=True)
    return [] if (row := casts.nearest(world, hits)) is None else [row]


def _many(world: World, part: Part, starts: Floats, ends: Floats, keep: Filter) -> NDArray[Any]:
    number, (starts, ends) = world.shapes.borrow(part.shape), _shifted(part, starts, ends)

    def cast(some: NDArray[np.int64]) -> NDArray[Any]:
        return casts.cast_shapes(
            world, part.shape, number, part.rotation, starts.take(some, 0), ends.take(some, 0), keep, False
        )

    return casts.first_of_each(world, starts, cast, together=not isinstance(part.shape, SURFACES))


def _shifted(part: Part, starts: Floats, ends: Floats) -> tuple[Floats, Floats]:
    return (starts + part.position, ends + part.position) if any(part.position) else (starts, ends)
