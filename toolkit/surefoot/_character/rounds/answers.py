"""Hand a round's answers to the moves that asked."""

import numpy as np

from surefoot._character.records import TOUCH, UNKNOWN
from surefoot._character.rounds.job import CONTACTS, RAYS, SWEEPS, rows_of, y_up
from surefoot._character.rounds.solids import holds_up, pass_through, pass_through_entered
from surefoot._character.rules.measures import is_walkable
from surefoot._character.rules.touches import add_touch
from surefoot._kernels import ZERO, Record, Table, inline, length, on_stack, put, put_row, subkernel, vec


@subkernel
def take_answers(job: Record, m: Record, touches: Table, contacts: Table, sweeps: Table, rays: Table) -> None:
    """Afterwards the move waits for nothing, unless its sweep has to be made again."""
    wasted = False
    if m.asks_sweep:
        if not _take_sweep(job, m, sweeps):
            return
        m.asks_sweep, wasted = False, m.blocked
    if m.asks_contacts and not wasted:
        _take_contacts(job, m, touches, contacts)
    for k in range(m.ray_count):
        first, end = _answers_to(job, RAYS, rays, m.asked[RAYS] + k)
        m.ray_body[k] = -1
        if end > first:
            hit = _nearest(rays, first, end)
            m.ray_body[k] = hit.body
            put_row(m.ray_point, k, y_up(job, vec(hit.point)))
            put_row(m.ray_normal, k, y_up(job, vec(hit.normal)))
    m.asks_contacts, m.ray_count = False, 0


@subkernel
def _answers_to(job: Record, kind: int, hits: Table, query: int) -> tuple[int, int]:
    first = job.read[kind]
    while first < len(hits) and hits[first].query < query:
        first += 1
    end = first
    while end < len(hits) and hits[end].query == query:
        end += 1
    job.read[kind] = end
    return first, end


@inline
def _nearest(hits: Table, first: int, end: int) -> Record:
    best = first
    for k in range(first + 1, end):
        best = k if hits[k].distance < hits[best].distance else best
    return hits[best]


@inline
def _take_sweep(job: Record, m: Record, sweeps: Table) -> bool:
    first, end = _answers_to(job, SWEEPS, sweeps, m.asked[SWEEPS])
    m.blocked, m.inside, m.fraction = end > first, False, 1.0
    if m.blocked:
        hit, size = _nearest(sweeps, first, end), length(vec(m.motion))
        m.inside, m.fraction = hit.inside, min(max(hit.distance / size, 0.0), 1.0) if size > 0.0 else 0.0
        put(m.hit_point, y_up(job, vec(hit.point)))
        put(m.hit_normal, y_up(job, vec(hit.normal)))
        if rows_of(job)[hit.body].one_way and not m.sweeps_blade and not is_walkable(m, vec(m.hit_normal)):
            return not pass_through(job, m, hit.body)
    return True


@inline
def _take_contacts(job: Record, m: Record, touches: Table, contacts: Table) -> None:
    first, end = _answers_to(job, CONTACTS, contacts, m.asked[CONTACTS])
    rows, new = rows_of(job), on_stack(1, TOUCH)[0]
    pass_through_entered(job, m, contacts, first, end)
    m.touch_count, m.nearest = 0, np.inf
    for k in range(first, end):
        hit = contacts[k]
        normal = y_up(job, vec(hit.normal))
        if rows[hit.body].one_way and not holds_up(job, m, hit):
            continue
        new.gap, new.body, new.triangle, new.role, new.bumped = (
            hit.distance - m.skin,
            hit.body,
            hit.triangle,
            UNKNOWN,
            False,
        )
        put(new.point, y_up(job, vec(hit.point)))
        put(new.normal, normal)
        put(new.surface, y_up(job, vec(hit.surface)) if m.knows_surfaces else ZERO)
        add_touch(m, touches, new)
