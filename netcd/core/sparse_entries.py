"""The stored entries of a network's matrices: combining, locating and dropping them."""

from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array

from netcd.core.projection import Parallel

Array = NDArray[Any]


def combined(pairs: Array, weights: Array | None, rule: Parallel) -> tuple[Array, Array | None]:
    """The distinct pairs in order, and the weight of each. Overwrites `pairs`."""
    if weights is None:
        pairs.sort()
    else:
        # Ordered by weight too, so that sums round alike under any order of rows.
        ordered = pl.DataFrame({"pair": pairs, "weight": weights}).sort("pair", "weight")
        pairs, weights = ordered["pair"].to_numpy(), ordered["weight"].to_numpy()
    first = np.ones(len(pairs), np.bool_)
    np.not_equal(pairs[1:], pairs[:-1], out=first[1:])
    if weights is not None:
        combine = {"sum": np.add, "count": np.add, "min": np.minimum}.get(rule, np.maximum)
        weights = combine.reduceat(weights, np.flatnonzero(first))
    return pairs if first.all() else pairs[first], weights


def rows_of(matrix: csr_array) -> Array:
    """The row of each stored entry."""
    return np.repeat(np.arange(matrix.shape[0], dtype=np.int32), np.diff(matrix.indptr))


def keep_entries(matrix: csr_array, kept: Array) -> csr_array:
    pointers = np.r_[0, kept.cumsum()][matrix.indptr].astype(np.int32)
    return csr_array((matrix.data[kept], matrix.indices[kept], pointers), shape=matrix.shape)
