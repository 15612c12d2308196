"""The options that every query takes, and the kernel that applies them to candidates."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from surefoot._errors import InputError
from surefoot._geometry import checks
from surefoot._kernels import Direct, Table, kernel
from surefoot._world.filters import is_among, sort_by_id
from surefoot.backend import QUERY, RAY

if TYPE_CHECKING:
    from surefoot._world.groups import Group, Handle
    from surefoot._world.world import World

Ignore: TypeAlias = "Handle | Group | int | Iterable[Handle | Group | int] | None"

_NOBODY = np.zeros(0, np.int64)


class Filter(NamedTuple):
    mask: int
    triggers: bool
    ignored: NDArray[np.int64]


def filter_of(world: World, mask: int, ignore: Ignore, triggers: bool) -> Filter:
    return Filter(checks.bits("mask", mask), checks.flag("triggers", triggers), ignored_ids(world, ignore))


def ignored_ids(world: World, ignore: Any) -> NDArray[np.int64]:
    """Sorted ids. Something that was removed is simply not there to be hit."""
    if ignore is None or (type(ignore) is tuple and not ignore):
        return _NOBODY
    if isinstance(ignore, np.ndarray) and ignore.dtype.kind in "iu":
        return np.sort(ignore.astype(np.int64), axis=None)
    ids: list[int] = []
    for item in ignore if isinstance(ignore, Iterable) else [ignore]:
        if isinstance(item, (int, np.integer)) and abs(int(item)) < 2**63:
            ids.append(int(item))
        elif not hasattr(item, "_world"):
            raise checks.refuse("ignore", "components, groups or ids", item)
        elif item._world is world:
            ids += item.ids.tolist() if hasattr(item, "ids") else [item.id]
        elif item._world is not None:
            raise InputError(f"ignore holds {item!r}, which belongs to another manager")
    return np.array(sorted(ids), np.int64)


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
