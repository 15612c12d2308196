"""Turn a `ShapeData` into a row of the shape table."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from surefoot._kernels import address_of
from surefoot.backend import BackendError, Kind, ShapeData
from surefoot_native.geometry.convex import BOX, CYLINDER, HULL, HULL_DATA, PLANE, ROUND
from surefoot_native.narrowphase.meshes import build_mesh
from surefoot_native.narrowphase.store import MESH, SHAPE


def describe(data: ShapeData) -> tuple[NDArray[Any], tuple[NDArray[Any], ...]]:
    """One row of `SHAPE`, and the arrays that its addresses point to, which must outlive it."""
    shape = np.zeros(1, SHAPE)
    shape["up"] = data.up
    if data.kind == Kind.MESH:
        nodes, triangles = build_mesh(shape, data.vertices, data.faces)
        shape["kind"], shape["vertices"] = MESH, address_of(data.vertices)
        shape["scale"] = shape["inverse_scale"] = 1.0
        shape["nodes"], shape["triangles"] = address_of(nodes), address_of(triangles)
        return shape, (nodes, triangles, data.vertices)
    if data.kind == Kind.HULL:
        return shape, _describe_hull(shape, data)
    if data.kind == Kind.BOX:
        shape["kind"], shape["half"] = BOX, data.half_extents
    elif data.kind == Kind.CYLINDER:
        shape["kind"], shape["half"] = CYLINDER, data.radius
        shape["half"][0, data.up] = data.half_height
    elif data.kind in (Kind.SPHERE, Kind.CAPSULE):
        shape["kind"], shape["radius"] = ROUND, data.radius
        shape["is_ball"] = data.half_height == 0
        shape["half"][0, data.up] = data.half_height
    else:
        raise BackendError(f"the shape kind {data.kind!r} is unknown")
    shape["extent"] = shape["half"] + shape["radius"]
    return shape, ()


def _describe_hull(shape: NDArray[Any], data: ShapeData) -> tuple[NDArray[Any], ...]:
    centre = data.vertices.mean(axis=0)
    points = data.vertices - centre
    a, b, c = points[data.faces].transpose(1, 0, 2)
    normals = np.cross(b - a, c - a)
    areas = np.linalg.norm(normals, axis=1)
    solid = areas > 1e-12 * np.linalg.norm(b - a, axis=1) * np.linalg.norm(c - a, axis=1)
    planes = np.zeros(solid.sum(), PLANE)
    planes["normal"] = normals[solid] / areas[solid, None]
    planes["offset"] = np.einsum("ij,ij->i", planes["normal"], a[solid])
    inradius = max(planes["offset"].min(), 1e-12)
    hull = np.array([(address_of(points), len(points), address_of(planes), len(planes), inradius)], HULL_DATA)
    shape["kind"], shape["hull"] = HULL, address_of(hull)
    shape["centre"], shape["extent"] = centre, np.abs(points).max(axis=0)
    return hull, points, planes
