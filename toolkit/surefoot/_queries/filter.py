"""The options that every query takes, and the kernel that applies them to candidates."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from surefoot._kernels import Direct, Table, kernel
from surefoot._world.filters import is_among, sort_by_id
from surefoot._world.world import World
from surefoot.backend import QUERY, RAY


class Filter(NamedTuple):
    """`ignored` holds sorted ids."""

    mask: int
    triggers: bool
    ignored: NDArray[np.int64]


@kernel
def choose_candidates(
    rows: Table, found: Table, mask: int, triggers: bool, ignored: Table, queries: Table, candidates: Table
) -> int:
    """Give each query or ray the run of `candidates` that passes the filter, and count them all."""
    count, k = 0, 0
    for index in range(len(queries)):
        first = count
        while k < len(found) and found[k, 0] == index:
            row = rows[found[k, 1]]
            if (
                row.enabled
                and row.layer & mask
                and (triggers or not row.trigger)
                and not is_among(ignored, row.id)
            ):
                candidates[count] = found[k, 1]
                count += 1
            k += 1
        if count - first > 1:
            count = sort_by_id(rows, candidates, first, count)
        queries[index].first, queries[index].count = first, count - first
    return count


_CHOOSE = {QUERY.itemsize: Direct(choose_candidates), RAY.itemsize: Direct(choose_candidates)}


def candidates_for(
    world: World, queries: NDArray[Any], found: NDArray[np.int32], keep: Filter
) -> NDArray[np.int32]:
    candidates = world.candidates(len(found))
    return candidates[: _CHOOSE[queries.itemsize].call(world.bodies.rows, found, *keep, queries, candidates)]
