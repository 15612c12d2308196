"""The things on the course that react or move."""

import surefoot as sf

Colour = tuple[float, float, float, float]

UNTOUCHED: Colour = (0.62, 0.50, 0.88, 1.0)
HIT: Colour = (1.0, 0.25, 0.45, 1.0)
UNVISITED: Colour = (0.45, 0.85, 0.95, 0.4)
BEGUN: Colour = (0.25, 0.95, 0.35, 0.45)
ENDED: Colour = (0.15, 0.30, 0.95, 0.45)
_GOLD: Colour = (1.0, 0.82, 0.12, 1.0)
_TEAL: Colour = (0.15, 0.72, 0.72, 1.0)
_RUBBER: Colour = (0.22, 0.23, 0.27, 1.0)

_FLASH_SECONDS = 0.6
_COIN = sf.Cylinder(0.32, 0.08)
_SPIN = 150.0
_PLATFORM_SECONDS, _PLATFORM_PAUSE = 3.0, 1.5
_BELT, _SLAT = sf.Box((5, 0.05, 0.6)), sf.Box((0.06, 0.005, 0.55))
_BELT_SPEED, _SLATS = 3.0, 6


class Prop:
    """A component and the colour that it has now."""

    def __init__(self, component: sf.CollisionComponent, colour: Colour) -> None:
        self.component, self.colour = component, colour

    def advance(self, dt: float) -> None:
        """Do what it does by itself in `dt` seconds; by default, nothing."""


class Bumper(Prop):
    """A solid that flashes when it is hit."""

    def __init__(self, component: sf.CollisionComponent) -> None:
        super().__init__(component, UNTOUCHED)
        self._flash_left = 0.0
        component.on_hit.add(self._flash)

    def advance(self, dt: float) -> None:
        self._flash_left -= dt
        if self._flash_left <= 0:
            self.colour = UNTOUCHED

    def _flash(self, event: sf.Event) -> None:
        self.colour, self._flash_left = HIT, _FLASH_SECONDS


class Zone(Prop):
    """A trigger that takes one colour when the player comes in, and another when the player leaves."""

    def __init__(self, component: sf.CollisionComponent, player: sf.CharacterController) -> None:
        super().__init__(component, UNVISITED)
        self._player = player
        component.on_begin_overlap.add(lambda event: self._paint(event, BEGUN))
        component.on_end_overlap.add(lambda event: self._paint(event, ENDED))

    def _paint(self, event: sf.Event, colour: Colour) -> None:
        if event.other is self._player:
            self.colour = colour


class Coin(Prop):
    """A spinning trigger that the player collects."""

    def __init__(self, position: tuple[float, float, float], player: sf.CharacterController) -> None:
        super().__init__(sf.CollisionComponent(_COIN, position=position, trigger=True), _GOLD)
        self._player = player
        self._angle = 20 * (position[0] + position[2])
        self.component.on_begin_overlap.add(self._collect)
        self.advance(0.0)

    def advance(self, dt: float) -> None:
        self._angle = (self._angle + _SPIN * dt) % 360
        self.component.rotation = sf.Quat.from_euler(90, self._angle)

    def _collect(self, event: sf.Event) -> None:
        if event.other is self._player:
            self.component.enabled = False


class Platform(Prop):
    """Goes to and fro, and waits at each end."""

    def __init__(self, start: sf.Vec3, end: sf.Vec3) -> None:
        super().__init__(sf.BoxCollisionComponent((1.1, 0.1, 1.1), position=start), _TEAL)
        self._here, self._there, self._waited = start, end, 0.0

    def advance(self, dt: float) -> None:
        if self.component.moving:
            return
        self._waited += dt
        if self._waited >= _PLATFORM_PAUSE:
            self.component.move_to(self._there, duration=_PLATFORM_SECONDS, sweep=False)
            self._here, self._there, self._waited = self._there, self._here, 0.0


class Conveyor(Prop):
    """A belt that runs along x. It stands still, so its `slats`, which are on no layer, show the motion."""

    def __init__(self, position: tuple[float, float, float]) -> None:
        belt = sf.CollisionComponent(_BELT, position=position, surface_velocity=(_BELT_SPEED, 0, 0))
        super().__init__(belt, _RUBBER)
        self.slats = [Prop(sf.CollisionComponent(_SLAT, parent=belt, layer=0), _GOLD) for _ in range(_SLATS)]
        self._travelled = 0.0
        self.advance(0.0)

    def advance(self, dt: float) -> None:
        self._travelled += _BELT_SPEED * dt
        half_length, top, _ = _BELT.half_extents
        for number, slat in enumerate(self.slats):
            along = (self._travelled + 2 * half_length * number / _SLATS) % (2 * half_length)
            slat.component.local_position = (along - half_length, top, 0)
