"""Shapes, as the parts that Bullet needs to answer for them."""

import functools
import itertools
import math

import numpy as np

from surefoot.backend import BackendError, Kind, ShapeData
from surefoot_pybullet._client import bullet
from surefoot_pybullet._narrowphase.parts import MARGIN, Part, patches_of
from surefoot_pybullet._narrowphase.vectors import NO_TURN, Vector, dot
from surefoot_pybullet._spans import Floats

_Z_TO_Y = (-math.sqrt(0.5), 0.0, 0.0, math.sqrt(0.5))
_CORNERS = np.array(list(itertools.product((-1.0, 1.0), repeat=3)))
_QUADS = np.array(
    [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)], np.int32
)
_BOX_FACES = np.concatenate([_QUADS[:, [0, 1, 2]], _QUADS[:, [0, 2, 3]]])

_CYLINDER_MARGIN = 5e-5
"""Round a cylinder Bullet finds points to a micron, so a normal needs a longer base. The rim loses a little."""

_KINDS = (Kind.SPHERE, Kind.CAPSULE, Kind.BOX, Kind.CYLINDER, Kind.HULL, Kind.MESH)
_HULL_GRID = 1e-4
"""Bullet moves a hull's points to a grid of this fraction of its extent."""


class Surface:
    """Triangles, in patches."""

    def __init__(self, patches: list[Part]) -> None:
        self.parts = patches
        self.boxes = np.array([patch.box for patch in patches]).reshape(-1, 2, 3)


class Convex:
    """`blur` is how far Bullet's solid may be from the true one. All of it is within `reach` of its centre."""

    def __init__(self, data: ShapeData) -> None:
        self.data, self.kind = data, data.kind
        if data.kind == Kind.CAPSULE and data.half_height == 0:
            self.kind = Kind.SPHERE
        self.solid = _solid(self.kind, data)
        self.parts = [self.solid]
        self.reach = float(np.linalg.norm(np.abs(self.solid.box - self.solid.centre).max(axis=0)))
        self.blur = 2 * _HULL_GRID * self.reach + 2 * MARGIN if self.kind == Kind.HULL else 0.0

    @functools.cached_property
    def skin(self) -> Surface:
        """The exact faces of a box or hull."""
        if self.kind == Kind.BOX:
            patches = patches_of(_CORNERS * self.data.half_extents, _BOX_FACES)
        else:
            patches = patches_of(self.data.vertices, self.data.faces)
        self.parts += patches
        return Surface(patches)

    @functools.cached_property
    def planes(self) -> tuple[Floats, Floats]:
        """A hull's outward unit normals, and the offset of its face along each."""
        a, b, c = self.data.vertices[self.data.faces.T]
        normals = np.cross(b - a, c - a)
        areas = np.linalg.norm(normals, axis=1)
        sound = areas > 1e-12 * areas.max()
        normals = normals[sound] / areas[sound, None]
        return normals, (normals * a[sound]).sum(axis=1)

    def depth_of(self, point: Vector) -> float:
        """How far inside a box or hull a point is. Outside, it is below zero."""
        if self.kind == Kind.BOX:
            return min(half - abs(x) for half, x in zip(self.data.half_extents, point, strict=True))
        normals, offsets = self.planes
        return float((offsets - normals @ point).min())

    def extent_along(self, direction: Vector) -> float:
        """How far the true shape reaches from its solid's centre, along a unit vector."""
        data = self.data
        if self.kind == Kind.HULL:
            return float((self.solid.dimensions["vertices"] @ direction).max())
        if self.kind == Kind.BOX:
            return dot([abs(x) for x in direction], data.half_extents)
        across = math.hypot(direction[0], direction[3 - data.up]) if self.kind == Kind.CYLINDER else 1.0
        return data.radius * across + data.half_height * abs(direction[data.up])


Shape = Convex | Surface


def shape_of(data: ShapeData) -> Shape:
    if data.kind not in _KINDS:
        raise BackendError(f"the shape kind {data.kind!r} is unknown")
    return Surface(patches_of(data.vertices, data.faces)) if data.kind == Kind.MESH else Convex(data)


def _solid(kind: Kind, data: ShapeData) -> Part:
    if kind == Kind.HULL:
        # The mean lies inside the hull, wherever the origin of its points is.
        centre = data.vertices.mean(axis=0)
        box = np.array([data.vertices.min(axis=0), data.vertices.max(axis=0)])
        return Part(
            bullet.GEOM_MESH, {"vertices": data.vertices - centre}, box, centre.tolist(), padding=MARGIN
        )
    half = np.array(data.half_extents) if kind == Kind.BOX else np.full(3, data.radius)
    if kind in (Kind.CAPSULE, Kind.CYLINDER):
        half[data.up] = data.half_height + (data.radius if kind == Kind.CAPSULE else 0.0)
    # Bullet carves the margin out of a primitive, so a very thin one must get less.
    margin = min(_CYLINDER_MARGIN if kind == Kind.CYLINDER else MARGIN, float(half.min()) / 2)
    box = np.array([-half, half])
    if kind == Kind.BOX:
        return Part(bullet.GEOM_BOX, {"halfExtents": half}, box, margin=margin)
    if kind == Kind.SPHERE:
        return Part(bullet.GEOM_SPHERE, {"radius": data.radius}, box, margin=margin)
    geometry = bullet.GEOM_CAPSULE if kind == Kind.CAPSULE else bullet.GEOM_CYLINDER
    dimensions = {"radius": data.radius, "height": 2 * data.half_height}
    return Part(geometry, dimensions, box, turn=_Z_TO_Y if data.up == 1 else NO_TURN, margin=margin)
