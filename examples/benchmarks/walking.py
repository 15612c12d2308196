"""Wandering characters, alone and as a crowd.

All contenders get the same level, capsule, settings, starts and headings, and hand every position to Python.
"""

import math
import statistics
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import agreement
import numpy as np
import peers
from measuring import Settings, Work, race
from scenes import CAPSULE, DT, SPEED, Floats, manager_with
from table import Faster, Row, Within, against, scaled

import surefoot as sf
import surefoot_native

GRAVITY = 9.81
FRAMES = 60
FRAMES_PER_HEADING = 30
LONE_WALKS = 100
"""A lone character is timed from this many starts in turn, since one place may be cheap or dear."""

TAKING_TURNS = 120

BY_HOOKS = replace(surefoot_native.backend, api_version=1)
"""Function pointers came with version 2, so this is the native backend under the replay driver."""

STRAY = 0.75
"""How far from ours a peer's median walk of 5 m may end. Some peers slow down on slopes."""


def starts_on(level: sf.Mesh, count: int, random: np.random.Generator) -> Floats:
    """(count, 3) centres just over free ground that faces up, chosen by area."""
    corners = level.vertices[level.faces]
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    areas = np.linalg.norm(normals, axis=1)
    weights = areas * (normals[:, 1] > math.cos(math.radians(40)) * areas)
    if not weights.any():
        raise sf.LevelError("the level has no ground that faces up")
    chosen = corners[random.choice(len(corners), 20 * count, p=weights / weights.sum())]
    centres = np.einsum("ij,ijk->ik", random.dirichlet((1, 1, 1), len(chosen)), chosen)
    centres[:, 1] += CAPSULE.height / 2 + 0.12
    with manager_with(level) as manager:
        free = np.delete(centres, manager.overlap_many(CAPSULE, centres)[:, 0], axis=0)
    if len(free) == 0:
        raise sf.LevelError("the level has no room for a character")
    return np.resize(free, (count, 3))


def wandering(count: int, frames: int, random: np.random.Generator) -> Floats:
    """(frames, count, 3) velocities, with a new heading twice a second."""
    angles = random.uniform(0, 2 * np.pi, (math.ceil(frames / FRAMES_PER_HEADING), count))
    angles = angles.repeat(FRAMES_PER_HEADING, axis=0)[:frames]
    return SPEED * np.stack([np.cos(angles), np.zeros_like(angles), np.sin(angles)], axis=2)


def surefoot_alone(level: sf.Mesh, starts: Floats, velocities: Floats) -> Work:
    """One `CharacterController`, which walks from each start in turn."""
    manager = manager_with(level)
    player = manager.add(sf.CharacterController(CAPSULE, position=starts[0]))
    player.move((0, 0, 0), DT)
    routes = [[tuple(velocity) for velocity in route] for route in velocities.swapaxes(0, 1).tolist()]

    def work() -> Floats:
        ends = []
        for position, route in zip(starts, routes, strict=True):
            player.position = position
            for velocity in route:
                player.move(velocity, DT)
                position, _grounded = player.position, player.grounded
            ends.append(position)
        return np.array(ends)

    return work


def surefoot_in_turn(level: sf.Mesh, starts: Floats, velocities: Floats) -> Work:
    """A `CharacterController` for each start. They pass through one another, so their paths are those of one alone."""
    manager = manager_with(level)
    players = [
        manager.add(sf.CharacterController(CAPSULE, position=start, layer=2, mask=1)) for start in starts
    ]
    players[0].move((0, 0, 0), DT)
    players[0].position = starts[0]
    frames = [[tuple(velocity) for velocity in frame] for frame in velocities.tolist()]

    def work() -> Floats:
        for frame in frames:
            for player, velocity in zip(players, frame, strict=True):
                player.move(velocity, DT)
                _position, _grounded = player.position, player.grounded
        return np.array([player.position for player in players])

    return work


def surefoot_crowd(
    level: sf.Mesh, starts: Floats, velocities: Floats, threads: int = 1, backend: Any = "native"
) -> Work:
    crowd = manager_with(level, threads, backend).add(sf.Crowd(starts, CAPSULE))
    crowd.move((0, 0, 0), DT)
    crowd.teleport(slice(None), starts)

    def work() -> Floats:
        for frame in velocities:
            crowd.move(frame, DT)
            positions = crowd.positions
        return positions

    return work


def wandering_on(level: sf.Mesh, count: int, frames: int = FRAMES) -> tuple[sf.Mesh, Floats, Floats]:
    """The arguments of a contender."""
    random = np.random.default_rng(0)
    return level, starts_on(level, count, random), wandering(count, frames, random)


def rapier_controller() -> Any:
    """With surefoot's default settings, and the width of step with which it climbs best."""
    import rapier3d as rp

    metres = rp.CharacterLength.absolute
    return rp.KinematicCharacterController(
        offset=metres(0.01),
        autostep=rp.CharacterAutostep(max_height=metres(0.35), min_width=metres(0.3)),
        max_slope_climb_angle=math.radians(45),
        snap_to_ground=metres(0.35),
    )


def rapier(level: sf.Mesh, starts: Floats, velocities: Floats) -> Work:
    """rapier3d has no batched move, so its characters walk one after another, which suits its caches."""
    import rapier3d as rp

    world = peers.rapier_world(peers.narrow(level))
    controller, shape = rapier_controller(), peers.rapier_capsule(CAPSULE)
    routes = (velocities * DT).swapaxes(0, 1).tolist()

    def work() -> Floats:
        ends, queries = [], world.query_pipeline
        for (x, y, z), route in zip(starts.tolist(), routes, strict=True):
            rise, grounded = 0.0, False
            for dx, _, dz in route:
                # It does best with no gravity while it is on the ground.
                rise = 0.0 if grounded else rise - GRAVITY * DT
                pose = rp.Isometry3((x, y, z))
                moved = controller.move_shape(DT, None, None, queries, shape, pose, (dx, rise * DT, dz))
                step, grounded = moved.translation, moved.grounded
                x, y, z = x + step.x, y + step.y, z + step.z
            ends.append((x, y, z))
        return np.array(ends)

    return work


def culverin(level: sf.Mesh, starts: Floats, velocities: Floats) -> Work:
    """One character walks every route, because each extra one in a world makes culverin's moves dearer."""
    world = peers.culverin_world(peers.narrow(level))
    player = world.create_character(tuple(starts[0]), CAPSULE.height, CAPSULE.radius, 0.35, 45.0)
    routes = velocities.swapaxes(0, 1).tolist()

    def work() -> Floats:
        ends = []
        for position, route in zip(starts.tolist(), routes, strict=True):
            player.set_position(tuple(position))
            rise, grounded = 0.0, False
            for x, _, z in route:
                rise = 0.0 if grounded else rise - GRAVITY * DT
                player.move((x, rise, z), DT)
                position, grounded = player.get_position(), player.is_grounded()
            ends.append(position)
        return np.array(ends)

    return work


def crowd_rows(settings: Settings) -> Iterator[Row]:
    count = settings.size(1000)
    for name, level in settings.levels.items():
        trials = settings.entrants(
            {"surefoot": surefoot_crowd, "rapier3d": rapier}, *wandering_on(level, count)
        )
        seconds, ends = race(trials, settings.repeats)
        agreement.similar_ends(f"a crowd on {name}", ends.pop("surefoot"), ends, STRAY)
        costs = scaled(seconds, 1e6 / (count * FRAMES))
        yield against("rapier3d", f"A crowd of {count:,} on {name}", "µs a move", costs, Faster(5))


def driver_rows(settings: Settings) -> Iterator[Row]:
    """What it costs to take turns, and to go through the hooks."""
    few, many = settings.size(TAKING_TURNS), settings.size(1000)
    replayed = partial(surefoot_crowd, backend=BY_HOOKS)
    for name, level in settings.levels.items():
        for work, count, ours, beside, theirs, target in (
            (f"{few} controllers in turn", few, surefoot_in_turn, "one alone", surefoot_alone, Within(1.3)),
            (f"A crowd of {many:,} under replay", many, replayed, "direct", surefoot_crowd, Within(2)),
        ):
            trials = settings.entrants({"surefoot": ours, beside: theirs}, *wandering_on(level, count))
            seconds, ends = race(trials, settings.repeats)
            agreement.identical(f"{work} on {name}", ends)
            yield against(
                beside, f"{work} on {name}", "µs a move", scaled(seconds, 1e6 / (count * FRAMES)), target
            )


def lone_rows(settings: Settings) -> Iterator[Row]:
    every = []
    for name, level in settings.levels.items():
        every.append(costs := _lone_costs(settings, name, level))
        yield against("rapier3d", f"One character on {name}", "µs a move", costs, Faster(1))
        yield against("culverin", f"One character on {name}", "µs a move", costs, Faster(1.2))
    means = {name: statistics.geometric_mean(costs[name] for costs in every) for name in every[0]}
    yield against("rapier3d", "One character, geometric mean", "µs a move", means, Faster(2))


def _lone_costs(settings: Settings, name: str, level: sf.Mesh) -> dict[str, float]:
    count = settings.size(LONE_WALKS)
    task = wandering_on(level, count)
    contenders = {"surefoot": surefoot_alone, "rapier3d": rapier, "culverin": culverin}
    seconds, ends = race(settings.entrants(contenders, *task), settings.repeats)
    ours = ends.pop("surefoot")
    agreement.identical(f"walks on {name}", {"one character": ours, "a crowd": surefoot_crowd(*task)()})
    agreement.similar_ends(f"one character on {name}", ours, ends, STRAY)
    return scaled(seconds, 1e6 / (count * FRAMES))
