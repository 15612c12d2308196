"""The examples of the manual's page on debugging. They write their files into the working directory."""

import surefoot as sf

manager = sf.CollisionManager()
manager.add(sf.BoxCollisionComponent((5, 0.1, 3), position=(0, -0.1, 0)))
manager.add(sf.BoxCollisionComponent((0.1, 1, 1.5), position=(0, 1, 0), rotation=sf.Quat.from_euler(y=-40)))
manager.add_many(sf.Sphere(0.3), [(2, 1, -2), (3, 1, -2), (4, 1, -2)], trigger=True)
player = manager.add(sf.CharacterController(position=(-4, 0.91, 0.5)))

# --8<-- [start:plot]
trail, hits = [], []
for _ in range(150):
    player.move((3, 0, 0), dt=1 / 60)
    trail.append(player.position)
    hits += player.hits

sf.plot(manager, "walk.png", paths=trail, contacts=hits[::5])
# --8<-- [end:plot]

# --8<-- [start:zoom]
figure = sf.plot(manager, view="front", contacts=manager.raycast((-2, 3, 0), (0, -1, 0)))
figure.axes[0].set(xlim=(-3, 1), ylim=(-0.5, 2.5))
figure.savefig("close.png")
# --8<-- [end:zoom]

# --8<-- [start:trace]
manager.add(sf.BoxCollisionComponent((0.5, 0.2, 0.5), position=(-3, 0.2, -2)))  # a ledge of 40 cm
player.position = (-3.81, 0.91, -2)
trace = player.trace((3, 0, 0), dt=1 / 60)
print(trace)
sf.plot(manager, "trace.png", view="front", trace=trace)
# --8<-- [end:trace]

# --8<-- [start:export]
scene = sf.export_scene(manager, "world.glb")
pose, geometry = scene.graph[f"capsule {player.id}"]
# --8<-- [end:export]
