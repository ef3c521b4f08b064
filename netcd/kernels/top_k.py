"""The k highest scores of a sparse row, in order, with ties going to the lower node.

Scores that differ only by rounding are tied, and come out equal.
"""

import numpy as np
from numba import uint64

from netcd.kernels.csr import Array
from netcd.kernels.inlining import inner

NEARLY = 1 - 1e-12
_LEAST_POSITIVE = 1e-300  # well above the subnormal numbers, on which arithmetic is slow
_SHORT = 48  # up to this length, a sorted list is faster than a heap
_ONE = np.uint64(1)


@inner
def keep_best(
    row: Array, listed: Array, packed: bool, allowed: Array, k: int, nodes: Array, scores: Array
) -> int:
    """Moves the best positive entries to `nodes` and `scores`, and returns their number.

    The row goes by node and is left all zeros, unless it is `packed`, and goes as `listed` does.
    """
    if k <= _SHORT:
        size = _by_insertion(row, listed, packed, allowed, uint64(k), nodes, scores)
    else:
        size = _by_heap(row, listed, packed, allowed, k, nodes, scores)
    for i in range(_ONE, size):
        scores[i] = scores[i - _ONE] if scores[i] >= scores[i - _ONE] * NEARLY else scores[i]
    return size


@inner
def _by_insertion(
    row: Array, listed: Array, packed: bool, allowed: Array, k: int, nodes: Array, scores: Array
) -> int:
    size, last = uint64(0), uint64(len(row))
    low = high = _LEAST_POSITIVE  # the scores that tie with the last of a full list
    for entry, node in enumerate(listed):
        score = _take(row, packed, entry, node)
        # One comparison, and so one branch to predict.
        if score >= (low if node < last else high) and allowed[node]:
            size = min(size + _ONE, k)
            hole, below, above = size - _ONE, score * NEARLY, score * (2 - NEARLY)
            while hole and scores[hole - _ONE] < (above if nodes[hole - _ONE] > node else below):
                nodes[hole], scores[hole] = nodes[hole - _ONE], scores[hole - _ONE]
                hole -= _ONE
            nodes[hole], scores[hole] = node, score
            if size == k:
                last, bar = nodes[k - _ONE], scores[k - _ONE]
                low, high = bar * NEARLY, bar * (2 - NEARLY)
    return size


@inner
def _by_heap(
    row: Array, listed: Array, packed: bool, allowed: Array, k: int, nodes: Array, scores: Array
) -> int:
    """The worst of those found so far is on top."""
    size = 0
    for entry, node in enumerate(listed):
        score = _take(row, packed, entry, node)
        if score < _LEAST_POSITIVE or not allowed[node]:
            continue
        if size < k:
            hole = size
            size += 1
            while hole and is_worse(score, node, scores[(hole - 1) // 2], nodes[(hole - 1) // 2]):
                nodes[hole], scores[hole] = nodes[(hole - 1) // 2], scores[(hole - 1) // 2]
                hole = (hole - 1) // 2
            nodes[hole], scores[hole] = node, score
        elif is_worse(scores[0], nodes[0], score, node):
            replace_top(nodes, scores, size, node, score)
    for last in range(size - 1, 0, -1):
        node, score = nodes[last], scores[last]
        nodes[last], scores[last] = nodes[0], scores[0]
        replace_top(nodes, scores, last, node, score)
    return uint64(size)


@inner
def _take(row: Array, packed: bool, entry: int, node: int) -> float:
    if packed:
        return row[uint64(entry)]
    score, row[node] = row[node], 0
    return score


@inner
def replace_top(nodes: Array, scores: Array, size: int, node: int, score: float) -> None:
    hole = 0
    while 2 * hole + 1 < size:
        left = 2 * hole + 1
        right = min(left + 1, size - 1)
        child = left + is_worse(scores[right], nodes[right], scores[left], nodes[left])
        if not is_worse(scores[child], nodes[child], score, node):
            break
        nodes[hole], scores[hole] = nodes[child], scores[child]
        hole = child
    nodes[hole], scores[hole] = node, score


@inner
def is_worse(score: float, node: int, other_score: float, other: int) -> bool:
    return (score < other_score * NEARLY) | ((score * NEARLY <= other_score) & (node > other))
