"""The size of a level, and how much of it is flat enough to walk on."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from surefoot._geometry.checks import Floats
from surefoot._geometry.shapes import Mesh
from surefoot._geometry.vectors import Vec3


@dataclass(frozen=True, eq=False)
class Measures:
    """A level, triangle by triangle.

    Attributes:
        corners: (m, 3, 3) the corners of each triangle.
        normals: (m, 3) unit normals by the winding, or zeros for a triangle with no area.
        areas: (m,) in m².
        walkable: (m,) whether each is within the slope limit. Triangles block from both sides, so
            one that faces down counts too.
        low, high: The corners of the level's bounding box.
    """

    corners: Floats
    normals: Floats
    areas: Floats
    walkable: NDArray[np.bool_]
    low: Vec3
    high: Vec3

    @property
    def size(self) -> Vec3:
        return self.high - self.low

    @property
    def walkable_area(self) -> float:
        return float(self.areas[self.walkable].sum())


def measure(level: Mesh, max_slope: float = 45.0) -> Measures:
    corners = level.vertices[level.faces]
    crossed = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    lengths = np.linalg.norm(crossed, axis=1)
    normals = crossed / np.where(lengths > 0, lengths, 1.0)[:, None]
    # A slope of exactly the limit is walkable, whatever rounding did to its normal.
    walkable = (np.abs(normals[:, 1]) >= math.cos(math.radians(max_slope)) - 1e-7) & (lengths > 0)
    low, high = Vec3(*corners.min(axis=(0, 1)).tolist()), Vec3(*corners.max(axis=(0, 1)).tolist())
    return Measures(corners, normals, lengths / 2, walkable, low, high)


def busy_region(measures: Measures) -> tuple[Floats, Floats]:
    """The least and greatest (x, z) of where the triangles are, leaving out a vast, empty ground plane."""
    corners = measures.corners[:, :, ::2].reshape(-1, 2)
    low, high = np.percentile(corners, [1, 99], axis=0)
    margin = max(0.25 * (high - low).max(), 10.0)
    return np.maximum(low - margin, corners.min(axis=0)), np.minimum(high + margin, corners.max(axis=0))
