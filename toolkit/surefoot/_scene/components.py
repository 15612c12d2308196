"""`CollisionComponent`: one shape at one pose."""

from __future__ import annotations

import struct
from typing import Any

import numpy as np
from numpy.typing import NDArray

from surefoot._geometry import checks
from surefoot._geometry.checks import ALL_LAYERS, VectorLike
from surefoot._geometry.shapes import Box, Shape, Sphere
from surefoot._geometry.vectors import Quat, Vec3, as_rotation
from surefoot._scene import light_bodies, motion
from surefoot._scene.collider import Collider
from surefoot._scene.handle import Handle
from surefoot._scene.ignoring import Ignore, ignored_ids
from surefoot._scene.results import Hit
from surefoot._scene.timed_moves import TimedMove
from surefoot._world.bodies import POSITION_OFFSET, ROW, Bodies
from surefoot._world.poses import SET_POSITION, SET_ROTATIONS

_read_vector = struct.Struct("3d").unpack_from  # twice as fast as going through an array


class CollisionComponent(Collider):
    """A shape at a position and a rotation. Add it to a `CollisionManager` to make it count.

    Args:
        shape: Any shape. One shape may serve many components.
        position: A primitive's centre, or where the origin of a mesh, hull or heightfield goes.
        rotation: A quaternion (x, y, z, w).
        trigger: Report overlaps and block nothing.
        layer: The 32-bit set of layers that it is on.
        mask: The layers that it meets.
        one_way: Block only what comes down on its top.
        user_data: Anything of yours.
    """

    _single = True

    def __init__(
        self,
        shape: Shape,
        *,
        position: VectorLike = (0.0, 0.0, 0.0),
        rotation: VectorLike | None = None,
        trigger: bool = False,
        layer: int = 1,
        mask: int = ALL_LAYERS,
        one_way: bool = False,
        user_data: Any = None,
    ) -> None:
        Collider.__init__(self, shape, 1, trigger, layer, mask, one_way, user_data)
        self._bodies.position[0] = checks.vector("position", position)
        if rotation is not None:
            self._bodies.rows["rotation"] = as_rotation("rotation", rotation)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} id={self.id} {self._shape!r} at {tuple(self.position)}>"

    @property
    def id(self) -> int:
        """The number that its manager gave it and never gives again; -1 until it is added."""
        return self._key or -1

    @property
    def position(self) -> Vec3:
        """Assigning it is never blocked, reports nothing along the way, and ends a timed move."""
        return tuple.__new__(Vec3, _read_vector(self._bodies.memory, self._position_at))

    @position.setter
    def position(self, position: VectorLike) -> None:
        self._place(checks.vector("position", position))
        self.stop()

    @property
    def rotation(self) -> Quat:
        """Assigning it is never blocked."""
        return Quat(*self._bodies.rows["rotation"][self._slot].tolist())

    @rotation.setter
    def rotation(self, rotation: VectorLike) -> None:
        turn = self._allowed_rotation(as_rotation("rotation", rotation))
        self._set_poses(SET_ROTATIONS, self._slots, np.array([turn]))

    @property
    def overlapping(self) -> list[Handle]:
        """What it has begun and not ended an overlap with, in the order of their ids."""
        return self._overlapping(self._slot)

    @property
    def moving(self) -> bool:
        """Whether a `move_to` with a duration is under way."""
        return self._scene is not None and self._key in self._scene.timed

    def move_to(
        self, position: VectorLike, duration: float | None = None, sweep: bool = True, *, ignore: Ignore = ()
    ) -> Hit | None:
        """Move along a straight line, stop 1 mm short of the first blocker, and report the triggers crossed.

        Args:
            position: Where to go.
            duration: With none it moves now. With one, in seconds, each `update` moves it a part of the way,
                until it arrives or is blocked. A new move replaces the old.
            sweep: With `False` nothing stops it and nothing on the way is reported, as suits a lift.
            ignore: Components, groups or ids to pass through.

        Returns:
            What stopped a move made now, or `None`.
        """
        scene = self._managed()
        target, sweep = Vec3(*checks.vector("position", position)), checks.flag("sweep", sweep)
        seconds = 0.0 if duration is None else checks.number("duration", duration, low=0)
        move = TimedMove(self.position, target, seconds, 0.0, sweep, ignored_ids(scene, ignore))
        return motion.begin(scene, self, move)

    def move_and_slide(
        self, velocity: VectorLike, dt: float, *, bounce: float = 0.0, friction: float = 0.0
    ) -> Vec3:
        """Move a convex component for `dt` seconds, sliding along or bouncing off all that it meets.

        It is carried by what it rests on, and pushed out of what moves into it. This ends a timed move.

        Args:
            velocity: In metres a second, apart from the motion of what it rests on. Add gravity yourself.
            dt: The time in seconds.
            bounce: The share of its speed into a surface that it leaves with, from 0 to 1.
            friction: Coulomb's coefficient. It stays on a slope whose tangent is less than this.

        Returns:
            The new velocity, for the next call.
        """
        return light_bodies.move_and_slide(self._managed(), self, velocity, dt, bounce, friction)

    def stop(self) -> None:
        """End a timed move where it is."""
        if self._scene is not None:
            self._scene.timed.pop(self._key, None)

    def _place(self, position: VectorLike) -> None:
        self._set_poses(SET_POSITION, self._slot, *position)

    def _allowed_rotation(self, rotation: Quat) -> Quat:
        return rotation

    def _handle(self, number: int) -> Handle:
        return self

    def _live_in(self, bodies: Bodies, slots: NDArray[np.int32]) -> None:
        self._bodies, self._slots, self._slot = bodies, slots, slots.item()
        self._position_at = self._slot * ROW.itemsize + POSITION_OFFSET


class BoxCollisionComponent(CollisionComponent):
    """A component whose shape is `Box(half_extents)`. It takes the options of `CollisionComponent`."""

    def __init__(self, half_extents: VectorLike, **options: Any) -> None:
        super().__init__(Box(half_extents), **options)


class SphereCollisionComponent(CollisionComponent):
    """A component whose shape is `Sphere(radius)`. It takes the options of `CollisionComponent`."""

    def __init__(self, radius: float, **options: Any) -> None:
        super().__init__(Sphere(radius), **options)
