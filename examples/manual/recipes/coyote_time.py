"""A jump that still works just after the ledge, and one that is pressed just before landing."""

import math

import surefoot as sf

DT = 1 / 60


# --8<-- [start:recipe]
class Jumper:
    COYOTE_TIME, BUFFER_TIME, SPEED = 0.1, 0.1, 5.0

    def __init__(self, player: sf.CharacterController) -> None:
        self.player, self.since_ground, self.since_press = player, math.inf, math.inf

    def update(self, pressed: bool, dt: float) -> None:
        """Call before each move. `pressed` is true in the frame in which the button goes down."""
        self.since_ground = 0.0 if self.player.grounded else self.since_ground + dt
        self.since_press = 0.0 if pressed else self.since_press + dt
        if self.since_ground <= self.COYOTE_TIME and self.since_press <= self.BUFFER_TIME:
            self.player.jump(self.SPEED)
            self.since_ground = self.since_press = math.inf  # or it could jump twice
            # --8<-- [end:recipe]


def jumps(*presses: int) -> list[int]:
    """The frames of the jumps that these presses give. Frames count from leaving a ledge that is 2 m high."""
    manager = sf.CollisionManager()
    manager.add(sf.BoxCollisionComponent((50, 0.5, 50), position=(0, -0.5, 0)))
    manager.add(sf.BoxCollisionComponent((1, 1, 1), position=(0, 1, 0)))
    player = manager.add(sf.CharacterController(position=(0, 2.91, 0)))
    jumper, frames = Jumper(player), []
    player.move((0, 0, 0), DT)
    while player.grounded:
        jumper.update(False, DT)
        player.move((4, 0, 0), DT)
    for frame in range(60):
        jumper.update(frame in presses, DT)
        if player.vertical_speed == Jumper.SPEED:
            frames.append(frame)
        player.move((4, 0, 0), DT)
    return frames


assert jumps(3) == [3], "a press just after the edge is a jump"
assert jumps(10) == [], "a later one is not"
assert jumps(1, 3) == [1], "there is no second jump in the air"
[landing] = jumps(34)
assert landing > 34, "a press just before landing waits for the ground"
