"""Dependencies from one source at a time, for the networks that defeat the batched kernels.

Lattices have more shortest paths than a float can count, so counts are kept as logarithms. A tiny
length can vanish when added to a distance, so paths follow the order in which nodes were settled.
"""

import math
from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray

from netcd.kernels.heap import Heap, empty_heap, lower, pop

Array = NDArray[Any]

TIE = 1 + 1e-12
"""Path lengths within this ratio are equal, so that 0.1 + 0.2 ties with 0.15 + 0.15."""


def careful_dependencies(
    indptr: Array, indices: Array, lengths: Array, mass: Array, twins: Array, batches: list[Array]
) -> Array:
    """For each node v, the sum of mass[s] mass[t] (share of shortest s-t paths that go through v).

    A path may take any of the `twins[v]` nodes in v.
    """
    n = len(mass)
    scores, log_paths, dependency = np.zeros((3, n))
    distance, heap = np.full(n, np.inf), empty_heap(n)
    settled, rank = np.zeros((2, n), np.int32)
    arcs = indptr, indices, lengths
    for source in np.concatenate(batches):
        order = settled[: _settle(*arcs, source, heap, distance, settled, rank)]
        log_paths[order], dependency[order] = -np.inf, 0
        _depend(*arcs, mass, twins, order, rank, distance, log_paths, dependency)
        scores[order[1:]] += mass[source] * dependency[order[1:]]
        distance[order] = np.inf
    return scores


@njit(cache=True, nogil=True)
def _settle(
    indptr: Array,
    indices: Array,
    lengths: Array,
    source: int,
    heap: Heap,
    distance: Array,
    settled: Array,
    rank: Array,
) -> int:
    """Dijkstra's search. Returns the number of nodes in reach."""
    distance[source] = 0.0
    size, count = lower(heap, np.int64(0), source, 0.0), 0
    while size:
        size -= 1
        v = pop(heap, size)
        settled[count], rank[v] = v, count
        count += 1
        for arc in range(indptr[v], indptr[v + 1]):
            w, there = indices[arc], distance[v] + lengths[arc]
            if there < distance[w]:
                distance[w] = there
                size = lower(heap, size, w, there)
    return count


@njit(cache=True, nogil=True)
def _depend(
    indptr: Array,
    indices: Array,
    lengths: Array,
    mass: Array,
    twins: Array,
    order: Array,
    rank: Array,
    distance: Array,
    log_paths: Array,
    dependency: Array,
) -> None:
    """Brandes's two passes over the nodes that one source has settled."""
    log_paths[order[0]] = 0.0
    for v in order:
        if rank[v]:
            log_paths[v] += math.log(twins[v])
        for arc in range(indptr[v], indptr[v + 1]):
            w = indices[arc]
            if rank[v] < rank[w] and distance[v] + lengths[arc] <= distance[w] * TIE:
                log_paths[w] = np.logaddexp(log_paths[w], log_paths[v])

    for v in order[::-1]:
        for arc in range(indptr[v], indptr[v + 1]):
            w = indices[arc]
            if rank[v] < rank[w] and distance[v] + lengths[arc] <= distance[w] * TIE:
                share = twins[w] * math.exp(log_paths[v] - log_paths[w])
                dependency[v] += share * (mass[w] + dependency[w])
