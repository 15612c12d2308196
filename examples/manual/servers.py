"""The examples of the manual's page on online play and saved games."""

import pickle
import tempfile
from pathlib import Path

import surefoot as sf

DT = 1 / 60


# --8<-- [start:rollback]
def build() -> tuple[sf.CollisionManager, sf.CharacterController]:
    manager = sf.CollisionManager()
    manager.add(sf.BoxCollisionComponent((20, 0.5, 20), position=(0, -0.5, 0)))
    return manager, manager.add(sf.CharacterController(position=(0, 2, 0), name="player"))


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

run(manager, player)
# --8<-- [start:bytes]
data = player.snapshot().to_bytes()  # on the server

state = sf.CharacterState.from_bytes(data)  # on a client
twin.restore(state)
print(state.grounded, twin.position == player.position)  # prints: True True
# --8<-- [end:bytes]

folder = tempfile.TemporaryDirectory()
path = Path(folder.name) / "game.npz"

# --8<-- [start:save]
manager.add(sf.SphereCollisionComponent(0.3, position=(5, 1, 1.25), trigger=True, name="gold coin"))
manager.save(path)

loaded = sf.CollisionManager.load(path)
# --8<-- [end:save]
folder.cleanup()

# --8<-- [start:attach]
VALUES = {"gold coin": 50, "silver coin": 10}


def collect(event: sf.Event) -> None:
    print(f"{event.other.name} gains {event.component.user_data}")  # prints: player gains 50
    loaded.remove(event.component)


for thing in loaded.components:  # names need not be unique
    if thing.name in VALUES:
        thing.user_data = VALUES[thing.name]
        thing.on_begin_overlap.add(collect)

hero = loaded.find("player")
assert isinstance(hero, sf.CharacterController)
print(run(loaded, hero) == run(manager, player))  # prints: True
# --8<-- [end:attach]
