"""Sums of hop distances where paths are long, from 255 sources that lie close together.

Searches of one bit each reach a node at dozens of different steps there, and pay for each. Here one
search runs from all the sources together, and gives each node its level. A byte for each source
holds the offset: how much further that source is. Offsets pass along the arcs, and are corrected
until none falls before the next level starts, which takes few visits a node.

The network is undirected, and the sources of a batch are in one component.
"""

import numpy as np
from numba import uint64

from netcd.kernels.compiling import kernel
from netcd.kernels.csr import Array
from netcd.kernels.paths.byte_lanes import BYTES, FULL, as_floats, copy_row, dot, largest, relax
from netcd.kernels.paths.multi_source_bfs import HopSums
from netcd.kernels.paths.search import SearchInput, Statistic
from netcd.kernels.simd import LANES, below, load, spread, total, where, zero_rows

SOURCES = FULL
"""So many in a row along a path still have offsets below FULL."""
_DIGIT = 15
"""Masses are multiplied so many bits at a time."""


class OffsetSums:
    """The distance sums (see `SearchInput`) from batches of up to SOURCES, but not of PAIRS."""

    def __init__(self, tally: Statistic) -> None:
        self._tally = tally
        self._rooms: list[tuple[Array, ...]] = []

    def __call__(self, job: SearchInput, batches: list[Array]) -> Array:
        n = len(job.mass)
        try:
            room = self._rooms.pop()
        except IndexError:
            room = _room(n)
        sums, scattered = np.zeros((2, n)), []
        rows, order, level = room[:3]
        for batch in batches:
            # Lanes to spare repeat the first source, without mass.
            rows[: len(batch)] = FULL
            rows[np.arange(len(batch)), np.arange(len(batch))] = rows[0, len(batch) :] = 0
            reached = order[: _search(job.indptr, job.indices, job.cancelled, batch, *room)]
            mass = np.zeros(BYTES)
            mass[: len(batch)] = job.mass[batch]
            if not len(reached):
                scattered.append(batch)
            elif self._tally == Statistic.NEARNESS:
                _add_nearness(reached, level, rows, mass.reshape(-1, LANES), sums[1])
            else:
                _add_distances(reached, level, rows, _digits(mass), mass.sum(), sums[1])
            sums[0, reached] += mass.sum()
            sums[0, batch] -= job.mass[batch] * bool(len(reached))
        self._rooms.append(room)
        if scattered:
            sums += HopSums(self._tally, (job.indptr, job.indices))(job, scattered)
        return sums


def _room(n: int) -> tuple[Array, ...]:
    order, level, slot = np.zeros((3, n), np.uint32)
    queue = np.empty(1 << n.bit_length(), np.uint32)
    return zero_rows(n, BYTES, np.uint8), order, level, slot, queue, np.empty(n, np.bool_)


def _digits(mass: Array) -> Array:
    shifts = np.arange(0, int(mass.max()).bit_length(), _DIGIT)[:, None]
    return (mass.astype(np.int64) >> shifts & (1 << _DIGIT) - 1).astype(np.int16)


@kernel(_nrt=False)
def _search(
    indptr: Array,
    indices: Array,
    cancelled: Array,
    sources: Array,
    rows: Array,
    order: Array,
    level: Array,
    slot: Array,
    queue: Array,
    waits: Array,
) -> int:
    """The number of nodes reached, or 0 if an offset is too large for a byte.

    All but `slot` go by a node's place in `order`. `slot` is that place plus 1, and is left 0.
    """
    one, ring = uint64(1), uint64(len(queue) - 1)
    for i in range(len(sources)):
        order[i], level[i], slot[sources[i]], waits[i] = sources[i], 0, i + 1, True
    done, count = uint64(0), uint64(len(sources))
    while done < count and not cancelled[0]:
        head = tail = uint64(0)
        while done < count:
            queue[tail] = done
            tail, done = tail + one, done + one
        while head < tail:
            i = queue[head & ring]
            head += one
            waits[i], v, beyond = False, order[i], level[i] + one
            for arc in range(indptr[v], indptr[uint64(v) + one]):
                w = indices[arc]
                if slot[w]:
                    j = slot[w] - one
                    fell = relax(rows, j, i, beyond - level[j])
                    queue[tail & ring] = j
                    tail += uint64(fell & (not waits[j]))
                    waits[j] |= fell
                else:
                    copy_row(rows, count, i)
                    order[count], level[count], waits[count] = w, beyond, True
                    count += one
                    slot[w] = count
    fits = True
    for i in range(count):
        slot[order[i]] = 0
        fits &= largest(rows, i) < FULL
    return count if fits else uint64(0)


@kernel(_nrt=False)
def _add_distances(
    reached: Array, level: Array, rows: Array, digits: Array, mass: float, sums: Array
) -> None:
    for digit in range(len(digits)):
        worth = float(1 << _DIGIT * digit)
        for i in range(len(reached)):
            sums[reached[i]] += worth * dot(rows, i, digits, digit)
    for i in range(len(reached)):
        sums[reached[i]] += mass * level[i]


@kernel(_nrt=False)
def _add_nearness(reached: Array, level: Array, rows: Array, mass: Array, sums: Array) -> None:
    zeros = spread(0.0)
    for i in range(len(reached)):
        nearness = zeros
        for part in range(len(mass)):
            distances = as_floats(rows, i, part) + float(level[i])
            terms = load(mass, part) / distances
            nearness = nearness + (
                terms if level[i] else where(below(zeros, distances), terms, zeros)
            )
        sums[reached[i]] += total(nearness)
