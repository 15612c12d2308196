import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import surefoot as sf


def world(heights, up="y"):
    manager = sf.CollisionManager(up=up)
    return manager, manager.add(sf.CollisionComponent(sf.Heightfield(heights, 1)))


@pytest.mark.parametrize("up", ["y", "z"])
@pytest.mark.parametrize("heading", [0, 50, 200])
def test_a_footprint_lies_flat_on_a_slope_and_keeps_its_heading(up, heading):
    x, other = np.mgrid[:20, :20]
    manager, terrain = world(0.3 * x - 0.2 * other, up)
    order = [0, 1, 2] if up == "y" else [0, 2, 1]
    normal, axis = np.array([-0.3, 1, 0.2])[order] / np.sqrt(1.13), np.eye(3)[order[1]]
    ground = manager.ground_at(np.array([10, 9, 5])[order])
    assert (ground.height, ground.component) == (pytest.approx(2), terrain)
    assert ground.normal == pytest.approx(normal)
    pose = manager.rest_on_ground(np.array([10, 2.2, 5])[order], (2, 1), heading=heading)
    assert pose.position == pytest.approx(np.array([10, 2, 5])[order])
    tilt, _ = Rotation.align_vectors([normal], [axis])
    assert (tilt * Rotation.from_rotvec(axis * heading, degrees=True)).approx_equal(
        Rotation.from_quat(pose.rotation)
    )


def test_footprints_rest_on_hills_without_sinking():
    x, z = np.mgrid[:40, :40]
    manager, _ = world(np.sin(x / 3) * np.cos(z / 4) * 1.5)
    rng = np.random.default_rng(0)
    poses = manager.rest_on_ground_many(
        rng.uniform((5, 3, 5), (35, 3, 35), (50, 3)), (2, 1), heading=rng.uniform(0, 360, 50)
    )
    samples = [(a, 0, b) for a in (-2, 0, 2) for b in (-1, 0, 1)]
    for position, rotation in zip(poses.position, poses.rotation, strict=True):
        points = Rotation.from_quat(rotation).apply(samples) + position
        assert (points[:, 1] - manager.ground_at_many(points, above=1).height).min() == pytest.approx(
            0, abs=2e-3
        )


def test_without_ground_there_is_no_pose_and_over_an_edge_there_is():
    manager, terrain = world(np.ones((5, 5)))
    assert manager.ground_at((2, 0.5, 2)) is None
    assert manager.ground_at((2, 0.5, 2), above=1).height == 1
    assert manager.rest_on_ground((2, 1, 2), (1, 1), ignore=terrain) is None
    poses = manager.rest_on_ground_many([(20, 7, 2), (4.5, 7, 2)], (1, 1))
    assert poses.hit.tolist() == [False, True]
    assert poses.position.tolist() == [[20, 7, 2], [4.5, 1, 2]]
    assert poses.rotation.tolist() == [[0, 0, 0, 1]] * 2
    assert len(manager.rest_on_ground_many([], (1, 1)).hit) == 0
