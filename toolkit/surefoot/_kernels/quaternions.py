"""Quaternions for kernels, as tuples in the order x, y, z, w."""

import math
from typing import TypeAlias

from surefoot._kernels.memory import Table
from surefoot._kernels.options import inline

Quaternion: TypeAlias = tuple[float, float, float, float]


@inline
def quaternion(field: Table) -> Quaternion:
    return field[0], field[1], field[2], field[3]


@inline
def conjugate(q: Quaternion) -> Quaternion:
    return -q[0], -q[1], -q[2], q[3]


@inline
def compose(a: Quaternion, b: Quaternion) -> Quaternion:
    """The unit quaternion that turns by `b` and then by `a`. Neither need have length 1."""
    x = a[3] * b[0] + a[0] * b[3] + a[1] * b[2] - a[2] * b[1]
    y = a[3] * b[1] - a[0] * b[2] + a[1] * b[3] + a[2] * b[0]
    z = a[3] * b[2] + a[0] * b[1] - a[1] * b[0] + a[2] * b[3]
    w = a[3] * b[3] - a[0] * b[0] - a[1] * b[1] - a[2] * b[2]
    size = math.sqrt(x * x + y * y + z * z + w * w)
    return x / size, y / size, z / size, w / size
