"""Crowds wander through real levels, judged by brute force. Skipped where the levels are not at hand."""

import itertools
import json
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial import ConvexHull

import surefoot as sf
from surefoot_conformance.rig import oracle

LEVELS = Path(__file__).parents[3] / "shared" / "levels"
LISTED = json.loads((LEVELS / "expected.json").read_text()) if LEVELS.is_dir() else []
SHAPE, DT = sf.Capsule(0.3, 1.8), 1 / 60


def sealed(level):
    mesh = sf.load_mesh(LEVELS / level["file"], from_up=level["up_axis"], to_up="y")
    lower, upper = mesh.vertices.min(axis=0) - 2, mesh.vertices.max(axis=0) + 3
    corners = np.array(list(itertools.product(*zip(lower, upper, strict=True))))
    return mesh.vertices[mesh.faces], corners[ConvexHull(corners).simplices], lower, upper


def is_level(triangles, degrees):
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    return np.abs(normals[:, 1]) > np.cos(np.radians(degrees)) * np.linalg.norm(normals, axis=1)


def free_spots(manager, triangles, rng, count):
    level = triangles[is_level(triangles, 40)]
    spots = level[rng.integers(len(level), size=30 * count)].mean(axis=1) + (0, 1.05, 0)
    return np.delete(spots, manager.overlap_many(SHAPE, spots)[:, 0], axis=0)[:count]


def wander(level, speed, frames, seed=0):
    """How deep the deepest move ended, whether all stayed in the room, and how many moves stalled in the open."""
    rng, (triangles, room, lower, upper) = np.random.default_rng(seed), sealed(level)
    everything = np.concatenate([triangles, room])
    with sf.CollisionManager("native") as manager:
        manager.add(
            sf.CollisionComponent(
                sf.Mesh(everything.reshape(-1, 3), np.arange(everything.size // 3).reshape(-1, 3))
            )
        )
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
    unobstructed = oracle.depths(SHAPE, ends[slow] + asked[slow] * 0.05 + (0, 0.02, 0), everything) <= 0
    for places in (starts[slow], ends[slow]):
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
    assert len(stalls) <= 1
