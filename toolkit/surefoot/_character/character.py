"""What a lone character and a crowd have in common: settings, state, and the way they are moved."""

from __future__ import annotations

import math
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from surefoot._character import riding
from surefoot._character.drivers.choice import Driver
from surefoot._character.drivers.runs import run_swept
from surefoot._character.drivers.state import STATE, Order
from surefoot._character.rules import tolerances as tol
from surefoot._character.rules.records import OWN, SETTINGS
from surefoot._geometry import checks
from surefoot._geometry.checks import Floats
from surefoot._geometry.shapes import Box, Capsule, Cylinder, Shape, Sphere
from surefoot._kernels import Callback
from surefoot._scene.collider import Collider
from surefoot._scene.scene import Scene

DEFAULT_SHAPE = Capsule(0.3, 1.8)
MAX_DT = 1e3
MAX_TRAVEL = 1e8
"""In one move, in metres."""

_STORED_NAMES = {"cos_max_slope": "least_up", "tan_max_slope": "grade"}
_STORED_SETTINGS = tuple(_STORED_NAMES.get(name, name) for name in SETTINGS.names or ())
"""What snapshots call the fields of `SETTINGS`."""


class Character(Collider):
    _is_character = True
    _collides_with_own = False
    _rules: ClassVar[Callback] = run_swept

    def _set_up(
        self, step_height: float, max_slope: float, snap_distance: float, skin: float, gravity: float
    ) -> None:
        self._states: NDArray[Any] = np.zeros(len(self._slots), STATE)
        self._settings = np.zeros(1, SETTINGS)
        self._hits = b""
        self._driver: Driver | None = None
        self._up = 1
        self.step_height, self.max_slope, self.snap_distance = step_height, max_slope, snap_distance
        self.skin, self.gravity = skin, gravity

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_driver": None}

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
        angle = math.radians(min(self._max_slope, tol.STEEPEST_LIMIT))
        self._settings["cos_max_slope"] = math.cos(angle) - tol.SLOPE_ROUNDING
        self._settings["tan_max_slope"] = min(math.tan(angle), tol.STEEPEST_ALLOWANCE)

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
        self._up, self._driver = scene.world.up, None
        for name in ("grounded", "in_the_open", "ground_id", "passing"):
            self._states[name] = 0

    def _reshape(self, shape: Shape) -> None:
        super()._reshape(shape)
        self._states["in_the_open"] = False

    def _saved_settings(self) -> dict[str, Any]:
        return dict(
            zip(_STORED_SETTINGS, self._settings.item(), strict=True),
            max_slope=self._max_slope,
            own=self._collides_with_own,
        )

    def _restore_settings(self, saved: dict[str, Any]) -> None:
        self._settings[0] = tuple(saved[name] for name in _STORED_SETTINGS)
        self._max_slope, self._collides_with_own = saved["max_slope"], saved["own"]

    def _half_height(self, shape: Any) -> float:
        if isinstance(shape, Box):
            return shape.half_extents[self._up]
        return shape.radius if isinstance(shape, Sphere) else shape.height / 2

    def _forget_motion(self, indices: Any) -> None:
        self._states[indices] = 0
        self._bodies.rows["ground"][self._slots[indices]] = 0

    def _move(self, members: NDArray[np.int64], velocities: Floats, dt: float) -> bytes:
        """Move some members by their own will, and return the events of their hits."""
        scene = self._scene or self._managed()
        if scene.world.platform_moved:
            riding.before_move(scene, self)
        scene.world.epoch += 1
        return self._drive(scene, members, velocities, (dt, OWN, 0.0))

    def _move_passively(self, members: NDArray[np.int64], order: Order) -> None:
        self._managed().world.epoch += 1
        self._drive(self._managed(), members, np.zeros((len(self._slots), 3)), order)

    def _drive(self, scene: Scene, members: NDArray[np.int64], velocities: Floats, order: Order) -> bytes:
        if self._driver is None:
            self._driver = riding.drivers_of(scene).chosen
        hits, crossings = self._driver.move(self, members, velocities, order)
        if hits:
            scene.events.hits.extend(hits)
        if crossings:
            scene.events.crossings.extend(crossings)
        return hits

    def _members_with(self, ids: NDArray[np.int64]) -> NDArray[np.int64]:
        """The indices of the members that have these ids."""
        return self._bodies.rows["id"][self._slots].searchsorted(ids)

    def _mark_ground(self) -> None:
        """Bring the table of bodies into line with states that have just been restored."""
        world, states = self._managed().world, self._states
        world.bodies.rows["stands"][self._slots] = states["grounded"] & ~states["crushed"]
        world.bodies.rows["carries"][states["ground_slot"][states["ground_id"] > 0]] = True
        world.platform_moved = True
