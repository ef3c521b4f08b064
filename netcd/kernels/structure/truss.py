"""Truss numbers, by peeling edges in the order of their support: the triangles that they lie in.

No triangle is stored, so memory is linear in the edges.
Wang and Cheng, "Truss decomposition in massive networks" (2012).
"""

import numpy as np

from netcd.kernels.compiling import kernel
from netcd.kernels.csr import Arcs, Array


def truss_numbers(arcs: Arcs, edge_of: Array, sparse_ends: Array, dense_ends: Array) -> Array:
    """For each edge. `edge_of` numbers the `arcs`, whose rows are sorted, by their edges.

    An edge's work grows with the degree of its node in `sparse_ends`.
    """
    count = len(sparse_ends)
    support, queue = np.zeros((2, count), np.int32)
    sides = np.empty(2 * len(arcs[0]), np.int32)
    left, gone = np.arange(count, dtype=np.int32), np.zeros(count, np.bool_)
    _peel(*arcs, edge_of, sparse_ends, dense_ends, support, left, queue, gone, sides)
    return support + 2


@kernel()
def _peel(
    indptr: Array,
    indices: Array,
    edge_of: Array,
    sparse_ends: Array,
    dense_ends: Array,
    support: Array,
    left: Array,
    queue: Array,
    gone: Array,
    sides: Array,
) -> None:
    for edge in range(len(left)):
        u, v = sparse_ends[edge], dense_ends[edge]
        support[edge] = _other_sides(indptr, indices, edge_of, gone, u, v, sides) // 2
    remaining, level = len(left), 0
    while remaining:
        head = tail = kept = 0
        for i in range(remaining):
            edge = left[i]
            if support[edge] == level:
                queue[tail] = edge
                tail += 1
            elif support[edge] > level:
                left[kept] = edge
                kept += 1
        while head < tail:
            edge = queue[head]
            head += 1
            gone[edge] = True
            if level == 0:
                continue
            u, v = sparse_ends[edge], dense_ends[edge]
            for i in range(_other_sides(indptr, indices, edge_of, gone, u, v, sides)):
                side = sides[i]
                if support[side] > level:
                    support[side] -= 1
                    if support[side] == level:
                        queue[tail] = side
                        tail += 1
        remaining, level = kept, level + 1


@kernel()
def _other_sides(
    indptr: Array, indices: Array, edge_of: Array, gone: Array, u: int, v: int, sides: Array
) -> int:
    """Puts two edges in `sides` for each triangle that is left on u and v, and counts them."""
    found, low, end = 0, np.int64(indptr[v]), np.int64(indptr[v + 1])
    for arc in range(indptr[u], indptr[u + 1]):
        if gone[edge_of[arc]]:
            continue
        w, high = indices[arc], end
        while low < high:
            middle = (low + high) >> 1
            if indices[middle] < w:
                low = middle + 1
            else:
                high = middle
        if low < end and indices[low] == w and not gone[edge_of[low]]:
            sides[found], sides[found + 1] = edge_of[arc], edge_of[low]
            found += 2
    return found
