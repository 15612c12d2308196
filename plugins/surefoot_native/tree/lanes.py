"""Tests of all four lanes of a node at once, in LLVM's portable vector types: SSE on x86, NEON on ARM."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from surefoot_native.tree.nodes import LANES

_INT = ir.IntType(32)
_FLOATS = ir.VectorType(ir.FloatType(), LANES)
_UPPER = 3
"""A node starts with six rows of lanes: the lower x, y and z, and then the upper."""


@intrinsic
def lanes_in_box(typing: Any, node: Any, lower: Any, upper: Any) -> Any:
    """A bit for each lane whose box meets the float32 box from `lower` to `upper`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        record, low, high = arguments
        meets = ir.Constant(ir.VectorType(ir.IntType(1), LANES), [1] * LANES)
        for axis in range(3):
            below = builder.fcmp_ordered(
                "<=", _row(builder, record, _INT(axis)), _spread(builder, high, axis)
            )
            above = builder.fcmp_ordered(
                ">=", _row(builder, record, _INT(_UPPER + axis)), _spread(builder, low, axis)
            )
            meets = builder.and_(meets, builder.and_(below, above))
        return _bits(builder, meets)

    return types.int64(node, lower, upper), generate


@intrinsic
def lanes_on_path(
    typing: Any, node: Any, front: Any, back: Any, inverse_direction: Any, limit: Any, distances: Any
) -> Any:
    """A bit for each lane that a moving box meets within `limit`. How far it goes to each is put in `distances`.

    `front` and `back` are the box's leading and trailing corners, and `inverse_direction` is 1 / direction.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        record, leading, trailing, inverse, farthest, array = arguments
        enter, leave = ir.Constant(_FLOATS, [0.0] * LANES), _splat(builder, farthest)
        for axis in range(3):
            backwards = builder.fcmp_ordered("<", builder.extract_value(inverse, axis), ir.FloatType()(0.0))
            near = _row(builder, record, builder.select(backwards, _INT(_UPPER + axis), _INT(axis)))
            far = _row(builder, record, builder.select(backwards, _INT(axis), _INT(_UPPER + axis)))
            per_metre = _spread(builder, inverse, axis)
            near = builder.fmul(builder.fsub(near, _spread(builder, leading, axis)), per_metre)
            far = builder.fmul(builder.fsub(far, _spread(builder, trailing, axis)), per_metre)
            enter = builder.select(builder.fcmp_ordered(">", near, enter), near, enter)
            leave = builder.select(builder.fcmp_ordered("<", far, leave), far, leave)
        # Three float32 roundings went into each distance; err towards entering early.
        enter = builder.fmul(enter, ir.Constant(_FLOATS, [1 - 2.0**-20] * LANES))
        data = context.make_array(distances)(context, builder, array).data
        builder.store(enter, builder.bitcast(data, _FLOATS.as_pointer()), align=4)
        return _bits(builder, builder.fcmp_ordered("<=", enter, leave))

    return types.int64(node, front, back, inverse_direction, types.float32, distances), generate


@intrinsic
def first_lane(typing: Any, mask: Any) -> Any:
    """The position of the lowest bit that is set."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.and_(builder.cttz(arguments[0], ir.IntType(1)(1)), ir.IntType(64)(LANES - 1))

    return types.uint64(types.int64), generate


def _row(builder: Any, node: Any, index: Any) -> Any:
    rows = builder.bitcast(node, _FLOATS.as_pointer())
    return builder.load(builder.gep(rows, [index]), align=4)


def _splat(builder: Any, value: Any) -> Any:
    first = builder.insert_element(ir.Constant(_FLOATS, None), value, _INT(0))
    return builder.shuffle_vector(first, first, ir.Constant(ir.VectorType(_INT, LANES), [0] * LANES))


def _spread(builder: Any, vector: Any, axis: int) -> Any:
    return _splat(builder, builder.extract_value(vector, axis))


def _bits(builder: Any, flags: Any) -> Any:
    return builder.zext(builder.bitcast(flags, ir.IntType(LANES)), ir.IntType(64))
