"""Store the result of a move. Nothing has been changed before this."""

from surefoot._character.rules import tolerances as tol
from surefoot._character.rules.channel import body_at, history_of, in_world, whole_at, y_up
from surefoot._character.rules.measures import NOTHING, is_squeezed
from surefoot._character.rules.momentum import belt_velocity, without_belt
from surefoot._character.rules.platforms import last_motion
from surefoot._character.rules.records import CARRIED, OWN, PASSIVE
from surefoot._character.rules.travel import own_travel
from surefoot._geometry.checks import MAX_COORDINATE
from surefoot._kernels import (
    ZERO,
    Record,
    Vector,
    add,
    advance,
    array_at,
    inline,
    put,
    put_quaternion,
    scale,
    sub,
    subkernel,
    vec,
    vmax,
    vmin,
)
from surefoot._kernels.quaternions import quaternion
from surefoot._world.bodies import FRAME, ROW
from surefoot._world.poses import HISTORY, pose_children, put_position, put_rotation

_FARTHEST = (MAX_COORDINATE,) * 3
"""A character that falls for hours stops here."""


@subkernel
def commit_move(queries: Record, character: Record, passing: Record, state: Record, epoch: int) -> bool:
    """Store the move of the character that is selected. Returns whether it has moved under another."""
    rows, kind = array_at(queries.bodies, queries.body_count, ROW), character.request.kind
    body, start = rows[queries.slot], vec(rows[queries.slot].position)
    if queries.is_tilted:  # by the difference, or turning there and back would move a character that is still
        end = add(start, in_world(queries, sub(vec(character.position), y_up(queries, start))))
    else:
        end = in_world(queries, vec(character.position))
    put_position(body, vmax(vmin(end, _FARTHEST), scale(_FARTHEST, -1.0)))
    has_moved = start != vec(body.position) or quaternion(character.rotation) != quaternion(body.rotation)
    put_rotation(body, quaternion(character.rotation))
    carries = has_moved and body.carries
    if has_moved and body.is_linked:
        carries |= pose_children(rows, array_at(queries.history, len(rows), HISTORY), epoch, queries.slot)
    state.crushed = character.crushed or (kind == PASSIVE and state.crushed)
    state.vertical_speed, state.in_the_open = character.vertical_speed, character.in_the_open
    if kind == PASSIVE and not character.request.was_grounded and not character.grounded:
        put(character.momentum.carried, add(vec(character.momentum.carried), vec(character.displaced)))
    _store_ground(queries, character, state, body)
    if kind == CARRIED:
        body.waits, body.travels = False, has_moved
        put(history_of(queries, queries.slot).travel, sub(vec(body.position), start))
        return False
    state.separation = 0.0 if is_squeezed(character) else min(character.clearance - character.skin, 0.0)
    for k in range(tol.MAX_PASSING):
        state.passing[k] = passing.items[k] if k < passing.count else 0
    if kind == OWN:
        _store_readings(queries, character, state)
        state.epoch, state.dt = epoch, character.request.dt
    return carries


@inline
def _store_ground(queries: Record, character: Record, state: Record, body: Record) -> None:
    ground, momentum, stood_on = character.ground, character.momentum, state.ground_id
    state.grounded = character.grounded or character.wedged
    body.stands, state.ground_id, state.ground_triangle = state.grounded and not state.crushed, 0, 0
    put(state.ground_point, in_world(queries, vec(ground.point)) if state.grounded else ZERO)
    put(state.ground_normal, in_world(queries, vec(ground.normal)) if state.grounded else ZERO)
    put(state.slope, in_world(queries, vec(ground.slope)) if state.grounded else ZERO)
    put(state.carried, in_world(queries, vec(momentum.carried)))
    put(
        state.platform_velocity,
        in_world(queries, vec(momentum.ground_velocity if state.grounded else momentum.inherited)),
    )
    put(state.ahead, ZERO if state.grounded else in_world(queries, vec(momentum.ahead)))
    if not state.grounded and momentum.last_ground != NOTHING:
        _store_pose_of_ground(state, body_at(queries, momentum.last_ground))
    if not state.grounded or ground.body == NOTHING:
        return
    slot = whole_at(queries, ground.body)
    platform = body_at(queries, slot)
    state.ground_slot, state.ground_id, body.ground = slot, platform.id, platform.id
    state.ground_triangle = ground.triangle + 1
    if body_at(queries, ground.body).part != FRAME:
        state.ground_part = body_at(queries, ground.body).part
    _store_pose_of_ground(state, platform)
    if not platform.carries:  # written once, or threads would contend for the level's row
        platform.carries = True
    if platform.id != stood_on:
        put(state.carried, ZERO)
        put(state.platform_velocity, _velocity_of_new_ground(queries, character, state))


@inline
def _store_pose_of_ground(state: Record, platform: Record) -> None:
    put(state.ground_position, vec(platform.position))
    put_quaternion(state.ground_rotation, platform.rotation)


@inline
def _velocity_of_new_ground(queries: Record, character: Record, state: Record) -> Vector:
    """The velocity of what the character has just stepped or landed on, from how that was last posed."""
    history, dt = history_of(queries, state.ground_slot), character.request.dt
    velocity = in_world(queries, belt_velocity(queries, character.ground))
    if dt > tol.ROUNDING and 0 < state.epoch <= history.epoch:
        return advance(velocity, last_motion(queries, state.ground_slot, vec(state.ground_point)), 1.0 / dt)
    return velocity


@inline
def _store_readings(queries: Record, character: Record, state: Record) -> None:
    readings, dt = character.readings, character.request.dt
    velocity = scale(own_travel(character), 1.0 / dt) if dt > tol.ROUNDING else ZERO
    if vec(character.momentum.belt) != ZERO:
        velocity = without_belt(character, velocity)
    put(state.velocity, in_world(queries, velocity))
    state.on_wall, state.on_ceiling, state.sliding = readings.on_wall, readings.on_ceiling, readings.sliding
    state.step_offset = readings.step_offset
