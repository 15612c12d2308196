"""A character's up direction. It is not stored: it is where the character's rotation turns the world's up axis."""

import numpy as np
from numpy.typing import ArrayLike

from surefoot._character.rules import tolerances as tol
from surefoot._geometry import checks
from surefoot._geometry.checks import Floats
from surefoot._kernels import (
    Direct,
    Table,
    add,
    axes_of,
    cross,
    dot,
    inline,
    kernel,
    length,
    normalize,
    put_quaternion,
    row,
    sub,
)
from surefoot._kernels.quaternions import compose, quaternion
from surefoot._kernels.vectors import put_row

_OPPOSITE = 1e-12


def ups_of(rotations: Floats, axis: int) -> Floats:
    """(n, 3) directions for (n, 4) rotations. `axis` is the world's up."""
    ups = np.empty((len(rotations), 3))
    _UPS_OF.call(rotations, axis, ups)
    return ups


def turned_towards(rotations: Floats, ups: Floats, axis: int) -> Floats:
    """The rotations, each turned by the least angle that gives it the unit vector in `ups` as its up."""
    turned = np.array(rotations)
    _TURN_TOWARDS.call(turned, ups, axis)
    return turned


def as_ups(name: str, value: ArrayLike, count: int) -> Floats:
    """(count, 3) unit vectors, from as many or from one."""
    vectors = checks.vectors(name, value, count)
    sizes = np.abs(vectors).max(axis=1, keepdims=True, initial=0.0)
    if not sizes.all() or (count == 0 and np.shape(value) == (3,) and not np.any(value)):
        raise checks.refuse(name, "a direction that is not zero", value)
    return vectors / sizes / np.linalg.norm(vectors / sizes, axis=1, keepdims=True)


@inline
def _is_upright(rotation: Table, axis: int) -> bool:
    return max(abs(rotation[0]), abs(rotation[3 - axis])) <= tol.UPRIGHT_ROTATION


@kernel
def _ups_of(rotations: Table, axis: int, ups: Table) -> None:
    for k in range(len(ups)):
        rotation = quaternion(rotations[k])
        put_row(ups, k, axes_of((0.0, 0.0, 0.0, 1.0) if _is_upright(rotation, axis) else rotation)[axis])


@kernel
def _turn_towards(rotations: Table, ups: Table, axis: int) -> None:
    for k in range(len(ups)):
        rotation, wanted = quaternion(rotations[k]), row(ups, k)
        axes = axes_of(rotation)
        if length(sub(axes[axis], wanted)) <= tol.ROUNDING:
            continue
        # The turn is twice that to the halfway direction. Upside down there is none, so any level one serves.
        halfway = add(axes[axis], wanted)
        halfway = normalize(halfway) if dot(halfway, halfway) > _OPPOSITE else axes[0]
        x, y, z = cross(axes[axis], halfway)
        put_quaternion(rotations[k], compose((x, y, z, dot(axes[axis], halfway)), rotation))
        if _is_upright(quaternion(rotations[k]), axis):
            rotations[k, 0] = rotations[k, 3 - axis] = 0.0


_UPS_OF, _TURN_TOWARDS = Direct(_ups_of), Direct(_turn_towards)
