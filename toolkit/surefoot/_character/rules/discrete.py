"""One move of a `DiscreteCharacterController`: the classic method for a box, by rays and overlaps alone.

A move is cut into substeps of at most half the box. Each tries these positions in turn, and takes the first
at which the box is free:

1. The desired position, put on the ground.
2. The motion along what was in the way there, put on the ground.
3. The desired position as it is.

If none is free the character stays, and counts as grounded. Three further tries mend what four rays cannot see:
the box is raised over a crest between its corners, and when blocked in the air it falls straight, or down a slope.
"""

from typing import NamedTuple

from surefoot._character.rules import tolerances as tol
from surefoot._character.rules.casts import Cast, aim_ray, cast_rays, miss
from surefoot._character.rules.channel import bring_back, checkpoint, remark, y_up
from surefoot._character.rules.contacts import collect_at, is_pushable
from surefoot._character.rules.depenetration import displace, shortest_push
from surefoot._character.rules.falling import starts_in_the_air, stop_rising, take_off
from surefoot._character.rules.measures import (
    UP,
    at_height,
    feet,
    flat,
    flat_length,
    ground_height,
    has_moved,
    is_walkable,
    plane_height,
)
from surefoot._character.rules.momentum import count_carry, count_lift
from surefoot._character.rules.platforms import (
    is_turning,
    keep_turn_if_free,
    set_aside_travellers,
    set_aside_vehicle,
)
from surefoot._character.rules.readings import slides_down, take_readings
from surefoot._character.rules.records import CARRIED, CONTACTS
from surefoot._character.rules.reports import record_hit, record_hits, record_path
from surefoot._character.rules.stages import Limit, Stage, Verdict
from surefoot._kernels import (
    ZERO,
    Record,
    Vector,
    add,
    advance,
    cross,
    dot,
    each,
    inline,
    length,
    normalize,
    on_stack,
    put,
    row,
    scale,
    sub,
    subkernel,
    vec,
    wide,
)


class _Trial(NamedTuple):
    """A position to try, and the hit that the box would stand on there."""

    position: Vector
    ground: Cast


@inline
def move_discretely(queries: Record, character: Record) -> None:
    """Follow the platform, get free, and take substeps. After a checkpoint it goes on where it was."""
    contacts = on_stack(1, CONTACTS)[0]
    record_path(queries, character)
    if not has_moved(character):
        if not _follow_platform_and_get_free(queries, character, contacts):
            character.time_left = 0.0
        elif starts_in_the_air(character) and character.request.kind != CARRIED:
            take_off(character)
    while character.time_left > 0.0 and not queries.halted:
        if character.used.substeps == tol.MAX_DISCRETE_SUBSTEPS:
            remark(queries, Limit.DISCRETE_SUBSTEPS)
            break
        record_path(queries, character)
        _take_substep(queries, character, contacts)
        checkpoint(queries)
    record_path(queries, character)
    contacts.count, character.has_stepped = 0, True
    take_readings(queries, character, contacts, character.ground)
    for hit in each(queries.hits):  # it keeps no contacts, so what it met must tell
        character.readings.sliding |= slides_down(character, y_up(queries, vec(hit.normal)))


@inline
def _longest_substep(character: Record) -> float:
    return min(character.shape.radius, character.shape.half[1])


@subkernel
def _is_free(queries: Record, character: Record, contacts: Record, position: Vector) -> bool:
    collect_at(queries, character, contacts, position, 0.0)
    return character.clearance >= -character.epsilon


@inline
def _follow_platform_and_get_free(queries: Record, character: Record, contacts: Record) -> bool:
    """Be carried in substeps until something is in the way, and then pushed out. False if it is crushed."""
    longest, is_free, queries.stage = _longest_substep(character), True, Stage.PLATFORM
    while is_free and length(vec(character.carry)) > 0.0 and not queries.halted:
        checkpoint(queries)
        left, size = vec(character.carry), length(vec(character.carry))
        part = scale(left, longest / size) if longest < size < tol.MAX_DISCRETE_SUBSTEPS * longest else left
        put(character.carry, sub(left, part))
        displace(character, part)
        count_carry(character, part)
        set_aside_travellers(queries, character)
        set_aside_vehicle(queries, character, add(vec(character.carry), vec(character.displaced)))
        is_free = _is_free(queries, character, contacts, vec(character.position))
        bring_back(queries)
    if is_free:
        _drift(queries, character, contacts)
    if is_turning(queries):
        keep_turn_if_free(queries, character)
        is_free = _is_free(queries, character, contacts, vec(character.position))
    if is_free and character.request.kind == CARRIED:
        return True
    queries.stage, pushes = Stage.DEPENETRATION, 0
    is_free = is_free and _is_free(queries, character, contacts, vec(character.position))
    while not is_free:
        push, possible = shortest_push(character, contacts, 0.0)
        if not possible or pushes == tol.MAX_DISCRETE_PUSHES:
            if possible:
                remark(queries, Limit.DISCRETE_PUSHES)
            remark(queries, Verdict.CRUSHED)
            # It stays where it was, so that it is never squeezed through what is behind it.
            put(character.position, vec(character.request.start))
            put(character.displaced, ZERO)
            character.crushed = True
            return False
        displace(character, scale(push, min(1.0, longest / length(push))))
        is_free, pushes = _is_free(queries, character, contacts, vec(character.position)), pushes + 1
    return True


@inline
def _drift(queries: Record, character: Record, contacts: Record) -> None:
    """Go by the drift in short parts, each pushed back out of what it enters, so that it slides along walls."""
    momentum, longest = character.momentum, _longest_substep(character) / 2
    while vec(momentum.drift) != ZERO and not queries.halted:
        checkpoint(queries)
        left, size = vec(momentum.drift), length(vec(momentum.drift))
        size = min(size, tol.MAX_DISCRETE_SUBSTEPS * longest)
        part = scale(normalize(left), longest) if size > longest else left
        set_aside_vehicle(queries, character, add(left, vec(character.displaced)))
        gone, is_free = part, _is_free(queries, character, contacts, add(vec(character.position), part))
        if not is_free:
            gone = add(part, shortest_push(character, contacts, 0.0)[0])
            is_free = length(gone) <= length(part)
            is_free = is_free and _is_free(queries, character, contacts, add(vec(character.position), gone))
        bring_back(queries)
        put(momentum.drift, scale(normalize(left), size - longest) if is_free and size > longest else ZERO)
        if is_free:
            displace(character, gone)
            count_lift(character, part, gone)


@inline
def _take_substep(queries: Record, character: Record, contacts: Record) -> None:
    velocity = at_height(vec(character.request.velocity), 0.0 if character.grounded else character.mean_rise)
    duration = min(character.time_left, _longest_substep(character) / length(velocity))
    character.used.substeps += 1
    queries.stage = Stage.SUBSTEP
    trial, is_free = _first_free(queries, character, contacts, scale(velocity, duration))
    if is_free:
        character.time_left -= duration
        _go(queries, character, trial)
        return
    if not character.grounded and contacts.count > 0:
        character.ground.body = contacts.items[0].body
        put(character.ground.normal, UP)
    character.grounded, character.vertical_speed, character.time_left = True, 0.0, 0.0


@inline
def _first_free(queries: Record, character: Record, contacts: Record, motion: Vector) -> tuple[_Trial, bool]:
    """Make the tries in turn. Returns the last that was made, and whether the box is free there."""
    trial, is_free = _try(queries, character, contacts, motion, True)
    if not is_free:
        raised = _raised(character, contacts, trial, motion)
        if raised.ground.blocked:
            trial, is_free = raised, _is_free(queries, character, contacts, raised.position)
    if is_free:
        return trial, True
    for contact in each(contacts):
        contact.is_hit = True
        contact.separation -= dot(vec(contact.normal), motion)  # a push is reckoned from before the substep
    record_hits(queries, character, contacts)
    away = _away_from(contacts)
    if motion[1] > 0.0 and normalize(away)[1] < tol.CEILING:
        stop_rising(queries, character, contacts.items[0].body)
        motion = flat(motion)
    trial, is_free = _try(queries, character, contacts, _along_wall(character, motion, away), True)
    if not is_free:
        trial, is_free = _try(queries, character, contacts, motion, False)
    if not is_free and motion[1] != 0.0 and flat_length(motion) > 0.0:
        trial, is_free = _try(queries, character, contacts, (0.0, motion[1], 0.0), True)
    away = normalize(_away_from(contacts))
    if not is_free and motion[1] < 0.0 and not is_walkable(character, away):
        downhill = advance((0.0, motion[1], 0.0), away, -motion[1] * away[1])
        trial, is_free = _try(queries, character, contacts, downhill, True)
    return trial, is_free


@subkernel
def _try(
    queries: Record, character: Record, contacts: Record, motion: Vector, to_ground: bool
) -> tuple[_Trial, bool]:
    """Where a motion ends, put on the ground if `to_ground` and it does not rise; and whether the box is free there."""
    position, ground = add(vec(character.position), motion), miss()
    if to_ground and motion[1] <= 0.0:
        ground = _highest_footing(queries, character, position, motion)
    if ground.blocked:
        position = at_height(position, ground.point[1] + character.shape.half[1] + character.skin)
    return _Trial(position, ground), _is_free(queries, character, contacts, position)


@inline
def _highest_footing(queries: Record, character: Record, target: Vector, motion: Vector) -> Cast:
    """The highest of four rays down the box's vertical edges that finds neither too steep nor too tall a step."""
    half, edges = character.shape.half[1], character.shape.edges
    climb = character.step_height + flat_length(motion) * character.tan_max_slope
    highest = feet(character) + half + min(half, max(climb - half, 0.0))
    lowest = (
        feet(character)
        + motion[1]
        - (character.snap_distance if character.grounded else 0.0)
        - character.epsilon
    )
    for k in range(4):
        corner = advance(advance(target, row(edges, 0), 1.0 - 2.0 * (k & 1)), row(edges, 1), 1.0 - (k & 2))
        aim_ray(queries, k, at_height(corner, highest), lowest - highest)
    best = miss()
    for hit in cast_rays(queries, 4):
        is_higher = hit.blocked and (not best.blocked or hit.point[1] > best.point[1])
        is_higher = is_higher and not _is_on_crate_ahead(queries, character, hit)
        if is_higher and is_walkable(character, hit.normal) and _is_within_reach(character, target, hit):
            best = hit
    return best


@inline
def _is_on_crate_ahead(queries: Record, character: Record, hit: Cast) -> bool:
    """Whether a hit is on top of something that is to be pushed, not climbed."""
    is_step = character.grounded and hit.point[1] > ground_height(character, hit.point) + character.skin
    return is_step and is_pushable(queries, character, hit.body)


@inline
def _is_within_reach(character: Record, target: Vector, hit: Cast) -> bool:
    """Whether the rise to a hit is at most a step, less what the slope behind or the slope ahead explains."""
    height = feet(character)
    before = sub(at_height(hit.point, height), flat(sub(target, vec(character.position))))
    behind = plane_height(before, vec(character.ground.normal), hit.point) if character.grounded else height
    rise = min(hit.point[1] - max(behind, height), plane_height(hit.point, hit.normal, before) - height)
    return rise <= (character.step_height if character.grounded else character.skin) + character.epsilon


@inline
def _raised(character: Record, contacts: Record, trial: _Trial, motion: Vector) -> _Trial:
    """The trial stood on the walkable ground that it is sunk into. It has no ground if anything else is in the way."""
    lift, support, ground = 0.0, contacts.items[0], vec(character.ground.normal)
    for contact in each(contacts):
        if not is_walkable(character, vec(contact.normal)) or (contact.is_pushable and character.grounded):
            return _Trial(trial.position, miss())
        if -contact.separation / contact.normal[1] > lift:
            lift, support = -contact.separation / contact.normal[1], contact
    by_slope = flat_length(motion) * (flat_length(ground) / ground[1])
    allowed = max(character.step_height, by_slope) if character.grounded else character.skin
    if motion[1] > 0.0 or trial.position[1] + lift - character.position[1] > allowed + character.epsilon:
        return _Trial(trial.position, miss())
    footing = Cast(
        True, False, 0.0, wide(support.body), wide(support.triangle), vec(support.point), vec(support.normal)
    )
    return _Trial(at_height(trial.position, trial.position[1] + lift), footing)


@inline
def _away_from(contacts: Record) -> Vector:
    """The sum of the contacts' normals."""
    away = ZERO
    for contact in each(contacts):
        away = add(away, vec(contact.normal))
    return away


@inline
def _along_wall(character: Record, motion: Vector, away: Vector) -> Vector:
    tangent = normalize(cross(away, UP))
    slid = scale(tangent, dot(motion, tangent)) if flat_length(away) > tol.NO_DIRECTION else flat(motion)
    return at_height(advance(slid, normalize(flat(away)), character.slide_push), motion[1])


@inline
def _go(queries: Record, character: Record, trial: _Trial) -> None:
    put(character.position, trial.position)
    footing = trial.ground
    if footing.blocked:
        if not character.grounded and not character.request.was_grounded:
            record_hit(queries, character, footing.body, footing.triangle, footing.point, footing.normal)
        character.grounded, character.vertical_speed, character.ground.body = True, 0.0, footing.body
        character.ground.triangle = footing.triangle
        put(character.ground.point, footing.point)
        put(character.ground.normal, footing.normal)
    elif character.grounded:
        take_off(character)
