"""Loose things: crates to push, and a ball to throw."""

import surefoot as sf
from surefoot._demo.game.props import Colour, Prop

GRAVITY = 18.0
"""Stronger than the Earth's, which feels floaty in a game."""

WORLD, CRATES, BALLS = 1, 2, 4
"""The layers. The player is on the first."""

_CRATE = sf.Box((0.4, 0.4, 0.4))
_BALL = sf.Sphere(0.15)
_PINE: Colour = (0.88, 0.66, 0.38, 1.0)
_RUBBER: Colour = (0.95, 0.15, 0.2, 1.0)


class LightBody(Prop):
    """Falls, slides and bounces while it is enabled."""

    def __init__(self, component: sf.CollisionComponent, colour: Colour, bounce: float) -> None:
        super().__init__(component, colour)
        self.velocity, self._bounce = sf.Vec3(0, 0, 0), bounce

    def advance(self, dt: float) -> None:
        if self.component.enabled:
            falling = self.velocity - (0, GRAVITY * dt, 0)
            self.velocity = self.component.move_and_slide(falling, dt, bounce=self._bounce, friction=0.3)


class Crate(LightBody):
    """The player's `push_mask` moves it along. It is a light body so that it falls off the quay."""

    def __init__(self, x: float, z: float) -> None:
        place = (x, _CRATE.half_extents[1] + 0.001, z)
        super().__init__(sf.CollisionComponent(_CRATE, position=place, layer=CRATES), _PINE, bounce=0.0)


class Ball(LightBody):
    """Is out of play until it is thrown."""

    def __init__(self) -> None:
        super().__init__(sf.CollisionComponent(_BALL, layer=BALLS), _RUBBER, bounce=0.6)
        self.component.enabled = False

    def throw(self, start: sf.Vec3, velocity: sf.Vec3) -> None:
        self.component.position, self.component.enabled, self.velocity = start, True, velocity
