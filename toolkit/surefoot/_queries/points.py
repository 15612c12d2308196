"""Queries about a point. The hooks take only shapes, so a tiny ball stands in for it."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from surefoot._geometry.checks import Floats
from surefoot._geometry.shapes import Sphere
from surefoot._geometry.vectors import IDENTITY
from surefoot._queries.casts import nearest_first
from surefoot._queries.contacts import shape_query
from surefoot._queries.filter import Filter
from surefoot._queries.overlaps import TOUCHING
from surefoot._world.world import World
from surefoot.backend import HIT

_BALL = Sphere(1e-5)

_FIRST_REACH = 1.0
"""Metres. The search for the closest point starts with this, so its cost follows the answer and not the limit."""


def closest(world: World, point: Floats, limit: float, keep: Filter) -> NDArray[Any]:
    """One row of `HIT` for the nearest surface within `limit`, or none."""
    reach = min(_FIRST_REACH, limit)
    while True:
        hits, had_candidates = _within(world, point, reach, keep)
        if len(hits) or reach == limit:
            break
        reach = min(reach * (2 if had_candidates else 4), limit)
    hits = nearest_first(world, hits[hits["distance"] <= limit + TOUCHING])[:1]
    hits["distance"] = hits["distance"].clip(0.0, limit)
    return hits


def containing(world: World, point: Floats, keep: Filter) -> NDArray[np.int32]:
    """The slots of the convex bodies that a point is inside, one for each id, in the order of the ids."""
    hits, _ = _within(world, point, 0.0, keep)
    slots = hits["body"][hits["inside"]]
    return slots[np.unique(world.bodies.rows["id"][slots], return_index=True)[1]]


def _within(world: World, point: Floats, reach: float, keep: Filter) -> tuple[NDArray[Any], bool]:
    """The signed distance from the point itself to each body in reach, and whether the broadphase found any."""
    query, candidates = shape_query(world, _BALL, IDENTITY, point, reach, keep)
    if len(candidates) == 0:
        return np.zeros(0, HIT), False
    hits = world.checked_hits("contacts", query, candidates).copy()
    hits["distance"] += _BALL.radius
    hits["inside"] = (hits["distance"] < -TOUCHING) & ~world.bodies.rows["mesh"][hits["body"]]
    return hits, True
