"""The manual's examples of scale, materials and holes."""

import numpy as np

import surefoot as sf

manager = sf.CollisionManager()

# --8<-- [start:scale]
crate = manager.add(sf.BoxCollisionComponent((1, 1, 1), position=(20, 0, 0), scale=2))
crate.scale = (1, 3, 1)
print(manager.raycast((20, 10, 0), (0, -1, 0)).distance)  # prints: 7.0
# --8<-- [end:scale]

# --8<-- [start:materials]
corners = [(0, 0, 0), (0, 0, 4), (4, 0, 4), (4, 0, 0)]
yard = sf.Mesh(corners, [(0, 1, 2), (0, 2, 3)], materials=["grass", "gravel"], face_materials=[0, 1])
manager.add(sf.CollisionComponent(yard))
print(manager.raycast((3, 1, 1), (0, -1, 0)).material)  # prints: gravel
# --8<-- [end:materials]

# --8<-- [start:holes]
holes = np.zeros((8, 8), bool)
holes[2, 3] = True  # from 2 to 3 m along x, and from 3 to 4 m along z
manager.add(sf.CollisionComponent(sf.Heightfield(np.full((9, 9), -5), 1, holes=holes)))
print(manager.raycast((2.5, -1, 3.5), (0, -1, 0)))  # prints: None
# --8<-- [end:holes]
