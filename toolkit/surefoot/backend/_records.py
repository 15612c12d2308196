"""The arrays and values that pass through the hooks. Lengths are metres, and all is in world space.

The records under these names are those of API versions 1 and 2. Backends build their rows as tuples and read them
as C structs, so a version with more fields must give its records new names.
"""

import enum
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray


class Kind(enum.IntEnum):
    """The shapes that a narrowphase meets. A heightfield arrives as a mesh.

    Raise a `BackendError` for a kind that you do not know, since a later API version may add one.
    """

    SPHERE = 0
    CAPSULE = 1
    BOX = 2
    CYLINDER = 3
    HULL = 4
    MESH = 5


@dataclass(frozen=True, kw_only=True, eq=False)
class ShapeData:
    """One shape, checked and in its own frame. Its arrays are read-only and may be kept without a copy.

    Attributes:
        kind: Which of the other fields apply.
        up: The world's up axis, 1 for y or 2 for z. Capsules and cylinders lie along this local axis.
        radius: Of a sphere, capsule or cylinder.
        half_height: Of a cylinder, or of the straight part of a capsule, which may be 0.
        half_extents: Of a box.
        vertices: (n, 3) float64 points of a hull or mesh.
        faces: (m, 3) int32 triangles of a mesh, or of a hull, where they wind anticlockwise seen from
            outside. Triangles without area block nothing.
    """

    kind: Kind
    up: int
    radius: float
    half_height: float
    half_extents: tuple[float, float, float]
    vertices: NDArray[np.float64]
    faces: NDArray[np.int32]


BODY = np.dtype(
    [("id", "i4"), ("shape", "i4"), ("position", "f8", 3), ("rotation", "f8", 4)],
    align=True,
)
"""A shape at a pose. `rotation` is a unit quaternion (x, y, z, w)."""

QUERY = np.dtype(
    [
        ("first", "i4"),
        ("count", "i4"),
        ("shape", "i4"),
        ("every", "?"),
        ("escape", "?"),
        ("position", "f8", 3),
        ("rotation", "f8", 4),
        ("margin", "f8"),
        ("direction", "f8", 3),
        ("length", "f8"),
    ],
    align=True,
)
"""A posed shape, to be tested against the bodies `candidates[first : first + count]`.

Only sweeps read `escape`, `direction` and `length`. `direction` is a unit vector unless `length` is 0.
"""

RAY = np.dtype(
    [
        ("first", "i4"),
        ("count", "i4"),
        ("every", "?"),
        ("origin", "f8", 3),
        ("direction", "f8", 3),
        ("length", "f8"),
    ],
    align=True,
)
"""A ray with a unit `direction` and a finite `length`. Its candidates are given as a `QUERY`'s are."""

HIT = np.dtype(
    [
        ("query", "i4"),
        ("body", "i4"),
        ("triangle", "i4"),
        ("inside", "?"),
        ("distance", "f8"),
        ("point", "f8", 3),
        ("normal", "f8", 3),
        ("surface", "f8", 3),
    ],
    align=True,
)
"""One answer to the query in row `query`.

`point` lies on the body, and the unit `normal` points from the body towards the query. `triangle` is -1
off meshes, and everywhere without the `triangle_ids` capability. `inside` is for sweeps. `surface` is for
contacts, with the `surface_normals` capability: the normal of the body's face at `point`, on the query's
side, and the most upward one where faces of a convex body meet.
"""


def make_hits(
    *,
    query: ArrayLike = (),
    body: ArrayLike = 0,
    distance: ArrayLike = 0.0,
    point: ArrayLike = 0.0,
    normal: ArrayLike = 0.0,
    triangle: ArrayLike = -1,
    inside: ArrayLike = False,
    surface: ArrayLike = 0.0,
) -> NDArray[np.void]:
    """An answer: one row of `HIT` for each of `query`. Each other field is one value for all, or one for each.

    With no arguments it is the empty answer. Fields are given by name, so a backend that uses this goes on working
    when it moves to a later API version whose record has more.
    """
    hits = np.zeros(np.size(query), HIT)
    if len(hits):
        hits["query"], hits["body"], hits["triangle"], hits["inside"] = query, body, triangle, inside
        hits["distance"], hits["point"], hits["normal"], hits["surface"] = distance, point, normal, surface
    return hits
