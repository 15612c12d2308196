"""Write the questions that a move has left, and event what it bumped and where it has been."""

import math

import numpy as np

from surefoot._character.records import MAX_RAYS
from surefoot._character.rounds.job import (
    CONTACTS,
    MAX_BUMPS,
    MAX_TRAIL,
    RAYS,
    SWEEPS,
    bumps_of,
    in_world,
    rows_of,
    trail_of,
)
from surefoot._character.rounds.solids import put_last
from surefoot._character.rules.measures import UP
from surefoot._character.rules.questions import DONE
from surefoot._kernels import (
    Record,
    Table,
    array_at,
    cross,
    dot,
    inline,
    length,
    put,
    put_quaternion,
    row,
    scale,
    sub,
    subkernel,
    vec,
)
from surefoot._queries.packing import aim
from surefoot._scene.contact_events import (
    write_event,
)
from surefoot.backend import QUERY, RAY

_MOST_ROUNDS = 240
"""The rules end every move long before this. It only guards against a backend that contradicts itself."""


@subkernel
def post(job: Record, k: int, m: Record, touches: Table) -> None:
    m.rounds += 1
    if m.rounds > _MOST_ROUNDS and m.step != DONE:
        m.step, m.in_the_open = DONE, False
        if m.hopping or m.drops > 0:
            put(m.position, vec(m.fallback))
    _note_bumps(job, k, m, touches)
    if m.triggers > 0 and (m.is_sure or m.step == DONE):
        m.trail_count = min(m.trail_count + 1, MAX_TRAIL)
        put(trail_of(job, k)[m.trail_count - 1].at, in_world(job, vec(m.position)))
    m.is_sure = False
    if m.step == DONE:
        return
    array_at(job.active, job.count, np.int32)[job.active_count] = k
    job.active_count += 1
    if m.asks_sweep:
        _post_sweep(job, m)
    if m.asks_contacts:
        query = _next_query(job, m, CONTACTS, job.contact_queries)
        query.every, query.margin = True, m.contacts_margin
        put(query.position, in_world(job, vec(m.contacts_at)))
    m.asked[RAYS] = job.asked[RAYS]
    for j in range(m.ray_count):
        ray = array_at(job.rays, job.count * MAX_RAYS, RAY)[job.asked[RAYS]]
        ray.first, ray.count, ray.every, ray.length = m.first, m.solids, False, abs(m.ray_reach[j])
        put(ray.origin, in_world(job, row(m.ray_from, j)))
        put(ray.direction, in_world(job, (0.0, 1.0 if m.ray_reach[j] > 0.0 else -1.0, 0.0)))
        job.asked[RAYS] += 1


@inline
def _next_query(job: Record, m: Record, kind: int, address: int) -> Record:
    query, body = array_at(address, job.count, QUERY)[job.asked[kind]], rows_of(job)[m.slot]
    m.asked[kind] = job.asked[kind]
    job.asked[kind] += 1
    query.first, query.count, query.shape = m.first, m.solids, body.shape
    put_quaternion(query.rotation, body.rotation)
    if m.skips_ground:
        query.count -= put_last(job, m, m.ground)
    return query


@inline
def _post_sweep(job: Record, m: Record) -> None:
    query = _next_query(job, m, SWEEPS, job.sweep_queries)
    query.every, query.escape, query.margin = False, m.escapes, m.sweep_margin
    aim(query, in_world(job, vec(m.sweep_from)), in_world(job, vec(m.motion)))
    if m.sweeps_blade:
        # The blade is a thin capsule, laid down by a quarter turn.
        query.shape, query.rotation[3] = job.blade, math.sqrt(0.5)
        put(query.rotation, in_world(job, scale(cross(UP, vec(m.blade_direction)), math.sqrt(0.5))))


@inline
def _note_bumps(job: Record, k: int, m: Record, touches: Table) -> None:
    bumps = bumps_of(job, k)
    for j in range(m.touch_count):
        touch = touches[j]
        is_new, touch.bumped = touch.bumped and m.bump_count < MAX_BUMPS, False
        if not is_new:
            continue
        normal = in_world(job, vec(touch.normal))
        for i in range(m.bump_count):
            is_new &= bumps[i].slots[1] != touch.body or dot(vec(bumps[i].normal), normal) < 0.99
        if is_new:
            event = bumps[m.bump_count]
            write_event(event, rows_of(job), m.slot, touch.body, in_world(job, vec(touch.point)), normal)
            event.triangle, event.distance = touch.triangle, length(sub(vec(m.position), vec(m.start)))
            m.bump_count += 1
