"""Motion that the character did not ask for: being carried, and being pushed out of things."""

import numpy as np

from surefoot._character.rules.measures import NEGLIGIBLE, radius, slack
from surefoot._character.rules.planes import MAX_PLANES, PLANE, add_plane, nearest_allowed
from surefoot._character.rules.questions import (
    CARRIED,
    LOOKED,
    PUSHED,
    SET_OFF,
    ask_sweep,
    ask_sweep_and_contacts,
    follow_sweep,
    look,
)
from surefoot._kernels import (
    ZERO,
    Record,
    Table,
    Vector,
    advance,
    dot,
    inline,
    inner,
    length,
    on_stack,
    put,
    scale,
    vec,
)

_CARRY_SLIDES = 3
_PUSHES = 4
_LEVERAGE = 10.0
"""A wedge that would squeeze the character out by more than this times its depth crushes it instead."""


@inline
def push_limit(m: Record) -> float:
    """The most that one move pushes a character out."""
    return 2.0 * radius(m)


@inner
def carry(m: Record, motion: Vector) -> None:
    """Follow the ground's own motion, against everything but the ground."""
    if length(motion) == 0.0 or m.stalls == _CARRY_SLIDES:
        m.stalls, m.step = 0, SET_OFF
        return
    ask_sweep(m, motion, CARRIED)
    m.skips_ground, m.in_the_open = True, False


@inner
def carried(m: Record) -> None:
    _follow_shove(m)
    left, normal = scale(vec(m.motion), 1.0 - m.fraction), vec(m.hit_normal)
    m.stalls += 1
    carry(m, advance(left, normal, -min(dot(left, normal), 0.0)) if m.blocked else ZERO)


@inline
def _follow_shove(m: Record) -> None:
    follow_sweep(m)
    put(m.shoved, advance(vec(m.shoved), vec(m.motion), m.fraction))


@inline
def is_squeezed(m: Record) -> bool:
    """Whether something is nearer than the character's own moves can have brought it."""
    allowed = 1.2 * slack(m) + m.hair if m.has_moved else 3.0 * m.hair
    return m.nearest < m.skin - allowed and m.pushes < _PUSHES


@inner
def push_out(m: Record, touches: Table) -> bool:
    """Start the shortest push that restores the skin, or as much of it as fits. False if there is none."""
    push, possible = shortest_push(m, touches, m.skin)
    if not possible:
        push, possible = shortest_push(m, touches, 0.0)
        fits, too_much = 0.0, m.skin
        while possible and too_much - fits > m.hair:
            wider, works = shortest_push(m, touches, (fits + too_much) / 2)
            if works:
                push, fits = wider, (fits + too_much) / 2
            else:
                too_much = (fits + too_much) / 2
    m.crushed = not possible
    m.pushes += 1
    size = min(length(push), push_limit(m) / (1 << (m.pushes - 1)))
    if m.crushed or size <= m.hair + NEGLIGIBLE:
        m.pushes = _PUSHES
        return False
    ask_sweep_and_contacts(m, scale(push, size / length(push)), PUSHED)
    # What it touches may be pushed against, but never entered.
    m.sweep_margin = min(m.skin - slack(m), max(m.nearest - m.hair, _clearance(m, touches, push)))
    return True


@inline
def _clearance(m: Record, touches: Table, push: Vector) -> float:
    """Half the distance that a push will leave to the nearest thing that it knows of."""
    least = np.inf
    for k in range(m.touch_count):
        least = min(least, touches[k].gap + m.skin + dot(vec(touches[k].normal), push))
    return max(least, 0.0) / 2


@inner
def shortest_push(m: Record, touches: Table, clearance: float) -> tuple[Vector, bool]:
    planes, count = on_stack(MAX_PLANES, PLANE), 0
    for k in range(m.touch_count):
        count = add_plane(planes, count, vec(touches[k].normal), clearance - m.skin - touches[k].gap)
    push, possible = nearest_allowed(ZERO, planes, count, m.hair)
    return push, possible and length(push) <= _LEVERAGE * max(clearance - m.nearest, 0.0) + m.skin


@inner
def pushed(m: Record) -> None:
    _follow_shove(m)
    m.step = LOOKED
    if m.blocked:
        look(m)
