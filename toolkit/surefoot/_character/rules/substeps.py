"""A substep: one straight part of a move, checked by a sweep unless it is very short."""

import math
from typing import NamedTuple

from surefoot._character.rules import tolerances as tol
from surefoot._character.rules.casts import (
    miss,
    sweep_margin,
    sweep_with,
)
from surefoot._character.rules.channel import (
    remark,
)
from surefoot._character.rules.contacts import collect_at, collect_contacts
from surefoot._character.rules.measures import (
    flat_length,
    is_squeezed,
    longest_nudge,
)
from surefoot._character.rules.records import WALL
from surefoot._character.rules.reports import record_path
from surefoot._character.rules.stages import Limit, Stage
from surefoot._kernels import (
    ZERO,
    Record,
    Vector,
    add,
    advance,
    dot,
    each,
    inline,
    length,
    put,
    scale,
    subkernel,
    vec,
)


class Substep(NamedTuple):
    """How far the last substep went and how long that took, while it can be taken back; and if the move is over."""

    offset: Vector
    duration: float
    ends_move: bool


@inline
def no_substep(ends_move: bool) -> Substep:
    return Substep(ZERO, 0.0, ends_move)


@inline
def walking_duration(character: Record) -> float:
    """How much of the time left the next substep on the ground may take."""
    speed, left = flat_length(vec(character.request.velocity)), character.time_left
    planned = speed * character.request.dt / tol.PLANNED_SUBSTEPS
    longest = max(character.shape.radius * tol.SUBSTEP_SHARE, tol.SHORTEST_SUBSTEP, planned)
    return left if speed * left <= longest * tol.SUBSTEP_STRETCH else longest / speed


@inline
def longest_unswept(skin: float, rounding: float) -> float:
    """The longest substep in which a character with this rounding touches nothing, if both its ends are clear.

    Between two clear places `d` apart, a ball of radius `r` comes at most d² / 8r nearer to anything.
    """
    return math.sqrt(8.0 * rounding * min(skin, rounding) * tol.UNSWEPT_SHARE)


@subkernel
def take_substep(
    queries: Record, character: Record, contacts: Record, motion: Vector, duration: float, escapes: bool
) -> Substep:
    """Go by `motion` as far as is free, and collect the contacts there. With no `duration` it restores the skin.

    A character that has not collected its contacts yet must not `escape`: if something has moved into it, it stays.
    """
    size, queries.stage = length(motion), Stage.SUBSTEP
    is_nudge = duration == 0.0 and size <= longest_nudge(character)
    if size <= tol.NEGLIGIBLE or (
        is_nudge and _clearance_after(character, contacts, motion) >= sweep_margin(character)
    ):
        if size > tol.ROUNDING:
            put(character.position, add(vec(character.position), motion))
            character.clearance = _clearance_after(character, contacts, motion)
        return no_substep(True)
    if duration == 0.0 and character.used.corrections == tol.MAX_CORRECTIONS:
        remark(queries, Limit.CORRECTIONS)
        return no_substep(True)
    character.used.corrections += duration == 0.0
    record_path(queries, character)
    margin, hit = sweep_margin(character), miss()
    is_short = size <= character.shape.longest_unswept and not is_squeezed(character)
    if is_short:
        end = add(vec(character.position), motion)
        collect_at(queries, character, contacts, end, tol.CONTACT_REACH * character.skin)
    if not is_short or character.clearance < margin:
        hit = sweep_with(queries, character, motion, margin, escapes)
    if escapes or not hit.inside:
        spend_substep(queries, character, motion, duration, hit.fraction, hit.blocked)
    if hit.blocked or not is_short:
        collect_contacts(queries, character, contacts)
    return Substep(scale(motion, hit.fraction if character.grounded else 0.0), duration * hit.fraction, False)


@subkernel
def _clearance_after(character: Record, contacts: Record, nudge: Vector) -> float:
    clearance = math.inf
    for contact in each(contacts):
        clearance = min(clearance, contact.separation + character.skin + dot(vec(contact.normal), nudge))
    return clearance


@subkernel
def spend_substep(
    queries: Record, character: Record, motion: Vector, duration: float, fraction: float, blocked: bool
) -> None:
    """Go a `fraction` of the way, and use up that share of the substep's time."""
    used = character.used
    put(character.position, advance(vec(character.position), motion, fraction))
    character.time_left = max(character.time_left - duration * fraction, 0.0)
    used.substeps += 1
    used.stalls = used.stalls + 1 if blocked and fraction * length(motion) <= character.epsilon else 0
    if character.time_left > 0.0 and (used.substeps >= tol.MAX_SUBSTEPS or used.stalls >= tol.MAX_STALLS):
        remark(queries, Limit.STALLS if used.stalls >= tol.MAX_STALLS else Limit.SUBSTEPS)
        character.time_left = 0.0


@subkernel
def back_off(queries: Record, character: Record, contacts: Record, last: Substep) -> bool:
    """If the last substep ended inside a wall's skin, move back until the skin is whole, and refund the time.

    Where a slope is only a little steeper than the ground before it, the slop reaches past that ground's end.
    """
    share, used = 0.0, character.used
    for contact in each(contacts):
        closing = -dot(vec(contact.normal), last.offset)
        if contact.role == WALL and contact.separation < -character.epsilon and closing > 0.0:
            share = max(share, min(-contact.separation / closing, 1.0))
    if share == 0.0:
        return False
    put(character.position, advance(vec(character.position), last.offset, -share))
    used.retreats += 1
    if used.retreats < tol.MAX_STALLS and used.substeps < tol.MAX_SUBSTEPS:
        character.time_left += last.duration * share
    else:
        remark(queries, Limit.STALLS if used.retreats >= tol.MAX_STALLS else Limit.SUBSTEPS)
        character.time_left = 0.0
    collect_contacts(queries, character, contacts)
    return True
