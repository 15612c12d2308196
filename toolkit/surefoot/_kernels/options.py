"""The decorators that compile a function, and the Numba options behind them.

No `fastmath`, which changes results, and no `prange`, whose thread layers break under `fork`.
"""

from collections.abc import Callable
from typing import Any, TypeVar

import numba
from numba import types

from surefoot._kernels.cache import KernelCache
from surefoot._kernels.linking import KernelCompiler, SubkernelCompiler

if numba.config.DISABLE_JIT:
    raise ImportError("surefoot's kernels only run compiled: unset NUMBA_DISABLE_JIT")

Function = TypeVar("Function", bound=Callable[..., Any])

KERNELS: list[Any] = []
"""Every kernel and callback that has been imported."""

# Without Numba's runtime a kernel counts no references, and one that would allocate fails to compile.
OPTIONS = {"error_model": "numpy", "_nrt": False}


def kernel(function: Function) -> Function:
    """A compiled function that Python calls. It is cached on disk and releases the GIL."""
    compiled = numba.njit(nogil=True, no_cfunc_wrapper=True, pipeline_class=KernelCompiler, **OPTIONS)(
        function
    )
    compiled._cache = KernelCache(function)
    KERNELS.append(compiled)
    return compiled


def subkernel(function: Function) -> Function:
    """A compiled function that only other compiled functions call."""
    return _callable_from_kernels(function, forceinline=False)


def inline(function: Function) -> Function:
    """A small subkernel that is always inlined into its caller."""
    return _callable_from_kernels(function, forceinline=True)


def view(function: Function) -> Function:
    """A helper that returns an `array_at`. Numba allows that only if it is pasted in before typing."""
    return numba.njit(inline="always", **OPTIONS)(function)


def _callable_from_kernels(function: Function, forceinline: bool) -> Function:
    compiled = numba.njit(
        no_cpython_wrapper=True,
        no_cfunc_wrapper=True,
        forceinline=forceinline,
        pipeline_class=SubkernelCompiler,
        **OPTIONS,
    )(function)
    resolve = compiled.get_call_template
    # Numba would compile the function again for each constant and each width of integer that it is given.
    compiled.get_call_template = lambda arguments, keywords: resolve(
        tuple(map(_widened, arguments)), keywords
    )
    return compiled


def _widened(argument: Any) -> Any:
    return types.int64 if isinstance(argument, types.Integer) else types.unliteral(argument)
