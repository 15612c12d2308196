"""Crowds wander through real levels, judged by brute force. Skipped where the levels are not at hand.

`WALKERS=300` makes a long run of the walkers that hold one heading.
"""

import itertools
import json
import os
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial import ConvexHull

import surefoot as sf
from surefoot_conformance.rig import SHAPES, oracle, rest

LEVELS = Path(__file__).parents[3] / "shared" / "levels"
LISTED = json.loads((LEVELS / "expected.json").read_text()) if LEVELS.is_dir() else []
SHAPE, DT = sf.Capsule(0.3, 1.8), 1 / 60
WALKERS = int(os.environ.get("WALKERS", "12"))


def sealed(level, exclude=()):
    mesh = sf.load_mesh(LEVELS / level["file"], from_up=level["up_axis"], to_up="y", exclude=exclude)
    lower, upper = mesh.vertices.min(axis=0) - 2, mesh.vertices.max(axis=0) + 3
    corners = np.array(list(itertools.product(*zip(lower, upper, strict=True))))
    return mesh.vertices[mesh.faces], corners[ConvexHull(corners).simplices], lower, upper


def add_mesh(manager, triangles):
    faces = np.arange(triangles.size // 3).reshape(-1, 3)
    manager.add(sf.CollisionComponent(sf.Mesh(triangles.reshape(-1, 3), faces)))


def is_level(triangles, degrees):
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    return np.abs(normals[:, 1]) > np.cos(np.radians(degrees)) * np.linalg.norm(normals, axis=1)


def free_spots(manager, triangles, rng, count, shape=SHAPE):
    level = triangles[is_level(triangles, 40)]
    spots = level[rng.integers(len(level), size=30 * count)].mean(axis=1) + (
        0,
        oracle.half_extents(shape)[1] + 0.15,
        0,
    )
    return np.delete(spots, manager.overlap_many(shape, spots)[:, 0], axis=0)[:count]


def wander(level, speed, frames, seed=0):
    """How deep the deepest move ended, whether all stayed in the room, and how many moves stalled in the open."""
    rng, (triangles, room, lower, upper) = np.random.default_rng(seed), sealed(level)
    everything = np.concatenate([triangles, room])
    with sf.CollisionManager("native") as manager:
        add_mesh(manager, everything)
        crowd = manager.add(sf.Crowd(free_spots(manager, triangles, rng, 100)))
        assert len(crowd) == 100
        path, asked = [crowd.positions], []
        for frame in range(frames):
            if frame % 30 == 0:
                angles = rng.uniform(0, 2 * np.pi, 100)
            asked.append(np.stack([np.cos(angles), 0 * angles, np.sin(angles)], axis=1))
            crowd.move(asked[-1] * speed, DT)
            path.append(crowd.positions)
    starts, ends, asked = np.concatenate(path[:-1]), np.concatenate(path[1:]), np.concatenate(asked)
    slow = np.linalg.norm((ends - starts)[:, ::2], axis=1) < 0.05 * min(speed * DT, 1)
    unobstructed = np.ones(slow.sum(), bool)
    for places in (starts[slow], ends[slow]):  # one that falls can be stopped by an edge, and end below it
        unobstructed &= oracle.depths(SHAPE, places + asked[slow] * 0.05 + (0, 0.02, 0), everything) <= 0
        unobstructed &= (
            oracle.depths(sf.Capsule(0.312, 1.824), places, everything[~is_level(everything, 45)]) <= 0
        )
    return (
        oracle.depths(SHAPE, ends, everything).max(),
        ((ends > lower) & (ends < upper)).all(),
        ends[slow][unobstructed],
    )


@pytest.mark.parametrize("speed", [5, 50, 1000])
@pytest.mark.parametrize("level", LISTED, ids=lambda level: level["file"])
def test_nobody_ends_deep_leaves_or_stalls(level, speed):
    deepest, inside, stalls = wander(level, speed, frames=200)
    assert deepest < 1e-3
    assert inside
    assert stalls.tolist() == []


def shaking(manager, shape, starts, velocities):
    """The start, velocity and last second's span of each walker that shakes after 8 s on one heading."""
    crowd, path, grounded = manager.add(sf.Crowd(starts, shape)), [], []
    for _ in range(round(8 / DT)):
        crowd.move(velocities, DT)
        path.append(crowd.positions)
        grounded.append(crowd.grounded)
    path, grounded = np.array(path), np.array(grounded)
    assert grounded.any()
    return [
        f"from {starts[k].tolist()} at {velocities[k].tolist()} m/s: over {rest.span(path[-60:, k]):.4f} m at "
        f"{path[-1, k].round(3).tolist()}, airborne in {np.count_nonzero(~grounded[-60:, k])} of 60 frames"
        for k in np.flatnonzero(rest.is_shaking(path, grounded, DT, 0.0))
    ]


@pytest.mark.skipif(not LISTED, reason="the levels are not at hand")
@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(
    ("file", "exclude", "start", "velocity"),
    [
        ("tower-big.glb", "navmesh", (-1.255, 2.911, -1.517), (3.6, 0, -3.46)),
        ("dungeon.obj", (), (-16.95, 10.32, -22.67), (-2, 0, -4.6)),
        ("dungeon.obj", (), (-20.83, 4.15, -0.39), (-2.7, 0, 4.2)),
    ],
    ids=["the tower", "the dungeon, high", "the dungeon, low"],
)
def test_a_walker_held_in_a_tight_spot_does_not_shake(file, exclude, start, velocity, shape):
    triangles, room, _, _ = sealed({"file": file, "up_axis": "y"}, exclude)
    with sf.CollisionManager("native") as manager:
        add_mesh(manager, np.concatenate([triangles, room]))
        assert shaking(manager, SHAPES[shape], np.array([start]), np.array([velocity])) == []


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("level", LISTED, ids=lambda level: level["file"])
def test_nobody_who_holds_one_heading_shakes(level, shape):
    rng = np.random.default_rng(0)
    triangles, room, _, _ = sealed(level, "navmesh" if level["file"] == "tower-big.glb" else ())
    with sf.CollisionManager("native") as manager:
        add_mesh(manager, np.concatenate([triangles, room]))
        starts = free_spots(manager, triangles, rng, WALKERS, SHAPES[shape])
        assert len(starts) == WALKERS
        angles, speeds = rng.uniform(0, 2 * np.pi, WALKERS), rng.uniform(1, 6, (WALKERS, 1))
        velocities = np.stack([np.cos(angles), 0 * angles, np.sin(angles)], axis=1) * speeds
        found = shaking(manager, SHAPES[shape], starts, velocities)
    assert not found, f"{len(found)} of {WALKERS} walkers shake:\n" + "\n".join(found)
