"""On the ground: judge what is touched, find what holds the character up, and take the next stride."""

import numpy as np

from surefoot._character.records import GROUND, STEP, UNKNOWN
from surefoot._character.rules.footing import along_the_ground, is_obstacle
from surefoot._character.rules.hops import accept_landing, find_ground, hop
from surefoot._character.rules.ledges import first_impression, probe
from surefoot._character.rules.measures import (
    NEGLIGIBLE,
    TREAD,
    UP,
    along_slope,
    flat,
    goes_into,
    is_touching,
    is_walkable,
    nudge,
    slack,
    stand_on,
)
from surefoot._character.rules.strides import back_off, stride, walking_duration
from surefoot._kernels import Record, Table, Vector, dot, inline, length, put, scale, sub, subkernel, vec


@subkernel
def walk(m: Record, touches: Table) -> None:
    duration = walking_duration(m)
    wish = scale(vec(m.wish), duration)
    ground, lift = _highest_ground(m, touches)
    heading = along_slope(vec(m.wish), vec(touches[ground].normal) if ground >= 0 else UP)
    for k in range(m.touch_count):
        if touches[k].role == UNKNOWN and _needs_probe(m, touches[k], scale(heading, duration), lift):
            m.probed, m.probes = k, 0
            probe(m, touches[k], vec(touches[k].point))
            return
    support = _support(m, touches, ground, lift)
    if support < 0:
        if m.drops > 0 or not back_off(m, touches):
            find_ground(m, touches)
        return
    if m.drops > 0 and not accept_landing(m, touches[support]):
        return
    perched = touches[support].role == STEP
    _stand(m, touches[support], perched)
    motion = along_the_ground(m, touches, wish, perched)
    if length(sub(flat(motion), wish)) > NEGLIGIBLE:
        _note_bumps(m, touches, heading, motion)
    for k in range(m.touch_count):
        touch = touches[k]
        if touch.role == STEP and (goes_into(touch, motion) or (touch.gap < -2.0 * m.hair and m.drops == 0)):
            hop(m, touch, flat(motion), duration)
            return
    stride(m, motion, duration)


@inline
def _highest_ground(m: Record, touches: Table) -> tuple[int, float]:
    """The ground that the character would rest on, and how far it must rise to do so."""
    best, lift = -1, -np.inf
    for k in range(m.touch_count):
        touch = touches[k]
        if touch.role == UNKNOWN:
            touch.role = first_impression(m, touch)
        if touch.role == GROUND and -touch.gap / touch.normal[1] > lift:
            best, lift = k, -touch.gap / touch.normal[1]
    return best, lift


@inline
def _needs_probe(m: Record, touch: Record, wish: Vector, lift: float) -> bool:
    """Whether a touch is in the way, or is what holds the character up."""
    holds_up = touch.normal[1] > 0.0 and lift < -2.0 * m.hair
    if not is_touching(m, touch):
        return holds_up and is_walkable(m, vec(touch.normal))
    return holds_up or touch.gap < -2.0 * m.hair or goes_into(touch, wish)


@inline
def _support(m: Record, touches: Table, ground: int, lift: float) -> int:
    """The touch that holds the character up: ground, or the edge of a step that it is part of the way up."""
    if lift >= -2.0 * m.hair or m.has_landed:
        return ground
    for k in range(m.touch_count):
        touch = touches[k]
        if touch.role == STEP and touch.normal[1] > 0.0:
            return k if touch.gap <= 2.0 * m.hair or m.drops > 0 else -1
    return ground if lift >= -nudge(m) or m.drops > 0 or m.snap_distance == 0.0 else -1


@inline
def _stand(m: Record, support: Record, perched: bool) -> None:
    if m.dt > 0.0:
        m.vertical_speed = 0.0
    # Part of the way up a leaning riser, the step is still to be measured from the ground below.
    if not perched or support.point[1] >= support.top - TREAD * m.grade - 2.0 * m.hair:
        stand_on(m, support)
    if perched:
        put(m.slope, UP)


@inline
def _note_bumps(m: Record, touches: Table, heading: Vector, motion: Vector) -> None:
    for k in range(m.touch_count):
        touch, normal = touches[k], vec(touches[k].normal)
        if is_obstacle(m, touch) and touch.gap + dot(normal, motion) <= slack(m):
            touch.bumped |= dot(normal, heading) < -1e-6
