"""One description for every convex thing: a core, and a radius that rounds it."""

import math
from typing import NamedTuple

import numpy as np

from surefoot._kernels import (
    ZERO,
    Vector,
    absolute,
    add,
    advance,
    array_at,
    dot,
    inline,
    length,
    scale,
    sub,
    subkernel,
    to_local,
    to_world,
    vec,
    wide,
)

ROUND, BOX, CYLINDER, HULL, TRIANGLE = range(5)

POINT = np.dtype([("at", "f8", 3)], align=True)
PLANE = np.dtype([("normal", "f8", 3), ("offset", "f8")], align=True)
HULL_DATA = np.dtype(
    [("points", "i8"), ("point_count", "i8"), ("planes", "i8"), ("plane_count", "i8"), ("inradius", "f8")],
    align=True,
)
"""The addresses of a hull's `POINT`s and `PLANE`s, which are measured from a point `inradius` deep in it."""


class Convex(NamedTuple):
    """What `u`, `v` and `w` mean depends on `kind`.

    ROUND: the core is the segment `centre ± v`, so this is a sphere or a capsule.
    BOX: they are the half edges.
    CYLINDER: `v` is half the axis, and `u` and `w` are radii at right angles.
    HULL: they are the axes, and `hull` is the address of its `HULL_DATA`.
    TRIANGLE: they are the corners, and `centre` is zero.
    """

    kind: int
    centre: Vector
    u: Vector
    v: Vector
    w: Vector
    radius: float
    hull: int


class Separation(NamedTuple):
    """How two things lie: their signed distance, and a point on the second with the normal towards the first."""

    distance: float
    normal: Vector
    point: Vector


@inline
def no_separation() -> Separation:
    return Separation(np.inf, ZERO, ZERO)


@inline
def triangle(a: Vector, b: Vector, c: Vector) -> Convex:
    return Convex(wide(TRIANGLE), ZERO, a, b, c, 0.0, wide(0))


@inline
def moved(shape: Convex, offset: Vector) -> Convex:
    return Convex(shape.kind, add(shape.centre, offset), shape.u, shape.v, shape.w, shape.radius, shape.hull)


@inline
def _towards(edge: Vector, direction: Vector) -> Vector:
    return scale(edge, 1.0 if dot(edge, direction) >= 0.0 else -1.0)


@subkernel
def support(shape: Convex, direction: Vector) -> Vector:
    """The point of the core that lies farthest in a direction."""
    u, v, w = shape.u, shape.v, shape.w
    if shape.kind == TRIANGLE:
        a, b, c = to_local((u, v, w), direction)
        return u if a >= b and a >= c else v if b >= c else w
    if shape.kind == HULL:
        data = array_at(shape.hull, 1, HULL_DATA)[0]
        points, local = array_at(data.points, data.point_count, POINT), to_local((u, v, w), direction)
        best, farthest = ZERO, -np.inf
        for k in range(len(points)):
            point = vec(points[k].at)
            if dot(point, local) > farthest:
                best, farthest = point, dot(point, local)
        return add(shape.centre, to_world((u, v, w), best))
    end = add(shape.centre, _towards(v, direction))
    if shape.kind == BOX:
        return add(end, add(_towards(u, direction), _towards(w, direction)))
    if shape.kind == CYLINDER:
        a, c = dot(u, direction), dot(w, direction)
        size = math.sqrt(a * a + c * c)
        return advance(advance(end, u, a / size), w, c / size) if size > 0.0 else end
    return end


@subkernel
def bounds(shape: Convex) -> tuple[Vector, Vector]:
    """The axis-aligned box around a shape."""
    if shape.kind == ROUND:
        reach = add(absolute(shape.v), (shape.radius, shape.radius, shape.radius))
        return sub(shape.centre, reach), add(shape.centre, reach)
    return (
        (
            support(shape, (-1.0, 0.0, 0.0))[0],
            support(shape, (0.0, -1.0, 0.0))[1],
            support(shape, (0.0, 0.0, -1.0))[2],
        ),
        (
            support(shape, (1.0, 0.0, 0.0))[0],
            support(shape, (0.0, 1.0, 0.0))[1],
            support(shape, (0.0, 0.0, 1.0))[2],
        ),
    )


@inline
def _shortened(edge: Vector, amount: float) -> Vector:
    return scale(edge, max(1.0 - amount / length(edge), 0.5))


@subkernel
def eroded(shape: Convex, amount: float) -> Convex:
    """The shape with every face moved inwards by at least `amount`."""
    u, v, w = shape.u, shape.v, shape.w
    if shape.kind == ROUND:
        return Convex(shape.kind, shape.centre, u, v, w, shape.radius - amount, shape.hull)
    if shape.kind == HULL:
        amount /= array_at(shape.hull, 1, HULL_DATA)[0].inradius
    u, v, w = _shortened(u, amount), _shortened(v, amount), _shortened(w, amount)
    return Convex(shape.kind, shape.centre, u, v, w, shape.radius, shape.hull)
