"""What a body meets on a straight path: the solids that block it, and the triggers that it crosses."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from surefoot._geometry.vectors import Quat, Vec3
from surefoot._kernels import Table, kernel
from surefoot._queries.casts import nearest_first, pack_shapes
from surefoot._queries.swapped import ask, swapped_query
from surefoot._world.filters import block, is_among, report, sort_by_id
from surefoot._world.world import World
from surefoot.backend import HIT

_TOP = 0.5
"""A one-way body blocks where its normal points at least this much upwards."""


def path_of(world: World, slot: int, start: Vec3, end: Vec3) -> tuple[Any, Any, Any]:
    """The query of a body's sweep, with its box and motion for the broadphase."""
    body = world.bodies.rows[slot]
    return pack_shapes(
        world, int(body["shape"]), Quat(*body["rotation"].tolist()), np.array([start]), np.array([end]), False
    )


def on_the_way(
    world: World, slot: int, start: Vec3, end: Vec3, ignored: Any, carriers: Any
) -> tuple[Any, Any, Any]:
    """The sweep's query, the slots that could block it, and those that it would report crossing.

    `ignored` and `carriers` hold sorted ids. Characters that ride on the body or on a carrier do not block it.
    """
    query, boxes, motions = path_of(world, slot, start, end)
    found = world.checked_candidates(boxes, motions)
    solids, reporters = np.empty((2, len(found)), np.int32)
    blocking, reporting = _sort_out(world.bodies.rows, found, slot, ignored, carriers, solids, reporters)
    return query, solids[:blocking], reporters[:reporting]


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
        upward, outside = hits["normal"][:, world.up], ~np.isin(hits["body"], hits["body"][hits["inside"]])
        passes = rows["one_way"][hits["body"]] & ~((upward > _TOP) & outside)
        hits = hits[~(passes | (rows["one_way"][slot] & ~((upward < -_TOP) & outside)))]
    return nearest_first(world, hits) if len(hits) > 1 else hits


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
