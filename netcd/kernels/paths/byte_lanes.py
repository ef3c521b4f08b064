"""Rows of 256 bytes as SIMD vectors, with one lane for each of many searches."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from netcd.kernels.simd import LANES, Vector

BYTES = 256
FULL = 255
"""Sums of bytes stop here."""


def _vector(bits: int, count: int = BYTES) -> Any:
    return ir.VectorType(ir.IntType(bits), count)


def _row(context: Any, builder: Any, signature: Any, arguments: Any, rows: int, row: int) -> Any:
    """A pointer to a row, given the places of the array and of the index among the arguments."""
    kind = signature.args[rows]
    array = context.make_array(kind)(context, builder, arguments[rows])
    index = context.cast(builder, arguments[row], signature.args[row], types.intp)
    if context.enable_boundscheck:
        cgutils.do_boundscheck(context, builder, index, builder.extract_value(array.shape, 0), 0)
    pointer = builder.bitcast(array.data, _vector(kind.dtype.bitwidth).as_pointer())
    return builder.gep(pointer, [index])


def _call(builder: Any, name: str, returns: Any, *given: Any) -> Any:
    shape = ir.FunctionType(returns, [value.type for value in given])
    return builder.call(cgutils.get_or_insert_function(builder.module, shape, name), given)


@intrinsic
def copy_row(typing: Any, rows: Any, to: Any, source: Any) -> Any:
    """`rows[to] = rows[source]`."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        row = builder.load(_row(context, builder, signature, arguments, 0, 2), align=1)
        builder.store(row, _row(context, builder, signature, arguments, 0, 1), align=1)

    return types.void(rows, to, source), build


@intrinsic
def relax(typing: Any, rows: Any, to: Any, source: Any, step: Any) -> Any:
    """Lower `rows[to]` to `rows[source] + step` where that is less, and say whether any was."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        target = _row(context, builder, signature, arguments, 0, 1)
        known = builder.load(target, align=1)
        here = builder.load(_row(context, builder, signature, arguments, 0, 2), align=1)
        first = builder.insert_element(known.type(None), arguments[3], cgutils.int32_t(0))
        steps = builder.shuffle_vector(first, first, _vector(32)(None))
        there = _call(builder, f"llvm.uadd.sat.v{BYTES}i8", known.type, here, steps)
        least = _call(builder, f"llvm.umin.v{BYTES}i8", known.type, known, there)
        builder.store(least, target, align=1)
        changes = builder.bitcast(builder.xor(least, known), _vector(64, BYTES // 8))
        change = _call(builder, f"llvm.vector.reduce.or.v{BYTES // 8}i64", ir.IntType(64), changes)
        return builder.icmp_unsigned("!=", change, change.type(0))

    return types.boolean(rows, to, source, types.uint8), build


@intrinsic
def largest(typing: Any, rows: Any, row: Any) -> Any:
    """`rows[row].max()`."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        lanes = builder.load(_row(context, builder, signature, arguments, 0, 1), align=1)
        return _call(builder, f"llvm.vector.reduce.umax.v{BYTES}i8", ir.IntType(8), lanes)

    return types.uint8(rows, row), build


@intrinsic
def dot(typing: Any, rows: Any, row: Any, weights: Any, which: Any) -> Any:
    """`rows[row] @ weights[which]`, for weights of type int16."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        lanes = builder.load(_row(context, builder, signature, arguments, 0, 1), align=1)
        factors = builder.load(_row(context, builder, signature, arguments, 2, 3), align=2)
        terms = builder.mul(builder.zext(lanes, _vector(32)), builder.sext(factors, _vector(32)))
        return _call(builder, f"llvm.vector.reduce.add.v{BYTES}i32", ir.IntType(32), terms)

    return types.int32(rows, row, weights, which), build


@intrinsic
def as_floats(typing: Any, rows: Any, row: Any, part: Any) -> Any:
    """`rows[row].reshape(-1, LANES)[part]`, as a vector of floats."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        whole = _row(context, builder, signature, arguments, 0, 1)
        parts = builder.bitcast(whole, _vector(8, LANES).as_pointer())
        lanes = builder.load(builder.gep(parts, [arguments[2]]), align=1)
        return builder.uitofp(lanes, ir.VectorType(ir.DoubleType(), LANES))

    return Vector(types.float64)(rows, row, types.intp), build
