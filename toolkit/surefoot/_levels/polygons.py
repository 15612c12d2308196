"""Cut polygons, strips and fans into triangles that cover the same surface, wound the same way."""

import numpy as np

from surefoot._geometry.checks import Floats
from surefoot._levels.arrays import Ints, offsets, ranges
from surefoot._levels.limits import LevelLimits, enforce

_ROUNDING = 1e-12
"""A share of a polygon's area below which a reversed triangle is only three corners in a line."""


def strip(corners: Ints) -> Ints:
    faces = np.column_stack([corners[:-2], corners[1:-1], corners[2:]])
    faces[1::2] = faces[1::2, [0, 2, 1]]
    return faces


def fan(corners: Ints) -> Ints:
    return np.column_stack([np.repeat(corners[:1], len(corners[2:])), corners[1:-1], corners[2:]])


def triangulate(vertices: Floats, corners: Ints, sizes: Ints, limits: LevelLimits) -> tuple[Ints, Ints]:
    """Faces for polygons of `sizes` corners (3 or more) that lie end to end in `corners`.

    Returns the (m, 3) faces in order, and the row at which each polygon starts, followed by m.
    """
    if len(corners) == 3 * len(sizes):
        return corners.reshape(-1, 3), np.arange(len(sizes) + 1)
    firsts, counts = offsets(sizes), sizes - 2
    seconds = ranges(firsts + 1, counts)
    faces = np.column_stack([np.repeat(corners[firsts], counts), corners[seconds], corners[seconds + 1]])
    rows = offsets(counts)
    folded = _folded_fans(vertices, faces, counts)

    # A concave quad needs only its other diagonal.
    quads = folded & (sizes == 4)
    faces[rows[quads]] = corners[firsts[quads, None] + np.array([1, 2, 3])]
    faces[rows[quads] + 1] = corners[firsts[quads, None] + np.array([1, 3, 0])]

    keep = np.ones(len(faces), bool)
    for polygon in np.flatnonzero(folded & ~quads):
        row, first, size = rows[polygon], firsts[polygon], sizes[polygon]
        ears = clip_ears(vertices, [corners[first : first + size]], limits)[: size - 2]
        faces[row : row + len(ears)] = ears
        keep[row + len(ears) : row + size - 2] = False
        counts[polygon] = len(ears)
    return faces[keep], np.append(0, np.cumsum(counts))


def clip_ears(vertices: Floats, rings: list[Ints], limits: LevelLimits) -> Ints:
    """Faces for one polygon of any shape. The first ring is its outline, and the others are holes."""
    import mapbox_earcut

    corners = np.concatenate(rings)
    enforce(limits, "polygon_corners", len(corners))
    points = vertices[corners] - vertices[corners[0]]
    flat = np.ascontiguousarray(points[:, _plane_axes(points[: len(rings[0])])])
    if not np.isfinite(flat * flat).all():
        return fan(rings[0])  # The limit on coordinates will refuse it; earcut need not see it.
    ring_ends = np.cumsum([len(ring) for ring in rings], dtype=np.uint32)
    return corners[mapbox_earcut.triangulate_float64(flat, ring_ends).reshape(-1, 3)]


def _plane_axes(outline: Floats) -> list[int]:
    """The two axes in whose plane the outline looks largest and runs anticlockwise, as earcut's faces do."""
    products = outline[:-1].T @ outline[1:]
    areas = [(products[u, v] - products[v, u], [u, v]) for u in range(3) for v in range(3) if u != v]
    return max(areas)[1]


def _folded_fans(vertices: Floats, faces: Ints, counts: Ints) -> np.ndarray:
    """Which fans have a triangle that faces backwards. Any other fan covers exactly its polygon."""
    apexes = vertices[faces[:, 0]]
    normals = np.cross(vertices[faces[:, 1]] - apexes, vertices[faces[:, 2]] - apexes)
    rows = offsets(counts)
    totals = np.add.reduceat(normals, rows)
    agreement = np.einsum("ij,ij->i", normals, np.repeat(totals, counts, axis=0))
    return np.minimum.reduceat(agreement, rows) < -_ROUNDING * np.einsum("ij,ij->i", totals, totals)


def triangulate_any(vertices: Floats, corners: Ints, sizes: Ints, limits: LevelLimits) -> Ints:
    """The faces alone, for formats that list points and edges among their polygons."""
    solid = sizes >= 3
    enforce(limits, "triangles", int((sizes[solid] - 2).sum()))
    return triangulate(vertices, corners[np.repeat(solid, sizes)], sizes[solid], limits)[0]
