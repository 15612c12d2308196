"""The examples of the manual's page on servers and rollback."""

import pickle

import surefoot as sf

DT = 1 / 60


# --8<-- [start:rollback]
def build() -> tuple[sf.CollisionManager, sf.CharacterController]:
    manager = sf.CollisionManager()
    manager.add(sf.BoxCollisionComponent((20, 0.5, 20), position=(0, -0.5, 0)))
    return manager, manager.add(sf.CharacterController(position=(0, 2, 0)))


def run(manager: sf.CollisionManager, player: sf.CharacterController) -> sf.Vec3:
    for _ in range(20):
        player.move((4, 0, 1), DT)
        manager.update(DT)
    return player.position


manager, player = build()
run(manager, player)
saved = manager.snapshot()
first_time = run(manager, player)
manager.restore(saved)
print(run(manager, player) == first_time)  # prints: True
# --8<-- [end:rollback]

# --8<-- [start:pickle]
data = pickle.dumps(saved)

other_manager, twin = build()
other_manager.restore(pickle.loads(data))
print(run(other_manager, twin) == first_time)  # prints: True
# --8<-- [end:pickle]

# --8<-- [start:prediction]
confirmed = player.snapshot()
unconfirmed = [(4, 0, 0), (4, 0, 0), (0, 0, 4)]

twin.restore(confirmed)
for velocity in unconfirmed:
    twin.move(velocity, DT)
# --8<-- [end:prediction]
for velocity in unconfirmed:
    player.move(velocity, DT)
print(twin.position == player.position)  # prints: True
