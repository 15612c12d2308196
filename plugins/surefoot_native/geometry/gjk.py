"""The distance between two convex cores, by the Gilbert-Johnson-Keerthi algorithm.

It looks for the point nearest the origin in the set of differences a - b, keeping up to three corners
of that set and adding the one farthest towards the origin until none gets nearer.
"""

import math

import numpy as np

from surefoot._kernels import (
    ZERO,
    Vector,
    advance,
    cross,
    dot,
    inline,
    on_stack,
    put,
    scale,
    sub,
    subkernel,
    vec,
)
from surefoot_native.geometry.convex import Convex, Separation, support

_CORNER = np.dtype([("at", "f8", 3), ("on_b", "f8", 3)], align=True)
_ITERATIONS = 96


@subkernel
def distance_between(a: Convex, b: Convex) -> Separation:
    """The separation between the cores. Its distance is 0, with no normal, when they touch or overlap."""
    corners = on_stack(4, _CORNER)
    nearest, point, square = (
        sub(a.centre, b.u if b.radius == 0.0 and b.centre == ZERO else b.centre),
        ZERO,
        np.inf,
    )
    if dot(nearest, nearest) == 0.0:
        nearest = (1.0, 0.0, 0.0)
    count, size = 0, 0.0
    for _ in range(_ITERATIONS):
        on_b = support(b, nearest)
        new = sub(support(a, scale(nearest, -1.0)), on_b)
        size = max(size, dot(new, new))
        if count > 0 and square - dot(nearest, new) <= 1e-15 * math.sqrt(square * size):
            break
        put(corners[count].at, new)
        put(corners[count].on_b, on_b)
        if count == 3 and _surrounds_origin(vec(corners[0].at), vec(corners[1].at), vec(corners[2].at), new):
            return Separation(0.0, ZERO, point)
        # The next simplex holds the new corner and at most two old ones, i and j.
        best, weights, i, j = new, (1.0, 0.0, 0.0), 0, 0
        for k in range(3 if count == 3 else min(count, 1)):
            other = (k + 1) % count
            candidate, shares = _nearest_on_triangle(new, vec(corners[k].at), vec(corners[other].at))
            if dot(candidate, candidate) < dot(best, best):
                best, weights, i, j = candidate, shares, k, other
        if dot(best, best) >= square:
            break
        nearest, square = best, dot(best, best)
        old = (vec(corners[i].at), vec(corners[j].at))
        old_on_b = (vec(corners[i].on_b), vec(corners[j].on_b))
        put(corners[0].at, new)
        put(corners[0].on_b, on_b)
        point, count = on_b, 1
        for k in range(2):
            if weights[k + 1] > 0.0:
                put(corners[count].at, old[k])
                put(corners[count].on_b, old_on_b[k])
                point = advance(point, sub(old_on_b[k], on_b), weights[k + 1])
                count += 1
        if square <= 1e-26 * size:
            return Separation(0.0, ZERO, point)
    distance = math.sqrt(square)
    return Separation(distance, scale(nearest, 1.0 / distance), point)


@inline
def _surrounds_origin(a: Vector, b: Vector, c: Vector, d: Vector) -> bool:
    """Whether the origin is inside a tetrahedron: the four volumes that it cuts it into have one sign."""
    ab, ac, ad = sub(b, a), sub(c, a), sub(d, a)
    whole = dot(ab, cross(ac, ad))
    if whole * whole <= 1e-28 * dot(ab, ab) * dot(ac, ac) * dot(ad, ad):
        return False
    for_b, for_c = -dot(a, cross(ac, ad)) / whole, -dot(a, cross(ad, ab)) / whole
    for_d = -dot(a, cross(ab, ac)) / whole
    return min(for_b, for_c, for_d) >= 0.0 and for_b + for_c + for_d <= 1.0


@inline
def _nearest_on_edge(a: Vector, b: Vector) -> tuple[Vector, float]:
    edge = sub(b, a)
    along, square = -dot(a, edge), dot(edge, edge)
    if along <= 0.0:
        return a, 0.0
    if along >= square:
        return b, 1.0
    # Unlike a + t * edge, this stays at right angles to a long edge that passes close to the origin.
    return scale(cross(cross(edge, a), edge), 1.0 / square), along / square


@subkernel
def _nearest_on_triangle(a: Vector, b: Vector, c: Vector) -> tuple[Vector, Vector]:
    """The point nearest the origin, and the weights of the corners in it. The triangle may be degenerate."""
    ab, ac = sub(b, a), sub(c, a)
    normal = cross(ab, ac)
    square = dot(normal, normal)
    if square > 1e-26 * dot(ab, ab) * dot(ac, ac):
        for_b, for_c = dot(cross(ac, a), normal) / square, dot(cross(a, ab), normal) / square
        if for_b >= 0.0 and for_c >= 0.0 and for_b + for_c <= 1.0:
            return scale(normal, dot(a, normal) / square), (1.0 - for_b - for_c, for_b, for_c)
    best, t = _nearest_on_edge(a, b)
    weights = (1.0 - t, t, 0.0)
    other, t = _nearest_on_edge(a, c)
    if dot(other, other) < dot(best, best):
        best, weights = other, (1.0 - t, 0.0, t)
    return best, weights
