"""Index arithmetic that the readers share."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Ints: TypeAlias = NDArray[np.int64]


def offsets(lengths: Ints) -> Ints:
    """Where each run starts when runs of these lengths lie end to end."""
    return np.cumsum(lengths) - lengths


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """`range(start, start + length)` for each pair, end to end."""
    return np.repeat(starts - offsets(lengths), lengths) + np.arange(lengths.sum())
