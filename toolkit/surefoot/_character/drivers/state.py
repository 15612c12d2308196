"""What a character remembers between moves: how a move starts from that, and how its result is stored."""

import numpy as np

from surefoot._character.rules import tolerances as tol
from surefoot._character.rules.channel import body_at, in_world, y_up
from surefoot._character.rules.measures import NOTHING, UP, flat, flat_length
from surefoot._character.rules.records import VECTOR
from surefoot._character.rules.substeps import longest_unswept
from surefoot._kernels import (
    ZERO,
    Record,
    Vector,
    add,
    axes_of,
    inline,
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
from surefoot._world.filters import block
from surefoot._world.poses import put_position

STATE = np.dtype(
    [
        ("vertical_speed", "f8"),
        ("velocity", *VECTOR),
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


@subkernel
def start_move(
    queries: Record,
    character: Record,
    settings: Record,
    state: Record,
    shape: Record,
    velocity: Vector,
    dt: float,
) -> None:
    """Fill in `character` for a move of the body in `queries.slot`. `shape` is its row of `BOUNDS`."""
    body, request, used = body_at(queries, queries.slot), character.request, character.used
    _take_settings(queries, character, settings)
    _take_shape(queries, character, body, shape)
    velocity = y_up(queries, velocity)
    request.dt, request.was_grounded = dt, state.grounded
    request.rise = velocity[1] if abs(velocity[1]) > tol.LEVEL_VELOCITY * flat_length(velocity) else 0.0
    put(request.velocity, flat(velocity))
    put(request.start, y_up(queries, vec(body.position)))
    put(character.position, vec(request.start))
    put(character.displaced, ZERO)
    character.time_left, character.clearance = dt, np.inf
    character.vertical_speed = character.mean_rise = state.vertical_speed
    character.grounded, character.in_the_open = state.grounded, state.in_the_open
    character.wedged = character.crushed = False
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
    shape.longest_unswept = longest_unswept(character.skin, bounds.radius)
    put_row(shape.edges, 0, y_up(queries, scale(axes[0], bounds.half[0])))
    put_row(shape.edges, 1, y_up(queries, scale(axes[across], bounds.half[across])))


@inline
def _take_ground(queries: Record, character: Record, body: Record, state: Record) -> None:
    """Recall the ground, and work out how far it has carried the character's feet since the last move."""
    ground, carry = character.ground, ZERO
    ground.body, ground.is_guessed = NOTHING, False
    is_there = (
        state.ground_slot < queries.body_count and body_at(queries, state.ground_slot).id == state.ground_id
    )
    if state.grounded and is_there:
        platform, ground.body = body_at(queries, state.ground_slot), state.ground_slot
        was, now = axes_of(state.ground_rotation), axes_of(platform.rotation)
        if block(body, platform):
            carry = sub(vec(platform.position), vec(state.ground_position))
            if was != now:
                sole = in_world(queries, sub(vec(character.position), (0.0, character.shape.half[1], 0.0)))
                lever = sub(sole, vec(state.ground_position))
                carry = add(carry, sub(to_world(now, to_local(was, lever)), lever))
    put(character.carry, y_up(queries, carry))
    put(ground.point, y_up(queries, add(vec(state.ground_point), carry)))
    put(ground.normal, y_up(queries, vec(state.ground_normal)) if state.grounded else UP)
    put(ground.slope, y_up(queries, vec(state.slope)) if state.grounded else UP)


@subkernel
def commit_move(queries: Record, character: Record, passing: Record, state: Record, is_passive: bool) -> None:
    """Store the result of a move of the body in `queries.slot`. Nothing has been changed before this.

    A passive move, in which an `update` only carries and pushes the character, leaves its `velocity` alone.
    """
    body, ground, request = body_at(queries, queries.slot), character.ground, character.request
    put_position(body, in_world(queries, vec(character.position)))
    state.vertical_speed, state.crushed = character.vertical_speed, character.crushed
    state.grounded, state.in_the_open = character.grounded or character.wedged, character.in_the_open
    if not is_passive:
        own = sub(sub(vec(character.position), vec(request.start)), vec(character.displaced))
        put(
            state.velocity,
            in_world(queries, scale(own, 1.0 / request.dt)) if request.dt > tol.ROUNDING else ZERO,
        )
    put(state.ground_point, in_world(queries, vec(ground.point)) if state.grounded else ZERO)
    put(state.ground_normal, in_world(queries, vec(ground.normal)) if state.grounded else ZERO)
    put(state.slope, in_world(queries, vec(ground.slope)) if state.grounded else ZERO)
    state.ground_id = 0
    if state.grounded and ground.body != NOTHING:
        platform = body_at(queries, ground.body)
        state.ground_slot, state.ground_id, body.ground = ground.body, platform.id, platform.id
        put(state.ground_position, vec(platform.position))
        put_quaternion(state.ground_rotation, platform.rotation)
    for k in range(tol.MAX_PASSING):
        state.passing[k] = passing.items[k] if k < passing.count else 0
