"""A third-person camera that stays out of walls, and glides over stairs."""

import math

import numpy as np

import surefoot as sf

DT = 1 / 60


# --8<-- [start:recipe]
class Camera:
    LENS = sf.Sphere(0.2)  # wider than the near plane, and slimmer than the player
    BOOM = 4.0

    def __init__(self, manager: sf.CollisionManager, player: sf.CharacterController) -> None:
        self.manager, self.player, self.lag = manager, player, 0.0

    def follow(self, forward: sf.Vec3, dt: float) -> sf.Vec3:
        """Call once after each move. Returns where the camera goes."""
        self.lag = (self.lag - self.player.step_offset) * math.exp(-10 * dt)
        focus = self.reach(self.player.position, self.player.up * (0.6 + self.lag))
        return self.reach(focus, forward * -self.BOOM)

    def reach(self, start: sf.Vec3, motion: sf.Vec3) -> sf.Vec3:
        hit = self.manager.sweep(self.LENS, start, start + motion, ignore=self.player)
        return start + (motion if hit is None else motion.normalized() * max(hit.distance - 0.01, 0))
        # --8<-- [end:recipe]


manager = sf.CollisionManager()
manager.add(sf.BoxCollisionComponent((20, 0.5, 20), position=(0, -0.5, 0)))
manager.add(sf.BoxCollisionComponent((0.01, 3, 20), position=(-1, 3, 0)))
for step in range(1, 5):
    manager.add(sf.BoxCollisionComponent((5, 0.15 * step, 2), position=(9 + 0.5 * step, 0.15 * step, 0)))
player = manager.add(sf.CharacterController(position=(0, 0.91, 0)))
camera = Camera(manager, player)

places = [
    camera.follow(sf.Quat.from_euler(pitch, yaw).rotate((0, 0, 1)), DT)
    for pitch in (-40, 0, 40)
    for yaw in range(0, 360, 10)
]
assert -0.8 < min(place.x for place in places) < -0.77, "it comes up to the wall, and stays on this side"
assert 0.2 < min(place.y for place in places) < 0.22, "and so with the floor"
assert math.isclose(max(place.x for place in places), Camera.BOOM), "in the open the boom is whole"

heights = []
for _ in range(180):
    player.move((3, 0, 0), DT)
    heights.append((player.position.y, camera.follow(sf.Vec3(1, 0, 0), DT).y))
body, view = np.transpose(heights)
assert abs(np.ptp(view) - 1.2) < 0.01, "it has climbed the four steps"
assert np.abs(np.diff(view, 2)).max() < np.abs(np.diff(body, 2)).max() / 4, "with far less of a jolt"
