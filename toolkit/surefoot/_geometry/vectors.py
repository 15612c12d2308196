"""`Vec3` and `Quat`: the named tuples in which single vectors and rotations come out."""

from __future__ import annotations

import math
from collections.abc import Sized
from typing import Any, NamedTuple

import numpy as np

from surefoot._errors import InputError
from surefoot._geometry import checks
from surefoot._geometry.checks import Floats, VectorLike


class Vec3(NamedTuple):
    """An immutable vector. `+` and `-` take any three numbers; `*` and `/` take one."""

    x: float
    y: float
    z: float

    def __add__(self, other: VectorLike) -> Vec3:  # type: ignore[override]
        x, y, z = _three(other)
        return Vec3(self.x + x, self.y + y, self.z + z)

    def __radd__(self, other: VectorLike) -> Vec3:
        return self + other

    def __sub__(self, other: VectorLike) -> Vec3:
        x, y, z = _three(other)
        return Vec3(self.x - x, self.y - y, self.z - z)

    def __rsub__(self, other: VectorLike) -> Vec3:
        return -self + other

    def __mul__(self, factor: float) -> Vec3:  # type: ignore[override]
        factor = float(factor)
        return Vec3(self.x * factor, self.y * factor, self.z * factor)

    def __rmul__(self, factor: float) -> Vec3:  # type: ignore[override]
        return self * factor

    def __truediv__(self, divisor: float) -> Vec3:
        divisor = float(divisor)
        return Vec3(self.x / divisor, self.y / divisor, self.z / divisor)

    def __neg__(self) -> Vec3:
        return Vec3(-self.x, -self.y, -self.z)

    def __format__(self, specification: str) -> str:
        return f"({', '.join(format(part, specification) for part in self)})" if specification else str(self)

    def dot(self, other: VectorLike) -> float:
        """The scalar product."""
        x, y, z = _three(other)
        return self.x * x + self.y * y + self.z * z

    def cross(self, other: VectorLike) -> Vec3:
        """The vector product, right-handed."""
        x, y, z = _three(other)
        return Vec3(self.y * z - self.z * y, self.z * x - self.x * z, self.x * y - self.y * x)

    def length(self) -> float:
        """The Euclidean length."""
        return math.hypot(*self)

    def normalized(self) -> Vec3:
        """The same direction with length 1. The zero vector stays zero."""
        return self / (self.length() or 1.0)


class Quat(NamedTuple):
    """A rotation, as a quaternion in the order x, y, z, w. `a * b` turns by `b`, then by `a`."""

    x: float = 0.0
    y: float = 0.0
    z: float = 0.0
    w: float = 1.0

    @classmethod
    def from_axis_angle(cls, axis: VectorLike, degrees: float) -> Quat:
        """A right-handed turn about `axis`."""
        x, y, z = checks.direction("axis", axis)
        half = math.radians(checks.number("degrees", degrees)) / 2
        sine = math.sin(half)
        return cls(x * sine, y * sine, z * sine, math.cos(half))

    @classmethod
    def from_euler(cls, x: float | VectorLike = 0.0, y: float = 0.0, z: float = 0.0) -> Quat:
        """Turns in degrees about the fixed x, y and z axes, in that order: three numbers, or one sequence."""
        if isinstance(x, Sized) and y == z == 0:
            x, y, z = checks.vector("the angles", x)
        about_x = cls.from_axis_angle((1, 0, 0), checks.number("x", x))
        about_y = cls.from_axis_angle((0, 1, 0), checks.number("y", y))
        about_z = cls.from_axis_angle((0, 0, 1), checks.number("z", z))
        return about_z * about_y * about_x

    @classmethod
    def from_wxyz(cls, *wxyz: Any) -> Quat:
        """From four numbers, or one sequence of four, with w first, as Panda3D and trimesh have it."""
        w, x, y, z = as_rotation("wxyz", wxyz[0] if len(wxyz) == 1 else wxyz)
        return cls(x, y, z, w)

    def __mul__(self, other: VectorLike) -> Quat:  # type: ignore[override]
        x, y, z, w = as_rotation("the second rotation", other)
        return Quat(
            self.w * x + self.x * w + self.y * z - self.z * y,
            self.w * y - self.x * z + self.y * w + self.z * x,
            self.w * z + self.x * y - self.y * x + self.z * w,
            self.w * w - self.x * x - self.y * y - self.z * z,
        )

    def inverse(self) -> Quat:
        """The rotation that undoes this one."""
        return Quat(-self.x, -self.y, -self.z, self.w)

    def rotate(self, vector: VectorLike) -> Vec3:
        """`vector`, turned by this rotation."""
        x, y, z, w = as_rotation("the rotation", self)
        axis = Vec3(x, y, z)
        twice = axis.cross(vector) * 2
        return twice * w + axis.cross(twice) + vector


IDENTITY = Quat()


def as_rotation(name: str, value: Any) -> Quat:
    """A unit quaternion from any four numbers; `None` is no rotation."""
    if value is None:
        return IDENTITY
    try:
        x, y, z, w = value
        length = math.hypot(x, y, z, w)
        if 0 < length < math.inf:
            # Dividing a unit quaternion again would change its last bit each time that it is assigned back.
            length = 1.0 if abs(length - 1) < 1e-15 else length
            return Quat(float(x) / length, float(y) / length, float(z) / length, float(w) / length)
    except (TypeError, ValueError):
        pass
    raise checks.refuse(name, "a quaternion of 4 finite numbers (x, y, z, w) that are not all zero", value)


def as_rotations(name: str, value: Any, count: int) -> Floats:
    """(count, 4) unit quaternions, from as many or from one."""
    array = checks.numbers(name, value)
    if array.shape == (4,):
        return np.tile(as_rotation(name, array), (count, 1))
    if array.shape != (count, 4) and (count or array.size):
        raise InputError(f"{name} must have the shape ({count}, 4), not {array.shape}")
    array = array.reshape(count, 4)
    lengths = np.sqrt(np.einsum("ij,ij->i", array, array))
    for row in np.flatnonzero(~((lengths > 0) & (lengths < np.inf)))[:1]:
        raise checks.refuse(f"{name}[{row}]", "4 finite numbers that are not all zero", array[row].tolist())
    return array / np.where(np.abs(lengths - 1) < 1e-15, 1.0, lengths)[:, None]


def _three(value: Any) -> tuple[float, float, float]:
    try:
        x, y, z = value
        return float(x), float(y), float(z)
    except (TypeError, ValueError):
        raise checks.refuse("the other vector", "3 numbers", value) from None
