"""A SciPy matrix as the kernels take it. Nothing here is compiled."""

import numpy as np
from scipy.sparse import csr_array

from netcd.kernels.job import Array


def unsigned(positions: Array) -> Array:
    """Without a copy where possible. Numba would compile anew for a read-only array."""
    return np.require(positions, np.int32, ["C", "W"]).view(np.uint32)


def arcs_of(matrix: csr_array) -> tuple[Array, Array]:
    """`indptr` and `indices`."""
    return unsigned(matrix.indptr), unsigned(matrix.indices)
