"""Start a batch of moves, and share out what the broadphase finds near them."""

import numpy as np

from surefoot._character.records import SETTINGS
from surefoot._character.rounds.job import candidates_of, in_world, job_at, move_of, rows_of, state_of, y_up
from surefoot._character.rules.measures import TREAD, UP, flat, flat_length
from surefoot._character.rules.questions import START
from surefoot._character.rules.shoves import push_limit
from surefoot._character.rules.strides import longest_glide
from surefoot._kernels import (
    ZERO,
    Record,
    Table,
    Vector,
    add,
    array_at,
    axes_of,
    inline,
    kernel,
    length,
    put,
    put_row,
    row,
    scale,
    sub,
    subkernel,
    to_local,
    to_world,
    turned_extent,
    vec,
    vmax,
    vmin,
)
from surefoot._world.answers import is_in_broadphase
from surefoot._world.bodies import BOUNDS, box_around, put_box
from surefoot._world.filters import block, report, sort_by_id


@kernel
def begin(
    address: int,
    rows: Table,
    bounds: Table,
    states: Table,
    settings: int,
    slots: Table,
    members: Table,
    velocities: Table,
    dt: float,
    sees_own_group: bool,
    is_settling: bool,
    boxes: Table,
    known: Table,
) -> bool:
    """Prepare a move for each of `members`, and write the box that it cannot leave.

    Returns whether the box `known` holds them all.
    """
    job, is_known = job_at(address), True
    job.bounds = bounds.ctypes.data
    job.rows, job.row_count, job.states = rows.ctypes.data, len(rows), states.ctypes.data
    job.count = job.active_count = len(members)
    job.sees_own_group, job.is_settling, job.is_gathered = sees_own_group, is_settling, False
    job.asked[0] = job.asked[1] = job.asked[2] = 0
    for k in range(len(members)):
        m, index = move_of(job, k), members[k]
        array_at(job.active, job.count, np.int32)[k] = k
        m.index, m.slot = index, slots[index]
        _take_settings(job, m, array_at(settings, 1, SETTINGS)[0], rows[m.slot], bounds[rows[m.slot].shape])
        _take_state(job, m, rows[m.slot], y_up(job, row(velocities, index)), dt)
        _take_ground(job, m, rows)
        lower, upper = _reach(m)
        lower, upper = in_world(job, lower), in_world(job, upper)
        put_box(boxes, k, lower, upper)
        put_row(m.box, 0, lower)
        put_row(m.box, 1, upper)
        is_known &= min(vmin(sub(lower, row(known, 0)), sub(row(known, 1), upper))) >= 0.0
    return is_known


@inline
def _take_settings(job: Record, m: Record, settings: Record, body: Record, shape: Record) -> None:
    m.step_height, m.least_up, m.grade = settings.step_height, settings.least_up, settings.grade
    m.snap_distance, m.skin, m.gravity = settings.snap_distance, settings.skin, settings.gravity
    m.slide_push, m.tolerance, m.knows_surfaces = settings.slide_push, job.tolerance, job.knows_surfaces
    m.hair = min(max(job.tolerance, 1e-5), 0.05 * m.skin)
    axes, rounding = axes_of(body.rotation), (shape.radius, shape.radius, shape.radius)
    put(m.half, y_up(job, add(turned_extent(axes, vec(shape.half)), rounding)))
    m.radius = min(shape.half[0], shape.half[3 - job.up]) + shape.radius
    m.glide = longest_glide(m, shape.radius)
    put_row(m.edges, 0, y_up(job, scale(axes[0], shape.half[0])))
    put_row(m.edges, 1, y_up(job, scale(axes[3 - job.up], shape.half[3 - job.up])))


@inline
def _take_state(job: Record, m: Record, body: Record, velocity: Vector, dt: float) -> None:
    state = state_of(job, m)
    put(m.wish, flat(velocity))
    put(m.start, y_up(job, vec(body.position)))
    put(m.position, vec(m.start))
    put(m.shoved, ZERO)
    put(m.last_stride, ZERO)
    # Turning a level velocity can leave a vertical part of 1e-16, which is no wish to leave the ground.
    m.rise = velocity[1] if abs(velocity[1]) > 1e-6 * flat_length(velocity) else 0.0
    m.dt, m.time_left, m.vertical, m.vertical_speed = dt, dt, state.vertical_speed, state.vertical_speed
    m.was_grounded = m.grounded = state.grounded
    m.in_the_open, m.step, m.nearest, m.is_sure = state.in_the_open, START, np.inf, True
    m.has_landed = m.wedged = m.crushed = m.has_moved = m.hopping = m.ground_is_guessed = False
    m.push_left = push_limit(m)
    m.asks_contacts = m.asks_sweep = False
    m.touch_count = m.strides = m.stalls = m.corrections = m.pushes = m.drops = m.refusals = 0
    m.passing_count = m.retreats = m.ray_count = m.rounds = m.bump_count = m.trail_count = 0


@inline
def _take_ground(job: Record, m: Record, rows: Table) -> None:
    """Recall the ground, and work out how it has carried the character's feet since."""
    state, m.ground = state_of(job, m), -1
    point, normal, carry = vec(state.ground_point), vec(state.ground_normal), ZERO
    if state.grounded and state.ground_slot < len(rows) and rows[state.ground_slot].id == state.ground_id:
        ground, m.ground = rows[state.ground_slot], state.ground_slot
        was, now = axes_of(state.ground_rotation), axes_of(ground.rotation)
        if block(rows[m.slot], ground):
            carry = sub(vec(ground.position), vec(state.ground_position))
            if was != now:
                foot = sub(
                    in_world(job, sub(vec(m.start), (0.0, m.half[1], 0.0))), vec(state.ground_position)
                )
                carry = add(carry, sub(to_world(now, to_local(was, foot)), foot))
    put(m.carry, y_up(job, carry))
    put(m.ground_point, y_up(job, add(point, carry)))
    put(m.ground_normal, y_up(job, normal) if state.grounded else UP)
    put(m.last_normal, vec(m.ground_normal))
    put(m.slope, y_up(job, vec(state.slope)) if state.grounded else UP)


@inline
def _reach(m: Record) -> tuple[Vector, Vector]:
    """Sliding can turn motion in any direction, but makes it no longer."""
    across = flat_length(vec(m.wish)) * m.dt
    falling = (abs(m.rise) + abs(m.vertical_speed) + m.gravity * m.dt) * m.dt
    sideways = across + falling + length(vec(m.carry)) + m.push_left + TREAD + 4.0 * m.skin
    # Strides on the ground also climb and descend, by a slope or a step each.
    vertical = sideways + (1.0 + across / TREAD) * max(m.step_height, m.snap_distance) + across * m.grade
    reach, end = add(vec(m.half), (sideways, vertical, sideways)), add(vec(m.start), vec(m.carry))
    return sub(vmin(vec(m.start), end), reach), add(vmax(vec(m.start), end), reach)


@inline
def _is_within_reach(job: Record, m: Record, other: Record) -> bool:
    """A broadphase may give more than was asked for. Triggers would cost time, and one-way bodies change the path."""
    lower, upper = box_around(
        array_at(job.bounds, other.shape + 1, BOUNDS)[other.shape], vec(other.position), other.rotation
    )
    return max(vmax(sub(lower, row(m.box, 1)), sub(row(m.box, 0), upper))) <= 0.0


@subkernel
def gather(job: Record, found: Table) -> bool:
    """Give each move its candidates: the solids, and then the triggers. False if `found` is malformed."""
    rows, candidates = rows_of(job), candidates_of(job)
    count, end = 0, 0
    for k in range(job.count):
        m, first = move_of(job, k), end
        me = rows[m.slot]
        while end < len(found) and found[end, 0] == k:
            if not is_in_broadphase(rows, found[end, 1]):
                return False
            end += 1
        for triggers in (False, True):
            start = count
            for j in range(first, end):
                other = rows[found[j, 1]]
                wanted = (other.trigger and report(me, other)) if triggers else block(me, other)
                if wanted and (triggers or other.one_way):
                    wanted = _is_within_reach(job, m, other)
                if wanted and (other.owner != me.owner or job.sees_own_group):
                    m.glide *= not other.one_way  # only a sweep can tell which side it was entered from
                    candidates[count] = found[j, 1]
                    count += 1
            if count - start > 1:
                count = sort_by_id(rows, candidates, start, count)
            if triggers:
                m.first_trigger, m.triggers = start, count - start
            else:
                m.first, m.solids = start, count - start
    job.is_gathered = True
    return end == len(found)
