"""The worst case: every character scrapes up a flight of stairs along a wall, then presses into a corner.

Each has a stairwell of its own and all keep in step, so the slowest frame is the worst for all at once.
"""

from collections.abc import Callable, Iterator
from functools import partial

import agreement
import numpy as np
import peers
from measuring import Settings, Trial, Work, timed
from scenes import CAPSULE, DT, SPEED, Floats, blocks, manager_with
from table import AtMost, Row
from walking import GRAVITY, rapier_controller

import surefoot as sf

STEPS, RISE, TREAD = 8, 0.2, 0.35
LENGTH, WIDTH = 5.0, 2.0
FRAMES = 180
"""surefoot is in the corner after about 60, but rapier3d catches on the steps and needs 150."""

PRESSING = (0.8 * SPEED, 0.0, 0.6 * SPEED)
START = (0.5, CAPSULE.height / 2 + 0.01, WIDTH - 0.5)
CORNER = (LENGTH - CAPSULE.radius, STEPS * RISE + CAPSULE.height / 2, WIDTH - CAPSULE.radius)
THIRTY_HERTZ = AtMost(33.3)


def stairwells(count: int) -> tuple[sf.Mesh, Floats]:
    """The level, and the (count, 3) origins of its stairwells."""
    floor = [(0, -1, 0), (LENGTH, 0, WIDTH)]
    side_wall = [(0, 0, WIDTH), (LENGTH, 5, WIDTH + 0.2)]
    end_wall = [(LENGTH, 0, 0), (LENGTH + 0.2, 5, WIDTH)]
    steps = [[(1 + k * TREAD, k * RISE, 0), (LENGTH, (k + 1) * RISE, WIDTH)] for k in range(STEPS)]
    origins = np.array([(k // 12 * (LENGTH + 1), 0, k % 12 * (WIDTH + 1)) for k in range(count)])
    bounds = np.array([floor, side_wall, end_wall, *steps]) + origins[:, None, None]
    return blocks(bounds.reshape(-1, 2, 3)), origins


def lone(kind: Callable[..., sf.CharacterController], level: sf.Mesh, starts: Floats) -> Work:
    manager = manager_with(level)
    players = [manager.add(kind(position=start)) for start in starts]

    def frame() -> list[sf.Vec3]:
        for player in players:
            player.move(PRESSING, DT)
        manager.update(DT)
        return [player.position for player in players]

    return frame


def crowd(level: sf.Mesh, starts: Floats) -> Work:
    manager = manager_with(level)
    members = manager.add(sf.Crowd(starts))

    def frame() -> Floats:
        members.move(PRESSING, DT)
        manager.update(DT)
        return members.positions

    return frame


def rapier(level: sf.Mesh, starts: Floats) -> Work:
    import rapier3d as rp

    world = peers.rapier_world(peers.narrow(level))
    controller, shape = rapier_controller(), peers.rapier_capsule(CAPSULE)
    positions, rises = [tuple(start) for start in starts.tolist()], [0.0] * len(starts)
    dx, dz = PRESSING[0] * DT, PRESSING[2] * DT

    def frame() -> list[tuple[float, ...]]:
        queries = world.query_pipeline
        for k, (x, y, z) in enumerate(positions):
            pose = rp.Isometry3((x, y, z))
            moved = controller.move_shape(DT, None, None, queries, shape, pose, (dx, rises[k] * DT, dz))
            step = moved.translation
            positions[k] = x + step.x, y + step.y, z + step.z
            rises[k] = 0.0 if moved.grounded else rises[k] - GRAVITY * DT
        return positions

    return frame


def slowest_frame(trial: Trial, repeats: int) -> tuple[float, Floats]:
    """Milliseconds, and where everyone ended. Each frame counts at its best, so that noise is not the worst."""
    seconds = np.empty((repeats, FRAMES))
    for run in seconds:
        frame = trial()
        frame()  # builds the trees and loads the kernels
        for k in range(FRAMES):
            run[k], ends = timed(frame)
    return seconds.min(axis=0).max() * 1e3, np.array(ends)


def rows(settings: Settings) -> Iterator[Row]:
    level, origins = stairwells(settings.size(120))
    contenders: dict[str, Callable[..., Work]] = {
        "each a `CharacterController`": partial(lone, sf.CharacterController),
        "each a `DiscreteCharacterController`": partial(lone, sf.DiscreteCharacterController),
        "as a `Crowd`": crowd,
        "rapier3d": rapier,
    }
    trials = settings.entrants(contenders, level, origins + START)
    results = {name: slowest_frame(trial, settings.repeats) for name, trial in trials.items()}
    ends = {name: positions for name, (_, positions) in results.items()}
    agreement.similar_ends("the corner at the top of the stairs", origins + CORNER, ends, 0.1)
    theirs, _ = results.pop("rapier3d", (None, None))
    for name, (ours, _) in results.items():
        work = f"{len(origins)} on stairs and in corners, {name}"
        yield Row(work, "ms, slowest frame", ours, "rapier3d", theirs, THIRTY_HERTZ)
