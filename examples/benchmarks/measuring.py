"""What benchmarks share: a fair clock, and a level that needs no file."""

import math
import time
from collections.abc import Callable, Mapping

import numpy as np

import surefoot as sf

Trial = Callable[[], Callable[[], object]]
"""Sets a contender up, untimed, and returns the work to time."""


def best_seconds(trials: Mapping[str, Trial], repeats: int) -> dict[str, float]:
    """The least CPU time of each trial. They take turns, so that a busy spell slows all."""
    best = dict.fromkeys(trials, math.inf)
    for _ in range(repeats):
        for name, set_up in trials.items():
            work = set_up()
            start = time.process_time()
            work()
            best[name] = min(best[name], max(time.process_time() - start, 1e-9))
    return best


def terrain(triangles: int) -> sf.Mesh:
    """Rolling ground of about so many triangles, in cells of half a metre."""
    cells = max(round(math.sqrt(triangles / 2)), 1)
    x, z = np.indices((cells + 1, cells + 1)).reshape(2, -1) * 0.5
    corners = np.arange(len(x)).reshape(cells + 1, -1)[:-1, :-1].reshape(-1, 1)
    faces = (corners + np.array([0, 1, cells + 2, 0, cells + 2, cells + 1])).reshape(-1, 3)
    return sf.Mesh(np.column_stack([x, 3 * np.sin(x / 7) * np.cos(z / 9), z]), faces)
