"""Vector arithmetic for kernels. A vector is a tuple of three floats, so it lives in registers."""

import math
from typing import TypeAlias

from surefoot._kernels.memory import Table
from surefoot._kernels.options import inline

Vector: TypeAlias = tuple[float, float, float]
Axes: TypeAlias = tuple[Vector, Vector, Vector]
"""A rotation, as the world directions of the local x, y and z axes."""

ZERO: Vector = (0.0, 0.0, 0.0)


@inline
def vec(field: Table) -> Vector:
    return field[0], field[1], field[2]


@inline
def put(field: Table, v: Vector) -> None:
    field[0], field[1], field[2] = v


@inline
def row(array: Table, index: int) -> Vector:
    return array[index, 0], array[index, 1], array[index, 2]


@inline
def put_row(array: Table, index: int, v: Vector) -> None:
    array[index, 0], array[index, 1], array[index, 2] = v


@inline
def add(a: Vector, b: Vector) -> Vector:
    return a[0] + b[0], a[1] + b[1], a[2] + b[2]


@inline
def sub(a: Vector, b: Vector) -> Vector:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


@inline
def scale(v: Vector, factor: float) -> Vector:
    return v[0] * factor, v[1] * factor, v[2] * factor


@inline
def multiply(a: Vector, b: Vector) -> Vector:
    return a[0] * b[0], a[1] * b[1], a[2] * b[2]


@inline
def advance(start: Vector, direction: Vector, amount: float) -> Vector:
    return (
        start[0] + direction[0] * amount,
        start[1] + direction[1] * amount,
        start[2] + direction[2] * amount,
    )


@inline
def dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@inline
def cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@inline
def length(v: Vector) -> float:
    return math.sqrt(dot(v, v))


@inline
def normalize(v: Vector) -> Vector:
    """`v` with length 1, or zero if it is too short to have a direction."""
    size = length(v)
    return scale(v, 1.0 / size if size > 1e-140 else 0.0)


@inline
def absolute(v: Vector) -> Vector:
    return abs(v[0]), abs(v[1]), abs(v[2])


@inline
def vmin(a: Vector, b: Vector) -> Vector:
    return a[0] if a[0] < b[0] else b[0], a[1] if a[1] < b[1] else b[1], a[2] if a[2] < b[2] else b[2]


@inline
def vmax(a: Vector, b: Vector) -> Vector:
    return a[0] if a[0] > b[0] else b[0], a[1] if a[1] > b[1] else b[1], a[2] if a[2] > b[2] else b[2]


@inline
def perpendicular(v: Vector) -> Vector:
    """A unit vector at right angles to `v`: the x axis, if that is one."""
    if abs(v[0]) > abs(v[2]):
        return normalize((-v[1], v[0], 0.0)) if abs(v[1]) > abs(v[2]) else normalize((-v[2], 0.0, v[0]))
    return normalize((v[1], -v[0], 0.0)) if v[0] != 0.0 else (1.0, 0.0, 0.0)


@inline
def axes_of(quaternion: Table) -> Axes:
    x, y, z, w = quaternion[0], quaternion[1], quaternion[2], quaternion[3]
    return (
        (1.0 - 2.0 * (y * y + z * z), 2.0 * (x * y + z * w), 2.0 * (x * z - y * w)),
        (2.0 * (x * y - z * w), 1.0 - 2.0 * (x * x + z * z), 2.0 * (y * z + x * w)),
        (2.0 * (x * z + y * w), 2.0 * (y * z - x * w), 1.0 - 2.0 * (x * x + y * y)),
    )


@inline
def stored_axes(field: Table) -> Axes:
    return row(field, 0), row(field, 1), row(field, 2)


@inline
def put_axes(field: Table, axes: Axes) -> None:
    put_row(field, 0, axes[0])
    put_row(field, 1, axes[1])
    put_row(field, 2, axes[2])


@inline
def put_quaternion(field: Table, source: Table) -> None:
    field[0], field[1], field[2], field[3] = source[0], source[1], source[2], source[3]


@inline
def to_world(axes: Axes, v: Vector) -> Vector:
    return advance(advance(scale(axes[0], v[0]), axes[1], v[1]), axes[2], v[2])


@inline
def to_local(axes: Axes, v: Vector) -> Vector:
    return dot(axes[0], v), dot(axes[1], v), dot(axes[2], v)


@inline
def turned_extent(axes: Axes, half: Vector) -> Vector:
    """The half extents of the axis-aligned box around a turned box."""
    return to_world((absolute(axes[0]), absolute(axes[1]), absolute(axes[2])), half)


@inline
def split(v: Vector) -> tuple[Vector, float]:
    """A vector's direction and length, even if its square would underflow."""
    largest = max(absolute(v))
    if largest == 0.0:
        return ZERO, 0.0
    if largest < 1e-100:
        v = (v[0] / largest, v[1] / largest, v[2] / largest)
        return scale(v, 1.0 / length(v)), largest
    size = length(v)
    return scale(v, 1.0 / size), size


@inline
def aim(query: Table, start: Vector, motion: Vector) -> None:
    """Make a `QUERY` the sweep from `start` by `motion`."""
    direction, query.length = split(motion)
    put(query.position, start)
    put(query.direction, direction)
