"""Ladders and water are triggers in which the character has no gravity."""

import surefoot as sf

DT = 1 / 60
manager = sf.CollisionManager()
manager.add(sf.BoxCollisionComponent((20, 0.5, 20), position=(0, -0.5, 0)))
tower = manager.add(sf.BoxCollisionComponent((2, 1.5, 2), position=(4, 1.5, 0)))
player = manager.add(sf.CharacterController(position=(0, 0.91, 0)))

# --8<-- [start:recipe]
ladder = manager.add(sf.BoxCollisionComponent((0.1, 1.55, 0.4), position=(1.9, 1.55, 0), trigger=True))
water = manager.add(sf.BoxCollisionComponent((5, 2, 5), position=(-10, 2, 0), trigger=True))
SURFACE = 4.0


def play_frame(walk: sf.Vec3, rise: float = 0.0) -> None:
    """`walk` is a level velocity, and `rise` is the speed of climbing or diving, in m/s."""
    if ladder in player.overlapping:
        player.gravity = player.vertical_speed = 0.0
        velocity = walk + (0, rise, 0)
    elif water in manager.overlap_point(player.position, triggers=True):  # in up to the waist
        player.gravity = 0.0
        player.vertical_speed *= 0.01**DT  # the water brakes a fall
        buoyancy = min(SURFACE - 0.5 - player.position.y, 1.0)
        velocity = walk * 0.5 + (0, rise or buoyancy, 0)
    else:
        player.gravity, velocity = 9.81, walk
    player.move(velocity, DT)
    manager.update(DT)
    # --8<-- [end:recipe]


def play(seconds: float, east: float = 0.0, rise: float = 0.0) -> float:
    for _ in range(round(seconds / DT)):
        play_frame(sf.Vec3(east, 0, 0), rise)
    return player.foot_position.y


halfway = play(1.5, east=2, rise=2)
assert 1 < halfway < 2, "it climbs"
assert abs(play(1) - halfway) < 1e-6, "it hangs on"
play(1.5, east=2, rise=2)
assert player.ground is tower, "it gets off at the top"

player.position = (-10, 7, 0)
assert play(1.2) < SURFACE - 1.8, "a dive takes it under"
assert abs(play(8) - (SURFACE - 1.4)) < 0.01, "it floats with its head out"
assert play(3, rise=-2) < 0.02, "it can swim to the bottom"
