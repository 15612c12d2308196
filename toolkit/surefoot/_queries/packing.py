"""Kernels that turn arrays of arguments into queries, and answers into arrays of results."""

import math

import numpy as np

from surefoot._kernels import (
    ZERO,
    Table,
    aim,
    inline,
    kernel,
    prefetch,
    put,
    put_quaternion,
    put_row,
    row,
    scale,
    split,
    sub,
    vec,
    vmax,
    vmin,
)
from surefoot._world.bodies import box_around, put_box

RESULT = np.dtype(
    [
        ("id", "i8"),
        ("distance", "f8"),
        ("point", "f8", 3),
        ("normal", "f8", 3),
        ("triangle", "i8"),
        ("part", "i4"),
        ("hit", "?"),
        ("started_inside", "?"),
    ],
    align=True,
)
"""The fields of `Hits`. Results are written out of order, which costs far less if each is in one place."""


@kernel
def pack_rays(
    origins: Table, directions: Table, lengths: Table, every: bool, rays: Table, boxes: Table, motions: Table
) -> int:
    """Returns the first ray that has no direction, or -1."""
    for k in range(len(rays)):
        ray, origin = rays[k], row(origins, k)
        direction, size = split(row(directions, k))
        if size == 0.0:
            return k
        ray.every, ray.length = every, lengths[k]
        put(ray.origin, origin)
        put(ray.direction, direction)
        put_box(boxes, k, origin, origin)
        put_row(motions, k, scale(direction, ray.length))
    return -1


@kernel
def pack_sweeps(
    bounds: Table,
    shape: int,
    rotation: Table,
    starts: Table,
    ends: Table,
    every: bool,
    queries: Table,
    boxes: Table,
    motions: Table,
) -> None:
    for k in range(len(queries)):
        query, start = queries[k], row(starts, k)
        query.shape, query.every, query.escape, query.margin = shape, every, False, 0.0
        put_quaternion(query.rotation, rotation)
        aim(query, start, sub(row(ends, k), start))
        lower, upper = box_around(bounds[shape], start, rotation)
        put_box(boxes, k, lower, upper)
        put_row(motions, k, sub(row(ends, k), start))


@kernel
def unpack_hits(rows: Table, hits: Table, indices: Table, results: Table) -> None:
    """Fill the results at `indices` with each query's nearest hit."""
    k = 0
    for query in range(len(indices)):
        coming = results[indices[min(query + 16, len(indices) - 1)]]
        prefetch(coming, 0)
        prefetch(coming, 64)
        result = results[indices[query]]
        result.hit, result.id, result.distance, result.triangle, result.started_inside = (
            False,
            -1,
            math.inf,
            -1,
            False,
        )
        result.part = -1
        put(result.point, ZERO)
        put(result.normal, ZERO)
        while k < len(hits) and hits[k].query == query:
            hit = hits[k]
            if hit.distance < result.distance:
                result.hit, result.id, result.distance = True, rows[hit.body].id, hit.distance
                result.triangle, result.started_inside, result.part = (
                    hit.triangle,
                    hit.inside,
                    rows[hit.body].part - 1,
                )
                put(result.point, vec(hit.point))
                put(result.normal, vec(hit.normal))
            k += 1


@inline
def _spaced(cell: float) -> int:
    """The ten bits of a cell's number, with two zeros after each."""
    bits = int(cell)
    bits = (bits | bits << 16) & 0x030000FF
    bits = (bits | bits << 8) & 0x0300F00F
    bits = (bits | bits << 4) & 0x030C30C3
    return (bits | bits << 2) & 0x09249249


@kernel
def place_keys(points: Table, keys: Table) -> None:
    """Put each point's place along a Morton curve in the upper half of its key."""
    low = high = row(points, 0)
    for k in range(len(points)):
        low, high = vmin(low, row(points, k)), vmax(high, row(points, k))
    per_metre = 1023.0 / max(max(sub(high, low)), 1e-9)
    for k in range(len(points)):
        x, y, z = scale(sub(row(points, k), low), per_metre)
        keys[k] |= (_spaced(x) | _spaced(y) << 1 | _spaced(z) << 2) << 32
