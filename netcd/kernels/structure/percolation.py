"""The largest component as nodes are removed, by putting them back with union-find.

Newman and Ziff, "Fast Monte Carlo algorithm for site or bond percolation" (2001).
"""

import numpy as np

from netcd.kernels.compiling import kernel
from netcd.kernels.csr import Arcs, Array


def largest_components(arcs: Arcs, order: Array) -> Array:
    """Entry k is the size of the largest component without the first k nodes of `order`."""
    n = len(order)
    largest = np.zeros(n + 1, np.int64)
    _put_back(
        *arcs, order.astype(np.int32), np.full(n, -1, np.int32), np.ones(n, np.int32), largest
    )
    return largest


@kernel()
def _put_back(
    indptr: Array, indices: Array, order: Array, parent: Array, size: Array, largest: Array
) -> None:
    """A node that is still absent has the parent -1."""
    for k in range(len(order) - 1, -1, -1):
        v = root = order[k]
        parent[v] = v
        for arc in range(indptr[v], indptr[v + 1]):
            other = parent[indices[arc]]
            if other < 0:
                continue
            while parent[other] != other:
                parent[other] = parent[parent[other]]
                other = parent[other]
            if other != root:
                if size[other] > size[root]:
                    root, other = other, root
                parent[other] = root
                size[root] += size[other]
        largest[k] = max(largest[k + 1], size[root])
