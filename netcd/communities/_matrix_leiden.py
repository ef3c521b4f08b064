"""Leiden on graphs that methods derive from a network, given as matrices."""

import numpy as np
from scipy.sparse import csr_array

from netcd.communities._optimizer import Optimizer
from netcd.core.network import Array
from netcd.kernels.csr import rows_of


def optimizer_of(
    matrix: csr_array, resolution: float = 1.0, totals: Array | None = None
) -> Optimizer:
    """For the modularity of a symmetric matrix.

    Where it holds several graphs side by side, `totals` has the weight of each node's own.
    """
    from netcd.kernels.communities.leiden_aggregation import Level

    degrees = matrix @ np.ones(matrix.shape[0])
    total = degrees.sum() if totals is None else totals
    mass = degrees * np.sqrt(resolution / 2 / np.where(total > 0, total, 1))
    return Optimizer(Level(*rows_of(matrix), np.column_stack([mass, mass])))


def rows_in(matrix: csr_array) -> Array:
    """The row of each stored entry."""
    return np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))


def without_loops(matrix: csr_array) -> csr_array:
    """A copy."""
    matrix = matrix.copy()
    matrix.data[rows_in(matrix) == matrix.indices] = 0
    matrix.eliminate_zeros()
    return matrix
