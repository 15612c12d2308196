"""The manual's examples of families, compounds, momentum and pushing."""

import surefoot as sf

DT = 1 / 60
manager = sf.CollisionManager()
manager.add(sf.BoxCollisionComponent((100, 0.5, 100), position=(0, -0.5, 0)))

# --8<-- [start:family]
ship = manager.add(sf.BoxCollisionComponent((5, 0.5, 2), position=(0, 0.5, 50), name="ship"))
mast = manager.add(sf.CollisionComponent(sf.Cylinder(0.1, 4), parent=ship, local_position=(3, 2.5, 0)))
ship.position += (10, 0, 0)
print(mast.position.x, manager.find("ship").children == [mast])  # prints: 13.0 True
# --8<-- [end:family]

# --8<-- [start:compound]
post, lintel = sf.Box((0.2, 1, 0.2)), sf.Box((1.2, 0.2, 0.2))
arch = sf.Compound([(post, (-1, 1, 0), None), (post, (1, 1, 0), None), (lintel, (0, 2.2, 0), None)])
gate = manager.add(sf.CollisionComponent(arch, position=(0, 0, -20)))
hit = manager.raycast((0, 1, -20), (0, 1, 0))
print(hit.component is gate, hit.part)  # prints: True 2
# --8<-- [end:compound]

# --8<-- [start:momentum]
sailor = manager.add(sf.CharacterController(position=ship.position + (0, 1.41, 0), inherit_velocity=True))
for frame in range(90):
    ship.position += (10 * DT, 0, 0)
    if frame == 10:
        sailor.jump(5)
    sailor.move((0, 0, 0), DT)
print(abs(sailor.position.x - ship.position.x) < 0.2, round(sailor.ground_velocity.x))  # prints: True 10
# --8<-- [end:momentum]

# --8<-- [start:pushing]
CRATES = 2
crates = [
    manager.add(sf.BoxCollisionComponent((0.5, 0.5, 0.5), position=(x, 0.5, 0), layer=CRATES)) for x in (2, 4)
]
porter = manager.add(sf.CharacterController(position=(0, 0.91, 0), push_mask=CRATES))
for _ in range(120):
    porter.move((2, 0, 0), DT)
print([round(crate.position.x, 1) for crate in crates])  # prints: [4.8, 5.8]
# --8<-- [end:pushing]
