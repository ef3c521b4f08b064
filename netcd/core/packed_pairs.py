"""A pair of nodes as one integer, with the row in its upper half: such integers sort quickly."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def pack(node_count: int, *parts: tuple[Array, Array]) -> Array:
    """The pairs of each part's rows and columns in turn, in 32 bits each if they fit."""
    kind = np.uint32 if node_count < 2**16 else np.uint64
    pairs, start = np.empty(sum(len(rows) for rows, _ in parts), kind), 0
    for rows, columns in parts:
        part = pairs[start : start + len(rows)]
        np.left_shift(rows, _half(pairs), out=part, dtype=kind, casting="unsafe")
        np.bitwise_or(part, columns, out=part, dtype=kind, casting="unsafe")
        start += len(rows)
    return pairs


def rows_in(pairs: Array) -> Array:
    return (pairs >> _half(pairs)).astype(np.uint32, copy=False)


def columns_in(pairs: Array) -> Array:
    return pairs.astype(f"u{pairs.itemsize // 2}").astype(np.uint32, copy=False)


def row_starts(pairs: Array, node_count: int) -> Array:
    """Where each row of sorted pairs starts, and where the last ends."""
    rows, starts = pairs >> _half(pairs), np.zeros(node_count + 1, np.int32)
    last = np.ones(len(rows), np.bool_)
    np.not_equal(rows[:-1], rows[1:], out=last[:-1])
    ends = np.flatnonzero(last)
    starts[1:][rows.take(ends)] = ends + 1
    return np.maximum.accumulate(starts)


def _half(pairs: Array) -> int:
    return 4 * pairs.itemsize
