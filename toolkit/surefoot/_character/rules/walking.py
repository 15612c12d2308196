"""On the ground: find what holds the character up, and take the next substep or step."""

from surefoot._character.rules import tolerances as tol
from surefoot._character.rules.contacts import collect_contacts
from surefoot._character.rules.falling import take_off
from surefoot._character.rules.ground import stand_on
from surefoot._character.rules.measures import NOTHING, UP, flat, goes_into, slop
from surefoot._character.rules.records import GROUND, STEP
from surefoot._character.rules.reports import record_hits
from surefoot._character.rules.resting import stop_before_steep_slope
from surefoot._character.rules.sliding import is_obstacle, slide_on_ground
from surefoot._character.rules.snapping import snap_to_ground
from surefoot._character.rules.step_up import step_up
from surefoot._character.rules.substeps import Substep, back_off, no_substep, take_substep, walking_duration
from surefoot._character.rules.support import Support, find_support
from surefoot._kernels import Record, Vector, dot, each, inline, length, put, scale, sub, subkernel, vec


@subkernel
def walk(queries: Record, character: Record, contacts: Record, last: Substep, has_landed: bool) -> Substep:
    """Take one substep on the ground, after any steps that lead to it; or find that the ground has ended."""
    support = find_support(queries, character, contacts, has_landed, False)
    has_dropped = support.contact == NOTHING
    if has_dropped:
        if back_off(queries, character, contacts, last):
            return no_substep(False)
        support = snap_to_ground(queries, character, contacts)
        if support.contact == NOTHING:
            collect_contacts(queries, character, contacts)
            stops = stop_before_steep_slope(queries, character, contacts, last)
            if not stops:
                take_off(character)
            return no_substep(stops)
    for _ in range(tol.MAX_SUBSTEPS):
        if support.contact == NOTHING:
            break
        duration = walking_duration(character)
        motion = _plan_substep(queries, character, contacts, support, duration)
        step = _step_in_the_way(character, contacts, motion, has_dropped)
        if step == NOTHING:
            return take_substep(queries, character, contacts, motion, duration, True)
        support = step_up(queries, character, contacts, contacts.items[step], flat(motion), duration)
        has_dropped = True
    collect_contacts(queries, character, contacts)
    return no_substep(False)


@inline
def _plan_substep(
    queries: Record, character: Record, contacts: Record, support: Support, duration: float
) -> Vector:
    """Stand on the support, and return the motion that the other contacts leave of the desired one."""
    held_by, desired = contacts.items[support.contact], scale(vec(character.request.velocity), duration)
    _stand(character, held_by)
    motion = slide_on_ground(character, contacts, desired, held_by.role != GROUND)
    if length(sub(flat(motion), desired)) > tol.NEGLIGIBLE:
        for contact in each(contacts):
            normal = vec(contact.normal)
            if is_obstacle(character, contact) and contact.separation + dot(normal, motion) <= slop(
                character
            ):
                contact.is_hit = dot(normal, support.heading) < -tol.NO_DIRECTION
        record_hits(queries, character, contacts)
    return motion


@inline
def _stand(character: Record, support: Record) -> None:
    if character.request.dt > 0.0:
        character.vertical_speed = 0.0
    # Part of the way up a leaning riser, the step is still to be measured from the ground below.
    near_top = support.top - tol.TREAD * character.tan_max_slope - 2.0 * character.epsilon
    if support.role == GROUND or (support.role == STEP and support.point[1] >= near_top):
        stand_on(character, support)
    if support.role != GROUND:
        put(character.ground.slope, UP)


@inline
def _step_in_the_way(character: Record, contacts: Record, motion: Vector, has_dropped: bool) -> int:
    """The index of a step that `motion` goes into, or that a substep has already entered the skin of."""
    for k in range(contacts.count):
        contact = contacts.items[k]
        is_entered = contact.separation < -2.0 * character.epsilon and not has_dropped
        if contact.role == STEP and (is_entered or goes_into(contact, motion)):
            return k
    return NOTHING
