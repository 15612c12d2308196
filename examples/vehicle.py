"""A vehicle drives a circle over a heightfield, and pitches and rolls with the ground."""

import math

import numpy as np

import surefoot as sf

DT, SPEED, TURN_RATE = 1 / 30, 8.0, 30.0  # seconds, m/s, degrees a second
HALF_LENGTH, HALF_WIDTH, RIDE_HEIGHT = 2.0, 0.9, 0.8

x, z = np.meshgrid(np.arange(65), np.arange(65), indexing="ij")
manager = sf.CollisionManager()
hills = manager.add(sf.CollisionComponent(sf.Heightfield(2 * np.sin(x / 6) * np.cos(z / 8), cell_size=1)))
car = manager.add(sf.BoxCollisionComponent((HALF_LENGTH, 0.5, HALF_WIDTH)))

position, heading, clearances = sf.Vec3(32, 3, 48), 0.0, []
for frame in range(360):
    pose = manager.rest_on_ground(position, (HALF_LENGTH, HALF_WIDTH), heading=heading, ignore=car)
    if pose is None:
        raise SystemExit("The car left the terrain.")
    forward, up, right = (pose.rotation.rotate(axis) for axis in np.eye(3))
    car.position, car.rotation = pose.position + up * RIDE_HEIGHT, pose.rotation
    clearances.append(manager.contact(car, hills).distance)
    if frame % 60 == 0:
        pitch, roll = math.degrees(math.asin(forward.y)), math.degrees(math.asin(right.y))
        print(
            f"{frame * DT:2.0f} s: height {pose.position.y:+.1f} m, pitch {pitch:+3.0f}°, roll {roll:+3.0f}°"
        )
    position, heading = pose.position + forward * SPEED * DT, heading + TURN_RATE * DT

print(f"The body stayed {min(clearances):.2f} to {max(clearances):.2f} m above the ground.")
