"""In the air: take off, fall, slide along what is in the way, and land."""

from surefoot._character.rules import tolerances as tol
from surefoot._character.rules.channel import remark, whole_at
from surefoot._character.rules.ground import stand_on
from surefoot._character.rules.measures import (
    UP,
    at_height,
    flat,
    flat_length,
    goes_into,
    is_touching,
    is_walkable,
    lowest_own_separation,
    restored_separation,
)
from surefoot._character.rules.momentum import has_moved_since, inherit_momentum, lift_speed
from surefoot._character.rules.planes import PLANES, add_plane, clear, solve_planes
from surefoot._character.rules.records import GROUND
from surefoot._character.rules.reports import record_hits
from surefoot._character.rules.stages import Verdict
from surefoot._character.rules.substeps import Substep, take_substep
from surefoot._character.rules.support import highest_face
from surefoot._kernels import (
    ZERO,
    Record,
    Vector,
    dot,
    each,
    inline,
    length,
    on_stack,
    put,
    scale,
    subkernel,
    vec,
)


@inline
def starts_in_the_air(character: Record) -> bool:
    request = character.request
    return not character.grounded or (
        request.dt > 0.0 and (character.vertical_speed > 0.0 or request.rise > 0.0)
    )


@subkernel
def take_off(character: Record) -> None:
    """Leave the ground. The mean velocity over the time left puts every frame's end on the exact parabola."""
    gained = character.gravity * character.time_left
    lift = inherit_momentum(character)
    character.grounded = False
    character.mean_rise = (
        character.request.rise + character.vertical_speed - gained / 2 - lift_speed(character)
    )
    character.vertical_speed += lift - gained


@subkernel
def land(queries: Record, character: Record, contacts: Record) -> bool:
    """Stand on the first walkable contact that the character is coming down on. False if there is none."""
    _stop_at_ceiling(queries, character, contacts)
    velocity = at_height(vec(character.request.velocity), character.mean_rise)
    for contact in each(contacts):
        normal = vec(contact.normal)
        if not is_touching(character, contact):
            continue
        if not is_walkable(character, normal):
            if dot(velocity, normal) < -tol.NEGLIGIBLE:
                is_inside = contact.separation < -character.epsilon
                contact.is_hit |= is_inside or goes_into(contact, scale(velocity, character.time_left))
        elif _is_coming_down(queries, character, contact):
            stand_on(character, contact)
            contact.role, contact.is_hit, character.vertical_speed = (
                GROUND,
                not character.request.was_grounded,
                0.0,
            )
            record_hits(queries, character, contacts)
            remark(queries, Verdict.LANDED)
            return True
    return False


@subkernel
def fall(queries: Record, character: Record, contacts: Record) -> Substep:
    """Take a substep through the air, sliding along the contacts."""
    _rest_if_wedged(queries, character, contacts)
    record_hits(queries, character, contacts)
    desired = at_height(_past_steep_slopes(character, contacts), character.mean_rise * character.time_left)
    motion, possible = _slide(character, contacts, desired, lowest_own_separation(character))
    if not possible or length(motion) > length(desired) + tol.LONGEST_CORRECTION * character.skin:
        motion, possible = _slide(character, contacts, desired, 0.0)
    return take_substep(queries, character, contacts, motion if possible else ZERO, character.time_left, True)


@inline
def _is_coming_down(queries: Record, character: Record, contact: Record) -> bool:
    """Whether the character nears a contact from above. A lift that threw it may catch it on its way up."""
    rise, momentum = character.mean_rise + max(lift_speed(character), 0.0), character.momentum
    if not character.request.was_grounded and whole_at(queries, contact.body) == momentum.last_ground:
        rise -= max(momentum.inherited[1], 0.0)
    return (
        rise <= 0.0
        and dot(at_height(vec(character.request.velocity), rise), vec(contact.normal)) <= tol.NEGLIGIBLE
    )


@inline
def _stop_at_ceiling(queries: Record, character: Record, contacts: Record) -> None:
    for contact in each(contacts):
        is_rising = character.mean_rise > 0.0 and character.request.dt > 0.0
        if is_rising and is_touching(character, contact) and contact.normal[1] < tol.CEILING:
            stop_rising(queries, character, contact.body)
            contact.is_hit = True


@inline
def stop_rising(queries: Record, character: Record, ceiling: int) -> None:
    """Lose all upward speed, except that of a lift whose roof this is."""
    kept = lift_speed(character) if has_moved_since(queries, character, ceiling) else 0.0
    character.mean_rise, character.vertical_speed = 0.0, min(character.vertical_speed, kept)


@inline
def _past_steep_slopes(character: Record, contacts: Record) -> Vector:
    """The horizontal motion, with every steep slope taken as upright, so that pushing cannot climb one."""
    planes = clear(on_stack(1, PLANES)[0])
    for contact in each(contacts):
        normal, size = vec(contact.normal), flat_length(vec(contact.normal))
        is_steep = normal[1] > tol.OVERHANG and not is_walkable(character, normal) and size > 0.0
        if is_steep and is_touching(character, contact):
            add_plane(planes, scale(flat(normal), 1.0 / size), -max(contact.separation, 0.0) / size)
    desired = scale(vec(character.request.velocity), character.time_left)
    motion, possible = solve_planes(desired, planes, character.epsilon)
    return motion if possible else ZERO


@subkernel
def _slide(character: Record, contacts: Record, desired: Vector, lowest: float) -> tuple[Vector, bool]:
    """The nearest motion to `desired` that restores the skin wherever the separation is at least `lowest`."""
    planes = clear(on_stack(1, PLANES)[0])
    for contact in each(contacts):
        if is_touching(character, contact):
            add_plane(planes, vec(contact.normal), -restored_separation(contact, lowest))
    return solve_planes(desired, planes, character.epsilon)


@subkernel
def is_wedged(character: Record, contacts: Record) -> bool:
    """Whether the surfaces that the character touches leave it no way down."""
    planes = clear(on_stack(1, PLANES)[0])
    for contact in each(contacts):
        if is_touching(character, contact):
            add_plane(planes, vec(contact.normal), 0.0)
    sinks, possible = solve_planes((0.0, -1.0, 0.0), planes, tol.NEGLIGIBLE)
    return planes.count > 1 and possible and length(sinks) < tol.WEDGED


@inline
def _rest_if_wedged(queries: Record, character: Record, contacts: Record) -> None:
    """Count a character that is held up between steep surfaces as grounded, so that it can jump out."""
    character.wedged = contacts.count > 1 and character.mean_rise <= 0.0 and is_wedged(character, contacts)
    if character.wedged:
        ground, request, support = (
            character.ground,
            character.request,
            contacts.items[highest_face(character, contacts)],
        )
        character.vertical_speed, ground.body, ground.is_guessed = 0.0, support.body, False
        ground.triangle = support.triangle
        put(ground.point, vec(support.point))
        put(ground.normal, UP)
        put(ground.slope, UP)
        remark(queries, Verdict.WEDGED)
        for contact in each(contacts):  # resting in the wedge is no new hit in every frame
            contact.is_hit &= (
                not request.was_grounded or dot(vec(request.velocity), vec(contact.normal)) < 0.0
            )
