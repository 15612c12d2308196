"""Depths by brute force in NumPy, to judge backends by. Here y is up."""

import itertools
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.spatial import ConvexHull

import surefoot as sf

Floats: TypeAlias = NDArray[np.float64]

_CORNERS = np.array(list(itertools.product((-1.0, 1.0), repeat=3)))
_CUBE = _CORNERS[ConvexHull(_CORNERS).simplices]
_BISECTIONS = 16


def _dot(a: Floats, b: Floats) -> Floats:
    return np.einsum("...i,...i->...", a, b)


def _to_segment(point: Floats, start: Floats, edge: Floats) -> Floats:
    along = np.clip(_dot(point - start, edge) / np.maximum(_dot(edge, edge), 1e-300), 0, 1)
    return np.linalg.norm(start + edge * along[:, None] - point, axis=1)


def point_to_triangles(points: Floats, triangles: Floats) -> Floats:
    """The distance from each of (n, 3) points to its own of (n, 3, 3) triangles."""
    edges = np.roll(triangles, -1, axis=1) - triangles
    normals = np.cross(edges[:, 0], edges[:, 1])
    sides = _dot(np.cross(edges, points[:, None] - triangles), normals[:, None])
    height = np.abs(_dot(points - triangles[:, 0], normals)) / np.maximum(
        np.linalg.norm(normals, axis=1), 1e-300
    )
    around = np.min([_to_segment(points, triangles[:, k], edges[:, k]) for k in range(3)], axis=0)
    return np.where((sides > 0).all(axis=1), height, around)


def segment_to_triangles(starts: Floats, ends: Floats, triangles: Floats) -> Floats:
    """The least distance is at an end, at the triangle's plane, or where the segment is nearest an edge's line."""
    axis, edges = ends - starts, np.roll(triangles, -1, axis=1) - triangles
    normal = np.cross(edges[:, 0], edges[:, 1])
    planes = [(triangles[:, 0], normal)]
    planes += [(triangles[:, k], np.cross(np.cross(axis, edges[:, k]), edges[:, k])) for k in range(3)]
    planes += [(triangles[:, k], axis) for k in range(3)]
    fractions = [np.zeros(len(starts)), np.ones(len(starts))]
    for point, across in planes:
        rate = _dot(axis, across)
        fractions.append(np.clip(_dot(point - starts, across) / np.where(rate == 0, 1, rate), 0, 1))
    return np.min([point_to_triangles(starts + axis * t[:, None], triangles) for t in fractions], axis=0)


def box_depths(half: Floats, triangles: Floats) -> Floats:
    """How deep an axis-aligned box at the origin is in each triangle, by separating axes; below 0 if apart."""
    edges = np.roll(triangles, -1, axis=1) - triangles
    own = np.broadcast_to(np.eye(3), triangles.shape)
    crossed = np.cross(own[:, :, None], edges[:, None]).reshape(-1, 9, 3)
    axes = np.concatenate([own, np.cross(edges[:, :1], edges[:, 1:2]), crossed], axis=1)
    size = np.linalg.norm(axes, axis=2)
    along = np.einsum("nai,nci->nac", axes, triangles)
    overlap = np.abs(axes) @ half + np.minimum(along.max(axis=2), -along.min(axis=2))
    return np.where(size > 1e-9, overlap / np.maximum(size, 1e-9), np.inf).min(axis=1)


def half_extents(shape: sf.Shape) -> Floats:
    if isinstance(shape, sf.Box):
        return np.array(shape.half_extents)
    if isinstance(shape, sf.Sphere):
        return np.full(3, shape.radius)
    assert isinstance(shape, (sf.Capsule, sf.Cylinder))
    return np.array([shape.radius, shape.height / 2, shape.radius])


def grid_triangles(heights: Floats, cell: float) -> Floats:
    """The triangles of a heightfield whose first sample is over the origin."""
    i, j = np.indices(heights.shape)
    points = np.stack([i * cell, heights, j * cell], axis=-1)
    first, last = points[:-1, :-1], points[1:, 1:]
    halves = [np.stack([first, side, last], axis=2) for side in (points[1:, :-1], points[:-1, 1:])]
    return np.concatenate(halves).reshape(-1, 3, 3)


def box_triangles(half: ArrayLike) -> Floats:
    return _CUBE * np.asarray(half)


def crosses(starts: Floats, ends: Floats, triangles: Floats) -> NDArray[np.bool_]:
    """Whether each segment passes through its own triangle, from one side to the other. The arrays broadcast."""
    corners, axis = triangles - starts[..., None, :], ends - starts
    normals = np.cross(corners[..., 1, :] - corners[..., 0, :], corners[..., 2, :] - corners[..., 0, :])
    straddles = _dot(corners[..., 0, :], normals) * _dot(corners[..., 0, :] - axis, normals) < 0
    sides = _dot(np.cross(corners, np.roll(corners, -1, axis=-2)), axis[..., None, :])
    return straddles & ((sides >= 0).all(axis=-1) | (sides <= 0).all(axis=-1))


def _meets_cylinder(radii: Floats, half_heights: Floats, triangles: Floats) -> NDArray[np.bool_]:
    """Whether each triangle meets its own upright cylinder at the origin.

    The part between the cylinder's ends is a polygon. That holds the axis, or has an edge within the radius.
    """
    edges, reach = np.roll(triangles, -1, axis=1) - triangles, half_heights[:, None]
    rise = np.where(edges[..., 1] == 0, 1e-30, edges[..., 1])
    enters, leaves = np.sort([(side * reach - triangles[..., 1]) / rise for side in (-1, 1)], axis=0)
    is_kept = np.tile((enters <= 1) & (leaves >= 0), 2)
    corners = np.concatenate([triangles + edges * t.clip(0, 1)[..., None] for t in (enters, leaves)], axis=1)
    a, b = np.triu_indices(6, 1)
    starts, ends = corners[:, a, ::2].reshape(-1, 2), corners[:, b, ::2].reshape(-1, 2)
    distances = _to_segment(np.zeros(2), starts, ends - starts).reshape(-1, len(a))
    is_near = (distances < radii[:, None]) & is_kept[:, a] & is_kept[:, b]
    top = reach * (0.0, 1.0, 0.0)
    return is_near.any(axis=1) | crosses(-top, top, triangles)


def _cylinder_depths(half: Floats, triangles: Floats) -> Floats:
    """How much can be pared off an upright cylinder at the origin with each triangle still meeting it."""
    found = np.zeros(len(triangles))
    meeting = np.flatnonzero(_meets_cylinder(found + half[0], found + half[1], triangles))
    for k in range(1, _BISECTIONS + 1 if len(meeting) else 0):
        pared = found[meeting] + half.min() / 2**k
        meets = _meets_cylinder(half[0] - pared, half[1] - pared, triangles[meeting])
        found[meeting[meets]] = pared[meets]
    return found


def _summands(shape: sf.Shape) -> Floats:
    """An upright shape as the sum of a box, a level disc and a ball: three half extents and two radii."""
    x, y, z = half_extents(shape)
    if isinstance(shape, sf.Box):
        return np.array([x, y, z, 0, 0])
    return np.array([0, y, 0, x, 0] if isinstance(shape, sf.Cylinder) else [0, y - x, 0, 0, x])


def to_box(half: ArrayLike, points: Floats) -> Floats:
    """The distance from points to an axis-aligned box at the origin; below 0 inside it."""
    return _outside(np.abs(points) - np.asarray(half))


def _outside(excess: Floats) -> Floats:
    return np.linalg.norm(np.maximum(excess, 0), axis=-1) + np.minimum(excess.max(axis=-1), 0)


def separations(first: sf.Shape, second: sf.Shape, offsets: Floats) -> Floats:
    """The exact distance between two upright shapes whose centres are (..., 3) apart; below 0, their depth."""
    x, y, z, disc, ball = _summands(first) + _summands(second)
    across = to_box((x, z), offsets[..., ::2]) - disc
    return _outside(np.stack([across, np.abs(offsets[..., 1]) - y], axis=-1)) - ball


def depths(shape: sf.Shape, centres: Floats, triangles: Floats) -> Floats:
    """How deep an upright shape is in the triangles at each of (n, 3) centres; 0 where it is clear.

    No depth is overstated. That of a cylinder's rim may be understated, by a factor of √2 at most.
    """
    half, deepest = half_extents(shape), np.zeros(len(centres))
    lower, upper = triangles.min(axis=1) - half, triangles.max(axis=1) + half
    order = np.argsort(centres[:, 0])
    for first in range(0, len(centres), 256):
        chosen = order[first : first + 256]
        part = centres[chosen]
        band = np.flatnonzero((upper[:, 0] >= part[0, 0]) & (lower[:, 0] <= part[-1, 0]))
        which, face = np.nonzero((part[:, 2:] >= lower[band, 2]) & (part[:, 2:] <= upper[band, 2]))
        face = band[face]
        near = ((part[which] >= lower[face]) & (part[which] <= upper[face])).all(axis=1)
        which, face = which[near], face[near]
        if len(which):
            np.maximum.at(
                deepest, chosen[which], _depths_at_origin(shape, half, triangles[face] - part[which, None])
            )
    return deepest


def moving_depths(shape: sf.Shape, centres: Floats, triangles: Floats) -> Floats:
    """As `depths`, where each of (n, 3) centres has its own of (n, k, 3, 3) triangles."""
    half, deepest = half_extents(shape), np.zeros(len(centres))
    relative = triangles - centres[:, None, None]
    which, face = np.nonzero(((relative.min(axis=2) <= half) & (relative.max(axis=2) >= -half)).all(axis=2))
    if len(which):
        np.maximum.at(deepest, which, _depths_at_origin(shape, half, relative[which, face]))
    return deepest


def _depths_at_origin(shape: sf.Shape, half: Floats, triangles: Floats) -> Floats:
    # Most triangles are apart from the box around the shape, which is far cheaper to tell.
    found = box_depths(half, triangles)
    near = found > 0
    if isinstance(shape, sf.Box) or not near.any():
        return found
    top = np.tile([0.0, max(half[1] - half[0], 0), 0.0], (int(near.sum()), 1))
    found[near] = half.min() - segment_to_triangles(-top, top, triangles[near])
    if isinstance(shape, sf.Cylinder):
        found[near] = np.maximum(found[near], _cylinder_depths(half, triangles[near]))
    return found
