"""Call a kernel without Numba's dispatcher, which takes longer to look at the arguments than a small batch does."""

from collections.abc import Callable
from typing import Any

import numba


class Direct:
    """`call` runs the kernel. Every call must pass the types that the first did, and contiguous arrays."""

    __slots__ = ("_kernel", "call")

    def __init__(self, kernel: Any) -> None:
        self._kernel = kernel
        self.call: Callable[..., Any] = self._compile_and_call

    def _compile_and_call(self, *arguments: Any) -> Any:
        self.call = self._kernel.compile(tuple(map(numba.typeof, arguments)))
        return self.call(*arguments)
