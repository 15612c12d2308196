"""Is it a step or a wall? Measured on the level itself, so no speed, rate or shape changes the answer.

A thin blade, one tread long, is lowered just beyond the contact. It finds the top however thin that is, and
starts inside anything too tall. Three rays find the surface at the edge, the ground at its foot, and the
ceiling over it.
"""

import numpy as np

from surefoot._character.records import GROUND, STEP, UNKNOWN, WALL
from surefoot._character.rules.measures import (
    TREAD,
    at_height,
    flat,
    flat_length,
    ground_height,
    is_walkable,
    plane_height,
    slack,
)
from surefoot._character.rules.questions import LOWERED, PROBED, WALK, ask_ray
from surefoot._kernels import (
    Record,
    Table,
    Vector,
    advance,
    dot,
    inline,
    normalize,
    put,
    row,
    scale,
    subkernel,
    vec,
)

BLADE_RADIUS = 5e-4
_PAST = 2e-3
"""How far beyond an edge its surface is looked for, and how far before it the blade starts."""

_LIP, _FOOT, _HEADROOM = range(3)
_MOST_PROBES = 5


@subkernel
def first_impression(m: Record, touch: Record) -> int:
    """The role of a touch where it is plain without a probe."""
    normal, point = vec(touch.normal), vec(touch.point)
    if is_walkable(m, normal):
        is_face = dot(normal, vec(touch.surface)) > 1.0 - 1e-9 or flat_length(normal) < 1e-6
        is_low = point[1] - ground_height(m, point) <= m.step_height + m.hair
        return GROUND if is_face or is_low else UNKNOWN
    is_refused = m.refusals > 1 or (m.refusals == 1 and dot(normal, vec(m.refused)) > 0.98)
    return WALL if is_refused or normal[1] < -0.5 or point[1] > _highest_step(m, point) else UNKNOWN


@inline
def _highest_step(m: Record, where: Vector) -> float:
    """Nothing above this can be a step, nor the tread beyond one."""
    return max(ground_height(m, where), m.ground_point[1]) + m.step_height + TREAD * m.grade + 0.01


@subkernel
def probe(m: Record, touch: Record, start: Vector) -> None:
    inward = scale(normalize(flat(vec(touch.normal))), -1.0)
    highest, head = _highest_step(m, vec(touch.point)), m.position[1] + m.half[1]
    # Start under any ceiling that the character itself is under.
    height = head if highest - TREAD * m.grade < head < highest else highest
    above = at_height(start, height)
    put(m.probe_from, start)
    put(m.blade_direction, inward)
    put(m.sweep_from, advance(above, inward, TREAD / 2 - _PAST))
    put(m.motion, (0.0, min(start[1] - height, 0.0) - 0.02, 0.0))
    m.asks_sweep, m.sweeps_blade, m.escapes, m.skips_ground, m.sweep_margin = True, True, False, False, 0.0
    m.step = LOWERED


@subkernel
def lowered(m: Record, touches: Table) -> None:
    """The blade alone shows most walls for what they are. Only what may be a step is measured with rays."""
    touch, edge, inward = touches[m.probed], vec(touches[m.probed].point), vec(m.blade_direction)
    if not is_walkable(m, vec(touch.normal)):
        touch.role, m.step = WALL, WALK
        if m.inside or not m.blocked:
            return
        if not is_walkable(m, vec(m.hit_normal)):
            _probe_on(m, touch, max(ground_height(m, edge), m.ground_point[1]) + m.step_height + m.hair)
            return
    height, below = m.sweep_from[1], max(m.step_height, m.snap_distance) + TREAD * m.grade + 0.02
    beyond = advance(at_height(vec(m.probe_from), height), inward, _PAST)
    ask_ray(m, beyond, m.motion[1])
    ask_ray(m, advance(at_height(edge, height), inward, -min(TREAD, m.radius)), edge[1] - height - below)
    ask_ray(m, beyond, 2.0 * (m.half[1] + m.skin))
    m.step = PROBED


@inline
def _probe_on(m: Record, touch: Record, limit: float) -> None:
    """It goes on rising, as a bevel or a leaning riser does: see whether it levels off under `limit`."""
    m.probes += 1
    if m.probe_from[1] + m.hair < m.hit_point[1] <= limit and m.probes < _MOST_PROBES:
        probe(m, touch, vec(m.hit_point))


@subkernel
def probed(m: Record, touches: Table) -> None:
    touch, start, highest = touches[m.probed], vec(m.probe_from), vec(m.hit_point)
    lip, surface = row(m.ray_point, _LIP), row(m.ray_normal, _LIP)
    has_lip = (
        m.ray_body[_LIP] >= 0 and is_walkable(m, surface) and lip[1] >= start[1] - _PAST * m.grade - m.hair
    )
    touch.role, m.step = WALL, WALK
    if (
        m.probes == 0
        and has_lip
        and is_walkable(m, vec(touch.normal))
        and dot(surface, vec(touch.normal)) > 0.9995
    ):
        touch.role = GROUND  # a slope, not an edge
        return
    if m.inside or not m.blocked:
        return
    edge, foot = vec(touch.point), _height_at_foot(m, vec(touch.point))
    # Over a gap or a ditch, a step is measured from where the character stands.
    limit = max(foot, min(ground_height(m, edge), m.ground_point[1])) + m.step_height + m.hair
    if has_lip and highest[1] <= plane_height(lip, surface, highest) + _PAST:
        top = plane_height(lip, surface, start)
    elif highest[1] <= start[1] + m.hair and is_walkable(m, vec(m.hit_normal)):
        top, surface = highest[1], vec(m.hit_normal)
    else:
        _probe_on(m, touch, limit)
        return
    if top <= limit and _has_headroom(m, top) and not _lets_go(m, touch, top, foot):
        touch.role, touch.top = GROUND if is_walkable(m, vec(touch.normal)) else STEP, max(top, highest[1])
        put(touch.surface, surface)


@inline
def _height_at_foot(m: Record, edge: Vector) -> float:
    """The height that the ground in front of a step has at its riser."""
    if m.ray_body[_FOOT] < 0 or not is_walkable(m, row(m.ray_normal, _FOOT)):
        return -np.inf
    return plane_height(row(m.ray_point, _FOOT), row(m.ray_normal, _FOOT), edge)


@inline
def _has_headroom(m: Record, top: float) -> bool:
    return m.ray_body[_HEADROOM] < 0 or m.ray_point[_HEADROOM, 1] - top >= 2.0 * (m.half[1] + m.skin) - slack(
        m
    )


@inline
def _lets_go(m: Record, touch: Record, top: float, foot: float) -> bool:
    """Round feet roll down a stair's edge, but do not cling to a cliff's."""
    normal = vec(touch.normal)
    leaving = dot(vec(m.wish), normal) >= 0.0 and not is_walkable(m, normal)
    return leaving and top - foot > max(m.step_height, m.snap_distance) + m.hair
