"""Depths by brute force in NumPy, to judge backends by. Here y is up."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

import surefoot as sf

Floats: TypeAlias = NDArray[np.float64]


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


def depths(shape: sf.Shape, centres: Floats, triangles: Floats) -> Floats:
    """How deep an upright shape is in the triangles at each of (n, 3) centres; 0 where it is clear.

    A cylinder is judged by the capsule and the box that fit inside it.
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


def _depths_at_origin(shape: sf.Shape, half: Floats, triangles: Floats) -> Floats:
    if isinstance(shape, sf.Box):
        return box_depths(half, triangles)
    radius = min(half[0], half[1])
    top = np.tile([0.0, half[1] - radius, 0.0], (len(triangles), 1))
    rounded = radius - segment_to_triangles(-top, top, triangles)
    if isinstance(shape, sf.Cylinder):
        return np.maximum(rounded, box_depths(half * [0.5**0.5, 1, 0.5**0.5], triangles))
    return rounded
