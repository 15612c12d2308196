"""In the air: fall, slide along what is in the way, and land."""

from surefoot._character.records import GROUND
from surefoot._character.rules.measures import (
    UP,
    at_height,
    deepest_own,
    flat,
    flat_length,
    goes_into,
    is_touching,
    is_walkable,
    restored_gap,
    stand_on,
)
from surefoot._character.rules.planes import MAX_PLANES, PLANE, add_plane, nearest_allowed
from surefoot._character.rules.questions import WALK
from surefoot._character.rules.strides import stride
from surefoot._kernels import (
    ZERO,
    Record,
    Table,
    Vector,
    dot,
    inline,
    length,
    on_stack,
    put,
    scale,
    subkernel,
    vec,
)

_CEILING = -0.5
"""A surface whose normal points this far down ends a rise. A steeper overhang only deflects it."""


@inline
def starts_in_the_air(m: Record) -> bool:
    return not m.grounded or (m.dt > 0.0 and (m.vertical_speed > 0.0 or m.rise > 0.0))


@subkernel
def take_off(m: Record) -> None:
    """Leave the ground. The mean velocity over the time left puts every frame's end on the exact parabola."""
    m.grounded = False
    m.vertical = m.rise + m.vertical_speed - m.gravity * m.time_left / 2
    m.vertical_speed -= m.gravity * m.time_left


@subkernel
def fall(m: Record, touches: Table) -> None:
    for k in range(m.touch_count):
        touch = touches[k]
        if is_touching(m, touch) and m.vertical > 0.0 and m.dt > 0.0 and touch.normal[1] < _CEILING:
            m.vertical, m.vertical_speed, touch.bumped = 0.0, min(m.vertical_speed, 0.0), True
    velocity = at_height(vec(m.wish), m.vertical)
    for k in range(m.touch_count):
        touch, normal = touches[k], vec(touches[k].normal)
        if not is_touching(m, touch):
            continue
        if is_walkable(m, normal) and m.vertical <= 0.0 and dot(velocity, normal) <= 1e-9:
            stand_on(m, touch)
            touch.role, m.has_landed = GROUND, True
            m.vertical_speed, m.step, touch.bumped = 0.0, WALK, not m.was_grounded
            return
        if not is_walkable(m, normal) and dot(velocity, normal) < -1e-9:
            touch.bumped |= touch.gap < -m.hair or goes_into(touch, scale(velocity, m.time_left))
    _rest_if_wedged(m, touches)
    wanted = at_height(_past_steep_slopes(m, touches), m.vertical * m.time_left)
    motion, possible = _slide(m, touches, wanted, deepest_own(m))
    if not possible or length(motion) > length(wanted) + 30.0 * m.skin:
        motion, possible = _slide(m, touches, wanted, 0.0)
    stride(m, motion if possible else ZERO, m.time_left)


@inline
def _past_steep_slopes(m: Record, touches: Table) -> Vector:
    """The horizontal motion, with every steep slope taken as upright, so that pushing cannot climb one."""
    planes, count = on_stack(MAX_PLANES, PLANE), 0
    for k in range(m.touch_count):
        touch, normal = touches[k], vec(touches[k].normal)
        if (
            is_touching(m, touch)
            and normal[1] > -0.1
            and not is_walkable(m, normal)
            and flat_length(normal) > 0.0
        ):
            size = flat_length(normal)
            count = add_plane(planes, count, scale(flat(normal), 1.0 / size), -max(touch.gap, 0.0) / size)
    motion, possible = nearest_allowed(scale(vec(m.wish), m.time_left), planes, count, m.hair)
    return motion if possible else ZERO


@subkernel
def _slide(m: Record, touches: Table, wanted: Vector, deepest: float) -> tuple[Vector, bool]:
    """The nearest motion to `wanted` that restores the skin where the gap is no less than `deepest`."""
    planes, count = on_stack(MAX_PLANES, PLANE), 0
    for k in range(m.touch_count):
        touch = touches[k]
        if is_touching(m, touch):
            count = add_plane(planes, count, vec(touch.normal), -restored_gap(touch, deepest))
    return nearest_allowed(wanted, planes, count, m.hair)


@inline
def _rest_if_wedged(m: Record, touches: Table) -> None:
    """Held up between steep surfaces, a character counts as grounded, so that it can jump out."""
    m.wedged = False
    if m.touch_count < 2 or m.vertical > 0.0:
        return
    planes, count, support = on_stack(MAX_PLANES, PLANE), 0, touches[0]
    for k in range(m.touch_count):
        if is_touching(m, touches[k]):
            support = touches[k] if count == 0 or touches[k].normal[1] > support.normal[1] else support
            count = add_plane(planes, count, vec(touches[k].normal), 0.0)
    sinks, possible = nearest_allowed((0.0, -1.0, 0.0), planes, count, 1e-9)
    if possible and length(sinks) < 0.02:
        m.wedged, m.ground, m.vertical_speed, m.ground_is_guessed = True, support.body, 0.0, False
        put(m.ground_point, vec(support.point))
        put(m.ground_normal, UP)
        put(m.slope, UP)
        for k in range(m.touch_count):
            touches[k].bumped &= not m.was_grounded or dot(vec(m.wish), vec(touches[k].normal)) < 0.0
