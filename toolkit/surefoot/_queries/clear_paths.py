"""Which of many bodies that move at once are sure to meet nothing, neither the world nor one another."""

import numpy as np
from numpy.typing import NDArray

from surefoot._geometry.checks import Floats
from surefoot._kernels import Table, inline, kernel
from surefoot._queries.paths import paths_of
from surefoot._world.filters import block, report, sort_by_id
from surefoot._world.world import World

_APART = 0.01
"""Metres. Paths that come nearer than this, and the backend's tolerance, may meet."""


def clear_paths(
    world: World, slots: NDArray[np.int32], ends: Floats, swept: NDArray[np.bool_]
) -> NDArray[np.bool_]:
    """Whether each body can go to its end at any time, unnoticed. Only a `swept` one notices what it meets.

    The world must be flushed.
    """
    rows = world.bodies.rows
    queries, boxes, motions = paths_of(world, slots, world.bodies.position[slots], ends)
    clear = ~(swept & rows["mesh"][slots])

    gap = _APART + world.host.tolerance
    lower, upper = boxes[:, 0] + np.minimum(motions, 0) - gap, boxes[:, 1] + np.maximum(motions, 0)
    axis = int(np.argmax([column.std() for column in lower.T]))
    order = np.argsort(lower[:, axis])
    _mark_meetings(rows, slots, swept, order, lower.take(order, 0), upper.take(order, 0), axis, clear)

    asked = np.flatnonzero(clear & swept)
    if len(asked):
        queries, found = queries.take(asked), world.checked_candidates(boxes[asked], motions[asked])
        candidates = world.candidates(len(found))
        if count := _choose_obstacles(rows, found, slots[asked], queries, candidates):
            some = np.flatnonzero(queries["count"])
            hits = world.checked_hits("sweep", queries.take(some), candidates[:count])
            clear[asked[some[hits["query"]]]] = False
    return clear


@inline
def _matter(rows: Table, a: int, b: int) -> bool:
    return block(rows[a], rows[b]) or report(rows[a], rows[b])


@kernel
def _mark_meetings(
    rows: Table, slots: Table, swept: Table, order: Table, lower: Table, upper: Table, axis: int, clear: Table
) -> None:
    """Mark both of each pair whose paths' boxes meet. The boxes are in `order`, which is sorted along `axis`."""
    second, third = (axis + 1) % 3, (axis + 2) % 3
    for i in range(len(order)):
        for j in range(i + 1, len(order)):
            if lower[j, axis] > upper[i, axis]:
                break
            if (
                (lower[j, second] <= upper[i, second])
                & (lower[i, second] <= upper[j, second])
                & (lower[j, third] <= upper[i, third])
                & (lower[i, third] <= upper[j, third])
            ):
                a, b = order[i], order[j]
                if (swept[a] or swept[b]) and _matter(rows, slots[a], slots[b]):
                    clear[a] = clear[b] = False


@kernel
def _choose_obstacles(rows: Table, found: Table, slots: Table, queries: Table, candidates: Table) -> int:
    """Give each body's sweep the run of `candidates` that could block it or be reported, and count them all."""
    count, k = 0, 0
    for index in range(len(queries)):
        first = count
        while k < len(found) and found[k, 0] == index:
            if _matter(rows, slots[index], found[k, 1]):
                candidates[count] = found[k, 1]
                count += 1
            k += 1
        count = sort_by_id(rows, candidates, first, count)
        queries[index].first, queries[index].count = first, count - first
    return count
