"""One walk on the native backend and on Bullet, which needs the `pybullet` extra."""

import numpy as np

import surefoot as sf


def walk(backend: str) -> np.ndarray:
    """Where the feet are in each frame: over a step, up a ramp, and along a slanting wall."""
    with sf.CollisionManager(backend) as manager:
        tilted, turned = sf.Quat.from_euler(z=20), sf.Quat.from_euler(y=45)
        manager.add(sf.BoxCollisionComponent((20, 0.5, 20), position=(0, -0.5, 0)))
        manager.add(sf.BoxCollisionComponent((0.5, 0.15, 2), position=(2, 0.15, 0)))
        manager.add(sf.BoxCollisionComponent((2, 0.1, 2), position=(6, 0.5, 0), rotation=tilted))
        manager.add(sf.BoxCollisionComponent((4, 2, 0.01), position=(12, 2, 0), rotation=turned))
        player = manager.add(sf.CharacterController(position=(0, 1, 0)))
        path = []
        for _ in range(240):
            player.move((4, 0, 0), dt=1 / 60)
            path.append(player.foot_position)
        x, y, z = path[-1]
        print(f"{manager.backend_name:>8} ends at ({x:.2f}, {y:.2f}, {z:.2f})")
        return np.array(path)


native, bullet = walk("native"), walk("pybullet")
gap = np.linalg.norm(native - bullet, axis=1).max()
print(f"The paths are never more than {gap * 1000:.2f} mm apart.")
