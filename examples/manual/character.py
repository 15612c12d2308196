"""The examples of the manual's pages on the character and on crowds."""

import numpy as np

import surefoot as sf

DT = 1 / 60
manager = sf.CollisionManager()
manager.add(sf.BoxCollisionComponent((100, 0.5, 100), position=(0, -0.5, 0)))

# --8<-- [start:walk]
player = manager.add(sf.CharacterController(sf.Capsule(0.3, 1.8), position=(0, 0.91, 0), step_height=0.3))


def play_frame(velocity: tuple[float, float, float] = (0, 0, 0), jump: bool = False) -> None:
    if jump and player.grounded:
        player.jump(5)
    player.move(velocity, DT)
    manager.update(DT)
    # --8<-- [end:walk]


play_frame()

# --8<-- [start:one-way]
manager.add(sf.BoxCollisionComponent((1, 0.05, 1), position=(0, 0.95, 0), one_way=True))
for frame in range(90):
    play_frame(jump=frame == 0)
print(round(player.foot_position.y, 2))  # prints: 1.01
# --8<-- [end:one-way]

# --8<-- [start:platform]
lift = manager.add(sf.BoxCollisionComponent((1, 0.1, 1), position=(5, 0.1, 0)))
player.position = (5, 1.11, 0)
play_frame()
lift.move_to((8, 3.1, 0), duration=1, sweep=False)
while lift.moving:
    play_frame()
print(player.ground is lift, round(player.position.x, 2))  # prints: True 8.0
# --8<-- [end:platform]

player.position = (20, 0.91, 0)
manager.add(sf.BoxCollisionComponent((1, 0.1, 1), position=(23, 1.3, 0)))

# --8<-- [start:crouch]
STANDING, CROUCHING = sf.Capsule(0.3, 1.8), sf.Capsule(0.3, 1.0)
player.try_set_shape(CROUCHING)
for _ in range(60):
    play_frame((3, 0, 0))  # to under a beam, 1.2 m above the floor
print(player.try_set_shape(STANDING))  # prints: False
# --8<-- [end:crouch]

# --8<-- [start:crowd]
random = np.random.default_rng(0)
crowd = manager.add(sf.Crowd(random.uniform((-50, 1, 10), (50, 1, 90), (1000, 3))))
for _ in range(30):
    velocities = (np.array([0, 0, 50]) - crowd.positions) * (0.1, 0, 0.1)
    crowd.move(velocities, DT)
    manager.update(DT)
print(crowd.grounded.sum())  # prints: 1000

crowd.jump(crowd.grounded & (crowd.positions[:, 0] > 0), speed=4)
crowd.teleport([0, 1], [(0, 5, 20), (2, 5, 20)])
crowd.leave(slice(500, None))
newcomers = crowd.join([(0, 1, 30)])
print(crowd.index_of(newcomers))  # prints: [500]
# --8<-- [end:crowd]
