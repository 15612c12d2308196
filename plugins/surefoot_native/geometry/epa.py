"""The depth of two overlapping convex cores, by the expanding polytope algorithm.

It grows a polytope inside the set of differences a - b, always at the face nearest the origin, until that
face is part of the set's own surface. One of the two must be a solid, so that the set has a volume.
"""

import numpy as np

from surefoot._kernels import (
    Table,
    Vector,
    cross,
    dot,
    inline,
    length,
    normalize,
    on_stack,
    perpendicular,
    put,
    scale,
    sub,
    subkernel,
    vec,
)
from surefoot_native.geometry.convex import POINT, Convex, support

_CORNERS = 200
_FACES = 2 * _CORNERS
_FACE = np.dtype([("corner", "i4", 3), ("normal", "f8", 3), ("offset", "f8")], align=True)
_EDGE = np.dtype([("start", "i4"), ("end", "i4")], align=True)


@subkernel
def _difference(a: Convex, b: Convex, direction: Vector) -> Vector:
    return sub(support(a, direction), support(b, scale(direction, -1.0)))


@subkernel
def depth_between(a: Convex, b: Convex) -> tuple[float, Vector]:
    """How far, and in which direction, `a` must move to leave `b`."""
    corners, faces, horizon = on_stack(_CORNERS, POINT), on_stack(_FACES, _FACE), on_stack(_FACES, _EDGE)
    size = _first_tetrahedron(a, b, corners, faces)
    face_count, depth, out = 4, np.inf, (0.0, 1.0, 0.0)
    for corner in range(4, _CORNERS):
        nearest = faces[0]
        for k in range(1, face_count):
            if faces[k].offset < nearest.offset:
                nearest = faces[k]
        normal = vec(nearest.normal)
        new = _difference(a, b, normal)
        # Every direction tried is a true way out, so the best so far is valid however the search ends.
        if dot(new, normal) < depth:
            depth, out = dot(new, normal), scale(normal, -1.0)
        if depth - nearest.offset <= 1e-13 * size:
            break
        put(corners[corner].at, new)
        face_count, edge_count = _remove_faces_seen(faces, face_count, horizon, new, 1e-14 * size)
        if edge_count == 0 or face_count + edge_count > _FACES:
            break
        for k in range(edge_count):
            _set_face(faces, face_count + k, corners, horizon[k].start, horizon[k].end, corner)
        face_count += edge_count
    return depth, out


@inline
def _first_tetrahedron(a: Convex, b: Convex, corners: Table, faces: Table) -> float:
    """Four corners with a volume between them. The origin may lie outside. Returns a measure of their size."""
    direction = (1.0, 0.0, 0.0)
    first = _difference(a, b, direction)
    put(corners[0].at, first)
    size = length(first)
    for k in range(1, 4):
        one, other = _difference(a, b, direction), _difference(a, b, scale(direction, -1.0))
        new = one if dot(sub(one, first), direction) >= dot(sub(first, other), direction) else other
        put(corners[k].at, new)
        size = max(size, length(new))
        edge = sub(vec(corners[1].at), first)
        direction = perpendicular(edge) if k == 1 else cross(edge, sub(vec(corners[2].at), first))
    i, j = (2, 1) if dot(direction, sub(vec(corners[3].at), first)) > 0.0 else (1, 2)
    _set_face(faces, 0, corners, 0, i, j)
    _set_face(faces, 1, corners, 0, 3, i)
    _set_face(faces, 2, corners, i, 3, j)
    _set_face(faces, 3, corners, j, 3, 0)
    return size


@subkernel
def _set_face(faces: Table, index: int, corners: Table, i: int, j: int, k: int) -> None:
    face, first = faces[index], vec(corners[i].at)
    face.corner[0], face.corner[1], face.corner[2] = i, j, k
    normal = normalize(cross(sub(vec(corners[j].at), first), sub(vec(corners[k].at), first)))
    put(face.normal, normal)
    face.offset = dot(normal, first) if dot(normal, normal) > 0.0 else np.inf


@inline
def _remove_faces_seen(
    faces: Table, count: int, horizon: Table, point: Vector, slop: float
) -> tuple[int, int]:
    """Remove the faces that `point` is in front of, and list the edges around the hole."""
    edges = 0
    for index in range(count - 1, -1, -1):
        face = faces[index]
        if dot(vec(face.normal), point) - face.offset <= slop:
            continue
        for side in range(3):
            start, end = face.corner[side], face.corner[(side + 1) % 3]
            twin = 0
            while twin < edges and (horizon[twin].start != end or horizon[twin].end != start):
                twin += 1
            if twin < edges:
                edges -= 1
                horizon[twin] = horizon[edges]
            elif edges < _FACES:
                horizon[edges].start, horizon[edges].end = start, end
                edges += 1
        count -= 1
        faces[index] = faces[count]
    return count, edges
