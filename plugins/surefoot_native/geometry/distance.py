"""The signed distance between any two convex things, by the best method for the pair."""

from surefoot._kernels import Vector, advance, dot, inline, normalize, scale, sub, subkernel
from surefoot_native.geometry.convex import (
    BOX,
    CYLINDER,
    ROUND,
    TRIANGLE,
    Convex,
    Separation,
    moved,
    no_separation,
    support,
)
from surefoot_native.geometry.epa import depth_between
from surefoot_native.geometry.gjk import distance_between
from surefoot_native.geometry.rounded import between_rounds, face_normal, is_over, round_to_triangle

_CLEAR = 1e-7
"""How far past touching a shape is moved to find where it leaves another."""


@inline
def separation_between(a: Convex, b: Convex, reach: float) -> Separation:
    """Only `b` may be a triangle. A separation of more than `reach` may be reported as `no_separation`."""
    if a.kind == ROUND and b.kind == TRIANGLE:
        return round_to_triangle(a, b, reach)
    return _general_separation(a, b, reach)


@subkernel
def _general_separation(a: Convex, b: Convex, reach: float) -> Separation:
    if a.kind == ROUND and b.kind == ROUND:
        return between_rounds(a, b)
    if b.kind == TRIANGLE:
        normal = face_normal(b)
        outward = scale(normal, 1.0 if dot(sub(a.centre, b.u), normal) >= 0.0 else -1.0)
        corner = support(a, scale(outward, -1.0))
        height = dot(sub(corner, b.u), outward)
        if height > reach:
            return no_separation()
        if height >= 0.0 and is_over(b, normal, corner):
            return Separation(height, outward, advance(corner, outward, -height))
    distance, normal, point = distance_between(a, b)
    if distance == 0.0:
        depth, normal = depth_between(a, b)
        distance, point = -depth, distance_between(moved(a, scale(normal, depth + _CLEAR)), b).point
    if a.kind == CYLINDER or b.kind == CYLINDER:
        distance, normal = _squared_up(a, b, distance, normal)
    return Separation(distance - a.radius - b.radius, normal, advance(point, normal, b.radius))


@inline
def _squared_up(a: Convex, b: Convex, distance: float, normal: Vector) -> tuple[float, Vector]:
    """Around a cylinder the search only converges. Where a flat face is the answer, take its exact normal."""
    flat = face_normal(b) if b.kind == TRIANGLE else b.v
    axes = (flat, a.v, b.u if b.kind == BOX else flat, b.w if b.kind == BOX else flat, a.u, a.w)
    for k in range(6 if a.kind == BOX else 4):
        axis = normalize(scale(axes[k], dot(axes[k], normal)))
        if dot(axis, normal) > 0.9999:
            apart = dot(sub(support(a, scale(axis, -1.0)), support(b, axis)), axis)
            if apart > distance - 1e-9:
                return apart, axis
    return distance, normal
