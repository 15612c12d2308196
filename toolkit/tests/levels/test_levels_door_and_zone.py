from levels.level_files import write

import surefoot as sf

HALL = """\
o floor
v -9 0 -9\nv -9 0 9\nv 9 0 9\nv 9 0 -9\nf 1 2 3 4
o door
v 0 0 -2\nv 0 3 -2\nv 0 3 2\nv 0 0 2\nf 5 6 7 8
o zone
v 2 -1 -6\nv 2 -1 6\nv 14 -1 0\nv 5 9 0\nf 9 10 11\nf 9 10 12\nf 10 11 12\nf 11 9 12
"""


def test_a_door_opens_on_its_own_and_a_zone_is_solid(tmp_path):
    parts = sf.load_parts(write(tmp_path, "hall.obj", HALL))
    with sf.CollisionManager("native") as manager:
        manager.add(sf.CollisionComponent(parts["floor"]))
        door = manager.add(sf.CollisionComponent(parts["door"]))
        zone = manager.add(sf.CollisionComponent(sf.ConvexHull(parts["zone"].vertices), trigger=True))
        player = manager.add(sf.CharacterController(position=(-2, 0.91, 0)))

        def walk_east(frames):
            for _ in range(frames):
                player.move((4, 0, 0), dt=1 / 60)
                manager.update(1 / 60)

        walk_east(60)
        assert -0.35 < player.position.x < -0.29
        assert player not in zone.overlapping

        door.position = (0, 3, 0)
        walk_east(80)
        # Here it touches none of the zone's faces, so a hollow mesh would have lost it.
        assert player.position.x > 4.9
        assert player.grounded
        assert player in zone.overlapping
