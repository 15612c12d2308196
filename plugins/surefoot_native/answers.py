"""The buffers that kernels write their answers into."""

import threading
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray


class Answers(threading.local):
    """One hook's buffer, separate in each thread."""

    def __init__(self, dtype: DTypeLike, columns: tuple[int, ...] = ()) -> None:
        self.rows = np.zeros((64, *columns), dtype)

    def of(self, kernel: Callable[..., int], *arguments: Any) -> NDArray[Any]:
        """Run a kernel that writes the rows that fit and counts them all, with more room if it needs it."""
        rows = self.rows
        count = kernel(*arguments, rows)
        while count > len(rows):
            rows = self.rows = np.zeros((count + count // 2, *rows.shape[1:]), rows.dtype)
            count = kernel(*arguments, rows)
        return rows[:count]
