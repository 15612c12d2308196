"""The buffers that kernels write their answers into. Each kernel writes the rows that fit and counts them all."""

import threading
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray


class Answers(threading.local):
    """One hook's buffer, separate in each thread."""

    def __init__(self, dtype: DTypeLike, columns: tuple[int, ...] = ()) -> None:
        self.rows = np.zeros((64, *columns), dtype)

    def again(self, count: int, kernel: Any, *arguments: Any) -> NDArray[Any]:
        """Run a kernel once more, now with room for the `count` rows that it found."""
        self.rows = np.zeros((count + count // 2, *self.rows.shape[1:]), self.rows.dtype)
        return self.rows[: kernel.call(*arguments, self.rows)]
