"""Split a crowd whose members block one another into waves that can each move at once.

No two members of a wave can reach each other, so the result is that of moving them all one by one.
"""

import numpy as np
from numpy.typing import NDArray

from surefoot._character.character import Character
from surefoot._character.rounds.runner import BATCH, Runner
from surefoot._geometry.checks import Floats
from surefoot._kernels import Table, kernel
from surefoot._world.world import World


def independent_waves(
    world: World, runner: Runner, crowd: Character, members: NDArray[np.int64], velocities: Floats, dt: float
) -> list[NDArray[np.int64]]:
    boxes = np.concatenate(
        [
            runner.reach(world, crowd, members[first : first + BATCH], velocities, dt)
            for first in range(0, len(members), BATCH)
        ]
    )
    # A member's box holds its own reach; the broadphase knows the others only where they stand now.
    centres = world.bodies.position[crowd._slots[members]]
    reach = np.abs(boxes - centres[:, None]).max(axis=(0, 1))
    found = world.checked_candidates(centres[:, None] + np.array([-2 * reach, 2 * reach]))
    place = np.full(len(world.bodies.rows), -1, np.int64)
    place[crowd._slots[members]] = np.arange(len(members))
    waves = np.zeros(len(members), np.int64)
    _colour(found, place, boxes, waves, np.full(len(members) + 1, -1, np.int64))
    order = np.argsort(waves, kind="stable")
    return np.split(members[order], np.flatnonzero(np.diff(waves[order])) + 1)


@kernel
def _colour(found: Table, place: Table, boxes: Table, waves: Table, taken_by: Table) -> None:
    """Give each member the first wave that none of its earlier neighbours has."""
    k = 0
    for member in range(len(waves)):
        while k < len(found) and found[k, 0] == member:
            other = place[found[k, 1]]
            near = 0 <= other < member
            for axis in range(3 if near else 0):
                near &= (
                    boxes[member, 0, axis] <= boxes[other, 1, axis]
                    and boxes[other, 0, axis] <= boxes[member, 1, axis]
                )
            if near:
                taken_by[waves[other]] = member
            k += 1
        while taken_by[waves[member]] == member:
            waves[member] += 1
