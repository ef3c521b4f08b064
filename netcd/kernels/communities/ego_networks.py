"""The edges among each node's neighbours, as one graph whose nodes are the network's arcs."""

from numba import int64

from netcd.kernels.compiling import kernel
from netcd.kernels.csr import Arcs, Array

_LOPSIDED = 16
"""A neighbour with so many times the ego's degree is searched, not read."""


@kernel(_nrt=False, error_model="numpy")
def fill(arcs: Arcs, start: int, stop: int, places: Array, found: Arcs) -> None:
    """For the egos from `start` to `stop`, links arc (v, a) to arc (v, b) where a and b are joined.

    Arcs are symmetric, sorted and without loops, and are numbered from the first ego's first.
    `places` has a zero for each node.
    """
    indptr, indices = arcs
    starts, ends = found
    base, count = int64(indptr[start]), 0
    for v in range(start, stop):
        first, last = int64(indptr[v]), int64(indptr[v + 1])
        for arc in range(first, last):
            places[indices[arc]] = arc - base + 1
        for arc in range(first, last):
            low, end = int64(indptr[indices[arc]]), int64(indptr[indices[arc] + 1])
            if end - low < _LOPSIDED * (last - first):
                for onward in range(low, end):
                    place = places[indices[onward]]
                    ends[count] = place - 1
                    count += place > 0
            else:
                for other in range(first, last):
                    at, high = low, end - 1
                    while at < high:
                        middle = (at + high) >> 1
                        if indices[middle] < indices[other]:
                            at = middle + 1
                        else:
                            high = middle
                    ends[count] = other - base
                    count += indices[at] == indices[other]
            starts[arc - base + 1] = count
        for arc in range(first, last):
            places[indices[arc]] = 0
