"""Checks that a backend's answers are safe for a kernel to read."""

import math

from surefoot._kernels import Table, dot, inline, kernel, vec


@inline
def is_in_broadphase(rows: Table, slot: int) -> bool:
    return 0 <= slot < len(rows) and rows[slot].in_broadphase


@kernel
def are_candidates(rows: Table, found: Table, queries: int) -> bool:
    """Whether a broadphase's answer is in order and in range."""
    last = 0
    for k in range(len(found)):
        if not (last <= found[k, 0] < queries and is_in_broadphase(rows, found[k, 1])):
            return False
        last = found[k, 0]
    return True


@kernel
def are_hits(rows: Table, hits: Table, queries: int) -> bool:
    return hits_are_sound(rows, hits, queries)


@inline
def hits_are_sound(rows: Table, hits: Table, queries: int) -> bool:
    """Whether a narrowphase's answer is in order, in range and finite."""
    last = 0
    for k in range(len(hits)):
        hit = hits[k]
        if not (last <= hit.query < queries and 0 <= hit.body < len(rows) and rows[hit.body].in_narrowphase):
            return False
        if not math.isfinite(
            hit.distance + dot(vec(hit.point), vec(hit.normal)) + dot(vec(hit.surface), (1.0, 1.0, 1.0))
        ):
            return False
        last = hit.query
    return True
