"""Find the triangle on which a point of a mesh lies, for backends that name no triangles."""

import math

import numpy as np
from numpy.typing import NDArray

from surefoot._geometry.checks import Floats, VectorLike

_SIZE_RATIO = 4.0
"""The largest triangle of a size class is at most this many times the smallest."""

_FLAT = 1e-12
"""A triangle has no area, as the backends see it, if its height is less than this share of its length."""

_TIE = 1e-12
_NEXT = [1, 2, 0]


class TriangleIndex:
    """A k-d tree of centroids for each size class, so that one vast floor does not widen every search."""

    def __init__(self, vertices: Floats, faces: NDArray[np.int32]) -> None:
        from scipy.spatial import cKDTree  # slow to import, and most programs never need it

        corners = vertices[faces]
        centres, edges = corners.mean(axis=1), corners[:, _NEXT] - corners
        radii = np.sqrt(_squares(corners - centres[:, None]).max(axis=1))
        normals = np.cross(edges[:, 0], edges[:, 1])
        areas = np.sqrt(_squares(normals))
        solid = np.flatnonzero(areas > _FLAT * _squares(edges).max(axis=1))
        normals[solid] /= areas[solid, None]
        classes = np.floor(np.log(radii[solid]) / math.log(_SIZE_RATIO))
        members = (solid[classes == each] for each in np.unique(classes))
        self._classes = [(rows, radii[rows].max(), cKDTree(centres[rows])) for rows in members]
        self._vertices, self._faces, self._normals = vertices, faces, normals

    def find(self, point: VectorLike, normal: VectorLike, slop: float) -> int:
        """The triangle within `slop` of a point, or -1. Where several meet, the one that best fits a unit normal."""
        near = [rows[tree.query_ball_point(point, radius + slop)] for rows, radius, tree in self._classes]
        if not any(map(len, near)):
            return -1
        rows = np.concatenate(near)
        normals = self._normals[rows]
        distances = _distances(self._vertices[self._faces[rows]] - point, normals)
        scores = np.where(distances <= slop, distances - slop * np.abs(normals @ np.asarray(normal)), np.inf)
        best = scores.min()
        return int(rows[scores <= best + _TIE].min()) if best < np.inf else -1


def _distances(corners: Floats, normals: Floats) -> Floats:
    """From the origin to each of (k, 3, 3) triangles."""
    following = corners[:, _NEXT]
    edges = following - corners
    along = (-(corners * edges).sum(axis=2) / _squares(edges)).clip(0, 1)
    to_edges = np.sqrt(_squares(corners + edges * along[..., None]).min(axis=1))
    is_over_face = ((np.cross(corners, edges) * normals[:, None]).sum(axis=2) >= 0).all(axis=1)
    return np.where(is_over_face, np.abs((corners[:, 0] * normals).sum(axis=1)), to_edges)


def _squares(vectors: Floats) -> Floats:
    return np.einsum("...i,...i->...", vectors, vectors)
