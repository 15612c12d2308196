"""Any shape as triangles, to be drawn."""

import numpy as np
from numpy.typing import NDArray

from surefoot._geometry.checks import Floats
from surefoot._geometry.scaling import ScaledSurface
from surefoot._geometry.shapes import Box, Capsule, ConvexHull, Cylinder, Heightfield, Mesh, Shape, Sphere

_SIDES = 24
_BOX_CORNERS = np.array([(x, y, z) for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)])
_BOX_QUADS = np.array([(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)])


def as_mesh(shape: Shape, up: str = "y") -> Mesh:
    """The surface of a shape in its own frame. Solids are wound to face outwards, and terrain upwards."""
    match shape:
        case Mesh():
            return shape
        case Heightfield():
            terrain = shape._as_mesh("xyz".index(up))
            faces = terrain.faces if shape.holes is None else terrain.faces[~shape.holes.repeat(2)]
            return Mesh(terrain.vertices, faces if up == "y" else faces[:, ::-1])
        case ScaledSurface():
            mesh = as_mesh(shape.surface, up)
            return Mesh(mesh.vertices * shape.scale, mesh.faces)
        case ConvexHull():
            return Mesh(shape.points, shape._faces)
        case Box():
            return Mesh(_BOX_CORNERS * shape.half_extents, box_faces())
        case Sphere():
            return _revolved(_capsule_profile(shape.radius, 2 * shape.radius), up)
        case Capsule():
            return _revolved(_capsule_profile(shape.radius, shape.height), up)
        case Cylinder():
            return _revolved(
                np.array([(0, -1), (1, -1), (1, 1), (0, 1)]) * (shape.radius, shape.height / 2), up
            )
    raise TypeError(f"no triangles are known for {shape!r}")


def box_faces() -> NDArray[np.int64]:
    """Wound to face outwards, if corner 4i + 2j + k is at the i-th x, the j-th y and the k-th z."""
    return _split(_BOX_QUADS)


def unit_normals(corners: Floats) -> Floats:
    """The (m, 3) normals of (m, 3, 3) triangles; zeros for one with no area."""
    crossed = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    lengths = np.linalg.norm(crossed, axis=1, keepdims=True)
    return crossed / np.where(lengths > 0, lengths, 1.0)


def _capsule_profile(radius: float, height: float) -> Floats:
    angles = np.linspace(0, np.pi / 2, _SIDES // 4 + 1)
    lower = np.column_stack([radius * np.sin(angles), radius * (1 - np.cos(angles)) - height / 2])
    upper = lower[::-1] * (1, -1)
    return np.concatenate([lower, upper if height > 2 * radius else upper[1:]])


def _revolved(profile: Floats, up: str) -> Mesh:
    """Turn (n, 2) radii and heights, which run from the bottom pole to the top one, about the up axis."""
    angles = np.linspace(0, 2 * np.pi, _SIDES, endpoint=False)
    radii, heights = profile[:, :1], profile[:, 1:]
    points = np.stack(np.broadcast_arrays(radii * np.cos(angles), radii * np.sin(angles), heights), axis=-1)
    numbers = np.arange(len(profile) * _SIDES).reshape(-1, _SIDES)
    # Each pole is one vertex, so that the solid is closed.
    numbers[[0, -1]] = numbers[[0, -1], :1]
    beside = np.roll(numbers, -1, axis=1)
    faces = _split(np.stack([numbers[:-1], beside[:-1], beside[1:], numbers[1:]], axis=-1).reshape(-1, 4))
    used, faces = np.unique(faces[(faces != np.roll(faces, 1, axis=1)).all(axis=1)], return_inverse=True)
    vertices = points.reshape(-1, 3)[used]
    return Mesh(vertices if up == "z" else vertices[:, [1, 2, 0]], faces.reshape(-1, 3))


def _split(quads: NDArray[np.int64]) -> NDArray[np.int64]:
    return quads[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
