"""A scene as plain data, with y up. Lengths are in metres and angles in degrees. It prints as Python."""

from dataclasses import dataclass, field, fields, is_dataclass
from typing import Any, TypeAlias

import numpy as np
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

from surefoot_conformance.rig import oracle
from surefoot_conformance.rig.oracle import Floats

Vector: TypeAlias = tuple[float, ...]
ZERO: Vector = (0.0, 0.0, 0.0)


@dataclass(frozen=True)
class Motion:
    """A rigid motion, which the parts of one vehicle share.

    In each `period` of seconds it goes to `shift` and back, and rocks both ways by the rotation vector `rock`.
    It turns about the vertical by `spin` a second. `timed` ones move by `move_to`, and others by assigned poses.
    """

    shift: Vector = ZERO
    rock: Vector = ZERO
    spin: float = 0.0
    pivot: Vector = ZERO
    period: float = 2.0
    timed: bool = False

    def at(self, times: Floats) -> tuple[Rotation, Floats]:
        """The rotation about the pivot, and where the pivot is, at each time."""
        phase = times[:, None] / self.period
        spun = Rotation.from_rotvec(times[:, None] * (0, self.spin, 0), degrees=True)
        rocked = Rotation.from_rotvec(np.sin(2 * np.pi * phase) * self.rock, degrees=True)
        return spun * rocked, (1 - np.abs(2 * (phase % 1) - 1)) * self.shift + self.pivot


@dataclass(frozen=True)
class Block:
    """A box, turned by the rotation vector `tilt`. Shrinking keeps one that `is_needed` by a goal.

    `belt` is its `surface_velocity`.
    """

    half: Vector
    centre: Vector
    tilt: Vector = ZERO
    motion: Motion | None = None
    is_needed: bool = False
    belt: Vector = ZERO

    def poses(self, times: Floats) -> tuple[Rotation, Floats]:
        motion = self.motion or Motion()
        rotations, pivots = motion.at(times)
        centres = rotations.apply(np.subtract(self.centre, motion.pivot)) + pivots
        return rotations * Rotation.from_rotvec(self.tilt, degrees=True), centres

    def triangles(self) -> Floats:
        tilt = Rotation.from_rotvec(self.tilt, degrees=True).as_matrix()
        return oracle.box_triangles(self.half) @ tilt.T + self.centre


@dataclass(frozen=True)
class Hull:
    """The convex hull of points. That of three is a triangle without thickness."""

    points: tuple[Vector, ...]

    def triangles(self) -> Floats:
        points = np.array(self.points, float)
        return points[None] if len(points) == 3 else points[ConvexHull(points).simplices]


@dataclass(frozen=True)
class Room:
    """A sealed room without thickness, whose floor is at y = 0."""

    half_width: float
    height: float

    def triangles(self) -> Floats:
        half = self.half_width, self.height / 2, self.half_width
        return oracle.box_triangles(half) + (0, self.height / 2, 0)


@dataclass(frozen=True)
class Terrain:
    """A square heightfield around the origin that rises along x, with `noise` as a fraction of a cell."""

    cells: int
    cell: float
    slope: float
    noise: float
    seed: int

    @property
    def corner(self) -> Floats:
        return np.array([-0.5, 0, -0.5]) * self.cells * self.cell

    def heights(self) -> Floats:
        bumps = np.random.default_rng(self.seed).uniform(-self.noise, self.noise, (self.cells + 1,) * 2)
        return (np.arange(self.cells + 1)[:, None] * np.tan(np.radians(self.slope)) + bumps) * self.cell

    def triangles(self) -> Floats:
        return oracle.grid_triangles(self.heights(), self.cell) + self.corner


Piece: TypeAlias = Block | Hull | Room | Terrain

CRATES = 4
"""The layer of crates, for a `push_mask`."""


@dataclass(frozen=True)
class Crate:
    """An upright box that characters may push."""

    half: Vector
    centre: Vector


@dataclass(frozen=True)
class Character:
    """It takes each of `velocities` in turn, for a `Plan.leg` of frames. `settings` go to its constructor.

    One with a `goal` must get its centre past that x and over that y. One with a `jump` takes off at that speed
    half way through each leg, if it is grounded.
    """

    shape: str
    centre: Vector
    velocities: tuple[Vector, ...] = (ZERO,)
    settings: dict[str, Any] = field(default_factory=dict)
    goal: Vector | None = None
    jump: float = 0.0


@dataclass(frozen=True)
class Plan:
    """`company` is `"alone"` for characters that pass through one another, `"together"` for those that block,
    and `"crowd"` for one colliding `Crowd` with the first one's shape and settings. If it `settles`, they make one
    idle move before the start, to find their ground. The whole scene is built turned by the rotation vector `lean`,
    with each character's `up` to match.
    """

    pieces: tuple[Piece, ...]
    characters: tuple[Character, ...]
    frames: int
    rate: int = 60
    leg: int = 30
    company: str = "alone"
    form: str = "primitives"
    settles: bool = False
    lean: Vector = ZERO
    crates: tuple[Crate, ...] = ()

    @property
    def times(self) -> Floats:
        """The start, and the end of each frame."""
        return np.arange(self.frames + 1) / self.rate

    @property
    def movers(self) -> list[Block]:
        return [piece for piece in self.pieces if isinstance(piece, Block) and piece.motion]

    @property
    def still(self) -> list[Piece]:
        return [piece for piece in self.pieces if not (isinstance(piece, Block) and piece.motion)]

    @property
    def belts(self) -> list[Block]:
        return [piece for piece in self.pieces if isinstance(piece, Block) and piece.belt != ZERO]

    def triangles(self) -> Floats:
        """All that stands still."""
        return np.concatenate([np.zeros((0, 3, 3)), *(piece.triangles() for piece in self.still)])

    def velocities(self) -> Floats:
        """(frames, characters, 3) what is asked."""
        legs = np.arange(self.frames) // self.leg
        each = [np.array(one.velocities, float)[legs % len(one.velocities)] for one in self.characters]
        return np.stack(each, axis=1)

    def __str__(self) -> str:
        lists = [
            f"    {name}=(\n"
            + "".join(f"        {_brief(item)},\n" for item in getattr(self, name))
            + "    ),\n"
            for name in ("pieces", "characters")
        ]
        others = ", ".join(f"{item.name}={getattr(self, item.name)!r}" for item in fields(self)[2:])
        return f"Plan(\n{''.join(lists)}    {others},\n)"


def _brief(value: Any) -> str:
    """A `repr` without the fields that have their defaults."""
    if not is_dataclass(value):
        return repr(value)
    given = [item.name for item in fields(value) if getattr(value, item.name) != item.default]
    return f"{type(value).__name__}({', '.join(f'{name}={_brief(getattr(value, name))}' for name in given)})"
