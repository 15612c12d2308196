"""The contacts of a shape that is no body: one for each convex body, and one for each surface of a mesh."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from surefoot._geometry.checks import Floats
from surefoot._geometry.compound import Compound, parts_of
from surefoot._geometry.shapes import SURFACES, Shape
from surefoot._geometry.vectors import Quat
from surefoot._queries.casts import nearest_first, pack_shapes
from surefoot._queries.filter import Filter, candidates_for
from surefoot._queries.inner_edges import ALONG_FACE, face_normals, leave_by_faces, plane_slop
from surefoot._queries.swapped import as_body, swapped_query
from surefoot._world.world import World
from surefoot.backend import HIT

_SAME_WAY = 0.99
"""The cosine from which two normals belong to one wall."""


def shape_query(
    world: World, shape: Shape, rotation: Quat, position: Floats, margin: float, keep: Filter
) -> tuple[NDArray[Any], NDArray[np.int32]]:
    """The query for what is within `margin` of a shape at a (1, 3) position, and its candidates."""
    query, boxes, _ = pack_shapes(world, world.shapes.borrow(shape), rotation, position, position, False)
    query["margin"] = margin
    boxes += np.array([[-margin], [margin]])
    return query, candidates_for(world, query, world.checked_candidates(boxes), keep)


def contacts(
    world: World, shape: Shape, rotation: Quat, position: Floats, margin: float, keep: Filter
) -> NDArray[Any]:
    """Rows of `HIT`, deepest first. Each part of a compound has its own."""
    if isinstance(shape, Compound):
        each = [
            contacts(world, p.shape, p.rotation, position + p.position, margin, keep)
            for p in parts_of(shape, rotation)
        ]
        return nearest_first(world, np.concatenate(each, dtype=HIT))
    query, candidates = shape_query(world, shape, rotation, position, margin, keep)
    if isinstance(shape, SURFACES):
        query, candidates = query.copy(), candidates.copy()
        with as_body(world, query[0]) as slot:
            hits = swapped_query(world, "contacts", query[0], slot, candidates)
        hits["triangle"] = -1  # they are the shape's own
        return nearest_first(world, hits)
    query["every"] = True
    return distinct_surfaces(world, query, world.checked_hits("contacts", query, candidates).copy())


def distinct_surfaces(world: World, query: NDArray[Any], hits: NDArray[Any]) -> NDArray[Any]:
    """The contacts `hits` of one query, deepest first, with one left for each surface of a mesh."""
    on_mesh = world.bodies.rows["mesh"][hits["body"]]
    parts = [hits[~on_mesh]]
    for body in np.unique(hits["body"][on_mesh]):
        parts += _surfaces_of_mesh(world, query, hits[hits["body"] == body])
    return nearest_first(world, np.concatenate(parts, dtype=HIT))


def _surfaces_of_mesh(world: World, query: NDArray[Any], hits: NDArray[Any]) -> list[NDArray[Any]]:
    """Keep the deepest contact, drop those that its surface accounts for, and go on with the rest."""
    slop, kept = plane_slop(world), []
    faces = face_normals(world, query.repeat(len(hits)), hits)
    on_face = np.abs(np.einsum("ij,ij->i", faces, hits["normal"])) >= ALONG_FACE
    left = np.lexsort(
        (hits["triangle"], hits["distance"] + slop * ~on_face)
    )  # a face wins a tie with an edge
    while len(left):
        first, is_face, left = hits[left[:1]], on_face[left[0]], left[1:]
        if not is_face and first["distance"][0] < -slop:
            first = leave_by_faces(world, query, first)
        kept.append(first)
        normal, depth = first["normal"][0], max(-first["distance"][0], 0.0)
        offsets = hits["point"][left] - first["point"]
        heights, give = offsets @ normal, slop * (1 + np.linalg.norm(offsets, axis=1))
        covered = (heights <= give) & ((heights >= -depth - give) | ~on_face[left])
        is_askew = (hits["normal"][left] @ normal < _SAME_WAY) & (np.abs(faces[left] @ normal) < ALONG_FACE)
        if (doubtful := covered & is_askew).any():
            covered[doubtful] = ~_rise_from(world, query, first, hits[left[doubtful]])
        left = left[~covered]
    return kept


def _rise_from(
    world: World, query: NDArray[Any], floor: NDArray[Any], hits: NDArray[Any]
) -> NDArray[np.bool_]:
    """Whether each contact in the plane of `floor` is the foot of a wall, which a lifted shape still meets."""
    clearance, normal, lifted = 4 * plane_slop(world), floor["normal"][0], query.copy()
    lift = max(-floor["distance"][0], 0.0) + clearance
    lifted["position"] += normal * lift
    lifted["margin"] += lift
    lifted["first"], lifted["count"] = 0, 1
    walls = world.checked_hits("contacts", lifted, floor["body"].copy())
    walls = walls[(walls["point"] - floor["point"]) @ normal > clearance / 2]
    apart = hits["point"] @ walls["normal"].T - np.einsum("ij,ij->i", walls["point"], walls["normal"])
    return ((hits["normal"] @ walls["normal"].T >= _SAME_WAY) & (np.abs(apart) <= clearance)).any(axis=1)
