"""A 16-beam lidar scans a yard with one call of `raycast_many`."""

import numpy as np

import surefoot as sf

SENSOR, RANGE = (0, 1.5, 0), 30.0

manager = sf.CollisionManager()
for name, shape, position in [
    ("ground", sf.Box((50, 0.5, 50)), (0, -0.5, 0)),
    ("wall", sf.Box((0.1, 2, 10)), (12, 2, 0)),
    ("post", sf.Cylinder(0.2, 3), (0, 1.5, 4)),
    ("person", sf.Capsule(0.3, 1.8), (-6, 0.9, 0)),
    ("robot", sf.Box((0.3, 0.8, 0.3)), (0, 0.8, 0)),  # the rays start inside it, so they do not hit it
]:
    manager.add(sf.CollisionComponent(shape, position=position, user_data=name))

yaw, pitch = np.meshgrid(np.radians(np.arange(0, 360, 0.25)), np.radians(np.linspace(-15, 15, 16)))
directions = np.stack([np.cos(pitch) * np.cos(yaw), np.sin(pitch), np.cos(pitch) * np.sin(yaw)], axis=-1)
scan = manager.raycast_many(SENSOR, directions.reshape(-1, 3), RANGE)

cloud = scan.point[scan.hit]
print(f"{len(scan):,} rays gave {len(cloud):,} points.")
for seen in np.unique(scan.id[scan.hit]):
    ranges = scan.distance[scan.id == seen]
    print(f"{manager.get(seen).user_data:>6}: {len(ranges):>5,} points, the nearest at {ranges.min():.1f} m")
