"""Motion that the character did not ask for: being carried, and being pushed out of things."""

from surefoot._character.rules.measures import deepest_own
from surefoot._character.rules.planes import MAX_PLANES, PLANE, add_plane, nearest_allowed
from surefoot._character.rules.questions import (
    CARRIED,
    SET_OFF,
    ask_sweep,
    look,
)
from surefoot._kernels import (
    ZERO,
    Record,
    Table,
    Vector,
    add,
    advance,
    dot,
    inline,
    length,
    on_stack,
    put,
    scale,
    subkernel,
    vec,
)

_CARRY_SLIDES = 3
_PUSHES = 8
_LEVERAGE = 10.0
"""A wedge that would squeeze the character out by more than this times its depth crushes it instead."""


@inline
def push_limit(m: Record) -> float:
    """The most that one move pushes a character out."""
    return 2.0 * m.radius


@subkernel
def carry(m: Record, motion: Vector) -> None:
    """Follow the ground's own motion, against everything but the ground."""
    if length(motion) == 0.0 or m.stalls == _CARRY_SLIDES:
        m.stalls, m.step = 0, SET_OFF
        return
    ask_sweep(m, motion, CARRIED)
    m.skips_ground, m.in_the_open = True, False


@subkernel
def carried(m: Record) -> None:
    shove(m, scale(vec(m.motion), m.fraction))
    left, normal = scale(vec(m.motion), 1.0 - m.fraction), vec(m.hit_normal)
    m.stalls += 1
    carry(m, advance(left, normal, -min(dot(left, normal), 0.0)) if m.blocked else ZERO)


@subkernel
def shove(m: Record, offset: Vector) -> None:
    put(m.position, add(vec(m.position), offset))
    put(m.shoved, add(vec(m.shoved), offset))


@inline
def is_squeezed(m: Record) -> bool:
    """Whether something is nearer than the character's own moves can have brought it."""
    least = deepest_own(m) if m.has_moved else -3.0 * m.hair
    return m.nearest - m.skin < least and m.pushes < _PUSHES


@subkernel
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
    size = min(length(push), m.push_left)
    if m.crushed or size <= m.hair:
        m.pushes = _PUSHES
        return False
    m.pushes += 1
    if size + m.skin <= m.contacts_margin:
        m.push_left -= size
        put(m.last_stride, ZERO)
        shove(m, scale(push, size / length(push)))
        look(m)
    else:
        # A sweep that starts deep in a floor would catch on its seams. Look farther instead: a push that
        # respects the plane of everything within its reach cannot enter any of it.
        look(m)
        m.contacts_margin = min(2.0 * size, m.push_left) + 2.0 * m.skin
    return True


@subkernel
def shortest_push(m: Record, touches: Table, clearance: float) -> tuple[Vector, bool]:
    planes, count = on_stack(MAX_PLANES, PLANE), 0
    for k in range(m.touch_count):
        count = add_plane(planes, count, vec(touches[k].normal), clearance - m.skin - touches[k].gap)
    push, possible = nearest_allowed(ZERO, planes, count, m.hair)
    return push, possible and length(push) <= _LEVERAGE * max(clearance - m.nearest, 0.0) + m.skin
