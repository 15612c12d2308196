"""Simple shapes that hold a mesh or a cloud of points."""

import itertools
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from surefoot._errors import InputError
from surefoot._geometry import checks
from surefoot._geometry.checks import Floats
from surefoot._geometry.shapes import Box, ConvexHull, Cylinder, Mesh, Shape, Sphere
from surefoot._geometry.vectors import IDENTITY, Quat, Vec3

Source: TypeAlias = Mesh | ConvexHull | ArrayLike

_THINNEST = 1e-6
"""Flat points still need a solid around them."""


class BoundingVolume(NamedTuple):
    """A shape, and the pose at which it holds the points that it was made from.

    Attributes:
        shape: A `Sphere`, `Cylinder` or `Box`.
        position: Its centre, in the frame of the points.
        rotation: No turn, unless it is an oriented box.
    """

    shape: Shape
    position: Vec3
    rotation: Quat


def bounding_sphere(points: Source, *, shrink: float = 1.0) -> BoundingVolume:
    """The smallest sphere around a mesh, a hull or (n, 3) points.

    `shrink` scales the result about its centre. Games often use 0.5 to 0.7, so that near misses feel fair.
    """
    centre, radius = _smallest_ball(_points_of(points))
    return BoundingVolume(Sphere(float(_shrunk(radius, shrink))), Vec3(*centre.tolist()), IDENTITY)


def bounding_cylinder(points: Source, *, shrink: float = 1.0, up: str = "y") -> BoundingVolume:
    """The smallest cylinder along the `up` axis. The other arguments are those of `bounding_sphere`."""
    cloud, axis = _points_of(points), checks.up_axis("up", up)
    middle, radius = _smallest_ball(np.delete(cloud, axis, axis=1))
    low, high = cloud[:, axis].min(), cloud[:, axis].max()
    shape = Cylinder(*_shrunk([radius, high - low], shrink))
    return BoundingVolume(shape, Vec3(*np.insert(middle, axis, (low + high) / 2).tolist()), IDENTITY)


def bounding_box(points: Source, *, shrink: float = 1.0) -> BoundingVolume:
    """The smallest box along the axes. The arguments are those of `bounding_sphere`."""
    return _box_along(_points_of(points), np.eye(3), IDENTITY, shrink)


def oriented_bounding_box(points: Source, *, shrink: float = 1.0) -> BoundingVolume:
    """A turned box: the smallest that lies flush with a face of the points' hull, as trimesh finds it."""
    from scipy.spatial.transform import Rotation  # these are slow to import
    from trimesh.bounds import oriented_bounds, oriented_bounds_2D

    cloud = _points_of(points)
    centred = cloud - cloud.mean(axis=0)
    spread, axes = np.linalg.eigh(centred.T @ centred)
    axes, flat = axes.T, (spread <= 1e-12 * spread[-1]).sum()
    if flat == 0:
        axes = oriented_bounds(centred / np.abs(centred).max())[0][:3, :3]
    elif flat == 1:
        axes[1:] = oriented_bounds_2D(centred @ axes[1:].T)[0][:2, :2] @ axes[1:]
    turn = Rotation.from_matrix(axes.T * np.sign(np.linalg.det(axes)))
    boxes = (
        _box_along(cloud, turn.as_matrix().T, Quat(*turn.as_quat().tolist()), shrink),
        bounding_box(cloud, shrink=shrink),
    )
    return min(boxes, key=lambda box: float(np.prod(vars(box.shape)["half_extents"])))


def _points_of(source: Source) -> Floats:
    if isinstance(source, Mesh):
        return source.vertices[np.unique(source.faces)]
    cloud = source.points if isinstance(source, ConvexHull) else checks.vectors("points", source)
    if len(cloud) == 0:
        raise InputError("points must hold at least one point")
    return cloud


def _shrunk(sizes: ArrayLike, shrink: float) -> Floats:
    return np.maximum(sizes, _THINNEST) * checks.size("shrink", shrink)


def _box_along(cloud: Floats, axes: Floats, rotation: Quat, shrink: float) -> BoundingVolume:
    local = cloud @ axes.T
    low, high = local.min(axis=0), local.max(axis=0)
    return BoundingVolume(
        Box(_shrunk((high - low) / 2, shrink)), Vec3(*((low + high) / 2 @ axes).tolist()), rotation
    )


def _smallest_ball(cloud: Floats) -> tuple[Floats, float]:
    """In any dimension: add the farthest point to the few that hold the ball, until none is outside.

    trimesh's sphere is not the smallest when only two or three points hold it.
    """
    origin = cloud.mean(axis=0)
    cloud = cloud - origin
    holders, centre, radius = cloud[:1], cloud[0], 0.0
    while True:
        distances = np.linalg.norm(cloud - centre, axis=1)
        farthest = cloud[distances.argmax()]
        everyone = np.vstack([holders, farthest])
        subsets = (
            np.vstack([farthest, *others])
            for count in range(min(len(holders), cloud.shape[1]) + 1)
            for others in itertools.combinations(holders, count)
        )
        balls = [(subset, _equidistant(subset)) for subset in subsets]
        reaches = [float(np.linalg.norm(everyone - middle, axis=1).max()) for _, middle in balls]
        if min(reaches) <= radius * (1 + 1e-13):
            return centre + origin, float(distances.max())
        radius = min(reaches)
        holders, centre = balls[reaches.index(radius)]


def _equidistant(points: Floats) -> Floats:
    """The point among these that is equally far from them all."""
    edges = points[1:] - points[0]
    return (
        points[0] + np.linalg.lstsq(edges, (edges**2).sum(axis=1) / 2, rcond=None)[0]
        if len(edges)
        else points[0]
    )
