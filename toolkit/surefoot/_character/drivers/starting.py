"""Start a move from a character's pose and state."""

import numpy as np

from surefoot._character.drivers.state import Order, ground_of, is_flying_behind, is_left_behind
from surefoot._character.rules import tolerances as tol
from surefoot._character.rules.channel import body_at, in_world, y_up
from surefoot._character.rules.measures import (
    NOTHING,
    UP,
    along_slope,
    at_height,
    flat,
    flat_length,
    ground_height,
    is_walkable,
)
from surefoot._character.rules.momentum import reckon_momentum
from surefoot._character.rules.records import CARRIED
from surefoot._character.rules.substeps import longest_unswept
from surefoot._kernels import (
    ZERO,
    Record,
    Table,
    Vector,
    add,
    array_at,
    axes_of,
    dot,
    inline,
    length,
    put,
    put_quaternion,
    scale,
    sub,
    subkernel,
    to_local,
    to_world,
    vec,
)
from surefoot._kernels.quaternions import compose, conjugate, quaternion
from surefoot._kernels.vectors import put_axes, put_row, turned_extent
from surefoot._world.bodies import ROW
from surefoot._world.poses import motion_at


@subkernel
def select(queries: Record, slot: int) -> None:
    """Make `queries` those of the character in a slot, with the rules' y along its up."""
    body = body_at(queries, slot)
    queries.slot = slot
    queries.is_tilted = max(abs(body.rotation[0]), abs(body.rotation[3 - queries.up])) > tol.UPRIGHT_ROTATION
    if queries.is_tilted:
        x, y, z = axes_of(body.rotation)
        put_axes(queries.axes, (x, y, z) if queries.up == 1 else (y, z, x))


@subkernel
def start_move(
    queries: Record,
    character: Record,
    settings: Record,
    state: Record,
    bounds: Table,
    velocity: Vector,
    order: Order,
) -> None:
    """Fill in `character` for a move of the one that is selected."""
    body, request, used = body_at(queries, queries.slot), character.request, character.used
    _take_settings(queries, character, settings)
    velocity = y_up(queries, velocity)
    request.dt, request.kind, request.pusher_reach = order.dt, order.kind, order.pusher_reach
    request.was_grounded, request.separation = state.grounded, state.separation
    request.rise = velocity[1] if abs(velocity[1]) > tol.LEVEL_VELOCITY * flat_length(velocity) else 0.0
    put(request.velocity, flat(velocity))
    put(request.start, y_up(queries, vec(body.position)))
    put(character.position, vec(request.start))
    put(character.displaced, ZERO)
    put_quaternion(character.rotation, body.rotation)
    character.time_left, character.clearance = order.dt, np.inf
    character.vertical_speed = character.mean_rise = state.vertical_speed
    character.grounded, character.in_the_open = state.grounded, state.in_the_open
    character.wedged = character.crushed = character.is_making_way = character.has_stepped = False
    used.substeps = used.stalls = used.retreats = used.corrections = used.pushes = used.refused_steps = 0
    used.push_distance = 0.0
    _take_ground(queries, character, state)
    if is_left_behind(array_at(queries.bodies, queries.body_count, ROW), body, state):
        _take_platform_motion(queries, character, state)
    _take_shape(queries, character, bounds[body.shape])
    _take_momentum(queries, character, state)


@inline
def _take_settings(queries: Record, character: Record, settings: Record) -> None:
    character.step_height, character.snap_distance = settings.step_height, settings.snap_distance
    character.cos_max_slope, character.tan_max_slope = settings.cos_max_slope, settings.tan_max_slope
    character.skin, character.gravity = settings.skin, settings.gravity
    character.slide_push, character.push_mask = settings.slide_push, settings.push_mask
    character.inherit_velocity, character.turn_with_ground = (
        settings.inherit_velocity,
        settings.turn_with_ground,
    )
    character.epsilon = min(max(queries.tolerance, tol.LEAST_EPSILON), tol.EPSILON_SHARE * settings.skin)


@inline
def _take_shape(queries: Record, character: Record, bounds: Record) -> None:
    shape, across, rounding = character.shape, 3 - queries.up, (bounds.radius, bounds.radius, bounds.radius)
    x, y, z = axes_of(character.rotation)
    axes = y_up(queries, x), y_up(queries, y), y_up(queries, z)
    put(shape.half, add(turned_extent(axes, vec(bounds.half)), rounding))
    shape.radius = min(bounds.half[0], bounds.half[across]) + bounds.radius
    shape.rounding, shape.longest_unswept = bounds.radius, longest_unswept(character.skin, bounds.radius)
    put_row(shape.edges, 0, scale(axes[0], bounds.half[0]))
    put_row(shape.edges, 1, scale(axes[across], bounds.half[across]))


@inline
def _take_ground(queries: Record, character: Record, state: Record) -> None:
    """Recall the ground. What a new up direction has made too steep no longer holds the character."""
    ground, normal, slope = (
        character.ground,
        y_up(queries, vec(state.ground_normal)),
        y_up(queries, vec(state.slope)),
    )
    ground.body = ground_of(array_at(queries.bodies, queries.body_count, ROW), state)
    ground.triangle, ground.is_guessed, ground.tilt = state.ground_triangle - 1, False, 0.0
    character.grounded &= normal[1] >= tol.TURNED_AWAY * character.cos_max_slope
    put(character.carry, ZERO)
    put(ground.point, y_up(queries, vec(state.ground_point)))
    put(ground.normal, normal if character.grounded else UP)
    put(
        ground.slope,
        slope if character.grounded and slope[1] >= tol.TURNED_AWAY * character.cos_max_slope else UP,
    )


@inline
def _take_platform_motion(queries: Record, character: Record, state: Record) -> None:
    """Work out how far the ground has carried the point under the character, and how it has turned."""
    ground, centre, point = character.ground, vec(character.position), vec(state.ground_point)
    platform, was_at, was_turned = body_at(queries, ground.body), state.ground_position, state.ground_rotation
    underfoot = in_world(queries, at_height(centre, ground_height(character, centre)))
    put(character.carry, y_up(queries, motion_at(underfoot, was_at, was_turned, platform)))
    put(ground.point, y_up(queries, add(point, motion_at(point, was_at, was_turned, platform))))
    if quaternion(was_turned) == quaternion(platform.rotation):
        return
    on_platform = to_local(axes_of(was_turned), vec(state.ground_normal))
    normal = y_up(queries, to_world(axes_of(platform.rotation), on_platform))
    tilt = length(sub(normal, vec(ground.normal)))
    if tilt > tol.NEGLIGIBLE and is_walkable(character, normal):
        ground.tilt = tilt
        put(ground.normal, normal)
    up, turn = (
        in_world(queries, UP),
        compose(quaternion(platform.rotation), conjugate(quaternion(was_turned))),
    )
    twist = scale(up, dot(vec(turn), up))  # the part of the turn that is about the character's up
    if character.turn_with_ground and length(twist) > tol.ROUNDING:
        put_quaternion(
            character.rotation,
            compose((twist[0], twist[1], twist[2], turn[3]), quaternion(character.rotation)),
        )


@inline
def _take_momentum(queries: Record, character: Record, state: Record) -> None:
    momentum, kept, body = (
        character.momentum,
        y_up(queries, vec(state.platform_velocity)),
        body_at(queries, queries.slot),
    )
    put(momentum.carried, y_up(queries, vec(state.carried)))
    put(momentum.ahead, y_up(queries, vec(state.ahead)))
    put(momentum.ground_velocity, kept if character.grounded else ZERO)
    put(momentum.inherited, kept if character.inherit_velocity and not character.grounded else ZERO)
    momentum.epoch, momentum.last_ground, momentum.climb_rate = state.epoch, NOTHING, 0.0
    if character.inherit_velocity:
        walked = flat(y_up(queries, vec(state.velocity)))
        momentum.climb_rate = max(along_slope(walked, vec(character.ground.normal))[1], 0.0)
        if state.ground_slot < queries.body_count and body_at(queries, state.ground_slot).id == body.ground:
            momentum.last_ground = state.ground_slot
    reckon_momentum(queries, character)
    rows = array_at(queries.bodies, queries.body_count, ROW)
    if character.request.kind == CARRIED and is_flying_behind(rows, body, state):
        # It goes with the riders, so that neither blocks the other. Its own move makes up any difference.
        put(character.carry, sub(scale(vec(momentum.inherited), state.dt), vec(momentum.ahead)))
