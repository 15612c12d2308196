"""Store the results of a batch of moves, and find the triggers that they crossed."""

from surefoot._character.records import MAX_PASSING
from surefoot._character.rounds.job import bumps_of, in_world, job_at, move_of, rows_of, state_of, trail_of
from surefoot._kernels import (
    ZERO,
    Record,
    Table,
    inline,
    kernel,
    put,
    put_quaternion,
    scale,
    sub,
    subkernel,
    vec,
)
from surefoot._queries.packing import aim
from surefoot._scene.contact_events import (
    write_event,
)


@subkernel
def commit(job: Record) -> tuple[int, int]:
    """Nothing is stored before this. Returns the number of bumps, now in one run, and of trail segments."""
    rows, bumps, segments = rows_of(job), 0, 0
    for k in range(job.count):
        m = move_of(job, k)
        body, position = rows[m.slot], in_world(job, vec(m.position))
        body.dirty |= position != vec(body.position)
        put(body.position, position)
        _store_state(job, m, rows)
        for j in range(m.bump_count):
            bumps_of(job, 0)[bumps] = bumps_of(job, k)[j]
            bumps += 1
        if m.position[0] == m.start[0] and m.position[1] == m.start[1] and m.position[2] == m.start[2]:
            m.trail_count = 0
        segments += max(m.trail_count - 1, 0)
    return bumps, segments


@inline
def _store_state(job: Record, m: Record, rows: Table) -> None:
    state = state_of(job, m)
    state.vertical_speed, state.crushed, state.in_the_open = m.vertical_speed, m.crushed, m.in_the_open
    if not job.is_settling:
        own = sub(sub(vec(m.position), vec(m.start)), vec(m.shoved))
        put(state.velocity, in_world(job, scale(own, 1.0 / m.dt)) if m.dt > 1e-12 else ZERO)
    state.grounded = m.grounded or m.wedged
    put(state.ground_point, in_world(job, vec(m.ground_point)) if state.grounded else ZERO)
    put(state.ground_normal, in_world(job, vec(m.ground_normal)) if state.grounded else ZERO)
    put(state.slope, in_world(job, vec(m.slope)) if state.grounded else ZERO)
    state.ground_id = 0
    if state.grounded and m.ground >= 0:
        ground = rows[m.ground]
        state.ground_slot, state.ground_id = m.ground, ground.id
        put(state.ground_position, vec(ground.position))
        put_quaternion(state.ground_rotation, ground.rotation)
        rows[m.slot].ground = ground.id
    for k in range(MAX_PASSING):
        state.passing[k] = m.passing[k] if k < m.passing_count else 0


@kernel
def ask_crossings(address: int, queries: Table, movers: Table) -> int:
    """A sweep against the triggers for each segment of each path, and who makes it."""
    job, count = job_at(address), 0
    for k in range(job.count):
        m, trail = move_of(job, k), trail_of(job, k)
        for j in range(m.trail_count - 1):
            motion = sub(vec(trail[j + 1].at), vec(trail[j].at))
            if motion != ZERO:
                query, body, movers[count] = queries[count], rows_of(job)[m.slot], m.slot
                query.first, query.count, query.shape = m.first_trigger, m.triggers, body.shape
                query.every, query.escape, query.margin = True, False, 0.0
                put_quaternion(query.rotation, body.rotation)
                aim(query, vec(trail[j].at), motion)
                count += 1
    return count


@kernel
def note_crossings(rows: Table, movers: Table, hits: Table, order: Table, events: Table) -> None:
    for k in range(len(order)):
        hit = hits[order[k]]
        write_event(events[k], rows, movers[hit.query], hit.body, vec(hit.point), vec(hit.normal))
