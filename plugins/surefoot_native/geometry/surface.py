"""The normal of the surface at a contact, which on an edge is not the contact's own normal."""

from surefoot._kernels import (
    Vector,
    advance,
    array_at,
    dot,
    inline,
    length,
    normalize,
    scale,
    sub,
    subkernel,
    to_world,
    vec,
)
from surefoot_native.geometry.convex import BOX, CYLINDER, HULL, HULL_DATA, PLANE, Convex, Separation
from surefoot_native.geometry.rounded import face_normal

_ON_FACE = 1e-6


@inline
def triangle_surface(face: Convex, separation: Separation) -> Vector:
    normal = face_normal(face)
    return scale(normal, 1.0 if dot(normal, separation.normal) >= 0.0 else -1.0)


@subkernel
def convex_surface(shape: Convex, separation: Separation, up: int) -> Vector:
    """Of the faces that meet at the contact and turn towards it, the most upward."""
    offset, best = sub(separation.point, shape.centre), (0.0, -2.0, -2.0)
    if shape.kind == HULL:
        data = array_at(shape.hull, 1, HULL_DATA)[0]
        planes = array_at(data.planes, data.plane_count, PLANE)
        for k in range(len(planes)):
            normal = to_world((shape.u, shape.v, shape.w), vec(planes[k].normal))
            best = _better(best, normal, dot(normal, offset) - planes[k].offset, separation.normal, up)
    elif shape.kind == BOX or shape.kind == CYLINDER:
        halves = (shape.v, shape.u, shape.w)
        if shape.kind == CYLINDER:
            outward = normalize(advance(offset, shape.v, -dot(offset, shape.v) / dot(shape.v, shape.v)))
            halves = (shape.v, scale(outward, length(shape.u)), shape.v)
        for half in halves:
            normal = normalize(scale(half, dot(half, offset)))
            best = _better(best, normal, dot(normal, offset) - length(half), separation.normal, up)
    return separation.normal if best[up] < -1.0 else best


@inline
def _better(best: Vector, normal: Vector, height: float, contact: Vector, up: int) -> Vector:
    if height < -_ON_FACE or dot(normal, contact) <= _ON_FACE or normal[up] <= best[up]:
        return best
    return normal
