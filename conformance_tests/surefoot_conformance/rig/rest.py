"""What counts as shaking, for every test that holds a character against something."""

import numpy as np
from numpy.typing import NDArray

from surefoot_conformance.rig.oracle import Floats

WINDOW = 2.0
"""The seconds at the end of a walk that are judged."""

AT_REST = 1e-4
"""Positions that span less than this, in metres, are at rest."""

# A path that never turns back is at most √3 times its span, and one that goes out and back once is twice it.
_RETRACED = 2.5


def span(positions: Floats) -> Floats:
    """The diagonal of the box that holds (frames, ..., 3) positions."""
    return np.linalg.norm(np.ptp(positions, axis=0), axis=-1)


def is_shaking(positions: Floats, grounded: NDArray[np.bool_], dt: float, slop: float) -> NDArray[np.bool_]:
    """Whether a walk ends without progress while its position or `grounded` keeps changing.

    `positions` is (frames, ..., 3) and `grounded` (frames, ...), so that many walkers are judged at once.
    """
    frames = round(WINDOW / dt)
    assert len(grounded) >= frames, f"a walk must last {WINDOW:g} s to be judged"
    window, late = positions[-frames:], slice(-frames // 2, None)
    length = np.linalg.norm(np.diff(window, axis=0), axis=-1).sum(axis=0)
    retraces = length > _RETRACED * span(window)
    rests = span(positions[late]) <= AT_REST + slop
    flickers = np.count_nonzero(np.diff(grounded[late], axis=0), axis=0) >= 2
    return np.where(rests, flickers, retraces)
