"""The course of a move.

1. The ground carries the character (`shoves`).
2. It looks at what it touches (`touches`), and is pushed out of anything too near (`shoves`).
3. It takes a stride (`strides`), in the air (`air`) or on the ground (`ground`, `footing`). On the ground it
   first finds out which obstacles are steps (`ledges`), and goes up and down those with sweeps (`hops`).
4. It goes back to 2 until its time is used up and its skin is whole.

A character in the open skips its first look, so a plain frame is a single round: a look at where
it ends, and a sweep if it is fast.
"""

from surefoot._character.records import GROUND
from surefoot._character.rules import questions as at
from surefoot._character.rules.air import fall, starts_in_the_air, take_off
from surefoot._character.rules.ground import walk
from surefoot._character.rules.hops import crossed, dropped, lifted
from surefoot._character.rules.ledges import lowered, probed
from surefoot._character.rules.measures import (
    NEGLIGIBLE,
    along_slope,
    at_height,
    flat,
    is_touching,
    is_walkable,
)
from surefoot._character.rules.shoves import carried, carry, is_squeezed, push_out
from surefoot._character.rules.strides import stride, strode, walking_duration
from surefoot._kernels import (
    Record,
    Table,
    add,
    advance,
    dot,
    inline,
    length,
    normalize,
    put,
    row,
    scale,
    vec,
)


@inline
def follow_rules(m: Record, touches: Table) -> None:
    """Take steps until one has a question for the backend, or the move is done.

    Every way back to an earlier step asks a question, so the limit on rounds ends every move.
    """
    while m.step != at.DONE and not at.is_waiting(m):
        if m.step == at.START:
            carry(m, vec(m.carry))
        elif m.step == at.CARRIED:
            carried(m)
        elif m.step == at.SET_OFF:
            _set_off(m)
        elif m.step == at.STRODE:
            strode(m)
        elif m.step == at.LOOKED:
            if m.drops > 0 or not (is_squeezed(m) and push_out(m, touches)):
                m.step = at.WALK if m.grounded else at.FALL
        elif m.step == at.WALK:
            walk(m, touches)
        elif m.step == at.FALL:
            fall(m, touches)
        elif m.step == at.LOWERED:
            lowered(m, touches)
        elif m.step == at.PROBED:
            probed(m, touches)
        elif m.step == at.LIFTED:
            lifted(m)
        elif m.step == at.CROSSED:
            crossed(m)
        elif m.step == at.DROPPED:
            dropped(m)
        elif m.step == at.FINISH:
            _finish(m, touches)
        else:
            _found_surface(m)


@inline
def _set_off(m: Record) -> None:
    if starts_in_the_air(m):
        take_off(m)
    duration = walking_duration(m) if m.grounded else m.time_left
    motion = scale(vec(m.wish), duration)
    motion = along_slope(motion, vec(m.slope)) if m.grounded else at_height(motion, m.vertical * duration)
    if m.in_the_open and length(motion) > NEGLIGIBLE:
        stride(m, motion, duration)
        m.escapes = False
    else:
        at.look(m)


@inline
def _finish(m: Record, touches: Table) -> None:
    m.in_the_open, m.step = not m.wedged, at.DONE
    for k in range(m.touch_count):
        if is_touching(m, touches[k]) and not (m.grounded and touches[k].role == GROUND):
            m.in_the_open = False
    slope = vec(m.slope)
    if (
        m.grounded
        and m.ground_is_guessed
        and dot(slope, vec(m.last_normal)) < 1.0 - 1e-9
        and slope[1] < 1.0 - 1e-9
    ):
        # The backend gave no surface normal, and this may be an edge: look just beyond the contact.
        beyond = advance(vec(m.ground_point), normalize(flat(slope)), -2e-3)
        at.ask_ray(m, add(beyond, (0.0, 0.02, 0.0)), -0.04)
        m.step = at.FOUND_SURFACE


@inline
def _found_surface(m: Record) -> None:
    if m.ray_body[0] >= 0 and is_walkable(m, row(m.ray_normal, 0)):
        put(m.ground_normal, row(m.ray_normal, 0))
    m.step = at.DONE
