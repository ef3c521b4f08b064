"""Sums of hop distances, by 512 breadth-first searches at once with one bit each.

After Then et al., "The more the merrier: efficient multi-source graph traversal" (2014). A level
costs only the arcs out of its frontier, so long thin networks and tiny components stay cheap.
A source may stand for several nodes. Its mass is then counted one binary digit at a time: digit
plane k holds the searches whose mass has digit k set.
"""

import numpy as np
from numba import njit, uint64

from netcd.kernels.job import Array, Job
from netcd.kernels.vectors import WORDS, any_bit, count_bits, load, spread, store, total, zero_rows

BITS = 64 * WORDS


def hop_sums(job: Job, batches: list[Array]) -> Array:
    """The distance sums (see `Job`) from batches of up to BITS sources."""
    n = len(job.mass)
    sums = np.zeros((2, n))
    seen, arriving, frontier = (zero_rows(n, WORDS, np.uint64) for _ in range(3))
    lists = np.empty((3, n + 1), np.uint32)
    flags = np.zeros((2, n), np.bool_)
    for batch in batches:
        planes = _digit_planes(job.mass[batch])
        _search(job, batch, planes, seen, arriving, frontier, *lists, *flags, sums)
    return sums


def _digit_planes(masses: Array) -> Array:
    digits = np.zeros((int(masses.max()).bit_length(), BITS), np.uint8)
    digits[:, : len(masses)] = masses.astype(np.int64) >> np.arange(len(digits))[:, None] & 1
    return np.packbits(digits, axis=1, bitorder="little").view("<u8")


@njit(cache=True, nogil=True)
def _search(
    job: Job,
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
    indptr, indices, abandoned = job.indptr, job.indices, job.abandoned
    nothing = spread(uint64(0))
    touched_count = uint64(len(sources))
    for lane in range(len(sources)):
        touched[lane] = sources[lane]
        arriving[sources[lane], lane >> 6] = uint64(1) << uint64(lane & 63)

    visited_count = uint64(0)
    distance = 0.0
    while touched_count:
        # The searches that arrive at a node for the first time make the next frontier.
        # Lists grow without a branch: write the item, and advance only to keep it.
        active_count = uint64(0)
        for i in range(touched_count):
            v = touched[i]
            before = load(seen, v)
            after = before | load(arriving, v)
            store(seen, v, after)
            store(arriving, v, nothing)
            is_touched[v] = False
            store(frontier, active_count, after ^ before)
            active[active_count] = v
            active_count += uint64(any_bit(after ^ before))

        touched_count = uint64(0)
        for i in range(active_count):
            if abandoned[0]:
                return
            v = active[i]
            searches = load(frontier, i)
            visited[visited_count] = v
            visited_count += uint64(not is_visited[v])
            is_visited[v] = True
            if distance:
                masses = nothing
                for digit in range(len(planes)):
                    masses = masses + (count_bits(searches & load(planes, digit)) << digit)
                sums[0, v] += total(masses)
                sums[1, v] += total(masses) * distance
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
