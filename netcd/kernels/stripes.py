"""A large matrix in stripes of rows, so that a sweep over it stays within the cache.

While a sweep is in one stripe, x changes nowhere else. So the entries that lead out of the stripe
can be added up beforehand, by column, which reads x in order and not at random.
"""

from typing import NamedTuple

import numpy as np
from numba import njit, uint64

from netcd.kernels.arcs import Array, Rows
from netcd.kernels.inlining import inner

_COARSE = np.uint32(3)
"""Columns are ordered but for so many last bits: eight floats are a cache line."""


class Far(NamedTuple):
    """The entries whose column lies outside the stripe of their row, stripe by stripe."""

    starts: Array
    rows: Array
    """Counted from the top of the stripe."""
    columns: Array
    weights: Array
    height: int


NOTHING_FAR = Far(
    np.zeros(1, np.uint32), np.empty(0, np.uint16), np.empty(0, np.uint32), np.empty(0), 0
)


def striped(rows: Rows, height: int) -> tuple[Rows, Far]:
    """The entries within stripes of at most 2^16 rows, and the others."""
    indptr, indices, weights = rows
    n = len(indptr) - 1
    # Pages that are never written take no memory.
    ends, to, near_weights = near = np.zeros_like(indptr), *map(np.empty_like, (indices, weights))
    starts, in_stripe = np.zeros(-(-n // height) + 1, np.uint32), np.empty(len(indices), np.uint16)
    far = Far(starts, in_stripe, np.empty_like(indices), np.empty_like(weights), height)
    _divide(rows, near, far, np.empty((n >> int(_COARSE)) + 2, np.uint32))
    return (ends, to[: ends[-1]], near_weights[: ends[-1]]), far


@njit(cache=True, nogil=True)
def _divide(rows: Rows, near: Rows, far: Far, free: Array) -> None:
    """A counting sort in each stripe, in which `free` is the next place for a line of columns."""
    indptr, indices, weights = rows
    near_indptr, near_indices, near_weights = near
    starts, far_rows, columns, far_weights, height = far
    kept = 0
    for stripe in range(len(starts) - 1):
        top, bottom = stripe * height, min((stripe + 1) * height, len(indptr) - 1)
        for line in range(len(free)):
            free[line] = 0
        for u in indices[indptr[top] : indptr[bottom]]:
            free[(u >> _COARSE) + 1] += (u < top) | (u >= bottom)
        free[0] = starts[stripe]
        for line in range(1, len(free)):
            free[line] += free[line - 1]
        starts[stripe + 1] = free[-1]
        for v in range(top, bottom):
            for arc in range(indptr[v], indptr[v + 1]):
                u = indices[arc]
                if top <= u < bottom:
                    near_indices[kept] = u
                    if len(weights):
                        near_weights[kept] = weights[arc]
                    kept += 1
                else:
                    at = free[u >> _COARSE]
                    far_rows[at], columns[at], free[u >> _COARSE] = v - top, u, at + 1
                    if len(weights):
                        far_weights[at] = weights[arc]
            near_indptr[v + 1] = kept


@inner
def add_up_stripe(far: Far, stripe: int, x: Array, sums: Array) -> None:
    """Leave in `sums` what the far entries give for each row of the stripe."""
    starts, rows, columns, weights, _ = far
    for row in range(len(sums)):
        sums[row] = 0
    entries = range(uint64(starts[stripe]), uint64(starts[stripe + 1]))
    if len(weights):
        for entry in entries:
            sums[rows[entry]] += weights[entry] * x[columns[entry]]
    else:
        for entry in entries:
            sums[rows[entry]] += x[columns[entry]]
