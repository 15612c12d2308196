"""Keep the inner edges of a flat surface from being walls to a shape that is sunk in it.

A backend answers for each triangle alone, and the shortest way out of one may lead sideways into the next. Where it
does, the way out is along the surface's normal, and a sweep from outside measures the depth.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from surefoot._geometry.checks import Floats
from surefoot._world.world import World
from surefoot.backend import RAY, Capability

ALONG_FACE = 0.9999
"""The cosine between a contact's normal and its face's, from which the contact is with the face and not an edge."""


def deepest_contacts(world: World, queries: NDArray[Any], candidates: NDArray[np.int32]) -> NDArray[Any]:
    """The answer of the `contacts` hook with one row for each body, and with no way out across an inner edge."""
    hits = world.checked_hits("contacts", queries, candidates).copy()
    sunk = np.flatnonzero((hits["distance"] < -plane_slop(world)) & world.bodies.rows["mesh"][hits["body"]])
    if len(sunk):
        hits[sunk] = leave_by_faces(world, queries[hits["query"][sunk]], hits[sunk])
    return hits


def mend_starts(world: World, queries: NDArray[Any], hits: NDArray[Any]) -> NDArray[Any]:
    """The hits of sweeps, in which each start inside a flat surface has that surface's way out as its normal."""
    inside = np.flatnonzero(hits["inside"])
    if len(inside) == 0 or len(inside := inside[world.bodies.rows["mesh"][hits["body"][inside]]]) == 0:
        return hits
    hits = hits.copy()
    pairs, pair_of = np.unique(
        np.column_stack([hits["query"], hits["body"]])[inside], axis=0, return_inverse=True
    )
    asked = _one_each(queries[pairs[:, 0]], every=False)
    found = deepest_contacts(world, asked, np.ascontiguousarray(pairs[:, 1]))
    ways = np.zeros(len(pairs), found.dtype)
    ways[found["query"]] = found
    ways = ways[pair_of.ravel()]
    is_same = (ways["distance"] < 0) & _in_plane(world, hits["point"][inside], ways["point"], ways["normal"])
    hits["normal"][inside[is_same]] = ways["normal"][is_same]
    return hits


def leave_by_faces(world: World, queries: NDArray[Any], hits: NDArray[Any]) -> NDArray[Any]:
    """Mend the deepest contacts `hits` of `queries` with meshes, one for each."""
    faces = face_normals(world, queries, hits)
    on_edge = np.flatnonzero(faces.any(axis=1) & (np.abs(_dot(faces, hits["normal"])) < ALONG_FACE))
    if len(on_edge) == 0:
        return hits
    queries, edges, faces = _one_each(queries[on_edge], every=True), hits[on_edge], faces[on_edge]
    bodies, above = np.ascontiguousarray(edges["body"]), _dot(queries["position"] - edges["point"], faces)
    # The way out is on the side of the shape's centre, and from the very middle it is up.
    faces *= np.where(np.where(np.abs(above) > plane_slop(world), above, faces[:, world.up]) < 0, -1, 1)[
        :, None
    ]

    outside = queries.copy()
    outside["position"] -= edges["normal"] * edges["distance"][:, None]
    still = world.checked_hits("contacts", outside, bodies)
    same = _in_plane(world, still["point"], edges["point"][still["query"]], faces[still["query"]])
    is_inner = np.zeros(len(edges), np.bool_)
    is_inner[still["query"][same & (still["distance"] < -plane_slop(world))]] = True

    bounds = world.shapes.bounds[queries["shape"]]
    reach = 2 * (np.linalg.norm(np.abs(bounds["centre"]) + bounds["half"], axis=1) + bounds["radius"])
    queries["position"] += faces * reach[:, None]
    queries["direction"], queries["length"], queries["count"] = -faces, reach, is_inner
    met = world.checked_hits("sweep", queries, bodies)
    met = met[
        _in_plane(world, met["point"], edges["point"][met["query"]], faces[met["query"]]) & ~met["inside"]
    ]
    met = met[np.lexsort((met["triangle"], met["distance"], met["query"]))]
    which, first = np.unique(met["query"], return_index=True)
    mended = on_edge[which]
    hits["distance"][mended], hits["normal"][mended] = met["distance"][first] - reach[which], faces[which]
    hits["point"][mended], hits["triangle"][mended] = met["point"][first], met["triangle"][first]
    return hits


def face_normals(world: World, queries: NDArray[Any], hits: NDArray[Any]) -> Floats:
    """The normal of each hit's triangle, or zeros. Without `surface_normals`, a ray at its point finds that."""
    if Capability.SURFACE_NORMALS in world.host.capabilities:
        return hits["surface"].copy()
    rays, faces = np.zeros(len(hits), RAY), np.zeros((len(hits), 3))
    rays["first"], rays["count"] = np.arange(len(hits)), 1
    # It is aimed a little into the triangle, and starts a little up in case the shape's centre lies in the plane.
    rays["origin"] = queries["position"] + np.eye(3)[world.up] * 10 * plane_slop(world)
    offsets = hits["point"] - hits["normal"] * plane_slop(world) - rays["origin"]
    sizes = np.maximum(np.linalg.norm(offsets, axis=1), plane_slop(world))
    rays["direction"], rays["length"] = offsets / sizes[:, None], sizes + 10 * plane_slop(world)
    found = world.checked_hits("raycast", rays, np.ascontiguousarray(hits["body"]))
    faces[found["query"]] = found["normal"]
    return faces


def _one_each(queries: NDArray[Any], every: bool) -> NDArray[Any]:
    """Copies of queries, changed so that each asks without a margin about one candidate of its own."""
    queries["first"], queries["count"] = np.arange(len(queries)), 1
    queries["every"], queries["escape"], queries["margin"] = every, False, 0.0
    return queries


def _in_plane(world: World, points: Floats, through: Floats, normals: Floats) -> NDArray[np.bool_]:
    return np.abs(_dot(points - through, normals)) <= plane_slop(world)


def plane_slop(world: World) -> float:
    """How far a point may be from a plane, and still lie in it."""
    return max(10 * world.host.tolerance, 1e-5)


def _dot(a: Floats, b: Floats) -> Floats:
    return np.einsum("ij,ij->i", a, b)
