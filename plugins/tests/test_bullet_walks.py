"""A character goes the same way on Bullet as on the native backend."""

import numpy as np
import pytest

import surefoot as sf

pytest.importorskip("pybullet")


def end_of_walk(**phases):
    with sf.CollisionManager(**phases) as manager:
        manager.add(sf.BoxCollisionComponent((30, 0.5, 30), position=(0, -0.5, 0)))
        for step in range(6):
            manager.add(
                sf.BoxCollisionComponent((10, 0.1, 10), position=(11 + 0.4 * step, 0.1 + 0.2 * step, 0))
            )
        manager.add(sf.BoxCollisionComponent((20, 3, 0.0005), position=(0, 3, 1)))
        character = manager.add(sf.CharacterController(position=(0, 0.91, 0)))
        for _ in range(150):
            character.move((3, 0, 1), 1 / 60)
        return np.array(character.position)


@pytest.mark.parametrize(
    ("broadphase", "narrowphase"), [("pybullet", "pybullet"), ("pybullet", "native"), ("native", "pybullet")]
)
def test_six_stairs_and_a_thin_wall_end_in_the_same_place(broadphase, narrowphase):
    native = end_of_walk(backend="native")
    assert native[0] > 6
    assert native[1:] == pytest.approx((1.2 + 0.91, 1 - 0.3105), abs=1e-3)
    assert np.linalg.norm(end_of_walk(broadphase=broadphase, narrowphase=narrowphase) - native) < 0.02
