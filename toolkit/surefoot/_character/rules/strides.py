"""A stride: one straight part of a move, checked by a sweep unless it is very short."""

import math

from surefoot._character.records import WALL
from surefoot._character.rules.measures import NEGLIGIBLE, STRIDES, deepest_own, flat_length, nudge
from surefoot._character.rules.questions import (
    FINISH,
    LOOKED,
    STRODE,
    ask_sweep_and_contacts,
    follow_sweep,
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
    put,
    scale,
    subkernel,
    vec,
)

_MOST_STRIDES = 3 * STRIDES
_MOST_STALLS = 3
_MOST_CORRECTIONS = 3


@inline
def walking_duration(m: Record) -> float:
    """How much of the time left the next stride on the ground may take."""
    speed = flat_length(vec(m.wish))
    longest = max(m.radius * 2 / 3, 0.1, speed * m.dt / STRIDES)
    return m.time_left if speed * m.time_left <= longest * 1.001 else longest / speed


@inline
def longest_glide(m: Record, rounding: float) -> float:
    """Between two clear places `d` apart, a ball of radius `r` comes at most d² / 8r nearer to anything.

    So a round character that takes a short stride and ends in the clear has touched nothing on the way:
    it used at most two thirds of its skin, besides the slack.
    """
    return math.sqrt(8.0 * rounding * min(m.skin, rounding) * 2.0 / 3.0)


@subkernel
def stride(m: Record, motion: Vector, duration: float) -> None:
    """Go by `motion`, which takes `duration`. With no time left it only restores the skin."""
    size = length(motion)
    m.drops, m.hopping, m.has_landed = 0, False, False
    if size <= NEGLIGIBLE or (duration == 0.0 and size <= nudge(m)):
        if size > 1e-12:
            put(m.position, add(vec(m.position), motion))
        m.step = FINISH
    elif duration == 0.0 and m.corrections == _MOST_CORRECTIONS:
        m.step = FINISH
    else:
        m.corrections += duration == 0.0
        m.duration, m.is_sure = duration, True
        ask_sweep_and_contacts(m, motion, STRODE)
        m.may_need_sweep = size <= m.glide and m.nearest - m.skin >= deepest_own(m)
        m.asks_sweep = not m.may_need_sweep


@subkernel
def spend_stride(m: Record) -> None:
    """Go as far as the sweep got, and use up that share of the stride's time."""
    follow_sweep(m)
    m.has_moved = True
    m.time_left = max(m.time_left - m.duration * m.fraction, 0.0)
    m.strides += 1
    m.stalls = m.stalls + 1 if m.blocked and m.fraction * length(vec(m.motion)) <= m.hair else 0
    if m.strides >= _MOST_STRIDES or m.stalls >= _MOST_STALLS:
        m.time_left = 0.0


@subkernel
def strode(m: Record) -> None:
    if m.may_need_sweep:
        m.may_need_sweep, m.blocked, m.inside, m.fraction = False, False, False, 1.0
        if m.nearest < m.sweep_margin:
            m.asks_sweep = True
            return
    if m.inside and not m.escapes:
        look(m)  # it set off without looking, but something has moved into it
        return
    spend_stride(m)
    put(m.last_stride, scale(vec(m.motion), m.fraction if m.grounded else 0.0))
    m.last_duration, m.step = m.duration * m.fraction, LOOKED
    if m.blocked:
        look(m)


@subkernel
def back_off(m: Record, touches: Table) -> bool:
    """Take back the part of the last stride that entered a wall's slack. False if none did.

    Where a slope is only a little steeper than the ground before it, the slack reaches past that ground's end.
    """
    share, went = 0.0, vec(m.last_stride)
    for k in range(m.touch_count):
        closing = -dot(vec(touches[k].normal), went)
        if touches[k].role == WALL and touches[k].gap < -m.hair and closing > 0.0:
            share = max(share, min(-touches[k].gap / closing, 1.0))
    put(m.last_stride, ZERO)
    if share > 0.0:
        put(m.position, advance(vec(m.position), went, -share))
        m.retreats += 1
        goes_on = m.retreats < _MOST_STALLS and m.strides < _MOST_STRIDES
        m.time_left = m.time_left + m.last_duration * share if goes_on else 0.0
        look(m)
    return share > 0.0
