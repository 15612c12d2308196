"""A walk round a small planet."""

import math

import surefoot as sf

DT = 1 / 60

# --8<-- [start:recipe]
manager = sf.CollisionManager()
planet = manager.add(sf.SphereCollisionComponent(5.0))
player = manager.add(sf.CharacterController(position=(0, 5.91, 0)))


def play_frame(speed: float, turn: float = 0.0) -> None:
    """Walk forwards at `speed` m/s, turning left at `turn` degrees a second."""
    player.up = player.position - planet.position
    player.rotation = sf.Quat.from_axis_angle(player.up, turn * DT) * player.rotation
    player.move(player.rotation.rotate((0, 0, -speed)), DT)
    manager.update(DT)
    # --8<-- [end:recipe]


def walk_half_way_round() -> None:
    for _ in range(300):
        play_frame(math.pi * 5.91 / (300 * DT))
        assert player.ground is planet, "it never leaves the ground"


walk_half_way_round()
assert (player.position - (0, -5.91, 0)).length() < 0.05, "it stands on the south pole"

player.jump(5)
heights = []
for _ in range(90):
    play_frame(0, turn=60)
    heights.append(player.position.length() - 5.91)
assert abs(max(heights) - 5**2 / (2 * 9.81)) < 0.01, "a jump there is as high as anywhere"
assert player.grounded

play_frame(1)
assert abs(player.velocity.x) > 0.99, "it has turned through a right angle"
walk_half_way_round()
assert (player.position - (0, 5.91, 0)).length() < 0.1, "it is home again"
