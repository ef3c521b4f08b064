"""PivotMDS: classical scaling of the distances to a few nodes (Brandes and Pich 2007)."""

import numpy as np
from scipy.sparse import csr_array

from netcd.core.network import Array
from netcd.kernels.csr import arcs_of

_PIVOTS = 50


def pivot_mds(edges: csr_array) -> Array:
    """Two coordinates for each node of a connected network, with a root mean square of 1."""
    from netcd.kernels.layout.placing import pivot_hops

    n = edges.shape[0]
    hops = np.full((min(n, _PIVOTS), n), -1, np.int32)
    pivot_hops(*arcs_of(edges), hops, np.full(n, n, np.int32), np.empty(n, np.int32))
    squares = np.square(hops, dtype=np.float64)
    squares -= squares.mean(axis=0)
    squares -= squares.mean(axis=1, keepdims=True)
    points: Array = squares.T @ np.linalg.eigh(squares @ squares.T)[1][:, :-3:-1]
    points /= points.std()
    return points
