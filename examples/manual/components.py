"""The examples of the manual's page on components and events."""

import surefoot as sf

manager = sf.CollisionManager()

# --8<-- [start:layers]
WORLD, PLAYERS, SHOTS = 1, 2, 4

wall = manager.add(sf.BoxCollisionComponent((0.01, 2, 2), position=(10, 0, 0), user_data="wall"))
zone = manager.add(sf.CollisionComponent(sf.Cylinder(1, 4), position=(5, 0, 0), trigger=True))
shot = manager.add(sf.SphereCollisionComponent(0.05, layer=SHOTS, mask=WORLD | PLAYERS))
# --8<-- [end:layers]

# --8<-- [start:events]
log = []
shot.on_begin_overlap.add(lambda event: log.append("entered"))
shot.on_end_overlap.add(lambda event: log.append("left"))
shot.on_hit.add(lambda event: log.append(f"hit the {event.other.user_data}"))

shot.move_to((100, 0, 0))
manager.update(1 / 60)
print(log)  # prints: ['entered', 'left', 'hit the wall']
# --8<-- [end:events]

# --8<-- [start:timed]
wall.move_to((10, 4, 0), duration=2)
manager.update(0.5)
print(wall.position.y, wall.moving)  # prints: 1.0 True
# --8<-- [end:timed]

# --8<-- [start:groups]
sparks = manager.add_many(sf.Sphere(0.1), [(x, 0, 8) for x in range(1000)])
sparks.positions = sparks.positions - (0, 0, 8)
frame = manager.update(1 / 60)
in_zone = frame.began[frame.began[:, 0] == zone.id, 1]  # the zone is older, so its id comes first
print(sparks.index_of(in_zone))  # prints: [4 5 6]
# --8<-- [end:groups]

# --8<-- [start:light]
floor = manager.add(sf.BoxCollisionComponent((20, 1, 20), position=(0, -11, 0)))
grenade = manager.add(sf.SphereCollisionComponent(0.1, position=(0, -8, 0)))
velocity, dt = sf.Vec3(4, 0, 0), 1 / 60
for _ in range(240):
    velocity = grenade.move_and_slide(velocity - (0, 9.81 * dt, 0), dt, bounce=0.4, friction=0.5)
print(round(grenade.position.y, 2), velocity.length())  # prints: -9.9 0.0
# --8<-- [end:light]
