"""The harbour east of the course, and the ship that sails round it."""

import surefoot as sf
from surefoot._demo.course import HALF_WIDTH, WALL_THICKNESS, WALL_TOP, Piece, Role, block
from surefoot._demo.game.props import Colour, Prop

WATER_LEVEL = -0.3
"""The water is a floor, within a step of the quay."""

_EAST = HALF_WIDTH + 24.0
_MIDDLE = sf.Vec3((HALF_WIDTH + _EAST) / 2, 0.0, 0.0)
_DECK_HEIGHT = 0.25
_RADIUS = 9.5
_TURN_RATE = 20.0
"""Degrees a second, which on this circle is 3.3 m/s."""

_FIRST_HEADING = 70.0
_OUTLINE = ((-1.5, 3.0), (1.5, 3.0), (1.5, -1.5), (0.0, -3.8), (-1.5, -1.5))
"""The deck's corners as (x, z), with the bow towards -z."""

_WOOD: Colour = (0.72, 0.52, 0.32, 1.0)
_DARK_WOOD: Colour = (0.45, 0.30, 0.20, 1.0)
_CANVAS: Colour = (1.0, 0.98, 0.92, 1.0)


class Ship(Prop):
    """Sails in a circle. Only the hull is posed: its `fittings` are its children, and come along."""

    def __init__(self) -> None:
        hull = sf.ConvexHull([(x, y, z) for x, z in _OUTLINE for y in (WATER_LEVEL - _DECK_HEIGHT, 0.0)])
        super().__init__(sf.CollisionComponent(hull, name="ship"), _WOOD)
        mast = _fitting(self.component, sf.Cylinder(0.1, 4.6), (0, 2.3, -1.5), _DARK_WOOD)
        self.fittings = [
            mast,
            _fitting(mast.component, sf.Box((1.3, 0.8, 0.02)), (0, 1.4, -0.12), _CANVAS),
            _fitting(self.component, sf.Box((1.0, 0.4, 0.5)), (0, 0.4, 2.4), _DARK_WOOD),
        ]
        self._heading = _FIRST_HEADING
        self.advance(0.0)

    def advance(self, dt: float) -> None:
        self._heading = (self._heading + _TURN_RATE * dt) % 360
        turn = sf.Quat.from_euler(y=self._heading)
        self.component.position = _MIDDLE + turn.rotate((_RADIUS, _DECK_HEIGHT, 0))
        self.component.rotation = turn


def harbour_pieces() -> list[Piece]:
    """The water, and walls on its three far sides. They take the place of the course's east wall."""
    outer, height = HALF_WIDTH + WALL_THICKNESS, (WATER_LEVEL - 0.5, WALL_TOP)
    walls = {
        "north": ((outer, _EAST), (-outer, -HALF_WIDTH)),
        "south": ((outer, _EAST), (HALF_WIDTH, outer)),
        "east": ((_EAST, _EAST + WALL_THICKNESS), (-outer, outer)),
    }
    water = block((HALF_WIDTH, _EAST), (WATER_LEVEL - 0.5, WATER_LEVEL), (-HALF_WIDTH, HALF_WIDTH))
    return [
        Piece("water", Role.WATER, water),
        *(
            Piece(f"harbour's {side} wall", Role.BOUNDARY, block(x, height, z))
            for side, (x, z) in walls.items()
        ),
    ]


def _fitting(
    parent: sf.CollisionComponent, shape: sf.Shape, place: tuple[float, float, float], colour: Colour
) -> Prop:
    return Prop(sf.CollisionComponent(shape, parent=parent, local_position=place), colour)
