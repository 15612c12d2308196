"""A footstep for each stride, named for the material underfoot."""

import surefoot as sf

DT = 1 / 60


# --8<-- [start:recipe]
class Footsteps:
    STRIDE = 0.8

    def __init__(self, player: sf.CharacterController) -> None:
        self.player, self.walked = player, 0.0

    def update(self, dt: float) -> str | None:
        """Call after each move. Returns the sound to play, if any."""
        if self.player.ground is None:
            return None
        self.walked += self.player.velocity.length() * dt
        if self.walked < self.STRIDE:
            return None
        self.walked %= self.STRIDE
        return self.player.ground_material or self.player.ground.user_data or "stone"
        # --8<-- [end:recipe]


manager = sf.CollisionManager()
corners = [(x, 0, z) for x in (-1, 2, 4) for z in (-2, 2)]
faces = [(0, 1, 3), (0, 3, 2), (2, 3, 5), (2, 5, 4)]
manager.add(
    sf.CollisionComponent(sf.Mesh(corners, faces, materials=["grass", "gravel"], face_materials=[0, 0, 1, 1]))
)
bridge = manager.add(sf.BoxCollisionComponent((10, 0.5, 2), position=(14, -0.5, 0), user_data="wood"))
player = manager.add(sf.CharacterController(position=(0.2, 0.91, 0)))
footsteps = Footsteps(player)


def sounds(speed: float, frames: int) -> list[str]:
    heard = []
    for _ in range(frames):
        player.move((speed, 0, 0), DT)
        heard.append(footsteps.update(DT))
    return [sound for sound in heard if sound]


assert sounds(3, 100) == ["grass", "grass", "gravel", "gravel", "wood", "wood"]
player.jump(5)
assert sounds(3, 50) == [], "there are none in the air"
sounds(0, 30)
bridge.surface_velocity, start = (3, 0, 0), player.position.x
assert sounds(0, 60) == [], "nor while it is carried"
assert player.position.x - start > 2.9
