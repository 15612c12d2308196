"""The kinds of scene. A kind and a seed always give the same plan."""

import math
import zlib
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from numpy.random import Generator
from scipy.spatial.transform import Rotation

import surefoot as sf
from surefoot_conformance.rig.generator import parts
from surefoot_conformance.rig.generator.parts import ROOM, number, pick, standing_height, vector
from surefoot_conformance.rig.generator.plan import (
    CRATES,
    ZERO,
    Block,
    Character,
    Crate,
    Motion,
    Piece,
    Plan,
    Room,
    Terrain,
)
from surefoot_conformance.rig.walker import SHAPES, towards

_NAMES = tuple(SHAPES)


def generate(kind: str, seed: int) -> Plan:
    rng = np.random.default_rng([zlib.crc32(kind.encode()), seed])
    rate, form = pick(rng, (30, 60, 60)), pick(rng, ("primitives", "mesh"))
    return replace(KINDS[kind](rng, rate), rate=rate, form=form)


def _people(
    rng: Generator, pieces: Sequence[Piece], count: int, company: str, legs: int, spread: float = 3.6
) -> tuple[Character, ...]:
    """Characters on or over the floor, clear of the pieces. With `legs` over one, some stand and some sprint."""
    people: list[Character] = []
    shape, settings = pick(rng, _NAMES), parts.settings(rng)
    while len(people) < count:
        if company != "crowd":
            shape, settings = pick(rng, _NAMES), parts.settings(rng)
        x, z = 3.6 - rng.uniform(0, 3.6 + spread, 2)
        centre = vector(x, standing_height(shape) + pick(rng, (0, 0, 0, 0.6)), z)
        if parts.is_clear(pieces, shape, centre):
            fastest = [10 if legs == 1 else pick(rng, (0, 5, 10, 10, 100)) for _ in range(legs)]
            velocities = tuple(parts.velocity(rng, speed) if speed else ZERO for speed in fastest)
            people.append(Character(shape, centre, velocities, settings))
        else:
            spread = min(spread + 0.05, 3.6)
    return tuple(people)


def _clutter(rng: Generator, rate: int) -> Plan:
    pieces = (ROOM, *(parts.obstacle(rng) for _ in range(14)))
    return Plan(pieces, _people(rng, pieces, 4, "alone", legs=1), 5 * rate)


def _terrain(rng: Generator, rate: int) -> Plan:
    cell, slope = pick(rng, (0.25, 0.5, 1.0)), pick(rng, (0, 20, 40, 44, 44, 46))
    terrain = Terrain(round(9 / cell), cell, slope, pick(rng, (0.03, 0.12, 0.4)), int(rng.integers(1000)))
    vertices, characters = terrain.triangles().reshape(-1, 3), []
    for shape in _NAMES:
        spot = rng.uniform(-3, 3, 2)
        ground = vertices[np.abs(vertices[:, ::2] - spot).max(axis=1) < cell + 0.3, 1].max()
        centre = vector(spot[0], ground + standing_height(shape), spot[1])
        uphill = vector(np.multiply(towards(rng.normal(0, 50)), rng.uniform(0.5, 6)))
        characters.append(Character(shape, centre, (uphill,), parts.settings(rng)))
    return Plan((Room(4.0, 14.0), terrain), tuple(characters), 5 * rate)


def _ledge(rng: Generator, rate: int) -> Plan:
    """A ledge at x = 0 with a tilted top, whose edge is under the step height wherever it can be met."""
    step, off = pick(rng, (0.2, 0.35, 0.5)), pick(rng, (0, 1, 1, 1)) * rng.uniform(0, 70)
    speed, height = 0.5 * 20 ** rng.random(), rng.uniform(0.3, 0.9) * step
    # The edge is met within 1.7 m of z = 0. Over that it stays 1 cm off the floor and off the limit.
    roll = rng.uniform(-1, 1) * math.degrees((min(step - height, height) - 0.01) / 1.7)
    pitch = pick(rng, (0, 1, 1)) * rng.uniform(-4, 25)
    tilt = Rotation.from_euler("zx", (pitch, roll), degrees=True)
    centre = tilt.apply((3, -0.5, 0)) + (0, height, 0)
    pieces = [
        Block((30, 0.5, 30), (0, -0.5, 0), is_needed=True),
        Block((3, 0.5, 20), vector(centre), vector(tilt.as_rotvec(degrees=True)), is_needed=True),
    ]
    z = -0.5 * math.tan(math.radians(off))
    if rng.random() < 0.5:
        off, z, lean = min(off, 45), 0, pick(rng, (0, 1, -1, -3, 3, 20))
        wall = Rotation.from_euler("x", lean, degrees=True)
        foot = 0.32 + 1.82 * math.tan(math.radians(max(-lean, 0)))
        pieces.append(Block((20, 4, 0.5), vector(wall.apply((0, 2, 0.5)) + (0, 0, foot)), vector(lean, 0, 0)))
    velocity = vector(np.multiply(towards(off), speed))
    characters = tuple(
        Character(
            shape,
            vector(-0.6, standing_height(shape), z),
            (velocity,),
            {"step_height": step},
            goal=vector(0.1, standing_height(shape) - 0.001),
        )
        for shape in _NAMES
    )
    return Plan(tuple(pieces), characters, math.ceil(1.5 * rate / velocity[0]) + 5)


def _machines(*makers: Callable[[Generator, int], Block]) -> Callable[[Generator, int], Plan]:
    def recipe(rng: Generator, rate: int) -> Plan:
        movers = [pick(rng, makers)(rng, rate) for _ in range(rng.integers(1, 4))]
        pieces = (ROOM, *(parts.obstacle(rng) for _ in range(rng.integers(6))), *movers)
        company = pick(rng, ("alone", "together", "crowd"))
        return Plan(pieces, _people(rng, pieces, 6, company, legs=3), 120, company=company)

    return recipe


def _crowd(rng: Generator, rate: int) -> Plan:
    """Characters that start packed into a corner, many of them in one another."""
    pieces = (ROOM, *(parts.obstacle(rng) for _ in range(rng.integers(4))), parts.press(rng, rate))
    company = pick(rng, ("together", "crowd"))
    return Plan(pieces, _people(rng, pieces, 12, company, legs=2, spread=-1.6), 45, leg=15, company=company)


def _deck(rng: Generator, rate: int) -> Plan:
    """A row of idle riders on a deck that moves, spins or rocks, perhaps before a wall that moves with it."""
    motion = parts.shuttle(rng, rng.uniform(-1, 1, 3) * (8, pick(rng, (0, 2)), pick(rng, (0, 8))), rate)
    if not motion.timed and rng.random() < 0.7:
        # The shift, the spin and the rocking each take a third of the travel. No point is over 4 m from the pivot.
        period, turning = 3 * motion.period, math.degrees(parts.ASSIGNED_TRAVEL / 3 * rate / 4)
        rock = pick(rng, (0, 1)) * min(rng.uniform(3, 30), turning * period / (2 * math.pi))
        spin = pick(rng, (0, 1)) * number(rng, -turning, turning)
        rocking = vector(np.multiply(towards(rng.uniform(0, 360)), rock))
        motion = Motion(pick(rng, (ZERO, motion.shift)), rocking, spin, period=round(period, 4))
    pieces = [Block((3, 0.1, 2), (0, -0.1, 0), motion=motion)]
    if rng.random() < 0.6:
        pieces.append(Block((0.05, 1, 2), vector(-1.85 - pick(rng, (0.05, 0.6)), 1, 0), motion=motion))
    company, pitch = pick(rng, ("together", "crowd")), pick(rng, (0.65, 0.8, 1.2))
    places = rng.permutation(np.arange(-1.5, 2.2, pitch)[:5])
    shapes = [pick(rng, _NAMES)] * 5 if company == "crowd" else [pick(rng, _NAMES) for _ in places]
    riders = tuple(
        Character(shape, vector(x, standing_height(shape), 0))
        for shape, x in zip(shapes, places, strict=False)
    )
    return Plan(tuple(pieces), riders, 120, company=company, settles=True)


def _conveyors(rng: Generator, rate: int) -> Plan:
    """Clutter on a belt that covers the floor, or beside smaller ones. Some hold one heading, and some stand."""
    belts = [Block((4, 0.1, 4), (0, -0.1, 0), belt=parts.velocity(rng))]
    company = pick(rng, ("alone", "alone", "together", "crowd"))
    if company != "alone":
        for x in (-2, 2):
            centre = vector(x, pick(rng, (-0.09, 0.1)), 0)
            belts.append(Block(vector(rng.uniform(1, 2), 0.1, 3), centre, belt=parts.velocity(rng)))
    pieces = (
        Block((9, 0.5, 9), (0, -0.8, 0)),
        *parts.WALLS,
        *belts,
        *(parts.obstacle(rng) for _ in range(6)),
    )
    people = _people(rng, pieces, 4, company, legs=1)
    people = tuple(replace(one, velocities=(ZERO,)) if k % 2 else one for k, one in enumerate(people))
    return Plan(pieces, people, (5 if company == "alone" else 2) * rate, company=company)


def _crates(rng: Generator, rate: int) -> Plan:
    """Crates of all heights among clutter, and characters that head for them."""
    pieces = (ROOM, *(parts.obstacle(rng) for _ in range(rng.integers(5))))
    blocks: list[Block] = []
    for _ in range(12):
        half, (x, z) = rng.uniform((0.2, 0.1, 0.2), (0.7, 0.8, 0.7)), rng.uniform(-3, 3, 2)
        block = Block(vector(half), vector(x, half[1] + 0.002, z))
        if parts.has_room_for((*pieces, *blocks), sf.Box(block.half), block.centre):
            blocks.append(block)
    company, count = pick(rng, (("alone", 1), ("alone", 3), ("together", 3), ("crowd", 3)))
    people = []
    for one in _people(rng, (*pieces, *blocks), count, company, legs=1 if count == 1 else 2):
        way = np.subtract(pick(rng, blocks).centre if blocks else ZERO, one.centre) * (1, 0, 1)
        first = vector(way / np.linalg.norm(way) * rng.uniform(1, 10))
        settings = one.settings | {"push_mask": CRATES}
        people.append(replace(one, velocities=(first, *one.velocities[1:]), settings=settings))
    crates = tuple(Crate(block.half, block.centre) for block in blocks)
    return Plan(pieces, tuple(people), 4 * rate if count == 1 else 60, company=company, crates=crates)


def _with_game_settings(*recipes: Callable[[Generator, int], Plan]) -> Callable[[Generator, int], Plan]:
    """One of the scenes, mostly with another up, and with characters that keep momentum, turn and jump."""

    def recipe(rng: Generator, rate: int) -> Plan:
        plan = pick(rng, recipes)(rng, rate)
        lean = pick(
            rng, (ZERO, (0, 0, 90), (180, 0, 0), *(vector(rng.uniform(-120, 120, 3)) for _ in range(2)))
        )
        jump = pick(rng, (0, 2, 5)) if plan.movers or plan.company != "alone" else 0
        people = []
        for one in plan.characters:
            # The oracle cannot measure between a turned box and another character.
            settings = {
                "inherit_velocity": True,
                "turn_with_ground": one.shape != "box" or plan.company == "alone",
            }
            people.append(replace(one, settings=one.settings | settings, jump=jump))
        return replace(plan, characters=tuple(people), lean=lean)

    return recipe


_ALL_MACHINES = _machines(parts.press, parts.door, parts.paddle)

KINDS: dict[str, Callable[[Generator, int], Plan]] = {
    "clutter": _clutter,
    "ledge": _ledge,
    "terrain": _terrain,
    "press": _machines(parts.press),
    "door": _machines(parts.door),
    "paddle": _machines(parts.paddle),
    "machines": _ALL_MACHINES,
    "deck": _deck,
    "crowd": _crowd,
    "leaning": _with_game_settings(_clutter, _ledge, _terrain),
    "momentum": _with_game_settings(_ALL_MACHINES, _crowd),
    "ship": _with_game_settings(_deck, lambda rng, rate: replace(_deck(rng, rate), company="alone")),
    "conveyors": _with_game_settings(_conveyors),
    "crates": _with_game_settings(_crates),
}
