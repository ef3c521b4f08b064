"""Sparse matrix chain multiplication, with ordering and size estimates."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from netcd.core.memory import machine_memory
from netcd.core.network import Array

_BYTES_AN_ENTRY = 110  # at the peak, as a network's adjacency matrix is made of it
_SAMPLED_ROWS = 200
_MOST_COUNTED, _COUNTED_AT_ONCE = 2**28, 2**19


class TooLargeError(Exception):
    def __init__(self, entries: float, most: int) -> None:
        self.entries, self.most = entries, most


def most_entries() -> int:
    """What the free memory and 32-bit positions allow."""
    import psutil

    return min(
        min(psutil.virtual_memory().available, machine_memory()) // _BYTES_AN_ENTRY, 2**31 - 1
    )


def chain_product(matrices: Sequence[csr_array]) -> csr_array:
    """Neighbours with the smallest product go first: A-P-S-P-A never holds papers by papers."""
    chain, most = list(matrices), most_entries()
    while len(chain) > 1:
        bounds = [row_bounds(left, right) for left, right in pairwise(chain)]
        at = int(np.argmin([bound.sum() for bound in bounds]))
        left, right = chain[at : at + 2]
        if bounds[at].sum() > most and (entries := _estimate(left, right, bounds[at])) > most:
            raise TooLargeError(entries, most)
        chain[at : at + 2] = [left @ right]
    return chain[0]


def count_entries(half: csr_array) -> tuple[int, bool]:
    """The entries of half half', and whether they were counted, or were too many and estimated.

    Rows with entries in the same columns count together, and a random sum tells which those are.
    """
    pattern = csr_array((np.ones(half.nnz, np.int64), half.indices, half.indptr), shape=half.shape)
    codes = pattern @ np.random.default_rng(0).integers(2**63, size=half.shape[1])
    _, firsts, copies = np.unique(codes, return_index=True, return_counts=True)
    rows = pattern[firsts]
    columns = rows.T.tocsr()
    work = (rows @ np.diff(columns.indptr)).cumsum()
    if work[-1] > _MOST_COUNTED:
        columns = pattern.T.tocsr()
        return round(_estimate(pattern, columns, row_bounds(pattern, columns))), False
    cuts = np.searchsorted(work, np.arange(0, work[-1], _COUNTED_AT_ONCE))
    entries = 0
    for start, stop in pairwise([*np.unique(cuts), len(firsts)]):
        block = rows[start:stop] @ columns
        block.data[:] = 1
        entries += int(copies[start:stop] @ (block @ copies))
    return entries, True


def row_bounds(left: csr_array, right: csr_array) -> Array:
    """The most entries that each row of the product can have."""
    pattern = csr_array((np.ones(left.nnz), left.indices, left.indptr), shape=left.shape)
    reachable = np.count_nonzero(np.bincount(right.indices))
    return np.minimum(pattern @ np.diff(right.indptr), reachable)


def _estimate(left: csr_array, right: csr_array, bounds: Array) -> float:
    """The bound, scaled by how far it is reached on rows spaced evenly through it."""
    marks = (np.arange(_SAMPLED_ROWS) + 0.5) / _SAMPLED_ROWS * bounds.sum()
    rows = np.searchsorted(bounds.cumsum(), marks)
    return float(bounds.sum() * np.mean([(left[[row]] @ right).nnz / bounds[row] for row in rows]))
