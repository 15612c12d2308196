"""What a light body keeps from one `move_and_slide` to the next."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from surefoot._geometry.vectors import Vec3

NEIGHBOUR = np.dtype(
    [("id", "i8"), ("slot", "i4"), ("part", "i4"), ("position", "f8", 3), ("rotation", "f8", 4)], align=True
)
"""A body near a light body, at the pose that it had."""


class LightState(NamedTuple):
    """Nothing in it is ever changed, so snapshots share it.

    Attributes:
        position: Where the move ended. If the body is elsewhere now, it has been placed, and the rest is void.
        velocity: What the move returned.
        acceleration: What the caller had added to the velocity before the move, for each second.
        ground: The id of what it rests on, which is among its neighbours; or 0.
        neighbours: Rows of `NEIGHBOUR`.
    """

    position: Vec3
    velocity: Vec3
    acceleration: Vec3
    ground: int
    neighbours: NDArray[Any]

    def in_slots(
        self, slots_for: Callable[[NDArray[np.int64]], Any], part_slot: Callable[[int, int], int]
    ) -> LightState:
        """The same, for a table in which the neighbours may have other slots."""
        neighbours = self.neighbours.copy()
        neighbours["slot"] = slots_for(neighbours["id"])
        for k in np.flatnonzero(neighbours["part"]):
            neighbours["slot"][k] = part_slot(neighbours["slot"].item(k), neighbours["part"].item(k))
        return self._replace(neighbours=neighbours)
