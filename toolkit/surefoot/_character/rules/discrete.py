"""The classic method for a box character. It asks only for rays and overlaps, and never sweeps.

A move is cut into sub-steps of at most half the box. Each tries these positions in turn, and takes the first
at which the box is free:

1. The wanted position, settled on the ground.
2. The motion along what was in the way there, settled.
3. The wanted position as it is.

If none is free the character stays, and counts as grounded. Three further tries mend what four rays cannot see:
the box is raised over a crest between its corners, and when blocked in the air it falls straight, or down a slope.
"""

import numpy as np

from surefoot._character.rules.air import starts_in_the_air, take_off
from surefoot._character.rules.measures import (
    UP,
    at_height,
    feet,
    flat,
    flat_length,
    is_walkable,
    plane_height,
)
from surefoot._character.rules.questions import DONE, START, ask_contacts, ask_ray, is_waiting
from surefoot._character.rules.shoves import shortest_push, shove
from surefoot._kernels import (
    ZERO,
    Record,
    Table,
    Vector,
    add,
    advance,
    cross,
    dot,
    inline,
    length,
    normalize,
    put,
    put_row,
    row,
    scale,
    sub,
    subkernel,
    vec,
)

_NEXT, _RAYS_CAST, _TESTED, _CHECKED = range(DONE + 1, DONE + 5)
_WANTED, _RAISED, _SLID, _UNSETTLED, _UPRIGHT, _DOWNHILL = range(6)
"""The tries, of which `m.attempt` holds the present one."""

_MOST_SUB_STEPS = 65536
_PUSHES = 4


@inline
def follow_discrete_rules(m: Record, touches: Table) -> None:
    while m.step != DONE and not is_waiting(m):
        if m.step == START:
            _start(m)
        elif m.step == _CHECKED:
            _checked(m, touches)
        elif m.step == _NEXT:
            _next_sub_step(m)
        elif m.step == _RAYS_CAST:
            _settle(m)
        else:
            _tested(m, touches)


@subkernel
def _test(m: Record, position: Vector, then: int) -> None:
    ask_contacts(m, position)
    m.contacts_margin, m.step = 0.0, then


@inline
def _is_free(m: Record) -> bool:
    return m.nearest >= -m.hair


@inline
def _longest(m: Record) -> float:
    return min(m.radius, m.half[1])


@subkernel
def _start(m: Record) -> None:
    """Follow the ground in sub-steps too, then make sure of being free before setting off."""
    size = length(vec(m.carry))
    is_whole = not _longest(m) < size < _MOST_SUB_STEPS * _longest(m)
    part = vec(m.carry) if is_whole else scale(vec(m.carry), _longest(m) / size)
    put(m.carry, sub(vec(m.carry), part))
    m.rounds = 0
    _shove_and_check(m, part)
    m.skips_ground = size > 0.0  # the ground is already where the whole carry ends


@subkernel
def _shove_and_check(m: Record, offset: Vector) -> None:
    shove(m, offset)
    _test(m, vec(m.position), _CHECKED)


@subkernel
def _checked(m: Record, touches: Table) -> None:
    if not _is_free(m):
        push, possible = shortest_push(m, touches, 0.0)
        m.crushed, m.pushes = not possible or m.pushes == _PUSHES, m.pushes + 1
        put(m.carry, ZERO)
        if not m.crushed:
            _shove_and_check(m, scale(push, min(1.0, _longest(m) / length(push))))
            return
        # It stays where it was, so that it is never squeezed through what is behind it.
        put(m.position, vec(m.start))
        put(m.shoved, ZERO)
        m.step = DONE
    elif m.skips_ground:
        m.step = START
    else:
        if starts_in_the_air(m):
            take_off(m)
        m.step = _NEXT


@subkernel
def _next_sub_step(m: Record) -> None:
    if m.time_left <= 0.0 or m.strides == _MOST_SUB_STEPS:
        m.step = DONE
        return
    velocity = at_height(vec(m.wish), 0.0 if m.grounded else m.vertical)
    m.duration = min(m.time_left, _longest(m) / length(velocity))
    put(m.sub_step, scale(velocity, m.duration))
    m.strides, m.rounds, m.is_sure = m.strides + 1, 0, True
    _try(m, _WANTED, vec(m.sub_step))


@subkernel
def _try(m: Record, attempt: int, motion: Vector) -> None:
    """Cast four rays down the box's vertical edges, from as high as the feet may rise to just below them."""
    target = add(vec(m.position), motion)
    m.attempt, m.standing_ray = attempt, -1
    put(m.trial, target)
    if attempt == _UNSETTLED or motion[1] > 0.0:
        _test(m, target, _TESTED)
        return
    highest = (
        feet(m)
        + m.half[1]
        + min(m.half[1], max(m.step_height + flat_length(motion) * m.grade - m.half[1], 0.0))
    )
    lowest = feet(m) + motion[1] - (m.snap_distance if m.grounded else 0.0) - m.hair
    for k in range(4):
        corner = advance(
            advance(target, row(m.edges, 0), 1.0 - 2.0 * (k & 1)), row(m.edges, 1), 1.0 - (k & 2)
        )
        ask_ray(m, at_height(corner, highest), lowest - highest)
    m.step = _RAYS_CAST


@subkernel
def _settle(m: Record) -> None:
    """Stand on the highest hit that is neither too steep nor too tall a step. With none, it is airborne."""
    height = -np.inf
    for k in range(4):
        point, normal = row(m.ray_point, k), row(m.ray_normal, k)
        if (
            m.ray_body[k] >= 0
            and is_walkable(m, normal)
            and point[1] > height
            and _within_reach(m, point, normal)
        ):
            height, m.standing_ray = point[1], k
    if m.standing_ray >= 0:
        m.trial[1] = height + m.half[1] + m.skin
    _test(m, vec(m.trial), _TESTED)


@inline
def _within_reach(m: Record, point: Vector, normal: Vector) -> bool:
    """The rise is a step, less what the slope behind or the slope ahead explains."""
    ahead = flat(sub(vec(m.trial), vec(m.position)))
    before = sub(at_height(point, feet(m)), ahead)
    behind = plane_height(before, vec(m.ground_normal), point) if m.grounded else feet(m)
    rise = min(point[1] - max(behind, feet(m)), plane_height(point, normal, before) - feet(m))
    return rise <= (m.step_height if m.grounded else m.skin) + m.hair


@inline
def _try_raised(m: Record, touches: Table) -> bool:
    """If the settled box is only sunk into walkable ground, stand it on that."""
    lift, support = 0.0, touches[0]
    for k in range(m.touch_count):
        if not is_walkable(m, vec(touches[k].normal)):
            return False
        if -touches[k].gap / touches[k].normal[1] > lift:
            lift, support = -touches[k].gap / touches[k].normal[1], touches[k]
    slope = flat_length(vec(m.ground_normal)) / m.ground_normal[1]
    allowed = max(m.step_height, flat_length(vec(m.sub_step)) * slope) if m.grounded else m.skin
    if m.sub_step[1] > 0.0 or m.trial[1] + lift - m.position[1] > allowed + m.hair:
        return False
    m.attempt, m.standing_ray, m.ray_body[0] = _RAISED, 0, support.body
    put_row(m.ray_point, 0, vec(support.point))
    put_row(m.ray_normal, 0, vec(support.normal))
    m.trial[1] += lift
    _test(m, vec(m.trial), _TESTED)
    return True


@subkernel
def _tested(m: Record, touches: Table) -> None:
    if _is_free(m):
        _go(m, touches)
        return
    if m.attempt == _WANTED and _try_raised(m, touches):
        return
    away, motion = ZERO, vec(m.sub_step)
    for k in range(m.touch_count):
        away = add(away, vec(touches[k].normal))
        touches[k].bumped = m.attempt <= _RAISED
    if m.attempt <= _RAISED:
        if motion[1] > 0.0 and normalize(away)[1] < -0.5:
            m.vertical, m.vertical_speed, m.sub_step[1] = 0.0, min(m.vertical_speed, 0.0), 0.0
        tangent = normalize(cross(away, UP))
        slid = scale(tangent, dot(motion, tangent)) if flat_length(away) > 1e-6 else flat(motion)
        _try(m, _SLID, at_height(advance(slid, normalize(flat(away)), m.slide_push), m.sub_step[1]))
    elif m.attempt == _SLID:
        _try(m, _UNSETTLED, motion)
    elif m.attempt == _UNSETTLED and motion[1] != 0.0 and flat_length(motion) > 0.0:
        _try(m, _UPRIGHT, (0.0, motion[1], 0.0))
    elif m.attempt != _DOWNHILL and motion[1] < 0.0 and not is_walkable(m, normalize(away)):
        _try(m, _DOWNHILL, advance((0.0, motion[1], 0.0), normalize(away), -motion[1] * normalize(away)[1]))
    else:
        if not m.grounded and m.touch_count > 0:
            m.ground = touches[0].body
            put(m.ground_normal, UP)
        m.grounded, m.vertical_speed, m.step = True, 0.0, DONE


@inline
def _go(m: Record, touches: Table) -> None:
    put(m.position, vec(m.trial))
    m.time_left, m.step = m.time_left - m.duration, _NEXT
    if m.standing_ray >= 0:
        if not m.grounded and not m.was_grounded:
            landing, m.touch_count = touches[0], 1
            landing.body, landing.triangle, landing.bumped = m.ray_body[m.standing_ray], -1, True
            put(landing.point, row(m.ray_point, m.standing_ray))
            put(landing.normal, row(m.ray_normal, m.standing_ray))
        m.grounded, m.vertical_speed, m.ground = True, 0.0, m.ray_body[m.standing_ray]
        put(m.ground_point, row(m.ray_point, m.standing_ray))
        put(m.ground_normal, row(m.ray_normal, m.standing_ray))
    elif m.grounded:
        take_off(m)
