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
def array_at(typing: Any, address: Any, shape: Any, dtype: Any) -> Any:
    """The array of `dtype` that starts at `address`. `shape` is a count, or a tuple of counts."""
    is_tuple = isinstance(shape, types.containers.BaseTuple)
    array_type = types.Array(dtype.dtype, len(shape) if is_tuple else 1, "C")

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = builder.inttoptr(arguments[0], context.get_data_type(dtype.dtype).as_pointer())
        sizes = (
            zip(cgutils.unpack_tuple(builder, arguments[1]), shape, strict=True)
            if is_tuple
            else [(arguments[1], shape)]
        )
        counts = [context.cast(builder, size, kind, types.intp) for size, kind in sizes]
        return _array(context, builder, array_type, data, *counts)

    return array_type(types.int64, shape, dtype), generate


@intrinsic
def record_at(typing: Any, address: Any, dtype: Any) -> Any:
    """The record of `dtype` at `address`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.inttoptr(arguments[0], context.get_value_type(dtype.dtype))

    return dtype.dtype(types.int64, dtype), generate


@intrinsic
def pointer_to(typing: Any, value: Any) -> Any:
    """The address of a record, or of an array's first item."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = arguments[0]
        if isinstance(value, types.Array):
            data = context.make_array(value)(context, builder, data).data
        return builder.ptrtoint(data, ir.IntType(64))

    return types.int64(value), generate


def list_of(item: Any, capacity: int, *more: tuple[Any, ...]) -> np.dtype[Any]:
    """A record that holds up to `capacity` items, and their `count`. `each` gives those in use."""
    return np.dtype([("count", "i8"), *more, ("items", item, capacity)], align=True)


@intrinsic
def each(typing: Any, record: Any) -> Any:
    """The items in use of a `list_of` record, as an array."""
    item = record.typeof("items").dtype
    array_type = types.Array(item, 1, "C")

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        count = builder.load(cgutils.get_record_member(builder, arguments[0], 0, ir.IntType(64)))
        data = cgutils.get_record_member(
            builder, arguments[0], record.offset("items"), context.get_data_type(item)
        )
        return _array(context, builder, array_type, data, count)

    return array_type(record), generate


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


def _array(context: Any, builder: Any, array_type: Any, data: Any, *counts: Any) -> Any:
    array = context.make_array(array_type)(context, builder)
    size = context.get_constant(types.intp, context.get_abi_sizeof(context.get_data_type(array_type.dtype)))
    strides = [size]
    for count in counts[:0:-1]:
        strides.insert(0, builder.mul(strides[0], count))
    populate_array(array, data=data, shape=counts, strides=strides, itemsize=size, meminfo=None)
    return array._getvalue()


def grown(array: NDArray[Any], count: int) -> NDArray[Any]:
    """`array` if it has `count` rows, or else a copy with room to spare, zero in the new rows."""
    if count <= len(array):
        return array
    larger = np.zeros((max(count, 2 * len(array)), *array.shape[1:]), array.dtype)
    larger[: len(array)] = array
    return larger
