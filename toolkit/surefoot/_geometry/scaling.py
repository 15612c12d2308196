"""Scale a shape along its own axes, about its own origin."""

import copy
from dataclasses import dataclass
from typing import Any

import numpy as np

from surefoot._errors import InputError
from surefoot._geometry import checks
from surefoot._geometry.checks import MAX_COORDINATE
from surefoot._geometry.compound import Compound, Part
from surefoot._geometry.shapes import Box, Capsule, ConvexHull, Cylinder, Heightfield, Mesh, Shape, Sphere
from surefoot._geometry.vectors import Vec3

UNSCALED = Vec3(1.0, 1.0, 1.0)
MIN_SCALE, MAX_SCALE = 1 / MAX_COORDINATE, MAX_COORDINATE

_SHEAR = 1e-6
"""Less shear than this is the rounding in a quarter turn."""


@dataclass(unsafe_hash=True)  # nothing changes one, and a frozen one takes three times as long to make
class ScaledSurface(Shape):
    """A mesh or a heightfield at a scale. It copies no vertices, so a backend can share one tree among scales."""

    surface: Mesh | Heightfield
    scale: Vec3

    def _material_of(self, triangle: int | None) -> str | None:
        return self.surface._material_of(triangle)


def as_scale(name: str, value: Any) -> Vec3:
    """Three checked factors, from one number or three."""
    try:
        plain = value.tolist() if hasattr(value, "tolist") else value
        x, y, z = plain if hasattr(plain, "__iter__") and not isinstance(plain, bytes) else (plain,) * 3
        if MIN_SCALE <= x <= MAX_SCALE and MIN_SCALE <= y <= MAX_SCALE and MIN_SCALE <= z <= MAX_SCALE:
            return tuple.__new__(Vec3, (float(x), float(y), float(z)))
        wanted = "greater than zero" if min(x, y, z) <= 0 else f"finite, from {MIN_SCALE:g} to {MAX_SCALE:g}"
    except (TypeError, ValueError):
        wanted = "one number or three"
    raise checks.refuse(name, wanted, value)


def scaled(shape: Shape, scale: Vec3) -> Shape:
    """A shape at a scale from `as_scale`. Convex shapes are baked, and surfaces become a `ScaledSurface`.

    Hulls compare by identity, so a `ShapeStore` must be given the same result to release that it acquired.
    """
    if scale == UNSCALED:
        return shape
    match shape:
        case Mesh() | Heightfield():
            _require_in_range(shape, shape._reach, scale)
            return ScaledSurface(shape, scale)
        case Box(half_extents=half):
            _require_in_range(shape, half, scale)
            return Box(np.multiply(half, scale))
        case ConvexHull(points=points):
            _require_in_range(shape, np.abs(points).max(axis=0), scale)
            hull = copy.copy(shape)  # a positive scale keeps the corners, the faces and their winding
            hull._set(points=points * scale)
            return hull
        case Sphere(radius=radius):
            return Sphere(radius * _even_factor(shape, radius, scale))
        case Capsule(radius=radius, height=height) | Cylinder(radius=radius, height=height):
            factor = _even_factor(shape, max(radius, height), scale)
            return type(shape)(radius * factor, height * factor)
        case Compound(parts=parts):
            whole = copy.copy(shape)
            whole._set(parts=tuple(_scaled_part(k, part, scale) for k, part in enumerate(parts)))
            return whole
    raise InputError(f"scale must be 1 for {shape!r}")


def unscaled(shape: Shape) -> tuple[Shape, Vec3]:
    """The surface and the scale of a `ScaledSurface`. Any other shape is itself, at a scale of 1."""
    return (shape.surface, shape.scale) if type(shape) is ScaledSurface else (shape, UNSCALED)


def _scaled_part(index: int, part: Part, scale: Vec3) -> Part:
    """An uneven scale suits a part only if the part's own axes keep their directions."""
    _require_in_range(part.shape, np.abs(part.position), scale)
    own = scale
    if not scale.x == scale.y == scale.z:
        axes = np.array([part.rotation.rotate(axis) for axis in np.eye(3)])
        own = Vec3(*(scale[k] for k in np.abs(axes).argmax(axis=1)))
        if np.abs(axes * scale - axes * np.array(own)[:, None]).max() > _SHEAR * max(scale):
            raise InputError(f"scale {tuple(scale)} is uneven, and would shear part {index}, which is turned")
    return Part(scaled(part.shape, own), Vec3(*np.multiply(part.position, scale).tolist()), part.rotation)


def _even_factor(shape: Shape, size: float, scale: Vec3) -> float:
    if not scale.x == scale.y == scale.z:
        raise InputError(
            f"scale {tuple(scale)} is uneven, and a {type(shape).__name__} is round, so it takes one number; "
            "use a ConvexHull for a stretched one"
        )
    _require_in_range(shape, (size, size, size), scale)
    return scale.x


def _require_in_range(shape: Shape, reach: Any, scale: Vec3) -> None:
    if max(reach[0] * scale[0], reach[1] * scale[1], reach[2] * scale[2]) > MAX_COORDINATE:
        raise InputError(f"scale {tuple(scale)} is too large: it takes {shape!r} past {MAX_COORDINATE:g} m")
