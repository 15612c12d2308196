"""What a lone character and a crowd have in common: settings, state, and the way they are moved."""

from __future__ import annotations

import math
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from surefoot._character.records import SETTINGS, STATE
from surefoot._character.rounds.runner import Nearby, Runner
from surefoot._character.rounds.turns import swept_round
from surefoot._geometry import checks
from surefoot._geometry.shapes import Box, Capsule, Cylinder, Shape, Sphere
from surefoot._kernels import Direct, address_of
from surefoot._scene.collider import Collider
from surefoot._scene.scene import Scene

DEFAULT_SHAPE = Capsule(0.3, 1.8)
MAX_DT = 1e3
MAX_TRAVEL = 1e8
"""In one move, in metres."""

_STEEPEST_GRADE = 3.0
"""Allowances for slopes stop growing here, or a limit near 90° would make them endless."""


class Character(Collider):
    _is_character = True
    _collides_with_own = False
    _rules: ClassVar[Direct] = Direct(swept_round)

    def _set_up(
        self, step_height: float, max_slope: float, snap_distance: float, skin: float, gravity: float
    ) -> None:
        self._states: NDArray[Any] = np.zeros(len(self._slots), STATE)
        self._settings = np.zeros(1, SETTINGS)
        self._settings_address = address_of(self._settings)
        self._hits, self._nearby = b"", Nearby()
        self._up = 1
        self.step_height, self.max_slope, self.snap_distance = step_height, max_slope, snap_distance
        self.skin, self.gravity = skin, gravity

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._settings_address = address_of(self._settings)

    @property
    def step_height(self) -> float:
        """The tallest ledge that it walks up, in metres from the ground at its foot. 0 turns stepping off."""
        return self._settings["step_height"].item()

    @step_height.setter
    def step_height(self, metres: float) -> None:
        self._settings["step_height"] = checks.number("step_height", metres, 0, 1e6)

    @property
    def max_slope(self) -> float:
        """The steepest ground that it stands on and walks up, in degrees from level."""
        return self._max_slope

    @max_slope.setter
    def max_slope(self, degrees: float) -> None:
        self._max_slope = checks.number("max_slope", degrees, 0, 90)
        angle = math.radians(min(self._max_slope, 89.9))
        # A slope of exactly the limit is walkable, whatever rounding did to its normal.
        self._settings["least_up"] = math.cos(angle) - 1e-7
        self._settings["grade"] = min(math.tan(angle), _STEEPEST_GRADE)

    @property
    def snap_distance(self) -> float:
        """The deepest drop that it follows without leaving the ground, in metres. 0 turns snapping off."""
        return self._settings["snap_distance"].item()

    @snap_distance.setter
    def snap_distance(self, metres: float) -> None:
        self._settings["snap_distance"] = checks.number("snap_distance", metres, 0, 1e6)

    @property
    def skin(self) -> float:
        """The gap that it keeps to every surface, in metres: at least 0.0001."""
        return self._settings["skin"].item()

    @skin.setter
    def skin(self, metres: float) -> None:
        self._settings["skin"] = checks.number("skin", metres, 1e-4, 1e3)

    @property
    def gravity(self) -> float:
        """Its downward acceleration in the air, in m/s². Set it to 0 on a ladder."""
        return self._settings["gravity"].item()

    @gravity.setter
    def gravity(self, acceleration: float) -> None:
        self._settings["gravity"] = checks.number("gravity", acceleration, 0, 1e6)

    def _allowed(self, shape: Shape) -> Shape:
        if not isinstance(shape, (Capsule, Box, Cylinder, Sphere)):
            raise checks.refuse("a character's shape", "a Capsule, Box, Cylinder or Sphere", shape)
        return shape

    def _joining(self, scene: Scene) -> None:
        if Runner not in scene.services:
            scene.services[Runner] = Runner(scene.world)
        self._up = scene.world.up
        self._states["grounded"] = self._states["in_the_open"] = self._states["ground_id"] = self._states[
            "passing"
        ] = 0

    def _reshape(self, shape: Shape) -> None:
        super()._reshape(shape)
        self._states["in_the_open"] = False

    def _saved_settings(self) -> dict[str, Any]:
        names = SETTINGS.names or ()
        return dict(
            zip(names, self._settings.item(), strict=True),
            max_slope=self._max_slope,
            own=self._collides_with_own,
        )

    def _restore_settings(self, saved: dict[str, Any]) -> None:
        self._settings[0] = tuple(saved[name] for name in SETTINGS.names or ())
        self._max_slope, self._collides_with_own = saved["max_slope"], saved["own"]

    def _half_height(self, shape: Any) -> float:
        if isinstance(shape, Box):
            return shape.half_extents[self._up]
        return shape.radius if isinstance(shape, Sphere) else shape.height / 2

    def _forget_motion(self, indices: Any) -> None:
        self._states[indices] = 0
        self._bodies.rows["ground"][self._slots[indices]] = 0

    def _record(self, scene: Scene, bumps: bytes, crossings: bytes) -> None:
        if bumps:
            scene.events.hits.extend(bumps)
        if crossings:
            scene.events.crossings.extend(crossings)

    def _follow_movers(self, ids: NDArray[np.int64]) -> None:
        """Let the members with these ids be carried and pushed now, with no motion of their own."""
        raise NotImplementedError
