"""Split a crowd whose members block one another into waves that can each be replayed as one batch.

A member's wave comes after that of every earlier member that it could reach. So the result is exactly that of
moving them one by one.
"""

import numpy as np
from numpy.typing import NDArray

from surefoot._character.drivers.workspace import Mover
from surefoot._character.rules import tolerances as tol
from surefoot._geometry.checks import Floats
from surefoot._kernels import Table, inline, kernel
from surefoot._world.world import World


def waves_of(
    world: World, crowd: Mover, members: NDArray[np.int64], boxes: Floats
) -> list[NDArray[np.int64]]:
    """`boxes` holds the box that each member's move cannot leave. The world must be flushed."""
    slots = crowd._slots[members]
    centres = world.bodies.position[slots][:, None]
    # The broadphase knows the others only where they stand. Of two that can meet, the one that reaches farther
    # finds the other within twice its own reach.
    reach = np.abs(boxes - centres).max(axis=(1, 2))[:, None, None]
    found = world.checked_candidates(centres + reach * np.array([[-2.0], [2.0]]))
    order = slots.argsort()
    others = order[np.minimum(slots.searchsorted(found[:, 1], sorter=order), len(slots) - 1)]
    is_member = slots[others] == found[:, 1]
    asker, other = found[is_member, 0], others[is_member]
    later, earlier = np.maximum(asker, other), np.minimum(asker, other)
    by_later, waves = later.argsort(), np.zeros(len(members), np.int64)
    # One that stands on another, or may land on it, is carried farther than its box holds.
    is_stacked = world.bodies.rows["carries"][slots] | np.isin(
        crowd._states["ground_id"][members], world.bodies.rows["id"][slots]
    )
    heights, bounds = centres[:, 0, world.up], world.shapes.bounds[world.bodies.rows["shape"][slots[0]]]
    is_above = np.abs(heights[later] - heights[earlier]) > bounds["half"][world.up] + bounds["radius"]
    # A member with an up of its own may have any neighbour overhead, and one with children reaches beyond its box.
    is_tilted = (
        np.abs(world.bodies.rows["rotation"][slots][:, [0, 3 - world.up]]).max(axis=1) > tol.UPRIGHT_ROTATION
    )
    is_above, is_stacked = (
        is_above | is_tilted[later] | is_tilted[earlier],
        is_stacked | world.bodies.rows["is_linked"][slots],
    )
    _assign_waves(later[by_later], earlier[by_later], is_above[by_later], boxes, is_stacked, waves)
    in_waves = waves.argsort(kind="stable")
    return np.split(members[in_waves], np.flatnonzero(np.diff(waves[in_waves])) + 1)


@kernel
def _assign_waves(
    later: Table, earlier: Table, is_above: Table, boxes: Table, is_stacked: Table, waves: Table
) -> None:
    """Give each member the first wave after those of its earlier neighbours, and a stacked one a wave to itself."""
    for k in range(len(later)):
        if is_above[k] and _can_meet(boxes, later[k], earlier[k]):
            is_stacked[later[k]] = is_stacked[earlier[k]] = True
    k, first_open, last = 0, 0, -1
    for member in range(len(waves)):
        waves[member] = last + 1 if is_stacked[member] else first_open
        while k < len(later) and later[k] == member:
            if _can_meet(boxes, member, earlier[k]):
                waves[member] = max(waves[member], waves[earlier[k]] + 1)
            k += 1
        last = max(last, waves[member])
        if is_stacked[member]:
            first_open = last + 1


@inline
def _can_meet(boxes: Table, a: int, b: int) -> bool:
    meets = a != b
    for axis in range(3):
        meets &= boxes[a, 0, axis] <= boxes[b, 1, axis] and boxes[b, 0, axis] <= boxes[a, 1, axis]
    return meets
