"""Arrays that a kernel gets without allocating: scratch on its stack, and views by address."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic
from numba.np.arrayobj import populate_array
from numpy.typing import NDArray

Record: TypeAlias = Any
"""One row of a structured array. Kernels pass it by reference and name its fields as attributes."""

Table: TypeAlias = Any
"""An array inside a kernel, most often of records."""


wide: Callable[[Any], int] = np.int64  # type: ignore[assignment]
"""Any integer, or a constant, as Numba's plain 64-bit integer."""


def address_of(array: NDArray[Any]) -> int:
    """Where an array's data starts. Whoever stores this must keep the array alive."""
    return array.__array_interface__["data"][0]


@intrinsic
def array_at(typing: Any, address: Any, count: Any, dtype: Any) -> Any:
    """The `count` items of `dtype` that start at `address`."""
    array_type = types.Array(dtype.dtype, 1, "C")

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = builder.inttoptr(arguments[0], context.get_data_type(dtype.dtype).as_pointer())
        items = context.cast(builder, arguments[1], count, types.intp)
        return _array(context, builder, array_type, data, items)

    return array_type(address, count, dtype), generate


@intrinsic(prefer_literal=True)
def on_stack(typing: Any, count: Any, dtype: Any) -> Any:
    """An uninitialised array of a constant size, which lives until the calling kernel returns."""
    if not isinstance(count, types.IntegerLiteral):
        return None
    array_type = types.Array(dtype.dtype, 1, "C")

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        with builder.goto_entry_block():
            data = builder.alloca(context.get_data_type(dtype.dtype), size=count.literal_value)
            data.align = 16
        return _array(context, builder, array_type, data, cgutils.intp_t(count.literal_value))

    return array_type(count, dtype), generate


@intrinsic
def prefetch(typing: Any, record: Any, offset: Any) -> Any:
    """Start loading the cache line that lies `offset` bytes into a record. It need not exist."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        word = ir.IntType(32)
        line = builder.gep(builder.bitcast(arguments[0], cgutils.voidptr_t), [arguments[1]])
        kind = ir.FunctionType(ir.VoidType(), [line.type, word, word, word])
        function = builder.module.declare_intrinsic("llvm.prefetch", [line.type], kind)
        builder.call(function, [line, word(0), word(3), word(1)])  # to read, to keep near, as data
        return context.get_dummy_value()

    return types.void(record, types.intp), generate


def _array(context: Any, builder: Any, array_type: Any, data: Any, count: Any) -> Any:
    array = context.make_array(array_type)(context, builder)
    size = context.get_constant(types.intp, context.get_abi_sizeof(context.get_data_type(array_type.dtype)))
    populate_array(array, data=data, shape=[count], strides=[size], itemsize=size, meminfo=None)
    return array._getvalue()


def grown(array: NDArray[Any], count: int) -> NDArray[Any]:
    """`array` if it has `count` rows, or else a copy with room to spare, zero in the new rows."""
    if count <= len(array):
        return array
    larger = np.zeros((max(count, 2 * len(array)), *array.shape[1:]), array.dtype)
    larger[: len(array)] = array
    return larger
