"""The paths of a walk, thinned so that a picture stays legible and memory bounded."""

import math

import numpy as np
from numpy.typing import NDArray

from surefoot._geometry.checks import Floats

_MOST_TRAILS = 100
_MOST_SAMPLES = 2000


class Trails:
    """Follows the first characters of a walk of so many frames."""

    def __init__(self, starts: Floats, frames: int) -> None:
        self._samples = [starts[:_MOST_TRAILS].copy()]
        self._broken = np.zeros(len(self._samples[0]), np.bool_)
        self._stride = math.ceil(frames / _MOST_SAMPLES)
        self._frame = 0

    def record(self, positions: Floats, fallen: NDArray[np.bool_]) -> None:
        self._frame += 1
        self._broken |= fallen[:_MOST_TRAILS]
        if self._frame % self._stride == 0:
            self._samples.append(np.where(self._broken[:, None], np.nan, positions[:_MOST_TRAILS]))
            self._broken[:] = False

    @property
    def points(self) -> Floats:
        """(trails, samples, 3) positions, with NaN between a fall and the new start."""
        return np.stack(self._samples, axis=1)
