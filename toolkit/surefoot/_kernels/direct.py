"""Call a kernel without Numba's dispatcher, which takes longer to look at the arguments than a small batch does."""

import os
from collections.abc import Callable
from typing import Any

import numba
import numpy as np


class Direct:
    """`call` runs the kernel. Every call must pass the types that the first did, and contiguous arrays.

    A kernel would read any other array wrongly without an error, so the tests set `SUREFOOT_CHECK_KERNELS`, which
    makes every call check its arguments.
    """

    __slots__ = ("_compiled", "_kernel", "_signature", "call")

    def __init__(self, kernel: Any) -> None:
        self._kernel = kernel
        self.call: Callable[..., Any] = self._compile_and_call

    def _compile_and_call(self, *arguments: Any) -> Any:
        self._signature = _types_of(self._kernel, arguments)
        self._compiled = self._kernel.compile(self._signature)
        self.call = self._check_and_call if os.environ.get("SUREFOOT_CHECK_KERNELS") else self._compiled
        return self._compiled(*arguments)

    def _check_and_call(self, *arguments: Any) -> Any:
        if (found := _types_of(self._kernel, arguments)) != self._signature:
            raise TypeError(f"{self._kernel.__name__} was compiled for {self._signature}, and given {found}")
        return self._compiled(*arguments)


_known_types: dict[Any, Any] = {}


def _types_of(kernel: Any, arguments: tuple[Any, ...]) -> tuple[Any, ...]:
    """The Numba type of each argument. A read-only array has the type of a writable one."""
    found = []
    for place, argument in enumerate(arguments):
        is_array = isinstance(argument, np.ndarray)
        if is_array and not argument.flags.c_contiguous:
            raise TypeError(f"argument {place} of {kernel.__name__} is not a contiguous array")
        key = (argument.dtype, argument.ndim) if is_array else type(argument)
        if key not in _known_types:
            kind = numba.typeof(argument)
            _known_types[key] = kind.copy(readonly=False) if is_array else kind
        found.append(_known_types[key])
    return tuple(found)
