"""The example of the manual's first page."""

# --8<-- [start:world]
import surefoot as sf

manager = sf.CollisionManager()
manager.add(sf.BoxCollisionComponent((20, 0.5, 20), position=(0, -0.5, 0)))  # a floor
coin = manager.add(sf.SphereCollisionComponent(0.4, position=(3, 1, 0), trigger=True))
player = manager.add(sf.CharacterController(position=(0, 1, 0)))
# --8<-- [end:world]


# --8<-- [start:handler]
@coin.on_begin_overlap.add
def collect(event: sf.Event) -> None:
    if event.other is player:
        print("Got the coin")  # prints: Got the coin
        manager.remove(coin)
        # --8<-- [end:handler]


# --8<-- [start:loop]
for _ in range(60):
    player.move((4, 0, 0), dt=1 / 60)
    manager.update(1 / 60)
print(f"{player.position.x:.1f} {player.grounded}")  # prints: 4.0 True
# --8<-- [end:loop]
