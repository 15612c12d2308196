"""A coin-collecting level: up the stairs, over a gap, and through a gate that the last coin opens."""

import surefoot as sf

DT = 1 / 60
PIT_EDGE = 10.0

manager = sf.CollisionManager()
manager.add(sf.BoxCollisionComponent((5.5, 0.5, 2), position=(4.5, -0.5, 0)))  # the floor, up to the pit
manager.add(sf.BoxCollisionComponent((5, 0.5, 2), position=(17, -0.5, 0)))  # and beyond it
for stair in range(3):
    manager.add(sf.BoxCollisionComponent((2 - stair / 2, 0.15, 2), position=(5, 0.15 + 0.3 * stair, 0)))
gate = manager.add(sf.BoxCollisionComponent((0.05, 1.5, 2), position=(16, 1.5, 0)))
goal = manager.add(sf.BoxCollisionComponent((1, 1, 2), position=(20, 1, 0), trigger=True))
player = manager.add(sf.CharacterController(position=(0, 1, 0)))

places = {"on the floor": (2, 1, 0), "on the stairs": (5, 2, 0), "over the pit": (11, 2.6, 0)}
coins = {
    manager.add(sf.SphereCollisionComponent(0.3, position=place, trigger=True, user_data=name))
    for name, place in places.items()
}


@player.on_begin_overlap.add
def collect(event: sf.Event) -> None:
    if event.other in coins:
        print(f"Took the coin {event.other.user_data}.")
        coins.remove(event.other)
        manager.remove(event.other)
        if not coins:
            gate.move_to(gate.position + (0, 3, 0), duration=1, sweep=False)


for frame in range(600):
    if player.grounded and PIT_EDGE - 0.3 < player.position.x < PIT_EDGE:
        player.jump(4.5)
    player.move((4, 0, 0), DT)
    manager.update(DT)
    if goal in player.overlapping:
        print(f"Reached the goal in {(frame + 1) * DT:.1f} s.")
        break
