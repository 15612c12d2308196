"""Time 1 and 1,000 walking characters beside rapier3d, in CPU time on one thread.

python examples/benchmarks/walking.py [LEVEL ...] [--frames 120] [--repeats 3]

Both get the same level, capsule, settings, starts and headings, and hand every position back to Python.
"""

import argparse
import importlib.util
import math
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from measuring import best_seconds, terrain
from numpy.typing import NDArray

import surefoot as sf

Floats = NDArray[np.float64]
Work = Callable[[], Floats]
"""Walks, and returns where everyone ended."""

CAPSULE = sf.Capsule(0.3, 1.8)
DT = 1 / 60
SPEED = 5.0
GRAVITY = 9.81
FRAMES_PER_HEADING = 30
LONE_WALKS = 50
"""A lone character is timed from this many starts in turn, since one place may be cheap or dear."""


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
    with sf.CollisionManager() as manager:
        manager.add(sf.CollisionComponent(level))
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
    manager = _manager_with(level)
    player = manager.add(sf.CharacterController(CAPSULE, position=starts[0]))
    player.move((0, 0, 0), DT)
    routes = [[tuple(velocity) for velocity in route] for route in velocities.swapaxes(0, 1).tolist()]

    def work() -> Floats:
        ends = []
        for position, route in zip(starts, routes, strict=True):
            player.position = position
            for velocity in route:
                player.move(velocity, DT)
                position = player.position
            ends.append(position)
        return np.array(ends)

    return work


def surefoot_crowd(level: sf.Mesh, starts: Floats, velocities: Floats) -> Work:
    crowd = _manager_with(level).add(sf.Crowd(starts, CAPSULE))
    crowd.move((0, 0, 0), DT)
    crowd.teleport(slice(None), starts)

    def work() -> Floats:
        for frame in velocities:
            crowd.move(frame, DT)
            positions = crowd.positions
        return positions

    return work


def rapier(level: sf.Mesh, starts: Floats, velocities: Floats) -> Work:
    """rapier3d has no batched move, so its characters walk one after another, which suits its caches."""
    import rapier3d as rp

    world = rp.PhysicsWorld()
    world.add_collider(rp.Collider.trimesh(level.vertices.astype(np.float32), level.faces.astype(np.uint32)))
    world.update_query_pipeline()
    shape = rp.SharedShape.capsule_y(CAPSULE.height / 2 - CAPSULE.radius, CAPSULE.radius)
    metres = rp.CharacterLength.absolute
    controller = rp.KinematicCharacterController(
        offset=metres(0.01),
        autostep=rp.CharacterAutostep(max_height=metres(0.35), min_width=metres(0.3)),
        max_slope_climb_angle=math.radians(45),
        snap_to_ground=metres(0.35),
    )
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


def microseconds_per_move(level: sf.Mesh, characters: int, frames: int, repeats: int) -> dict[str, float]:
    """The cost of one character's move in surefoot and in rapier3d."""
    random = np.random.default_rng(0)
    walks, ours = (LONE_WALKS, surefoot_alone) if characters == 1 else (characters, surefoot_crowd)
    task = level, starts_on(level, walks, random), wandering(walks, frames, random)
    seconds = best_seconds({"surefoot": partial(ours, *task), "rapier3d": partial(rapier, *task)}, repeats)
    return {name: taken / (walks * frames) * 1e6 for name, taken in seconds.items()}


def _manager_with(level: sf.Mesh) -> sf.CollisionManager:
    manager = sf.CollisionManager("native", threads=1)
    manager.add(sf.CollisionComponent(level))
    return manager


def _print_table(levels: dict[str, sf.Mesh], frames: int, repeats: int) -> None:
    print(f"{'level':<20} {'characters':>10} {'surefoot, us':>13} {'rapier3d, us':>13} {'times as fast':>14}")
    for name, level in levels.items():
        for characters in (1, 1000):
            ours, theirs = microseconds_per_move(level, characters, frames, repeats).values()
            print(f"{name:<20} {characters:>10,} {ours:>13.2f} {theirs:>13.2f} {theirs / ours:>14.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description="Time walking characters beside rapier3d.")
    parser.add_argument("levels", nargs="*", type=Path, metavar="LEVEL", help="default: rolling ground")
    parser.add_argument("--frames", type=int, default=120)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    if min(options.frames, options.repeats) < 1:
        parser.error("--frames and --repeats must be at least 1")
    if importlib.util.find_spec("rapier3d") is None:
        raise SystemExit("this benchmark needs rapier3d: pip install rapier3d")
    try:
        levels = {path.name: sf.load_mesh(path, to_up="y") for path in options.levels}
        _print_table(levels or {"rolling ground": terrain(50_000)}, options.frames, options.repeats)
    except sf.SurefootError as error:
        raise SystemExit(str(error)) from error


if __name__ == "__main__":
    main()
