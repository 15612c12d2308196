"""`move_to`: straight moves that are checked along their path, at once or over a duration."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from surefoot._errors import SurefootError
from surefoot._geometry.vectors import Vec3
from surefoot._kernels import Table, kernel
from surefoot._queries.casts import nearest_first, pack_shapes
from surefoot._queries.results import Hit, hit_from
from surefoot._queries.swapped import refuse_meshes, swapped_query
from surefoot._world.event_buffer import events_for
from surefoot._world.filters import block, is_among, report, sort_by_id
from surefoot.backend import HIT

if TYPE_CHECKING:
    from surefoot._world.components import CollisionComponent
    from surefoot._world.world import World

STOP_SHORT = 1e-3
_RIDER_REACH = 0.25
"""Characters this near a timed move are given the chance to be carried or pushed at once."""

_TALLEST_STACK = 16
_TOP = 0.5
"""A one-way body blocks where its normal points at least this much upwards."""


class TimedMove(NamedTuple):
    start: Vec3
    end: Vec3
    duration: float
    elapsed: float
    sweep: bool
    ignored: NDArray[np.int64]


def begin(world: World, component: CollisionComponent, move: TimedMove) -> Hit | None:
    if move.duration == 0:
        hit = _go(world, component, move.end, move)
        world.timed.pop(component, None)
        return hit
    if move.sweep and world.bodies.rows["mesh"][component._slot]:
        # Better refused now than in the middle of some later update.
        for slots in _on_the_way(world, component, move.end, move.ignored)[1:]:
            refuse_meshes(world, slots, "sweep")
    world.timed[component] = move
    return None


def advance(world: World, dt: float, errors: list[Exception]) -> None:
    """Move each timed move on, in the order of the ids, and then the characters that they carry or push."""
    paths = []
    for component in sorted(world.timed, key=lambda each: each._key):
        move, start = world.timed.pop(component), component.position
        move = move._replace(elapsed=move.elapsed + dt)
        arrived = move.elapsed >= move.duration * (1 - 1e-9)
        target = (
            move.end if arrived else move.start + (move.end - move.start) * (move.elapsed / move.duration)
        )
        try:
            if _go(world, component, target, move) is None and not arrived:
                world.timed[component] = move
        except SurefootError as error:
            errors.append(error)
        if not component.trigger:
            paths.append((component, start))
    if paths and world.runner is not None:
        _settle_characters(world, paths)


def _settle_characters(world: World, paths: list[tuple[CollisionComponent, Vec3]]) -> None:
    world.flush()
    near = []
    for component, start in paths:
        _, boxes, motions = _path(world, component, start, component.position)
        boxes += np.array([[-_RIDER_REACH], [_RIDER_REACH]])
        slots = world.checked_candidates(boxes, motions)[:, 1]
        near.append(slots[world.bodies.rows["character"][slots] & (slots != component._slot)])
    slots = np.unique(np.concatenate(near))
    for _ in range(_TALLEST_STACK):
        if len(slots) == 0:
            return
        riders = _riders_of(world, slots)
        ids, keys = world.bodies.rows["id"][slots], world.bodies.rows["owner"][slots]
        for key in np.unique(keys).tolist():
            owner: Any = world.owners[key]
            owner._settle(np.sort(ids[keys == key]))
        slots = riders


def _riders_of(world: World, slots: NDArray[np.int32]) -> NDArray[np.int32]:
    """The characters that stand on these ones, as on a crate."""
    world.flush()
    rows, bounds = world.bodies.rows, world.shapes.bounds
    carriers = world.bodies.read(slots)
    reach = (
        np.linalg.norm(bounds["half"][carriers["shape"]], axis=1)
        + bounds["radius"][carriers["shape"]]
        + _RIDER_REACH
    )[:, None]
    near = np.unique(
        world.checked_candidates(
            np.stack([carriers["position"] - reach, carriers["position"] + reach], axis=1)
        )[:, 1]
    )
    return near[np.isin(rows["ground"][near], carriers["id"])]


def _path(world: World, component: CollisionComponent, start: Vec3, end: Vec3) -> tuple[Any, Any, Any]:
    number = world.shapes.number_of(component._shape)
    return pack_shapes(world, number, component.rotation, np.array([start]), np.array([end]), False)


def _on_the_way(world: World, component: CollisionComponent, end: Vec3, ignored: Any) -> tuple[Any, Any, Any]:
    """The sweep's query, the slots that could block it, and those that it would report crossing."""
    world.flush(None if world.bodies.rows["mesh"][component._slot] else component)
    query, boxes, motions = _path(world, component, component.position, end)
    found = world.checked_candidates(boxes, motions)
    solids, reporters = np.empty((2, len(found)), np.int32)
    blocking, reporting = _sort_out(world.bodies.rows, found, component._slot, ignored, solids, reporters)
    return query, solids[:blocking], reporters[:reporting]


@kernel
def _sort_out(
    rows: Table, found: Table, slot: int, ignored: Table, solids: Table, reporters: Table
) -> tuple[int, int]:
    mover, blocking, reporting = rows[slot], 0, 0
    for k in range(len(found)):
        other = rows[found[k, 1]]
        if is_among(ignored, other.id):
            continue
        if block(mover, other) and other.ground != mover.id:
            solids[blocking] = found[k, 1]
            blocking += 1
        elif report(mover, other) and (mover.trigger or other.trigger):
            reporters[reporting] = found[k, 1]
            reporting += 1
    return sort_by_id(rows, solids, 0, blocking), sort_by_id(rows, reporters, 0, reporting)


def _go(world: World, component: CollisionComponent, end: Vec3, move: TimedMove) -> Hit | None:
    start, slot, hit = component.position, component._slot, None
    if move.sweep and end != start:
        query, solids, reporters = _on_the_way(world, component, end, move.ignored)
        blockers = _blockers(world, slot, query, solids)[:1] if len(solids) else np.zeros(0, HIT)
        if len(blockers):
            hit = hit_from(world, blockers[0])
            query["length"] = travel = max(hit.distance - STOP_SHORT, 0.0)
            end = start + query["direction"][0] * travel
        if len(reporters):
            query["every"], query["escape"] = True, False
            world.events.crossings.extend(
                _events(world, slot, nearest_first(world, _ask(world, "sweep", slot, query, reporters)))
            )
        if len(blockers):
            world.events.hits.extend(_events(world, slot, blockers))
    component._place(end)
    return hit


def _ask(world: World, hook: str, slot: int, query: NDArray[Any], others: NDArray[np.int32]) -> NDArray[Any]:
    if world.bodies.rows["mesh"][slot]:
        return swapped_query(world, hook, query[0], slot, others)
    query["first"], query["count"] = 0, len(others)
    return world.checked_hits(hook, query, others).copy()


def _blockers(world: World, slot: int, query: NDArray[Any], solids: NDArray[np.int32]) -> NDArray[Any]:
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
    """An overlap at the start blocks only motion that goes deeper than it is.

    So each overlapped body is swept from where the mover would just touch it. Seams in a floor that it is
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


def _events(world: World, slot: int, hits: NDArray[Any]) -> bytes:
    events = events_for(world.bodies.rows, np.stack([np.full(len(hits), slot), hits["body"]], axis=1))
    for name in ("triangle", "distance", "point", "normal"):
        events[name] = hits[name]
    return events.tobytes()
