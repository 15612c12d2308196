"""Tell from the way its surfaces face whether a level lies on its side."""

import math

import numpy as np

from surefoot._survey.measures import Measures

_FACING = math.cos(math.radians(45))
_CLEAR_LEAD = 1.5
_LEAST_SURPLUS = 0.1
_SURPLUS_LEAD = 3.0


def lies_on_its_side(measures: Measures) -> bool:
    """Whether z makes a clearly better up axis than y, as it does after mistaking either for the other.

    There are two signs. Floors and ceilings take more area than the walls of any one direction. And walls
    face both ways alike, while ground often has no underside, so area is left over along the up axis.
    """
    if not measures.areas.any():
        return False
    shares = measures.areas / measures.areas.sum()
    facing_x, facing_y, facing_z = shares @ (np.abs(measures.normals) >= _FACING)
    _, surplus_y, surplus_z = np.abs(shares @ measures.normals)
    if _stands_out(surplus_y, surplus_z):
        return False
    if _stands_out(surplus_z, surplus_y) and facing_z > facing_y:
        return True
    return bool(facing_z > _CLEAR_LEAD * max(facing_x, facing_y))


def _stands_out(surplus: float, other: float) -> bool:
    return surplus > max(_LEAST_SURPLUS, _SURPLUS_LEAD * other)
