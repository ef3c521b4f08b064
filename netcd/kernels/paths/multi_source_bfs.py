"""Sums of hop distances, by 512 breadth-first searches at once with one bit each.

After Then et al., "The more the merrier: efficient multi-source graph traversal" (2014). A small
frontier pushes its searches along its own arcs, so thin networks and tiny components stay cheap.
Beside a large one, each node pulls the searches that it still misses (Beamer et al., 2012).
A source may stand for several nodes. Its mass is then counted one binary digit at a time: digit
plane k holds the searches whose mass has digit k set.
"""

from typing import Any

import numpy as np
from numba import uint64

from netcd.kernels.compiling import kernel
from netcd.kernels.csr import Array
from netcd.kernels.paths.search import SearchInput, Statistic
from netcd.kernels.simd import WORDS, any_bit, count_bits, load, spread, store, total, zero_rows

BITS = 64 * WORDS
_LARGE_FRONTIER = 0.25
"""The share of the network from which pulling beats pushing."""
_STRIDE = 16
"""Arcs to pull along before looking whether anything is still missing."""


class HopSums:
    """The distance sums (see `SearchInput`) from batches of up to BITS sources.

    `inward` is `indptr` and `indices` with every arc reversed. It may leave out arcs from nodes
    that no arc enters, which only the first step crosses. `threads` calls find room ready.
    """

    def __init__(self, tally: Statistic, inward: tuple[Array, Array], threads: int = 1) -> None:
        self._task, self._size = (int(tally), inward), len(inward[0]) - 1
        # Memory that a new thread asks for comes from the system, at a fault for each page.
        self._rooms = [self._room() for _ in range(threads)]

    def __reduce__(self) -> tuple[Any, ...]:
        """Another machine allocates its own workspace."""
        return HopSums, (*self._task, 0)

    def __call__(self, job: SearchInput, batches: list[Array]) -> Array:
        sums = np.zeros((2, self._size))
        try:
            room = self._rooms.pop()
        except IndexError:
            room = self._room()
        try:
            for batch in batches:
                _search(job, *self._task, batch, _digit_planes(job.mass[batch]), *room, sums)
        finally:
            self._rooms.append(room)
        return sums

    def _room(self) -> tuple[Array, ...]:
        return (
            *(zero_rows(self._size, WORDS, np.uint64) for _ in range(3)),
            *np.empty((3, self._size + 1), np.uint32),
            *np.zeros((2, self._size), np.bool_),
        )


def _digit_planes(masses: Array) -> Array:
    digits = np.zeros((int(masses.max()).bit_length(), BITS), np.uint8)
    digits[:, : len(masses)] = masses.astype(np.int64) >> np.arange(len(digits))[:, None] & 1
    return np.packbits(digits, axis=1, bitorder="little").view("<u8")


@kernel()
def _search(
    job: SearchInput,
    tally: int,
    inward: tuple[Array, Array],
    sources: Array,
    planes: Array,
    seen: Array,
    arriving: Array,
    frontier: Array,
    active: Array,
    touched: Array,
    visited: Array,
    is_touched: Array,
    is_visited: Array,
    sums: Array,
) -> None:
    """Add one batch to `sums`, and leave the working arrays clear for the next."""
    indptr, indices = job.indptr, job.indices
    nothing = spread(uint64(0))
    for lane in range(len(sources)):
        touched[lane] = sources[lane]
        arriving[sources[lane], lane >> 6] = uint64(1) << uint64(lane & 63)

    touched_count, visited_count, distance = uint64(len(sources)), uint64(0), 0.0
    while touched_count and not job.cancelled[0]:
        # The searches that arrive at a node for the first time make the next frontier.
        # Lists grow without a branch: write the item, and advance only to keep it.
        active_count = uint64(0)
        for i in range(touched_count):
            v = touched[i]
            before = load(seen, v)
            after = before | load(arriving, v)
            store(seen, v, after)
            store(arriving, v, nothing)
            store(frontier, active_count, after ^ before)
            is_touched[v], active[active_count] = False, v
            active_count += uint64(any_bit(after ^ before))

        running, frontier_arcs = nothing, uint64(0)
        worth = 1 / max(distance, 1) if tally == Statistic.NEARNESS else distance
        for i in range(active_count):
            v, searches = active[i], load(frontier, i)
            running = running | searches
            frontier_arcs += indptr[v + 1] - indptr[v]
            visited[visited_count] = v
            visited_count += uint64(not is_visited[v])
            is_visited[v] = True
            if distance:
                masses = nothing
                for digit in range(len(planes)):
                    masses = masses + (count_bits(searches & load(planes, digit)) << digit)
                sums[0, v] += total(masses)
                if tally == Statistic.PAIRS:
                    sums[1, int(distance)] += total(masses) * job.mass[v]
                else:
                    sums[1, v] += total(masses) * worth

        if distance and frontier_arcs > _LARGE_FRONTIER * (len(inward[1]) + len(seen)):
            touched_count = pull(inward, running, seen, arriving, touched)
        else:
            touched_count = uint64(0)
            for i in range(active_count):
                v, searches = active[i], load(frontier, i)
                for arc in range(indptr[v], indptr[v + 1]):
                    w = indices[arc]
                    store(arriving, w, load(arriving, w) | searches)
                    touched[touched_count] = w
                    touched_count += uint64(not is_touched[w])
                    is_touched[w] = True
        distance += 1

    for i in range(visited_count):
        store(seen, visited[i], nothing)
        is_visited[visited[i]] = False


@kernel(no_cpython_wrapper=True)
def pull(
    inward: tuple[Array, Array], searches: Any, seen: Array, arriving: Array, touched: Array
) -> int:
    """Bring each node those of the searches that have seen a neighbour but not the node."""
    indptr, indices = inward
    count = uint64(0)
    for v in range(len(seen)):
        start, end = uint64(indptr[v]), uint64(indptr[v + 1])
        if start == end:
            continue
        missing = wanted = searches & ~load(seen, v)
        while start < end and any_bit(missing):
            stop = min(start + uint64(_STRIDE), end)
            for arc in range(start, stop):
                missing = missing & ~load(seen, indices[arc])
            start = stop
        store(arriving, v, wanted ^ missing)
        touched[count] = v
        count += uint64(any_bit(wanted ^ missing))
    return count
