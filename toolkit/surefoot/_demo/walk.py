"""A crowd that wanders over a level whose up axis is y, and the tally of how it fares."""

import time

import numpy as np
from numpy.typing import NDArray

from surefoot._character.character import DEFAULT_SHAPE
from surefoot._character.crowd import Crowd
from surefoot._geometry.checks import Floats
from surefoot._geometry.shapes import Mesh
from surefoot._manager.manager import CollisionManager
from surefoot._scene.components import CollisionComponent
from surefoot._survey.measures import measure
from surefoot._survey.places import standing_places

FRAME = 1 / 60

_WARM_UP_FRAMES = 10
_FRAMES_PER_HEADING = 30
_TURN_SPREAD = 1.0
"""The standard deviation of a turn, in radians. Wholly new headings would keep everyone near the start."""


class Walk:
    """Characters that start on free ground and turn twice a second. One that falls off starts again.

    Args:
        stage: An empty manager to walk in.
        gauge: Another, to measure in. A query on the stage would make it list the crowd in its
            broadphase, and the next timed move would pay for undoing that.
    """

    def __init__(
        self,
        stage: CollisionManager,
        gauge: CollisionManager,
        level: Mesh,
        count: int,
        speed: float,
        seed: int,
    ) -> None:
        self._random = np.random.default_rng(seed)
        self._gauge = gauge
        self._level = gauge.add(CollisionComponent(level))
        self.starts = standing_places(gauge, level, count, self._random)
        self._probe = gauge.add(CollisionComponent(DEFAULT_SHAPE, trigger=True))
        self._abyss = measure(level).low.y - DEFAULT_SHAPE.height
        self._speed = speed
        self._headings = self._random.uniform(0, 2 * np.pi, count)
        self._velocities = np.zeros((count, 3))

        stage.add(CollisionComponent(level))
        self._crowd = stage.add(Crowd(self.starts))
        self._warm_up()

        self.frames = 0
        self.seconds_moving = 0.0
        self.grounded_moves = 0
        self.deepest = 0.0
        self.fell = np.zeros(count, np.bool_)

    @property
    def moves(self) -> int:
        return self.frames * len(self.starts)

    def step(self) -> tuple[Floats, NDArray[np.bool_]]:
        """Play one frame. Returns the (n, 3) positions that it ended at, and who has just fallen off."""
        if self.frames % _FRAMES_PER_HEADING == 0:
            self._turn()
        began = time.perf_counter()
        self._crowd.move(self._velocities, FRAME)
        self.seconds_moving += time.perf_counter() - began

        positions = self._crowd.positions
        self.frames += 1
        self.grounded_moves += int(self._crowd.grounded.sum())
        self.deepest = max(self.deepest, self.depth_at(positions))
        fallen = positions[:, 1] < self._abyss
        if fallen.any():
            self.fell |= fallen
            self._crowd.teleport(fallen, self.starts[fallen])
        return positions, fallen

    def depth_at(self, positions: Floats) -> float:
        """How far into the level a character would be at the worst of (n, 3) positions, in metres."""
        deepest = 0.0
        for index in self._gauge.overlap_many(DEFAULT_SHAPE, positions)[:, 0]:
            self._probe.position = positions[index]
            deepest = max(deepest, -self._gauge.contact(self._probe, self._level).distance)
        return deepest

    def _warm_up(self) -> None:
        """Load the kernels before the clock runs. Standing still would not do: it asks for no sweep."""
        self._turn()
        for _ in range(_WARM_UP_FRAMES):
            self._crowd.move(self._velocities, FRAME)
        self._crowd.teleport(slice(None), self.starts)

    def _turn(self) -> None:
        self._headings += self._random.normal(0, _TURN_SPREAD, len(self._headings))
        self._velocities[:, 0] = self._speed * np.cos(self._headings)
        self._velocities[:, 2] = self._speed * np.sin(self._headings)
