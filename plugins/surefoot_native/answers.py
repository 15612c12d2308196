"""The buffers that kernels write their answers into. Each kernel writes the rows that fit and counts them all."""

import threading
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray


class Answers(threading.local):
    """One hook's buffer, separate in each thread."""

    def __init__(self, dtype: DTypeLike, columns: tuple[int, ...] = ()) -> None:
        self.rows = np.zeros((64, *columns), dtype)

    def of(self, kernel: Any, *arguments: Any) -> NDArray[Any]:
        """The rows that a kernel finds. If they fill the buffer, it runs once more with room for them all."""
        rows = self.rows
        count = kernel.call(*arguments, rows)
        if count >= len(rows):
            self.rows = rows = np.zeros((count + count // 2, *rows.shape[1:]), rows.dtype)
            count = kernel.call(*arguments, rows)
        return rows[:count]
