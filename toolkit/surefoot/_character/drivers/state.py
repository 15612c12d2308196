"""What a character remembers between moves: how a move starts from that, and how its result is stored."""

import numpy as np

from surefoot._character.rules import tolerances as tol
from surefoot._character.rules.channel import body_at, history_of, in_world, y_up
from surefoot._character.rules.measures import (
    NOTHING,
    UP,
    at_height,
    flat,
    flat_length,
    ground_height,
    is_squeezed,
    is_walkable,
)
from surefoot._character.rules.records import CARRIED, OWN, PASSIVE, VECTOR
from surefoot._character.rules.substeps import longest_unswept
from surefoot._character.rules.travel import own_travel
from surefoot._kernels import (
    ZERO,
    Record,
    Table,
    Vector,
    add,
    array_at,
    axes_of,
    inline,
    length,
    put,
    put_quaternion,
    put_row,
    scale,
    sub,
    subkernel,
    to_local,
    to_world,
    turned_extent,
    vec,
)
from surefoot._world.bodies import ROW
from surefoot._world.filters import block
from surefoot._world.poses import motion_at, put_position

STATE = np.dtype(
    [
        ("vertical_speed", "f8"),
        ("velocity", *VECTOR),
        ("separation", "f8"),  # how far into its skin its own movement has left it, as zero or less
        ("grounded", "?"),
        ("crushed", "?"),
        ("in_the_open", "?"),
        ("ground_slot", "i4"),
        ("ground_id", "i8"),
        ("ground_point", *VECTOR),
        ("ground_normal", *VECTOR),
        ("slope", *VECTOR),
        ("ground_position", *VECTOR),  # where the ground's body was, which shows how it has moved since
        ("ground_rotation", "f8", 4),
        ("passing", "i8", tol.MAX_PASSING),  # the ids of the one-way bodies that it is passing through
    ],
    align=True,
)
"""All that a character remembers besides its pose, in world axes. The fields' names are part of the stored format."""

Order = tuple[float, int, float]
"""What is the same for all the moves of a call: `dt`, their kind, and the farthest that a timed move has just gone."""


@subkernel
def start_move(
    queries: Record,
    character: Record,
    settings: Record,
    state: Record,
    shape: Record,
    velocity: Vector,
    order: Order,
) -> None:
    """Fill in `character` for a move of the body in `queries.slot`. `shape` is its row of `BOUNDS`."""
    body, request, used = body_at(queries, queries.slot), character.request, character.used
    _take_settings(queries, character, settings)
    _take_shape(queries, character, body, shape)
    velocity = y_up(queries, velocity)
    request.dt, request.kind, request.pusher_reach = order
    request.was_grounded, request.separation = state.grounded, state.separation
    request.rise = velocity[1] if abs(velocity[1]) > tol.LEVEL_VELOCITY * flat_length(velocity) else 0.0
    put(request.velocity, flat(velocity))
    put(request.start, y_up(queries, vec(body.position)))
    put(character.position, vec(request.start))
    put(character.displaced, ZERO)
    character.time_left, character.clearance = request.dt, np.inf
    character.vertical_speed = character.mean_rise = state.vertical_speed
    character.grounded, character.in_the_open = state.grounded, state.in_the_open
    character.wedged = character.crushed = character.is_making_way = False
    used.substeps = used.stalls = used.retreats = used.corrections = used.pushes = used.refused_steps = 0
    used.push_distance = 0.0
    _take_ground(queries, character, body, state)


@inline
def _take_settings(queries: Record, character: Record, settings: Record) -> None:
    character.step_height, character.snap_distance = settings.step_height, settings.snap_distance
    character.cos_max_slope, character.tan_max_slope = settings.cos_max_slope, settings.tan_max_slope
    character.skin, character.gravity, character.slide_push = (
        settings.skin,
        settings.gravity,
        settings.slide_push,
    )
    character.epsilon = min(max(queries.tolerance, tol.LEAST_EPSILON), tol.EPSILON_SHARE * settings.skin)


@inline
def _take_shape(queries: Record, character: Record, body: Record, bounds: Record) -> None:
    shape, axes, across = character.shape, axes_of(body.rotation), 3 - queries.up
    rounding = (bounds.radius, bounds.radius, bounds.radius)
    put(shape.half, y_up(queries, add(turned_extent(axes, vec(bounds.half)), rounding)))
    shape.radius = min(bounds.half[0], bounds.half[across]) + bounds.radius
    shape.rounding, shape.longest_unswept = bounds.radius, longest_unswept(character.skin, bounds.radius)
    put_row(shape.edges, 0, y_up(queries, scale(axes[0], bounds.half[0])))
    put_row(shape.edges, 1, y_up(queries, scale(axes[across], bounds.half[across])))


@inline
def _take_ground(queries: Record, character: Record, body: Record, state: Record) -> None:
    """Recall the ground, and work out how far it has carried the point under the character since the last move."""
    ground, rows = character.ground, array_at(queries.bodies, queries.body_count, ROW)
    ground.body, ground.is_guessed, ground.tilt = ground_of(rows, state), False, 0.0
    put(character.carry, ZERO)
    put(ground.point, y_up(queries, vec(state.ground_point)))
    put(ground.normal, y_up(queries, vec(state.ground_normal)) if state.grounded else UP)
    put(ground.slope, y_up(queries, vec(state.slope)) if state.grounded else UP)
    if not is_left_behind(rows, body, state):
        return
    platform, point, centre = rows[ground.body], vec(state.ground_point), vec(character.position)
    underfoot = in_world(queries, at_height(centre, ground_height(character, centre)))
    put(
        character.carry,
        y_up(queries, motion_at(underfoot, state.ground_position, state.ground_rotation, platform)),
    )
    put(
        ground.point,
        y_up(queries, add(point, motion_at(point, state.ground_position, state.ground_rotation, platform))),
    )
    was, now = axes_of(state.ground_rotation), axes_of(platform.rotation)
    normal = y_up(queries, to_world(now, to_local(was, vec(state.ground_normal))))
    tilt = length(sub(normal, vec(ground.normal)))
    if tilt > tol.NEGLIGIBLE and is_walkable(character, normal):
        ground.tilt = tilt
        put(ground.normal, normal)


@inline
def ground_of(rows: Table, state: Record) -> int:
    """The slot of what a character stands on, or `NOTHING` if it is in the air or that has been removed."""
    is_there = state.grounded and state.ground_id > 0 and state.ground_slot < len(rows)
    return state.ground_slot if is_there and rows[state.ground_slot].id == state.ground_id else NOTHING


@subkernel
def is_left_behind(rows: Table, body: Record, state: Record) -> bool:
    """Whether what a character stands on has moved since the character last did."""
    if ground_of(rows, state) == NOTHING:
        return False
    platform = rows[state.ground_slot]
    has_moved = vec(platform.position) != vec(state.ground_position)
    for part in range(4):
        has_moved |= platform.rotation[part] != state.ground_rotation[part]
    return has_moved and block(body, platform)


@subkernel
def commit_move(queries: Record, character: Record, passing: Record, state: Record) -> bool:
    """Store the result of a move of the body in `queries.slot`. Nothing has been changed before this.

    Returns whether it has moved under another character.
    """
    body, ground, request = body_at(queries, queries.slot), character.ground, character.request
    position = in_world(queries, vec(character.position))
    travel = sub(position, vec(body.position))
    put_position(body, position)
    state.crushed = character.crushed or (request.kind == PASSIVE and state.crushed)
    state.vertical_speed, state.in_the_open = character.vertical_speed, character.in_the_open
    state.grounded = character.grounded or character.wedged
    body.stands = state.grounded and not state.crushed
    put(state.ground_point, in_world(queries, vec(ground.point)) if state.grounded else ZERO)
    put(state.ground_normal, in_world(queries, vec(ground.normal)) if state.grounded else ZERO)
    put(state.slope, in_world(queries, vec(ground.slope)) if state.grounded else ZERO)
    state.ground_id = 0
    if state.grounded and ground.body != NOTHING:
        platform = body_at(queries, ground.body)
        state.ground_slot, state.ground_id, body.ground = ground.body, platform.id, platform.id
        put(state.ground_position, vec(platform.position))
        put_quaternion(state.ground_rotation, platform.rotation)
        if not platform.carries:  # written once, or threads would contend for the level's row
            platform.carries = True
    if request.kind == CARRIED:
        body.waits, body.travels = False, travel != ZERO
        put(history_of(queries, queries.slot).travel, travel)
        return False
    state.separation = 0.0 if is_squeezed(character) else min(character.clearance - character.skin, 0.0)
    if request.kind == OWN:
        velocity = scale(own_travel(character), 1.0 / request.dt) if request.dt > tol.ROUNDING else ZERO
        put(state.velocity, in_world(queries, velocity))
    for k in range(tol.MAX_PASSING):
        state.passing[k] = passing.items[k] if k < passing.count else 0
    return body.carries and travel != ZERO
