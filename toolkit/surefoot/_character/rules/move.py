"""One move of a `CharacterController`, from top to bottom."""

from surefoot._character.rules import tolerances as tol
from surefoot._character.rules.channel import remark
from surefoot._character.rules.contacts import collect_contacts
from surefoot._character.rules.depenetration import depenetrate, needs_push
from surefoot._character.rules.falling import fall, land, starts_in_the_air, take_off
from surefoot._character.rules.ground import find_ground_normal
from surefoot._character.rules.measures import along_slope, at_height, has_moved, is_touching
from surefoot._character.rules.placing import stand_on_step_edge
from surefoot._character.rules.platforms import follow_platform
from surefoot._character.rules.readings import take_readings
from surefoot._character.rules.records import CARRIED, CONTACTS, GROUND, STOOD_ON
from surefoot._character.rules.reports import record_path
from surefoot._character.rules.resting import rest_unless_it_gains
from surefoot._character.rules.stages import Limit, Verdict
from surefoot._character.rules.substeps import Substep, no_substep, take_substep, walking_duration
from surefoot._character.rules.walking import walk
from surefoot._kernels import Record, each, inline, length, on_stack, scale, vec


@inline
def move(queries: Record, character: Record) -> None:
    """Follow the platform, and then take substeps until the time is used up and the skin is whole."""
    contacts, stood_on = on_stack(1, CONTACTS)[0], on_stack(1, STOOD_ON)
    record_path(queries, character)
    follow_platform(queries, character)
    if character.request.kind != CARRIED:
        stood_on[0], was_walking = character.ground, not starts_in_the_air(character)
        last = _take_substeps(queries, character, contacts)
        if was_walking:
            rest_unless_it_gains(queries, character, contacts, stood_on[0])
        character.crushed |= character.clearance < -character.epsilon
        if character.crushed:
            remark(queries, Verdict.CRUSHED)
        character.in_the_open = last.ends_move and _is_in_the_open(character, contacts)
        find_ground_normal(queries, character, vec(stood_on[0].normal))
        take_readings(queries, character, contacts, stood_on[0])
    record_path(queries, character)


@inline
def _take_substeps(queries: Record, character: Record, contacts: Record) -> Substep:
    was_put_here = (
        not character.grounded and character.vertical_speed == 0.0 and character.request.rise <= 0.0
    )
    if starts_in_the_air(character):
        take_off(character)
    last = _set_off(queries, character, contacts)
    for _ in range(tol.MAX_ITERATIONS):
        if last.ends_move or queries.halted:
            return last
        if needs_push(character) and depenetrate(queries, character, contacts):
            last = no_substep(False)
        has_landed = not character.grounded and land(queries, character, contacts)
        if was_put_here and not character.grounded and not has_moved(character):
            stand_on_step_edge(queries, character, contacts)
        if character.grounded:
            last = walk(queries, character, contacts, last, has_landed)
        else:
            last = fall(queries, character, contacts)
    remark(queries, Limit.ITERATIONS)
    return last


@inline
def _set_off(queries: Record, character: Record, contacts: Record) -> Substep:
    """Collect the first contacts. A character in the open takes a substep first, so a plain frame is one query."""
    duration = walking_duration(character) if character.grounded else character.time_left
    motion = scale(vec(character.request.velocity), duration)
    if character.grounded:
        motion = along_slope(motion, vec(character.ground.slope))
    else:
        motion = at_height(motion, character.mean_rise * duration)
    if character.in_the_open and length(motion) > tol.NEGLIGIBLE:
        return take_substep(queries, character, contacts, motion, duration, False)
    collect_contacts(queries, character, contacts)
    return no_substep(False)


@inline
def _is_in_the_open(character: Record, contacts: Record) -> bool:
    """Whether the character touches nothing but plain ground."""
    for contact in each(contacts):
        if is_touching(character, contact) and not (character.grounded and contact.role == GROUND):
            return False
    return not character.wedged
