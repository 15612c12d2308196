"""One round: each unfinished move takes its answers, follows its rules, and posts its next questions."""

import numpy as np

from surefoot._character.rounds.answers import take_answers
from surefoot._character.rounds.begin import gather
from surefoot._character.rounds.finish import commit
from surefoot._character.rounds.job import CONTACTS, RAYS, SWEEPS, job_at, move_of, rows_of, touches_of
from surefoot._character.rounds.posting import post
from surefoot._character.rules.discrete import follow_discrete_rules
from surefoot._character.rules.flow import follow_rules
from surefoot._kernels import Record, Table, array_at, inline, kernel, subkernel
from surefoot._world.answers import hits_are_sound

Outcome = tuple[int, int, int, int, int]
"""How many contacts, sweeps and rays are asked; and when none are, how many bumps and trail segments there
are. If the first is below zero, the answer of the hook `HOOKS[~first]` was malformed."""

HOOKS = ("contacts", "sweep", "raycast", "find_in_boxes")


@kernel
def swept_round(address: int, found: Table, contacts: Table, sweeps: Table, rays: Table) -> Outcome:
    job = job_at(address)
    count = _open_round(job, found, contacts, sweeps, rays)
    for turn in range(count):
        k = array_at(job.active, count, np.int32)[turn]
        m, touches = move_of(job, k), touches_of(job, k)
        take_answers(job, m, touches, contacts, sweeps, rays)
        follow_rules(m, touches)
        post(job, k, m, touches)
    return _close_round(job, count)


@kernel
def discrete_round(address: int, found: Table, contacts: Table, sweeps: Table, rays: Table) -> Outcome:
    job = job_at(address)
    count = _open_round(job, found, contacts, sweeps, rays)
    for turn in range(count):
        k = array_at(job.active, count, np.int32)[turn]
        m, touches = move_of(job, k), touches_of(job, k)
        take_answers(job, m, touches, contacts, sweeps, rays)
        follow_discrete_rules(m, touches)
        post(job, k, m, touches)
    return _close_round(job, count)


@inline
def _open_round(job: Record, found: Table, contacts: Table, sweeps: Table, rays: Table) -> int:
    """The number of unfinished moves, or `~k` if the answer of `HOOKS[k]` is malformed."""
    if not job.is_gathered and not gather(job, found):
        return ~3
    if not _is_sound(job, CONTACTS, contacts):
        return ~CONTACTS
    if not _is_sound(job, SWEEPS, sweeps):
        return ~SWEEPS
    if not _is_sound(job, RAYS, rays):
        return ~RAYS
    count, job.active_count = job.active_count, 0
    return count


@subkernel
def _is_sound(job: Record, kind: int, hits: Table) -> bool:
    asked, job.asked[kind], job.read[kind] = job.asked[kind], 0, 0
    return hits_are_sound(rows_of(job), hits, asked)


@inline
def _close_round(job: Record, count: int) -> Outcome:
    bumps, segments = commit(job) if count >= 0 and job.active_count == 0 else (0, 0)
    return job.asked[CONTACTS] if count >= 0 else count, job.asked[SWEEPS], job.asked[RAYS], bumps, segments
