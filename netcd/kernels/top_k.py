"""The k highest scores of a sparse row, in order, with ties going to the lower node."""

from typing import Any

from numba import njit
from numpy.typing import NDArray

Array = NDArray[Any]

_LEAST_POSITIVE = 5e-324


@njit(cache=True, nogil=True, _nrt=False)
def keep_best(
    row: Array, listed: Array, allowed: Array, k: int, nodes: Array, scores: Array
) -> int:
    """Moves the best positive entries to `nodes` and `scores`, and leaves the row all zeros.

    Those found so far are a heap with the worst on top. Returns their number.
    """
    size, bar = 0, _LEAST_POSITIVE
    for node in listed:
        score = row[node]
        row[node] = 0
        if score < bar or not allowed[node]:
            continue
        if size < k:
            nodes[size], scores[size] = node, score
            size += 1
            if size == k:
                _make_heap(nodes, scores, size)
                bar = scores[0]
        elif _worse(scores[0], nodes[0], score, node):
            _sink(nodes, scores, size, 0, node, score)
            bar = scores[0]
    if size < k:
        _make_heap(nodes, scores, size)
    for last in range(size - 1, 0, -1):
        node, score = nodes[last], scores[last]
        nodes[last], scores[last] = nodes[0], scores[0]
        _sink(nodes, scores, last, 0, node, score)
    return size


@njit(cache=True, nogil=True, _nrt=False, forceinline=True)
def _make_heap(nodes: Array, scores: Array, size: int) -> None:
    for hole in range(size // 2 - 1, -1, -1):
        _sink(nodes, scores, size, hole, nodes[hole], scores[hole])


@njit(cache=True, nogil=True, _nrt=False, forceinline=True)
def _sink(nodes: Array, scores: Array, size: int, hole: int, node: int, score: float) -> None:
    while 2 * hole + 1 < size:
        left = 2 * hole + 1
        right = min(left + 1, size - 1)
        child = left + _worse(scores[right], nodes[right], scores[left], nodes[left])
        if not _worse(scores[child], nodes[child], score, node):
            break
        nodes[hole], scores[hole] = nodes[child], scores[child]
        hole = child
    nodes[hole], scores[hole] = node, score


@njit(cache=True, nogil=True, _nrt=False, forceinline=True)
def _worse(score: float, node: int, other_score: float, other: int) -> bool:
    return (score < other_score) | ((score == other_score) & (node > other))
