"""Platform motion: the character follows what it stands on, and stays ahead of what a timed move brings."""

import numpy as np

from surefoot._character.rules import tolerances as tol
from surefoot._character.rules.casts import sweep, sweep_body, sweep_margin
from surefoot._character.rules.channel import (
    body_at,
    bring_back,
    history_of,
    in_world,
    remark,
    set_aside,
    solids_of,
    whole_at,
    y_up,
)
from surefoot._character.rules.contacts import collect_at
from surefoot._character.rules.measures import NOTHING, UP, flat, flat_length, is_walkable, slop
from surefoot._character.rules.momentum import count_carry, count_lift, has_moved_since
from surefoot._character.rules.planes import PLANES, add_plane, clear, solve_planes
from surefoot._character.rules.records import CONTACTS
from surefoot._character.rules.stages import Limit, Stage
from surefoot._kernels import (
    ZERO,
    Record,
    Vector,
    add,
    advance,
    dot,
    inline,
    length,
    normalize,
    on_stack,
    put,
    put_quaternion,
    scale,
    sub,
    subkernel,
    vec,
)
from surefoot._kernels.quaternions import quaternion
from surefoot._world.poses import motion_at


@subkernel
def follow_platform(queries: Record, character: Record) -> None:
    """Sweep the character by its carry, any push and its drift, against all that does not travel with it."""
    queries.stage, carry = Stage.PLATFORM, vec(character.carry)
    drift, has_turned = vec(character.momentum.drift), is_turning(queries)
    if (
        carry == ZERO
        and drift == ZERO
        and not has_turned
        and character.ground.tilt == 0.0
        and character.request.pusher_reach == 0.0
    ):
        return
    if character.ground.tilt > 0.0:
        carry = _onto_tilted_platform(queries, character, carry)
    push = _push_of_movers(queries, character, carry)
    if carry != ZERO:
        set_aside_travellers(queries, character)
        set_aside_vehicle(queries, character, carry)
        count_carry(character, sub(carry, _slide(queries, character, carry)))
    if push != ZERO:
        _set_aside_pushers(queries, character, carry)
        character.crushed = dot(_slide(queries, character, push), normalize(push)) > character.skin
        if not character.grounded:
            put(character.momentum.carried, add(vec(character.momentum.carried), push))
    if drift != ZERO:
        set_aside_vehicle(queries, character, drift)
        count_lift(character, drift, sub(drift, _slide(queries, character, drift)))
    if has_turned and character.shape.rounding == 0.0:
        keep_turn_if_free(queries, character)
    character.in_the_open = False
    put(character.request.start, vec(character.position))  # its own move starts here


@subkernel
def set_aside_travellers(queries: Record, character: Record) -> None:
    """Leave out the platform and all that goes with it. They are already where the carry ends, or are yet to follow."""
    solids, platform = solids_of(queries), character.ground.body
    for k in range(len(solids)):
        body = body_at(queries, solids[k])
        if (
            whole_at(queries, solids[k]) == platform
            or body.travels
            or body.waits
            or _moves_with_platform(queries, character, solids[k])
        ):
            set_aside(queries, solids[k])


@inline
def _moves_with_platform(queries: Record, character: Record, slot: int) -> bool:
    """Whether a body was moved when the platform was, and by about as much where the character is."""
    if character.ground.body == NOTHING:
        return False
    own, platforms = history_of(queries, slot), history_of(queries, character.ground.body)
    if own.epoch == 0 or own.epoch < platforms.epoch:
        return False
    here = in_world(queries, vec(character.position))
    motion, carried = last_motion(queries, slot, here), last_motion(queries, character.ground.body, here)
    return length(sub(motion, carried)) < length(carried)


@subkernel
def set_aside_vehicle(queries: Record, character: Record, drift: Vector) -> None:
    """Leave out what has moved since the character's last move by about its drift, as the ship that it jumped from."""
    here = in_world(queries, vec(character.position))
    for slot in solids_of(queries):
        if not character.grounded and has_moved_since(queries, character, slot):
            motion = y_up(queries, last_motion(queries, slot, here))
            if length(sub(motion if drift[1] != 0.0 else flat(motion), drift)) < length(drift):
                set_aside(queries, slot)


@inline
def is_turning(queries: Record) -> bool:
    """Whether the character turns with its platform in this move."""
    return quaternion(queries.rotation) != quaternion(body_at(queries, queries.slot).rotation)


@subkernel
def keep_turn_if_free(queries: Record, character: Record) -> None:
    """Take back the turn with the platform if it has swung a corner of the character into something still."""
    set_aside_travellers(queries, character)
    collect_at(queries, character, on_stack(1, CONTACTS)[0], vec(character.position), 0.0)
    bring_back(queries)
    if character.clearance < 0.0:
        put_quaternion(queries.rotation, body_at(queries, queries.slot).rotation)
        put_quaternion(character.rotation, queries.rotation)
    character.clearance = np.inf


@subkernel
def last_motion(queries: Record, slot: int, point: Vector) -> Vector:
    """How far a point of a body went when the body was last posed. Both are in world axes."""
    history = history_of(queries, slot)
    return motion_at(point, history.position, history.rotation, body_at(queries, whole_at(queries, slot)))


@inline
def _onto_tilted_platform(queries: Record, character: Record, carry: Vector) -> Vector:
    """The carry, with the rise at which the upright character rests on a platform that has tilted under it.

    Depenetration would push it along the normal instead, and so make it drift on a deck that rocks.
    """
    ground, half = character.ground, character.shape.half
    reach = ground.tilt * flat_length(vec(half)) / ground.normal[1] ** 2 + character.skin
    start = advance(add(vec(character.position), carry), UP, reach)
    hit = sweep_body(queries, ground.body, start, (0.0, -2.0 * reach, 0.0), character.skin)
    is_rest = hit.blocked and not hit.inside and is_walkable(character, hit.normal)
    return advance(carry, UP, reach * (1.0 - 2.0 * hit.fraction)) if is_rest else carry


@inline
def _push_of_movers(queries: Record, character: Record, carry: Vector) -> Vector:
    """What must be added to the carry to stay on this side of each body that has just travelled.

    The sweep is made in that body's own frame, so no speed takes it through.
    """
    push = ZERO
    for slot in solids_of(queries):
        body = body_at(queries, slot)
        if not body.travels or whole_at(queries, slot) == character.ground.body:
            continue
        travel = y_up(queries, vec(history_of(queries, slot).travel))
        relative = sub(add(carry, push), travel)
        if length(relative) > tol.NEGLIGIBLE:
            hit = sweep_body(
                queries, slot, add(vec(character.position), travel), relative, sweep_margin(character)
            )
            if not body.one_way or (is_walkable(character, hit.normal) and not hit.inside):
                push = advance(push, hit.normal, max(-dot(relative, hit.normal), 0.0) * (1.0 - hit.fraction))
    return push


@inline
def _set_aside_pushers(queries: Record, character: Record, carry: Vector) -> None:
    """Leave out what has just travelled otherwise than the character was carried, and the riders yet to follow."""
    for slot in solids_of(queries):
        body, travel = body_at(queries, slot), y_up(queries, vec(history_of(queries, slot).travel))
        if body.waits or (body.travels and length(sub(travel, carry)) > slop(character)):
            set_aside(queries, slot)


@subkernel
def _slide(queries: Record, character: Record, motion: Vector) -> Vector:
    """Go by `motion`, sliding along what is not set aside, and bring that back. Returns what was lost."""
    end, planes = add(vec(character.position), motion), clear(on_stack(1, PLANES)[0])
    for _ in range(tol.MAX_CARRY_SLIDES):
        if motion == ZERO:
            break
        hit = sweep(queries, character, motion)
        put(character.position, advance(vec(character.position), motion, hit.fraction))
        add_plane(planes, hit.normal, 0.0)
        motion = solve_planes(scale(motion, 1.0 - hit.fraction), planes, tol.NEGLIGIBLE)[0]
    if length(motion) > tol.NEGLIGIBLE:
        remark(queries, Limit.CARRY_SLIDES)
    bring_back(queries)
    return sub(end, vec(character.position))
