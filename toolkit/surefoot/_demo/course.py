"""The built-in obstacle course, with y up. Its sizes straddle a default character's limits."""

import math
from dataclasses import dataclass
from enum import Enum

import numpy as np

from surefoot._debug.triangles import box_faces
from surefoot._geometry.shapes import Mesh
from surefoot._levels.scene import Surface, merged

HALF_WIDTH = 15.0
"""From the middle of the square floor to the boundary wall, in metres."""

_DECK_HEIGHT = 1.8
WALL_THICKNESS, WALL_TOP = 0.3, _DECK_HEIGHT + 1.2
"""The boundary is taller than the deck, so that no speed carries a character from there over it."""

_DECK_FRONT, _DECK_BACK = -7.0, -11.0
_LANE = 2.5
_TREAD = 0.35

_Span = tuple[float, float]

# Corner 3i + j of a wedge is at the i-th x: below the crest, the crest, then the toe.
_WEDGE_FACES = np.array(
    [(0, 2, 1), (3, 4, 5), (0, 1, 4), (0, 4, 3), (1, 2, 5), (1, 5, 4), (0, 3, 5), (0, 5, 2)]
)


class Role(Enum):
    """What a piece is to a default character. The value is the colour to draw it in, as RGB from 0 to 1."""

    FLOOR = (0.80, 0.80, 0.77)
    STAIRS = (0.36, 0.58, 0.82)
    CLIMBABLE = (0.42, 0.72, 0.45)
    BLOCKING = (0.85, 0.40, 0.35)
    THIN_WALL = (0.93, 0.72, 0.28)
    BOUNDARY = (0.42, 0.44, 0.50)
    WATER = (0.30, 0.60, 0.80)


@dataclass(frozen=True)
class Piece:
    """One closed, convex solid of the course, in the course's coordinates."""

    name: str
    role: Role
    mesh: Mesh

    @property
    def colour(self) -> tuple[float, float, float]:
        return self.role.value


def course_pieces() -> list[Piece]:
    """A deck with stairs and ramps up to it, a row of ledges and some thin walls, in a walled yard."""
    across = (-HALF_WIDTH, HALF_WIDTH)
    return [
        Piece("floor", Role.FLOOR, block(across, (-0.5, 0), across)),
        Piece("deck", Role.FLOOR, block((-12, 12), (0, _DECK_HEIGHT), (_DECK_BACK, _DECK_FRONT))),
        *_stairs("shallow stairs", x=-12, steps=12),
        *_stairs("steep stairs", x=-8, steps=6),
        _ramp(20, Role.CLIMBABLE, x=-3),
        _ramp(40, Role.CLIMBABLE, x=1),
        _ramp(50, Role.BLOCKING, x=5.5),
        _ramp(65, Role.BLOCKING, x=9.5),
        _ledge(0.15, Role.CLIMBABLE, x=-11),
        _ledge(0.30, Role.CLIMBABLE, x=-5),
        _ledge(0.40, Role.BLOCKING, x=2.5),
        _ledge(0.80, Role.BLOCKING, x=8.5),
        Piece("long thin wall", Role.THIN_WALL, block((-11, -2), (0, 2), (9, 9.02))),
        Piece("corner, first thin wall", Role.THIN_WALL, block((3, 10), (0, 2), (11, 11.02))),
        Piece("corner, second thin wall", Role.THIN_WALL, block((10, 10.02), (0, 2), (7, 11.02))),
        *_boundary(),
    ]


def course_mesh(scale: float = 1.0) -> Mesh:
    """The whole course as one mesh."""
    meshes = [piece.mesh for piece in course_pieces()]
    return merged([Surface(mesh.vertices * scale, mesh.faces.astype(np.int64)) for mesh in meshes]).as_mesh()


def _stairs(name: str, x: float, steps: int) -> list[Piece]:
    pieces = []
    for step in range(1, steps + 1):
        back = _DECK_FRONT + (steps - step) * _TREAD
        tread = block((x, x + _LANE), (0, _DECK_HEIGHT * step / steps), (back, back + _TREAD))
        pieces.append(Piece(f"{name}, step {step}", Role.STAIRS, tread))
    return pieces


def _ramp(degrees: int, role: Role, x: float) -> Piece:
    toe = _DECK_FRONT + _DECK_HEIGHT / math.tan(math.radians(degrees))
    profile = [(0, _DECK_FRONT), (_DECK_HEIGHT, _DECK_FRONT), (0, toe)]
    corners = [(side, y, z) for side in (x, x + _LANE) for y, z in profile]
    return Piece(f"ramp of {degrees} degrees", role, Mesh(corners, _WEDGE_FACES))


def _ledge(height: float, role: Role, x: float) -> Piece:
    return Piece(f"ledge of {height * 100:.0f} cm", role, block((x, x + _LANE), (0, height), (2, 2 + _LANE)))


def _boundary() -> list[Piece]:
    outer = HALF_WIDTH + WALL_THICKNESS
    low, high, along = (-outer, -HALF_WIDTH), (HALF_WIDTH, outer), (-outer, outer)
    height = (-0.5, WALL_TOP)
    sides = {"west": (low, along), "east": (high, along), "north": (along, low), "south": (along, high)}
    return [Piece(f"{side} wall", Role.BOUNDARY, block(x, height, z)) for side, (x, z) in sides.items()]


def block(xs: _Span, ys: _Span, zs: _Span) -> Mesh:
    """The box that covers these spans."""
    return Mesh([(x, y, z) for x in xs for y in ys for z in zs], box_faces())
