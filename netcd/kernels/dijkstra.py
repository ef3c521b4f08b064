"""Sums of distances, and dependencies, along arcs of any positive length: one source at a time.

Dijkstra's search lists the arcs on shortest paths in an order that Brandes's two passes can follow.
"""

import math
from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray

Array = NDArray[Any]

TIE = 1 + 1e-12
"""Path lengths within this ratio are equal, so that 0.1 + 0.2 ties with 0.15 + 0.15."""
_MANY_PATHS = 1e300
_BRANCHES = 4


def length_sums(
    indptr: Array, indices: Array, lengths: Array, mass: Array, sources: Array
) -> Array:
    """For each node v, the sums of mass[s] and of mass[s] d(s, v) over the sources that reach it.

    Returns shape (2, nodes). A source does not reach itself.
    """
    sums = np.zeros((2, len(mass)))
    _add_sums(indptr, indices, lengths, mass, sources, _workspace(len(mass), len(indices)), sums)
    return sums


def length_dependencies(
    indptr: Array, indices: Array, lengths: Array, mass: Array, twins: Array, sources: Array
) -> Array:
    """For each node v, the sum of mass[s] mass[t] (share of shortest s-t paths that go through v).

    A path may take any of the `twins[v]` nodes that v stands for. Path counts never overflow.
    """
    scores, paths, dependency = np.zeros((3, len(mass)))
    work = _workspace(len(mass), len(indices))
    _add_dependencies(
        indptr, indices, lengths, mass, twins, sources, work, paths, dependency, scores
    )
    return scores


def _workspace(nodes: int, arcs: int) -> tuple[Array, ...]:
    distance, keys = np.full((2, nodes + _BRANCHES), np.inf)
    heap, place, settled = np.empty((3, nodes), np.uint32)
    tails, steps = np.empty((2, arcs), np.uint32)
    return distance, settled, tails, steps, keys, heap, place


@njit(cache=True, nogil=True)
def _search(
    indptr: Array, indices: Array, lengths: Array, source: int, work: tuple[Array, ...]
) -> tuple[int, int]:
    """Settle the nodes in reach, and list each arc that was a shortest way when it was tried.

    Returns the numbers of both. `distance` must be infinite at the start. Unused `keys` of the
    heap are infinite too, so that the least of four children is found without a branch.
    """
    distance, settled, tails, steps, keys, heap, place = work
    distance[source] = keys[0] = 0.0
    heap[0] = source
    size, settled_count, step_count = 1, 0, 0
    while size:
        v, here = heap[0], keys[0]
        settled[settled_count] = v
        settled_count += 1
        size -= 1
        last, key = heap[size], keys[size]
        keys[size] = np.inf
        hole = 0
        while _BRANCHES * hole + 1 < size:
            child = _BRANCHES * hole + 1
            left = child + (keys[child + 1] < keys[child])
            right = child + 2 + (keys[child + 3] < keys[child + 2])
            child = left + (right - left) * (keys[right] < keys[left])
            if keys[child] >= key:
                break
            keys[hole], heap[hole] = keys[child], heap[child]
            place[heap[hole]] = hole
            hole = child
        if size:
            keys[hole], heap[hole], place[last] = key, last, hole
        place[v] = len(heap)

        for arc in range(indptr[v], indptr[v + 1]):
            w, there = indices[arc], here + lengths[arc]
            known = distance[w]
            if there >= known * TIE or (known < np.inf and place[w] == len(heap)):
                continue
            tails[step_count], steps[step_count] = v, arc
            step_count += 1
            if there < known:
                distance[w] = there
                hole = size if known == np.inf else place[w]
                size += known == np.inf
                while hole and keys[(hole - 1) // _BRANCHES] > there:
                    parent = (hole - 1) // _BRANCHES
                    keys[hole], heap[hole] = keys[parent], heap[parent]
                    place[heap[hole]] = hole
                    hole = parent
                keys[hole], heap[hole], place[w] = there, w, hole
    return settled_count, step_count


@njit(cache=True, nogil=True)
def _add_sums(
    indptr: Array,
    indices: Array,
    lengths: Array,
    mass: Array,
    sources: Array,
    work: tuple[Array, ...],
    sums: Array,
) -> None:
    distance, settled = work[0], work[1]
    for source in sources:
        settled_count, _ = _search(indptr, indices, lengths, source, work)
        distance[source] = np.inf
        for v in settled[1:settled_count]:
            sums[0, v] += mass[source]
            sums[1, v] += mass[source] * distance[v]
            distance[v] = np.inf


@njit(cache=True, nogil=True, error_model="numpy")
def _add_dependencies(
    indptr: Array,
    indices: Array,
    lengths: Array,
    mass: Array,
    twins: Array,
    sources: Array,
    work: tuple[Array, ...],
    paths: Array,
    dependency: Array,
    scores: Array,
) -> None:
    distance, settled, tails, steps = work[0], work[1], work[2], work[3]
    for source in sources:
        settled_count, tried_count = _search(indptr, indices, lengths, source, work)
        step_count = 0
        for i in range(tried_count):
            v, arc = tails[i], steps[i]
            tails[step_count], steps[step_count] = v, arc
            step_count += distance[v] + lengths[arc] <= distance[indices[arc]] * TIE

        paths[source] = 1.0
        most = 1.0
        for i in range(step_count):
            v, w = tails[i], indices[steps[i]]
            paths[w] += paths[v] * twins[w]
            most = max(most, paths[w])

        # Lattices have more shortest paths than a float can count, but not so their logarithms.
        in_logs = most > _MANY_PATHS
        if in_logs:
            for v in settled[:settled_count]:
                paths[v] = 0.0 if v == source else -np.inf
            for i in range(step_count):
                v, w = tails[i], indices[steps[i]]
                paths[w] = np.logaddexp(paths[w], paths[v] + math.log(twins[w]))

        for i in range(step_count - 1, -1, -1):
            v, w = tails[i], indices[steps[i]]
            share = math.exp(paths[v] - paths[w]) if in_logs else paths[v] / paths[w]
            dependency[v] += share * twins[w] * (mass[w] + dependency[w])

        dependency[source] = 0.0
        for v in settled[:settled_count]:
            scores[v] += mass[source] * dependency[v]
            distance[v], paths[v], dependency[v] = np.inf, 0.0, 0.0
