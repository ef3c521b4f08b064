"""Orders of nodes that keep neighbours together, so that searches share memory and frontiers."""

from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray

Array = NDArray[Any]


def breadth_first(indptr: Array, indices: Array, seeds: Array) -> tuple[Array, Array]:
    """All nodes, breadth-first from each seed not yet met; and for each node, the seed that met it."""
    order, seed_of = np.full((2, len(seeds)), -1, np.int32)
    _breadth_first(indptr, indices, seeds, order, seed_of)
    return order, seed_of


@njit(cache=True, nogil=True)
def _breadth_first(
    indptr: Array, indices: Array, seeds: Array, order: Array, seed_of: Array
) -> None:
    done = found = 0
    for seed in seeds:
        if seed_of[seed] < 0:
            order[found] = seed_of[seed] = seed
            found += 1
        while done < found:
            v = order[done]
            done += 1
            for arc in range(indptr[v], indptr[v + 1]):
                w = indices[arc]
                if seed_of[w] < 0:
                    order[found], seed_of[w] = w, seed
                    found += 1
