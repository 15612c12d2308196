"""What a body meets on a straight path: the solids that block it, and the triggers that it crosses."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from surefoot._geometry.checks import Floats
from surefoot._geometry.vectors import Quat, Vec3
from surefoot._kernels import Direct, Table, aim, kernel, put_quaternion, put_row, row, sub
from surefoot._queries.casts import nearest_first, pack_shapes
from surefoot._queries.swapped import ask, swapped_query
from surefoot._world.bodies import box_around, put_box
from surefoot._world.filters import block, is_among, report, sort_by_id
from surefoot._world.world import World
from surefoot.backend import HIT

NOBODY = np.zeros(0, np.int64)

TOP = 0.5
"""A one-way body blocks where its normal points at least this much upwards."""


def path_of(world: World, slot: int, start: Vec3, end: Vec3) -> tuple[Any, Any, Any]:
    """The query of a body's sweep, with its box and motion for the broadphase."""
    body = world.bodies.rows[slot]
    return pack_shapes(
        world, int(body["shape"]), Quat(*body["rotation"].tolist()), np.array([start]), np.array([end]), False
    )


def paths_of(world: World, slots: NDArray[np.int32], starts: Floats, ends: Floats) -> tuple[Any, Any, Any]:
    """As `path_of`, for many bodies."""
    packed = world.queries(len(slots)), world.boxes(len(slots)), world.motions(len(slots))
    _PACK_PATHS.call(world.bodies.rows, world.shapes.bounds, slots, starts, ends, *packed)
    return packed


@kernel
def _pack_paths(
    rows: Table,
    bounds: Table,
    slots: Table,
    starts: Table,
    ends: Table,
    queries: Table,
    boxes: Table,
    motions: Table,
) -> None:
    for k in range(len(slots)):
        body, query, start = rows[slots[k]], queries[k], row(starts, k)
        query.shape, query.every, query.escape, query.margin = body.shape, False, False, 0.0
        put_quaternion(query.rotation, body.rotation)
        aim(query, start, sub(row(ends, k), start))
        lower, upper = box_around(bounds[body.shape], start, body.rotation)
        put_box(boxes, k, lower, upper)
        put_row(motions, k, sub(row(ends, k), start))


_PACK_PATHS = Direct(_pack_paths)


def around(world: World, slot: int, position: Vec3, reach: float) -> tuple[Any, Any, Any]:
    """As `on_the_way`, for what is within `reach` of a body at `position`."""
    query, boxes, _ = path_of(world, slot, position, position)
    query["margin"] = reach
    boxes += np.array([[-reach], [reach]])
    return query, *_obstacles(world, slot, world.checked_candidates(boxes), NOBODY, NOBODY)


def on_the_way(
    world: World, slot: int, start: Vec3, end: Vec3, ignored: Any, carriers: Any
) -> tuple[Any, Any, Any]:
    """The sweep's query, the slots that could block it, and those that it would report crossing.

    `ignored` and `carriers` hold sorted ids. Characters that ride on the body or on a carrier do not block it.
    """
    query, boxes, motions = path_of(world, slot, start, end)
    return query, *_obstacles(world, slot, world.checked_candidates(boxes, motions), ignored, carriers)


def _obstacles(world: World, slot: int, found: Any, ignored: Any, carriers: Any) -> tuple[Any, Any]:
    solids, reporters = np.empty((2, len(found)), np.int32)
    blocking, reporting = _sort_out(world.bodies.rows, found, slot, ignored, carriers, solids, reporters)
    return solids[:blocking], reporters[:reporting]


@kernel
def _sort_out(
    rows: Table, found: Table, slot: int, ignored: Table, carriers: Table, solids: Table, reporters: Table
) -> tuple[int, int]:
    mover, blocking, reporting = rows[slot], 0, 0
    for k in range(len(found)):
        other = rows[found[k, 1]]
        if is_among(ignored, other.id):
            continue
        if block(mover, other) and other.ground != mover.id and not is_among(carriers, other.ground):
            solids[blocking] = found[k, 1]
            blocking += 1
        elif report(mover, other) and (mover.trigger or other.trigger):
            reporters[reporting] = found[k, 1]
            reporting += 1
    return sort_by_id(rows, solids, 0, blocking), sort_by_id(rows, reporters, 0, reporting)


def _ask(world: World, hook: str, slot: int, query: NDArray[Any], others: NDArray[np.int32]) -> NDArray[Any]:
    if world.bodies.rows["mesh"][slot]:
        return swapped_query(world, hook, query[0], slot, others)
    query["first"], query["count"] = 0, len(others)
    return ask(world, hook, query, others)


def blockers(world: World, slot: int, query: NDArray[Any], solids: NDArray[np.int32]) -> NDArray[Any]:
    """What stops the move, nearest first."""
    rows = world.bodies.rows
    one_way = rows["one_way"][solids].any() or rows["one_way"][slot]
    query["every"] = one_way
    hits = _ask(world, "sweep", slot, query, solids)
    if hits["inside"].any():
        hits = _past_overlaps(world, slot, query, solids)
    if one_way:
        hits = without_passable(world, slot, hits)
    return nearest_first(world, hits) if len(hits) > 1 else hits


def without_passable(world: World, slot: int, hits: NDArray[Any]) -> NDArray[Any]:
    """The hits of a body, but for those that it passes because one of the two is one-way."""
    one_way = world.bodies.rows["one_way"]
    upward, outside = hits["normal"][:, world.up], ~np.isin(hits["body"], hits["body"][hits["inside"]])
    passes = one_way[hits["body"]] & ~((upward > TOP) & outside)
    return hits[~(passes | (one_way[slot] & ~((upward < -TOP) & outside)))]


def _past_overlaps(world: World, slot: int, query: NDArray[Any], solids: NDArray[np.int32]) -> NDArray[Any]:
    """The hits of a sweep that starts in overlap, which blocks only motion that goes deeper.

    Each overlapped body is swept from where the mover would just touch it. Seams in a floor that it is
    sunk into then stay out of the way, and a wall of the same mesh still stops it.
    """
    asked = query.copy()
    asked["every"] = False
    overlaps = _ask(world, "contacts", slot, asked, solids)
    overlaps = overlaps[overlaps["distance"] < 0]
    query["escape"] = True
    parts = [_ask(world, "sweep", slot, query, solids[~np.isin(solids, overlaps["body"])])]
    for overlap in overlaps[~world.bodies.rows["one_way"][overlaps["body"]]]:
        lifted = query.copy()
        if not world.bodies.rows["mesh"][slot]:
            lifted["position"] -= overlap["normal"] * overlap["distance"]
        parts.append(_ask(world, "sweep", slot, lifted, np.array([overlap["body"]], np.int32)))
        parts[-1]["inside"] |= parts[-1]["distance"] <= world.host.tolerance
    return np.concatenate(parts, dtype=HIT)


def crossings(world: World, slot: int, query: NDArray[Any], triggers: NDArray[np.int32]) -> NDArray[Any]:
    """Where the sweep enters each trigger, nearest first."""
    query["every"], query["escape"] = True, False
    return nearest_first(world, _ask(world, "sweep", slot, query, triggers))
