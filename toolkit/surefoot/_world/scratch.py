"""Arrays that are used again from call to call, so that a frame allocates little."""

import threading
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray


class Scratch(threading.local):
    """One array, separate in each thread. What it held is not kept."""

    def __init__(self, dtype: DTypeLike, columns: tuple[int, ...] = ()) -> None:
        self._array = np.zeros((16, *columns), dtype)

    def __call__(self, count: int) -> NDArray[Any]:
        array = self._array
        if count > len(array):
            array = self._array = np.zeros((count + count // 2, *array.shape[1:]), array.dtype)
        return array[:count]
