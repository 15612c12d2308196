"""Going up a step and snapping down one. Both are tried with sweeps, and taken back if they end badly."""

from surefoot._character.records import WALL
from surefoot._character.rules.air import take_off
from surefoot._character.rules.measures import (
    deepest_own,
    feet,
    ground_height,
    is_touching,
    is_walkable,
    plane_height,
    slack,
)
from surefoot._character.rules.planes import MAX_PLANES, PLANE, add_plane, nearest_allowed
from surefoot._character.rules.questions import CROSSED, DROPPED, LIFTED, ask_sweep, follow_sweep, look
from surefoot._character.rules.strides import spend_stride
from surefoot._kernels import ZERO, Record, Table, Vector, dot, inline, length, on_stack, put, subkernel, vec

_UPRIGHT = 0.35
"""A drop slides down a wall whose normal points up less than this, and gives up on any gentler slope."""


@inline
def _remember_fallback(m: Record) -> None:
    put(m.fallback, vec(m.position))
    put(m.last_stride, ZERO)
    m.fallback_time, m.has_landed = m.time_left, False


@subkernel
def hop(m: Record, step: Record, motion: Vector, duration: float) -> None:
    """Lift to the step's top, or as far as fits; go only what was asked; then drop."""
    _remember_fallback(m)
    put(m.hop, motion)
    put(m.hop_normal, vec(step.normal))
    m.hopping, m.drops, m.duration, m.is_sure = True, 0, duration, True
    ask_sweep(m, (0.0, max(step.top - feet(m), 0.0) + slack(m), 0.0), LIFTED)


@subkernel
def lifted(m: Record) -> None:
    follow_sweep(m)
    if m.blocked:
        m.position[1] = max(m.position[1] - slack(m), m.fallback[1])
    ask_sweep(m, vec(m.hop), CROSSED)


@subkernel
def crossed(m: Record) -> None:
    if m.blocked:
        # Stop at the full skin, or the drop would start in the slack of what was hit and go nowhere.
        m.fraction = max(m.fraction - slack(m) / max(-dot(vec(m.hit_normal), vec(m.hop)), 1e-12), 0.0)
    if m.blocked and m.fraction * length(vec(m.hop)) <= m.hair:
        _take_back(m)
    else:
        spend_stride(m)
        _drop_straight(m)


@inline
def _reach(m: Record) -> float:
    """Far enough to find any ground that `accept_landing` accepts."""
    moved = abs(m.position[0] - m.ground_point[0]) + abs(m.position[2] - m.ground_point[2])
    return (
        max(feet(m) - m.ground_point[1], 0.0)
        + max(m.snap_distance, m.step_height)
        + moved * m.grade
        + m.radius
    )


@subkernel
def _drop_straight(m: Record) -> None:
    m.drops = 1
    ask_sweep(m, (0.0, -_reach(m), 0.0), DROPPED)
    if m.nearest - m.skin >= deepest_own(m):
        m.sweep_margin = m.skin - m.hair  # on the side of an edge, the slack would be a long way down


@subkernel
def find_ground(m: Record, touches: Table) -> None:
    """Nothing holds the character up. Drop straight, then once more along any wall, and then give up."""
    if m.drops == 0 and (m.snap_distance == 0.0 or m.rise > 0.0):
        take_off(m)
        look(m)
    elif m.drops == 0:
        _remember_fallback(m)
        _drop_straight(m)
    elif m.drops == 1:
        planes, count = on_stack(MAX_PLANES, PLANE), 0
        for k in range(m.touch_count):
            touch = touches[k]
            if touch.role == WALL and is_touching(m, touch) and touch.normal[1] < _UPRIGHT:
                count = add_plane(planes, count, vec(touch.normal), 0.0)
        motion, possible = nearest_allowed((0.0, -_reach(m), 0.0), planes, count, 1e-9)
        m.drops = 2
        if count > 0 and possible:
            ask_sweep(m, motion, DROPPED)
        else:
            _take_back(m)
    else:
        _take_back(m)


@subkernel
def dropped(m: Record) -> None:
    if m.blocked:
        follow_sweep(m)
        look(m)
    else:
        _take_back(m)


@subkernel
def accept_landing(m: Record, support: Record) -> bool:
    """Whether a drop has found ground near enough to keep. If not, it is taken back."""
    point, surface = vec(support.point), vec(support.surface)
    # Between contact points, since round feet roll part of the way down an edge; and less what a slope explains.
    drop = min(m.ground_point[1], ground_height(m, point)) - point[1]
    surface = surface if is_walkable(m, surface) else vec(support.normal)
    if is_walkable(m, surface):
        drop = min(drop, m.ground_point[1] - plane_height(point, surface, vec(m.ground_point)))
    if drop <= (max(m.snap_distance, m.step_height) if m.hopping else m.snap_distance) + m.hair:
        return True
    _take_back(m)
    return False


@subkernel
def _take_back(m: Record) -> None:
    """A failed hop makes its step a wall. A failed snap leaves the character in the air."""
    put(m.position, vec(m.fallback))
    m.time_left, m.drops = m.fallback_time, 0
    if m.hopping:
        m.refusals += 1
        put(m.refused, vec(m.hop_normal))
    else:
        take_off(m)
    m.hopping = False
    look(m)
