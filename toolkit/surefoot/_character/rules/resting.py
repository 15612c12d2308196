"""Coming to rest: a steady input ends in progress or in rest, never in a cycle.

A character on the ground keeps a move only if it gains in the desired direction, so it cannot come back to where it
was. And it does not leave the ground for a slope that would only slide it back, nor still ground for a conveyor that
would only carry it back.
"""

from surefoot._character.rules import tolerances as tol
from surefoot._character.rules.casts import sweep
from surefoot._character.rules.channel import remark, whole_at
from surefoot._character.rules.contacts import collect_contacts
from surefoot._character.rules.falling import is_wedged
from surefoot._character.rules.measures import (
    NOTHING,
    flat,
    flat_length,
    is_squeezed,
    is_touching,
    is_walkable,
)
from surefoot._character.rules.momentum import belt_velocity
from surefoot._character.rules.planes import PLANES, add_plane, clear, solve_planes
from surefoot._character.rules.records import CHARACTER, CONTACTS
from surefoot._character.rules.reports import record_hit
from surefoot._character.rules.stages import Stage, Verdict
from surefoot._character.rules.substeps import Substep
from surefoot._character.rules.support import find_support
from surefoot._character.rules.travel import own_travel, progress_of
from surefoot._kernels import (
    ZERO,
    Record,
    Vector,
    array_at,
    dot,
    each,
    inline,
    length,
    normalize,
    on_stack,
    pointer_to,
    put,
    scale,
    sub,
    subkernel,
    vec,
)


@inline
def rest_unless_it_gains(queries: Record, character: Record, contacts: Record, stood_on: Record) -> None:
    """Take back a move from the ground that gained nothing or would slide back, if its start still holds it up."""
    request, gone = character.request, own_travel(character)
    asked = length(vec(request.velocity)) * request.dt
    if length(gone) <= tol.NEGLIGIBLE or asked == 0.0 or character.is_making_way:
        return
    if character.grounded or character.wedged:
        least = min(tol.LEAST_PROGRESS * length(gone), tol.SURE_PROGRESS * asked)
        is_carried_back = character.ground.body != stood_on.body and _would_be_carried_back(
            queries, character, contacts
        )
        if progress_of(character, gone) > least and not is_carried_back:
            return
    elif not _would_slide_back(character, contacts, ZERO):
        return
    result, end_contacts = on_stack(1, CHARACTER), on_stack(1, CONTACTS)
    result[0], end_contacts[0] = character, contacts
    put(character.position, vec(request.start))
    put(character.displaced, ZERO)
    character.ground, character.grounded, character.wedged = stood_on, True, False
    collect_contacts(queries, character, contacts)
    if not is_squeezed(character) and _is_held_up(queries, character, contacts):
        queries.stage, character.vertical_speed = Stage.REST, 0.0
        remark(queries, Verdict.NO_PROGRESS)
    else:
        array_at(pointer_to(character), 1, CHARACTER)[0] = result[0]
        array_at(pointer_to(contacts), 1, CONTACTS)[0] = end_contacts[0]


@subkernel
def _would_be_carried_back(queries: Record, character: Record, contacts: Record) -> bool:
    """Whether the character has walked from still ground onto a conveyor that outruns it, squarely against its way.

    The conveyor may carry it over what it touches, or along that.
    """
    belt, gone = flat(belt_velocity(queries, character.ground)), own_travel(character)
    if belt == ZERO or vec(character.momentum.belt) != ZERO or gone[1] < -character.step_height:
        return False
    walls, way = clear(on_stack(1, PLANES)[0]), normalize(flat(gone))
    for contact in each(contacts):
        if contact.normal[1] < tol.UPRIGHT:
            add_plane(walls, normalize(flat(vec(contact.normal))), 0.0)
    speed, guided = dot(vec(character.request.velocity), way), solve_planes(belt, walls, tol.NEGLIGIBLE)[0]
    return _outruns(belt, way, speed) or _outruns(guided, way, speed)


@inline
def _outruns(belt: Vector, way: Vector, speed: float) -> bool:
    return -dot(belt, way) > max(speed, tol.AGAINST_BELT * length(belt))


@subkernel
def _would_slide_back(character: Record, contacts: Record, below: Vector) -> bool:
    """Whether steep faces would turn a fall squarely against the way that the walls let the character walk.

    The faces are those of its contacts, and one `below` it unless that normal is zero.
    """
    faces, walls = clear(on_stack(1, PLANES)[0]), clear(on_stack(1, PLANES)[0])
    add_plane(faces, below, 0.0)
    for contact in each(contacts):
        add_plane(faces, vec(contact.normal), 0.0)
        if contact.normal[1] < tol.UPRIGHT:
            add_plane(walls, normalize(flat(vec(contact.normal))), 0.0)
    slide = normalize(solve_planes((0.0, -1.0, 0.0), faces, tol.NEGLIGIBLE)[0])
    desired = normalize(vec(character.request.velocity))
    against = scale(normalize(flat(slide)), -1.0)
    is_square = (
        max(dot(against, desired), dot(against, normalize(solve_planes(desired, walls, tol.NEGLIGIBLE)[0])))
        > tol.HEAD_ON
    )
    return flat_length(slide) >= tol.UPRIGHT and is_square


@inline
def _is_held_up(queries: Record, character: Record, contacts: Record) -> bool:
    """Whether the character is supported or wedged, touches where it stood, or leans on a face that it walks at."""
    ground = character.ground
    for contact in each(contacts):
        is_same = (
            whole_at(queries, contact.body) == ground.body
            and length(sub(vec(contact.point), vec(ground.point))) <= character.skin
        )
        is_against = ground.body != NOTHING and progress_of(character, vec(contact.normal)) < 0.0
        if (is_same or is_against) and contact.normal[1] > tol.WEDGED and is_touching(character, contact):
            return True
    return find_support(queries, character, contacts, False, False).contact != NOTHING or is_wedged(
        character, contacts
    )


@subkernel
def stop_before_steep_slope(queries: Record, character: Record, contacts: Record, last: Substep) -> bool:
    """Take back a substep that left the ground for a steep slope that the character walks squarely against.

    Returns whether it did, which ends the move.
    """
    if (
        character.ground.body == NOTHING
        or character.request.rise > 0.0
        or length(vec(character.request.velocity)) == 0.0
    ):
        return False
    queries.stage, drop = Stage.REST, max(last.offset[1], 0.0) + character.skin
    hit = sweep(queries, character, (0.0, -drop, 0.0))
    if (
        not hit.blocked
        or is_walkable(character, hit.normal)
        or not _would_slide_back(character, contacts, hit.normal)
    ):
        return False
    put(character.position, sub(vec(character.position), last.offset))
    record_hit(queries, character, hit.body, hit.triangle, hit.point, hit.normal)
    remark(queries, Verdict.TOO_STEEP_AHEAD)
    collect_contacts(queries, character, contacts)
    return True
