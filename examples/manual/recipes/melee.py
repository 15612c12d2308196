"""Hit boxes that follow their owner, and a sword that misses nothing between two frames."""

import surefoot as sf

DT = 1 / 60
manager = sf.CollisionManager()
manager.add(sf.BoxCollisionComponent((20, 0.5, 20), position=(0, -0.5, 0)))

# --8<-- [start:recipe]
HIT_BOXES = 2
BLADE = sf.ConvexHull([(x, y, z) for x in (0.3, 1.5) for y in (-0.02, 0.02) for z in (-0.01, 0.01)])


def add_fighter(position: tuple[float, float, float]) -> sf.CharacterController:
    fighter = sf.CharacterController(position=position, mask=1)
    for name, shape, height in (("head", sf.Sphere(0.12), 0.75), ("chest", sf.Box((0.15, 0.3, 0.22)), 0.25)):
        sf.CollisionComponent(
            shape, name=name, parent=fighter, local_position=(0, height, 0), layer=HIT_BOXES, mask=0
        )
    return manager.add(fighter)  # its children come with it


def swing(fighter: sf.CharacterController, height: float, start: float, end: float) -> list[sf.Hit]:
    """What the blade meets as it turns from `start` to `end` degrees, about the fighter's axis."""
    hand = fighter.position + (0, height, 0)
    first, last = (fighter.rotation * sf.Quat.from_euler(y=angle) for angle in (start, end))
    return manager.sweep_all(
        BLADE, hand, hand, rotation=first, end_rotation=last, mask=HIT_BOXES, ignore=fighter
    )
    # --8<-- [end:recipe]


hero, enemy = add_fighter((0, 0.91, 0)), add_fighter((4.2, 0.91, 0))
assert swing(hero, 0.75, -60, 60) == [], "the enemy is out of reach"
for _ in range(60):
    enemy.move((-3, 0, 0), DT)
head, chest = enemy.children
assert [hit.component for hit in swing(hero, 0.75, -60, 60)] == [head], "the hit boxes have come along"
assert [hit.component for hit in swing(hero, 0.25, -60, 60)] == [chest]
assert swing(hero, 0.75, 20, 140) == [], "a swing to the side misses"
for angle in (-60, 60):
    touched = manager.overlap(BLADE, (0, 1.66, 0), rotation=sf.Quat.from_euler(y=angle), mask=HIT_BOXES)
    assert touched == [], "tests at the two ends of the swing would have missed"
