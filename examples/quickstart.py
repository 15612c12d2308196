import surefoot as sf

manager = sf.CollisionManager()
manager.add(sf.BoxCollisionComponent((20, 0.5, 20), position=(0, -0.5, 0)))  # a floor
manager.add(sf.BoxCollisionComponent((2, 0.15, 2), position=(4, 0.15, 0)))  # a 30 cm step
manager.add(sf.BoxCollisionComponent((0.01, 2, 2), position=(5, 2, 0)))  # a thin wall
player = manager.add(sf.CharacterController(position=(0, 1, 0)))
for _ in range(120):
    player.move((4, 0, 0), dt=1 / 60)
print(f"x={player.position.x:.1f}, feet at {player.foot_position.y:.1f}, grounded={player.grounded}")
