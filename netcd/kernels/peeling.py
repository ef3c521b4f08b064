"""Core numbers, by peeling one level after another.

A node is scanned once for each level that it survives, which is at most its degree, so the time is
linear. Kabir and Madduri, "Parallel k-core decomposition on multicore platforms" (2017).
"""

from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray

Array = NDArray[Any]
Arcs = tuple[Array, Array]
"""`indptr` and `indices`."""


@njit(cache=True, nogil=True)
def peel(lists: tuple[Arcs, ...], degrees: Array) -> Array:
    """Removing v lowers the degree of each node in its rows of `lists`. `degrees` is used up."""
    n = len(degrees)
    cores = np.empty(n, np.int64)
    left, queue = np.arange(n).astype(np.uint32), np.empty(n + 1, np.uint32)
    remaining, level = np.uint64(n), 0
    # Lists are always written to and only sometimes advanced, as no branch could be predicted.
    while remaining:
        head = tail = kept = np.uint64(0)
        for i in range(remaining):
            v = queue[tail] = left[kept] = left[i]
            tail += np.uint64(degrees[v] == level)
            kept += np.uint64(degrees[v] > level)
        while head < tail:
            v = queue[head]
            cores[v] = level
            head += np.uint64(1)
            for indptr, indices in lists:
                for arc in range(indptr[v], indptr[v + 1]):
                    u = queue[tail] = indices[arc]
                    degree = degrees[u] = degrees[u] - 1
                    tail += np.uint64(degree == level)
        remaining, level = kept, level + 1
    return cores
