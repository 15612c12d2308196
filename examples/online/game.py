"""What the server and the clients agree on."""

import surefoot as sf

DT, TICKS = 1 / 30, 120
LAG = 6
"""A client predicts its own player this many ticks beyond the last frame that it has applied."""

JOIN_TICKS = (0, 30)
"""When the player in each seat joins."""

MAX_SPEED = 6.0
BALL = sf.Sphere(0.2)


def build_level() -> sf.CollisionManager:
    """Only the server calls this. Clients get the world as a saved game."""
    manager = sf.CollisionManager(threads=1)
    manager.add(sf.BoxCollisionComponent((30, 0.5, 30), position=(0, -0.5, 0), name="floor"))
    # The players only graze the coins, so a client replays through each several times before the server takes it away.
    for number, (x, z) in enumerate([(1.5, 0.35), (5, 0.35), (11, 0.35), (4, 8.35), (12, 8.35)]):
        manager.add(sf.SphereCollisionComponent(0.1, position=(x, 1, z), trigger=True, name=f"coin {number}"))
    return manager


def coins_in(manager: sf.CollisionManager) -> list[sf.CollisionComponent]:
    return [c for c in manager.components if isinstance(c, sf.CollisionComponent) and is_coin(c)]


def is_coin(thing: object) -> bool:
    return isinstance(thing, sf.CollisionComponent) and (thing.name or "").startswith("coin")


def new_ball(position: sf.Vec3) -> sf.CollisionComponent:
    return sf.CollisionComponent(BALL, position=position, trigger=True, name="ball")
