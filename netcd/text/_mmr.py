"""Maximal marginal relevance among rows of text vectors, which stay sparse."""

import numpy as np
from scipy.sparse import csr_array

from netcd.core.network import Array
from netcd.features.rows import Values, dense_row
from netcd.selection._candidates import best, in_order
from netcd.selection._mmr import by_margin


def varied(units: Values, worth: Array, k: int, diversity: float) -> Array:
    """The rows that `selection.mmr` would choose. A negative cosine counts as 0."""
    free = np.ones(len(worth), bool)
    if not diversity or not len(worth):
        return in_order(worth, free)[:k]

    def cosines(row: int) -> Array:
        return products(units, dense_row(units, row)).clip(min=0)

    first = np.array([best(worth / (worth.max() or 1), free, 1.0)])
    choices = by_margin(worth, cosines, diversity, first, free)
    return np.array([next(choices)[0] for _ in range(min(k, len(worth)))])


def products(rows: Values, vector: Array) -> Array:
    """Not by BLAS, whose sums depend on its threads."""
    return np.einsum("ij,j->i", rows, vector) if isinstance(rows, np.ndarray) else rows @ vector


def narrowed(rows: csr_array) -> csr_array:
    """Without the empty columns, so that work on a few rows does not grow with the vocabulary."""
    used, indices = np.unique(rows.indices, return_inverse=True)
    return csr_array((rows.data, indices, rows.indptr), shape=(rows.shape[0], len(used)))
