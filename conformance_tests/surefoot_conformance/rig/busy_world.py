"""A small game that uses every kind of state, for the tests of snapshots, views of the past and saved games."""

from typing import Any

import numpy as np

import surefoot as sf

DT = 1 / 30
TILT = (0.0, 0.0, 0.1, 1.0)


def build(manager: sf.CollisionManager) -> sf.CollisionManager:
    """Everything has a name, by which `play` finds it."""
    random, add, component = np.random.default_rng(1), manager.add, sf.CollisionComponent
    hills = sf.Heightfield(random.uniform(-0.1, 0, (7, 7)), 5, holes=np.eye(6, k=5, dtype=bool))
    add(component(hills, position=(-15, 0, -15), name="hills"))
    ramp = sf.Mesh([(0, 0, -2), (0, 0, 2), (4, 1, 0)], [(0, 1, 2)], materials=["wood"])
    add(component(ramp, position=(4, 0, 0), scale=(1, 0.5, 1), name="ramp"))
    add(component(sf.ConvexHull(random.normal(size=(12, 3)) / 2), position=(0, 0.5, 6), name="rock"))
    deck = sf.Compound([(sf.Box((2, 0.1, 2)), (0, 0, 0), None), (sf.Cylinder(0.2, 2), (1, 1, 1), TILT)])
    ship = add(component(deck, position=(-6, 1, -6), surface_velocity=(0, 0, 0.1), name="ship"))
    ship.move_to((6, 1, -6), duration=9, sweep=False)
    add(
        sf.CharacterController(
            position=(-6, 2.02, -6), inherit_velocity=True, turn_with_ground=True, name="sailor"
        )
    )
    player = add(sf.CharacterController(position=(-2, 1, 0), push_mask=2, step_height=0.3, name="player"))
    add(component(sf.Sphere(0.3), parent=player, local_position=(0, 1.2, 0), trigger=True, name="halo"))
    add(sf.DiscreteCharacterController(position=(-2, 1, 3), slide_push=0.01, name="robot"))
    add(sf.BoxCollisionComponent((0.3, 0.3, 0.3), position=(0.5, 0.31, 0), layer=2, name="crate"))
    add(sf.SphereCollisionComponent(0.2, position=(-6.5, 1.301, -7), name="ball"))
    add(sf.Crowd([(x, 1, 9) for x in range(3)], collide_members=True, name="bots"))
    manager.add_many(sf.Sphere(0.3), [(x, 1, 0) for x in range(-1, 6)], trigger=True, name="coins")
    return manager


def play(manager: sf.CollisionManager, frames: range) -> list[Any]:
    """All that can be seen in these frames. Coins are taken, grenades come and go, and a hat changes hands."""
    seen, find = [], _Finder(manager)
    for frame in frames:
        find.player.move((4, 0, 0), DT)
        find.robot.move((2, 0, 1), DT)
        find.bots.move((1, 0, -2), DT)
        find.ship.rotation = (0, frame / 100, 0, 1)
        if frame % 20 == 5:
            find.sailor.jump(2)
        find.sailor.move((0.2, 0, 0), DT)
        find.ball.move_and_slide((0, -1, 0), DT, friction=1)
        _come_and_go(manager, find, frame)
        events = manager.update(DT)
        for coin in find.player.overlapping:
            if isinstance(coin, sf.Member):
                manager.remove(coin)
        seen.append([events.began.tolist(), events.ended.tolist(), events.hits.tolist(), describe(manager)])
    return seen


def describe(manager: sf.CollisionManager) -> list[Any]:
    """What the public attributes and a few queries show."""
    found: list[Any] = []
    for thing in manager.components:
        found += [thing.name, thing.collision_type, thing.layer, thing.trigger]
        if isinstance(thing, sf.Group):
            found += [thing.ids.tolist(), thing.positions.tolist()]
        else:
            found += [
                thing.id,
                thing.position,
                thing.rotation,
                thing.moving,
                thing.parent and thing.parent.id,
            ]
            found += [[other.id for other in thing.overlapping], sorted(child.id for child in thing.children)]
        for reading in ("velocity", "grounded", "ground_velocity", "ground_material"):
            found.append(np.asarray(getattr(thing, reading, 0)).tolist())
    return [*found, survey(manager)]


def survey(world: Any) -> list[Any]:
    """Rays straight down at the places where things move, from a manager or a view of its past."""
    lines = [(x, 9, z) for x in np.arange(-7, 7, 0.5) for z in (-6, 0)]
    hits = world.raycast_many(lines, (0, -1, 0), triggers=True)
    return [hits.id.tolist(), hits.part.tolist(), hits.distance.round(9).tolist()]


def _come_and_go(manager: sf.CollisionManager, find: Any, frame: int) -> None:
    if frame % 8 == 1:
        grenade = manager.add(sf.SphereCollisionComponent(0.2, position=(5, 1, 0), name="grenade"))
        grenade.move_to((-5, 1, 0), duration=0.4)
    if frame % 8 == 6:
        manager.remove(find.grenade)
    if frame % 11 == 3:
        find.halo.parent = find.robot if find.halo.parent is find.player else find.player
    if frame % 13 == 7:
        find.bots.leave(0)
        find.bots.join((frame / 10, 1, 11))
        find.player.try_set_shape(sf.Capsule(0.3, 1.2 + frame % 2 / 2))


class _Finder:
    def __init__(self, manager: sf.CollisionManager) -> None:
        self._manager = manager

    def __getattr__(self, name: str) -> Any:
        return self._manager.find(name)
