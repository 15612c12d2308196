"""C function pointers: compile a function to one, and call one from a kernel.

Every argument and the result are 64-bit integers, which is also how a 64-bit C program passes an address.
"""

import functools
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core.ccallback import CFunc
from numba.extending import intrinsic

from surefoot._kernels.cache import KernelCache
from surefoot._kernels.linking import KernelCompiler
from surefoot._kernels.options import KERNELS, OPTIONS


class Callback:
    """Decorates a function that is called through its `address`. It is compiled when that is first read."""

    def __init__(self, function: Callable[..., int]) -> None:
        arguments = (types.int64,) * function.__code__.co_argcount
        self._function: Any = CFunc(function, (arguments, types.int64), {}, OPTIONS, KernelCompiler)
        vars(self._function)["_cache"] = KernelCache(function)
        self.__name__ = function.__name__
        KERNELS.append(self)

    @functools.cached_property
    def address(self) -> int:
        self._function.compile()
        return self._function.address

    @property
    def signatures(self) -> list[Any]:
        """What it has been compiled for, as a kernel lists it."""
        return [self._function._sig] if "address" in vars(self) else []


@intrinsic
def call_pointer(typing: Any, function: Any, arguments: Any) -> Any:
    """Call the C function at an address with a tuple of integers."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        word = ir.IntType(64)
        passed = [
            context.cast(builder, builder.extract_value(values[1], place), kind, types.int64)
            for place, kind in enumerate(arguments)
        ]
        pointer = builder.inttoptr(values[0], ir.FunctionType(word, [word] * len(passed)).as_pointer())
        return builder.call(pointer, passed)

    return types.int64(types.int64, arguments), generate
