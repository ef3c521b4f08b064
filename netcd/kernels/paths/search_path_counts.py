"""Search path counts of an acyclic network, and the path on which their sum is largest.

Batagelj, "Efficient algorithms for citation network analysis" (2003). Counts grow exponentially
with the depth of a network, so they are held as logarithms.
"""

import math

import numpy as np

from netcd.kernels.compiling import kernel
from netcd.kernels.csr import Arcs, Array


def heaviest_path(arcs: Arcs) -> tuple[Array, Array, float]:
    """Its nodes, rising; the share of all paths through each; and the log of their number.

    Every arc must lead to a lower node.
    """
    indptr, indices = arcs
    has_out = np.diff(indptr) > 0
    has_in = np.bincount(indices, minlength=len(has_out)) > 0
    below, above = np.where(has_out, -np.inf, 0.0), np.where(has_in, -np.inf, 0.0)
    _count(indptr, indices, below, above)
    tops = np.flatnonzero(has_out & ~has_in)
    total = float(np.logaddexp.reduce(below[tops]))
    above -= total
    sums, following = np.where(has_out, -1.0, 0.0), np.full(len(below), -1, np.int64)
    _choose(indptr, indices, below, above, sums, following)
    path = [tops[sums[tops].argmax()]]
    while following[path[-1]] >= 0:
        path.append(following[path[-1]])
    nodes = np.array(path[::-1])
    return nodes, np.exp(np.minimum(below[nodes] + above[nodes], 0)), total


@kernel()
def _count(indptr: Array, indices: Array, below: Array, above: Array) -> None:
    """The logs of the numbers of paths from each node to a sink, and to it from a source."""
    for v in range(len(below)):
        for arc in range(indptr[v], indptr[v + 1]):
            below[v] = np.logaddexp(below[v], below[indices[arc]])
    for v in range(len(below) - 1, -1, -1):
        for arc in range(indptr[v], indptr[v + 1]):
            above[indices[arc]] = np.logaddexp(above[indices[arc]], above[v])


@kernel()
def _choose(
    indptr: Array, indices: Array, below: Array, above: Array, sums: Array, following: Array
) -> None:
    for v in range(len(below)):
        for arc in range(indptr[v], indptr[v + 1]):
            u = indices[arc]
            through = sums[u] + math.exp(above[v] + below[u])
            if through > sums[v]:
                sums[v], following[v] = through, u
