"""The casts that the rules make: of the character's shape, of the probe capsule, and of vertical rays."""

import math
from typing import NamedTuple

from surefoot._character.rules.channel import (
    ASK_RAYS,
    ASK_SWEEP,
    ask,
    body_at,
    in_world,
    prepare_query,
    remark,
    y_up,
)
from surefoot._character.rules.measures import (
    NOTHING,
    is_squeezed,
    is_walkable,
    slop,
)
from surefoot._character.rules.one_way import pass_through
from surefoot._character.rules.stages import Verdict
from surefoot._kernels import (
    ZERO,
    Record,
    Table,
    Vector,
    aim,
    cross,
    dot,
    inline,
    length,
    put,
    scale,
    subkernel,
    vec,
    wide,
)


class Cast(NamedTuple):
    """The first hit of a sweep or a ray. `fraction` is the share of the motion that is free, so 1 for a miss."""

    blocked: bool
    inside: bool
    fraction: float
    body: int
    triangle: int
    point: Vector
    normal: Vector


@inline
def miss() -> Cast:
    return Cast(False, False, 1.0, wide(NOTHING), wide(NOTHING), ZERO, ZERO)


@inline
def sweep_margin(character: Record) -> float:
    """How near a sweep may bring the character. Where its skin does not fit, that is as near as it is now."""
    if is_squeezed(character):
        return max(character.clearance - character.epsilon, 0.0)
    return character.skin - slop(character)


@inline
def sweep(queries: Record, character: Record, motion: Vector) -> Cast:
    """Sweep the character from where it is. What it already touches blocks only motion that goes deeper."""
    return sweep_with(queries, character, motion, sweep_margin(character), True)


@subkernel
def sweep_with(queries: Record, character: Record, motion: Vector, margin: float, escapes: bool) -> Cast:
    """`sweep` with a margin of its own. Unless it `escapes`, anything within the margin blocks it as `inside`."""
    while True:
        prepare_query(queries, margin, NOTHING).escape = escapes
        hit = _sweep_query(queries, vec(character.position), motion)
        meets_side = (
            hit.blocked and body_at(queries, hit.body).one_way and not is_walkable(character, hit.normal)
        )
        if not (meets_side and pass_through(queries, hit.body)):
            return hit
        remark(queries, Verdict.PASSING_A_ONE_WAY_BODY)


@inline
def sweep_body(queries: Record, body: int, start: Vector, motion: Vector, margin: float) -> Cast:
    """Sweep the character's shape from anywhere, against one body alone."""
    prepare_query(queries, margin, body).escape = True
    return _sweep_query(queries, start, motion)


@inline
def lower_probe(queries: Record, centre: Vector, direction: Vector, drop: float) -> Cast:
    """Lower the probe capsule, which lies level along `direction`, by `drop`."""
    query = prepare_query(queries, 0.0, NOTHING)
    query.shape, query.escape = queries.probe_shape, False
    # A capsule lies along the world's up axis. Turn that the short way to whichever end of `direction` is nearer.
    axis, along = (0.0, 1.0, 0.0) if queries.up == 1 else (0.0, 0.0, 1.0), in_world(queries, direction)
    along = along if dot(axis, along) >= 0.0 else scale(along, -1.0)
    query.rotation[3] = math.sqrt((1.0 + dot(axis, along)) / 2)
    put(query.rotation, scale(cross(axis, along), math.sqrt(0.5 / (1.0 + dot(axis, along)))))
    return _sweep_query(queries, centre, (0.0, -drop, 0.0))


@subkernel
def _sweep_query(queries: Record, start: Vector, motion: Vector) -> Cast:
    queries.query.every = False
    aim(queries.query, in_world(queries, start), in_world(queries, motion))
    return _nearest(queries, ask(queries, ASK_SWEEP, 1)[0], 0, length(motion))


@subkernel
def aim_ray(queries: Record, number: int, origin: Vector, reach: float) -> None:
    """Aim one of the rays straight up, or down if `reach` is below zero."""
    ray = queries.rays[number]
    ray.first, ray.count = queries.set_aside, queries.solid_count - queries.set_aside
    ray.every, ray.length = False, abs(reach)
    put(ray.origin, in_world(queries, origin))
    put(ray.direction, in_world(queries, (0.0, 1.0 if reach > 0.0 else -1.0, 0.0)))


@subkernel
def cast_rays(queries: Record, count: int) -> tuple[Cast, Cast, Cast, Cast]:
    """Cast the first `count` rays together. The others miss."""
    rows, rays = ask(queries, ASK_RAYS, count)[0], queries.rays
    return (
        _nearest(queries, rows, 0, rays[0].length),
        _nearest(queries, rows, 1, rays[1].length),
        _nearest(queries, rows, 2, rays[2].length),
        _nearest(queries, rows, 3, rays[3].length),
    )


@subkernel
def _nearest(queries: Record, rows: Table, query: int, reach: float) -> Cast:
    best = NOTHING
    for k in range(len(rows)):
        if rows[k].query == query and (best == NOTHING or rows[k].distance < rows[best].distance):
            best = k
    if best == NOTHING:
        return miss()
    hit = rows[best]
    fraction = min(max(hit.distance / reach, 0.0), 1.0) if reach > 0.0 else 0.0
    point, normal = y_up(queries, vec(hit.point)), y_up(queries, vec(hit.normal))
    return Cast(True, hit.inside, fraction, wide(hit.body), wide(hit.triangle), point, normal)
