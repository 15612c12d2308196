"""The few distances that every rule shares, and small facts about touches."""

import math

from surefoot._kernels import Record, Vector, dot, inline, put, vec

UP: Vector = (0.0, 1.0, 0.0)

TREAD = 0.1
"""A step needs this much tread, or free space, beyond its edge."""

STRIDES = 12
"""A fast move on the ground is cut into at most this many strides, with a look at the ground after each."""

NEGLIGIBLE = 1e-9


@inline
def slack(m: Record) -> float:
    """How far a sweep may enter the skin. It lets a character at the full skin glide over seams."""
    return 0.15 * m.skin


@inline
def nudge(m: Record) -> float:
    """The longest correction that needs no sweep, since nothing is that near."""
    return 0.8 * max(min(m.nearest, m.skin), 0.0)


@inline
def is_touching(m: Record, touch: Record) -> bool:
    """Only these constrain a move, since the plane of a farther edge would block where nothing is.

    In a corner, leaving one wall's slack opens as wide a gap to the other. That one must still count.
    """
    return touch.gap <= slack(m) + 2.0 * m.hair


@inline
def deepest_own(m: Record) -> float:
    """The least gap that the character's own strides can leave. Anything nearer has moved into it."""
    return -1.2 * slack(m) - m.hair


@inline
def restored_gap(touch: Record, deepest: float) -> float:
    """The gap to make good. One deeper than `deepest` is left to the push-out, and only must not grow."""
    return touch.gap if touch.gap >= deepest else 0.0


@inline
def is_walkable(m: Record, normal: Vector) -> bool:
    return normal[1] >= m.least_up


@inline
def feet(m: Record) -> float:
    """The height of ground that the character would rest on where it is."""
    return m.position[1] - m.half[1] - m.skin


@inline
def flat(v: Vector) -> Vector:
    return v[0], 0.0, v[2]


@inline
def flat_length(v: Vector) -> float:
    return math.sqrt(v[0] * v[0] + v[2] * v[2])


@inline
def at_height(v: Vector, height: float) -> Vector:
    return v[0], height, v[2]


@inline
def along_slope(horizontal: Vector, slope: Vector) -> Vector:
    """A horizontal motion with the rise that keeps it on the plane whose normal is `slope`."""
    return at_height(horizontal, -dot(slope, horizontal) / slope[1])


@inline
def plane_height(point: Vector, normal: Vector, where: Vector) -> float:
    """The height, over or under `where`, of the plane through `point`."""
    return point[1] - (normal[0] * (where[0] - point[0]) + normal[2] * (where[2] - point[2])) / normal[1]


@inline
def ground_height(m: Record, where: Vector) -> float:
    """The height that the ground last stood on would have, if it went on to `where`."""
    return plane_height(vec(m.ground_point), vec(m.ground_normal), where)


@inline
def goes_into(touch: Record, motion: Vector) -> bool:
    into = dot(vec(touch.normal), motion)
    return into < -NEGLIGIBLE and touch.gap + into < 0.0


@inline
def stand_on(m: Record, touch: Record) -> None:
    surface = vec(touch.surface)
    m.ground_is_guessed = dot(surface, surface) == 0.0
    m.grounded, m.wedged, m.ground = True, False, touch.body
    put(m.ground_point, vec(touch.point))
    put(m.ground_normal, surface if is_walkable(m, surface) else vec(touch.normal))
    put(m.slope, vec(touch.normal))
