"""Random pieces and characters. Figures are rounded, so that a printed scene is short and exact."""

from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

import surefoot as sf
from surefoot_conformance.rig import oracle
from surefoot_conformance.rig.generator.measuring import Path
from surefoot_conformance.rig.generator.plan import Block, Hull, Motion, Piece, Plan, Room, Vector
from surefoot_conformance.rig.walker import SHAPES, SKIN, towards

T = TypeVar("T")
ROOM = Room(4.0, 4.0)
WALLS = tuple(
    Block(half, centre)
    for side in (-4.01, 4.01)
    for half, centre in (((0.01, 9, 5), (side, 0, 0)), ((5, 9, 0.01), (0, 0, side)))
)
"""The room's walls alone, for a scene with a floor of its own."""

ASSIGNED_TRAVEL = 0.25
"""The most that an assigned pose moves any point in a frame, which is under every character's radius."""


def vector(*values: Any) -> Vector:
    return tuple(np.round(np.hstack(values), 4).tolist())


def number(rng: Generator, low: float, high: float) -> float:
    return round(rng.uniform(low, high), 4)


def pick(rng: Generator, options: Sequence[T]) -> T:
    return options[int(rng.integers(len(options)))]


def standing_height(shape: str) -> float:
    return oracle.half_extents(SHAPES[shape])[1] + SKIN


def velocity(rng: Generator, fastest: float = 10.0) -> Vector:
    return vector(np.multiply(towards(rng.uniform(0, 360)), 0.5 * (2 * fastest) ** rng.random()))


def settings(rng: Generator) -> dict[str, Any]:
    """Mostly the defaults."""
    others = {"step_height": (0.0, 0.2, 0.5), "max_slope": (30.0, 60.0), "snap_distance": (0.0, 0.15, 0.6)}
    return {name: pick(rng, values) for name, values in others.items() if rng.random() < 0.2}


def obstacle(rng: Generator) -> Piece:
    """A post, a tilted step, a leaning wall, a tumbled box, a rock or a loose triangle, somewhere in the room."""
    x, z, yaw = *rng.uniform(-3.5, 3.5, 2), rng.uniform(-90, 90)
    match rng.integers(6):
        case 0:
            width = rng.uniform(0.02, 0.4)
            return Block(vector(width, 2, width), vector(x, 2, z), vector(0, yaw, 0))
        case 1:
            half, tilt = rng.uniform((0.3, 0.3, 0.3), (1.5, 0.3, 1.5)), rng.normal(0, 4, 3) + (0, yaw, 0)
            return Block(vector(half), vector(x, rng.uniform(-0.25, 0.2), z), vector(tilt))
        case 2:
            half = np.array([10 ** rng.uniform(-3, -0.7), 2, rng.uniform(0.5, 2)])
            return Block(vector(half), vector(x, 1, z), vector(rng.normal(0, 10), yaw, rng.normal(0, 10)))
        case 3:
            half, height = rng.uniform(0.2, 1, 3), rng.uniform(-0.5, 2)
            return Block(vector(half), vector(x, height, z), vector(rng.uniform(-90, 90, 3)))
        case 4:
            return Hull(tuple(map(vector, rng.normal((x, 0.1, z), 0.4, (7, 3)))))
    return Hull(tuple(map(vector, rng.normal((x, 0.7, z), 1, (3, 3)))))


def shuttle(rng: Generator, shift: ArrayLike, rate: int) -> Motion:
    """To `shift` and back: slowly by assigned poses, or at up to 1.5 m a frame by timed moves."""
    timed = bool(rng.random() < 0.5)
    travel = 0.03 * ((1.5 if timed else ASSIGNED_TRAVEL) / 0.03) ** rng.random()
    period = float(2 * np.linalg.norm(shift) / (travel * rate))
    return Motion(shift=vector(shift), period=round(period, 4), timed=timed)


def press(rng: Generator, rate: int) -> Block:
    """A block that comes down to the floor, or goes across the room to a wall."""
    half, centre = rng.uniform(1, 3, 3), rng.uniform(-2, 2, 3) * (1, 0, 1) + (0, 1, 0)
    axis, shift = rng.integers(3), np.zeros(3)
    side = 1 if axis == 1 else pick(rng, (-1, 1))
    half[axis], centre[axis] = 10 ** rng.uniform(-1.7, -0.2), side * 3.5
    shift[axis] = -side * (rng.uniform(2, 3.5) if axis == 1 else rng.uniform(4, 7.5))
    return Block(
        vector(half), vector(centre), vector(0, pick(rng, (0, 0, 10, -30)), 0), shuttle(rng, shift, rate)
    )


def door(rng: Generator, rate: int) -> Block:
    """A leaf that swings on a hinge near a wall."""
    hinge, width, swing = np.array([rng.uniform(-3.9, -2), 0, rng.uniform(-3, 3)]), rng.uniform(1, 3), 100
    travel = rng.uniform(0.2, 0.95) * ASSIGNED_TRAVEL
    period = round(float(2 * np.pi * np.radians(swing) * width / (travel * rate)), 4)
    motion = Motion(rock=vector(0, swing, 0), pivot=vector(hinge), period=period)
    return Block(vector(width / 2, 1.2, 0.04), vector(hinge + (width / 2, 1.2, 0)), motion=motion)


def paddle(rng: Generator, rate: int) -> Block:
    """A bar that spins about its middle, at the height of the ankles, the waist or the head."""
    half, x, z = rng.uniform((1.5, 0.1, 0.03), (3.5, 1, 0.3)), *rng.uniform(-1.5, 1.5, 2)
    spin = np.degrees(rng.uniform(-0.95, 0.95) * ASSIGNED_TRAVEL * rate / np.hypot(*half[::2]))
    motion = Motion(spin=round(float(spin), 2), pivot=vector(x, 0, z))
    return Block(vector(half), vector(x, rng.uniform(0.1, 1.8), z), motion=motion)


def is_clear(pieces: Sequence[Piece], shape: str, centre: Vector) -> bool:
    """Whether a character may start here."""
    return has_room_for(pieces, SHAPES[shape], centre)


def has_room_for(pieces: Sequence[Piece], shape: sf.Shape, centre: Vector) -> bool:
    """A hull is taken for its box, and may not hold the centre."""
    point = np.array([centre])
    for piece in pieces:
        if isinstance(piece, Block) and Path(piece, np.zeros(1)).depths(shape, point)[0] > 0:
            return False
        if isinstance(piece, Hull) and (np.ptp(np.sign(piece.points - point), axis=0) > 0).all():
            return False
    return oracle.depths(shape, point, Plan(tuple(pieces), (), 0).triangles())[0] <= 0
