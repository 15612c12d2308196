"""Which part of a straight path lies in a bounding box. It keeps long queries short for Bullet."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

_STILL = 1e-100
_ROUNDING = 1e-6


def spans(moving: Floats, motion: Floats, limit: float, fixed: Floats) -> tuple[Floats, Floats]:
    """The multiples of `motion`, from 0 to `limit`, at which one (..., 2, 3) box enters and leaves another.

    Where they never meet, it enters after it leaves.
    """
    inverse_direction = 1 / np.where(np.abs(motion) < _STILL, _STILL, motion)
    a = (fixed[..., 0, :] - moving[..., 1, :] - _ROUNDING) * inverse_direction
    b = (fixed[..., 1, :] - moving[..., 0, :] + _ROUNDING) * inverse_direction
    return np.minimum(a, b).max(axis=-1, initial=0.0), np.maximum(a, b).min(axis=-1, initial=limit)
