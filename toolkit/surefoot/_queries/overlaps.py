"""Discrete queries: what a shape overlaps, how two bodies lie, and which triangles are touched."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from surefoot._errors import InputError
from surefoot._geometry.checks import Floats
from surefoot._geometry.compound import Compound, parts_of
from surefoot._geometry.shapes import SURFACES, Shape
from surefoot._geometry.vectors import Quat
from surefoot._queries.casts import BATCH, FARTHEST, pack_shapes
from surefoot._queries.filter import Filter, candidates_for
from surefoot._queries.inner_edges import deepest_contacts
from surefoot._queries.swapped import as_body, queries_of, swapped_query
from surefoot._world.compounds import pieces_of
from surefoot._world.world import World
from surefoot.backend import Capability

TOUCHING = 1e-10
"""Shapes overlap when they are deeper than this, so rounding makes no overlap of two that only touch."""


def overlaps(
    world: World, shape: Shape, rotation: Quat, positions: Floats, keep: Filter
) -> NDArray[np.int64]:
    """Rows of (position's index, slot), in the order of the positions and then of the ids."""
    found = np.concatenate(
        [
            _overlaps(world, part.shape, part.rotation, positions + part.position, keep)
            for part in parts_of(shape, rotation)
        ]
    )
    if len(found) < 2:
        return found
    ids = world.bodies.rows["id"][found[:, 1]]
    order = np.lexsort((ids, found[:, 0]))
    if world.has_compounds or isinstance(shape, Compound):
        order = order[np.append(True, (np.diff(ids[order]) != 0) | (np.diff(found[order, 0]) != 0))]
    return found[order]


def _overlaps(
    world: World, shape: Shape, rotation: Quat, positions: Floats, keep: Filter
) -> NDArray[np.int64]:
    number = world.shapes.borrow(shape)
    is_mesh = isinstance(shape, SURFACES)

    def work(first: int, end: int) -> NDArray[np.int64]:
        queries, boxes, _ = pack_shapes(
            world, number, rotation, positions[first:end], positions[first:end], False
        )
        candidates = candidates_for(world, queries, world.checked_candidates(boxes), keep)
        if is_mesh:
            rows = [
                (k, slot)
                for k in range(len(queries))
                for slot in _touched_by_mesh(world, queries[k : k + 1], candidates)
            ]
            return np.array(rows, np.int64).reshape(-1, 2) + np.array([first, 0])
        hits = world.checked_hits("contacts", queries, candidates)
        deep = hits["distance"] < -TOUCHING
        return np.stack([hits["query"][deep] + first, hits["body"][deep]], axis=1).astype(np.int64)

    return np.concatenate(world.workers.map(work, len(positions), len(positions) if is_mesh else BATCH))


def _touched_by_mesh(world: World, query: NDArray[Any], candidates: NDArray[np.int32]) -> list[int]:
    others = candidates[query["first"][0] :][: query["count"][0]]
    meshes = world.bodies.rows["mesh"][others]
    with as_body(world, query[0]) as slot:
        hits = swapped_query(world, "contacts", query[0], slot, others[~meshes])
    touched = hits["body"][hits["distance"] < -TOUCHING].tolist()
    if meshes.any():
        query["first"], query["count"] = 0, meshes.sum()
        touched += set(world.host.intersect_meshes(query, others[meshes])[:, 1].tolist())
    return touched


def contact(world: World, a: int, b: int) -> Any:
    """The row of `HIT` that says how the components in two slots lie: that of their nearest or deepest parts."""
    others = np.array(pieces_of(world, b), np.int32)
    return min(
        (_contact(world, piece, others) for piece in pieces_of(world, a)), key=lambda hit: hit["distance"]
    )


def _contact(world: World, a: int, others: NDArray[np.int32]) -> Any:
    rows = world.bodies.rows
    query = queries_of(rows, np.array([a]))
    query["margin"], query["count"] = FARTHEST, len(others)
    if rows["mesh"][a]:
        hits = swapped_query(world, "contacts", query[0], a, others)
    else:
        hits = deepest_contacts(world, query, others)
    if len(hits) == 0:
        if rows["mesh"][a] or rows["mesh"][others].any():
            raise InputError("a and b have no distance, since the mesh has no triangle with an area")
        raise world.host.fault("contacts", "it gave no answer for two convex bodies within the margin")
    return hits[np.argmin(hits["distance"])].copy()


def triangles(world: World, slot: int, shape: Shape, rotation: Quat, position: Floats) -> NDArray[np.int64]:
    """The triangles of the mesh in `slot` that a shape touches; for a mesh, pairs with the shape's own."""
    world.host.require(Capability.TRIANGLE_IDS, "name triangles")
    if isinstance(shape, Compound):
        if any(isinstance(part.shape, SURFACES) for part in shape.parts):
            raise InputError("shape is a compound with a mesh in it; ask about each of its parts")
        each = [
            triangles(world, slot, p.shape, p.rotation, position + p.position)
            for p in parts_of(shape, rotation)
        ]
        return np.unique(np.concatenate(each))
    query, _, _ = pack_shapes(world, world.shapes.borrow(shape), rotation, position, position, True)
    query["first"], query["count"] = 0, 1
    candidates = np.array([slot], np.int32)
    if isinstance(shape, SURFACES):
        return np.unique(world.host.intersect_meshes(query, candidates)[:, [3, 2]], axis=0).astype(np.int64)
    return np.unique(world.checked_hits("contacts", query, candidates)["triangle"]).astype(np.int64)


def triangles_on_ray(
    world: World, slot: int, origin: Any, direction: Any, length: float
) -> NDArray[np.int64]:
    world.host.require(Capability.TRIANGLE_IDS, "name triangles")
    ray = world.rays(1)
    ray[0] = 0, 1, True, origin, direction, length
    hits = world.checked_hits("raycast", ray, np.array([slot], np.int32))
    return hits["triangle"][np.lexsort((hits["triangle"], hits["distance"]))].astype(np.int64)
