"""Searches from pivots, and the packing of discs."""

from netcd.kernels.compiling import kernel
from netcd.kernels.csr import Array


@kernel()
def pivot_hops(indptr: Array, indices: Array, hops: Array, nearest: Array, queue: Array) -> None:
    """Fill each row of `hops`, which is all -1, from the node farthest from the earlier pivots.

    The network is connected, and `nearest` starts above any distance.
    """
    pivot = 0
    for row in range(len(hops)):
        found = hops[row]
        found[pivot], queue[0], end = 0, pivot, 1
        for place in range(len(queue)):
            node = queue[place]
            for arc in range(indptr[node], indptr[node + 1]):
                if found[indices[arc]] < 0:
                    found[indices[arc]], queue[end] = found[node] + 1, indices[arc]
                    end += 1
        for node in range(len(queue)):
            nearest[node] = min(nearest[node], found[node])
        for node in range(len(queue)):
            if nearest[node] > nearest[pivot]:
                pivot = node


@kernel()
def _is_free(taken: Array, row: int, column: int, radius: float) -> bool:
    reach, side = int(radius), len(taken)
    if min(row, column) < reach or max(row, column) + reach >= side or taken[row, column]:
        return False
    for stride in (1 + reach // 4, 1):  # a coarse look finds most obstacles
        for i in range(-reach, reach + 1, stride):
            for j in range(-reach, reach + 1, stride):
                if i * i + j * j <= radius * radius and taken[row + i, column + j]:
                    return False
    return True


@kernel()
def pack_discs(radii: Array, cells: Array, taken: Array, chosen: Array) -> bool:
    """Give each disc the first of the `cells` of `taken` where it fits. False if one does not."""
    place, side = 0, len(taken)
    for disc in range(len(radii)):
        radius = radii[disc]
        if disc and radius < radii[disc - 1]:
            place = 0
        while not _is_free(taken, cells[place] // side, cells[place] % side, radius):
            place += 1
            if place == len(cells):
                return False
        chosen[disc], reach = cells[place], int(radius)
        for i in range(-reach, reach + 1):
            for j in range(-reach, reach + 1):
                if i * i + j * j <= radius * radius:
                    taken[cells[place] // side + i, cells[place] % side + j] = True
    return True
