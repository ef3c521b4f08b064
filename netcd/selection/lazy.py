"""Greedy choice by sums that only ever fall, so that few need adding up again (Minoux 1978)."""

import heapq
from collections.abc import Iterator

import numpy as np

from netcd.network import Array
from netcd.selection.pool import Pool, in_order


def greedy(
    indptr: Array, indices: Array, worth: Array, first: Array, pool: Pool
) -> Iterator[tuple[int, Array, float]]:
    """Yield k times a node, its row, and the row's sum of `worth`, which the caller then lowers.

    `first` holds the sums at the start. Ties go by label and key, and once every sum is 0, `first`
    decides the rest.
    """

    def judged(node: int) -> tuple[int, Array, float]:
        row = indices[indptr[node] : indptr[node + 1]]
        return node, row, float(worth.take(row).sum())

    yield from map(judged, pool.forced.tolist())
    left, wanted = pool.free.copy(), pool.k - len(pool.forced)
    nodes = np.flatnonzero(left)
    unseen = map(int, nodes[np.argsort(-first[nodes], kind="stable")])
    heap: list[tuple[float, int]] = []

    def admit() -> None:
        if (node := next(unseen, None)) is not None:
            heapq.heappush(heap, (-float(first[node]), node))

    admit()
    seen = np.zeros(len(left), bool)
    while wanted and heap[0][0] < 0:
        node, row, gain = judged(heapq.heappop(heap)[1])
        if not seen[node]:
            seen[node] = True
            admit()
        if not gain or (heap and heap[0] < (-gain, node)):
            heapq.heappush(heap, (-gain, node))
        else:
            left[node], wanted = False, wanted - 1
            yield node, row, gain
    if wanted:
        yield from map(judged, in_order(first, left)[:wanted].tolist())
