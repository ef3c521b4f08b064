"""Searches from single nodes that stop once the node cannot be among the closest.

After Bergamini et al., "Computing top-k closeness centrality faster in unweighted graphs" (2016).
A node's score is r^power / S, for r nodes in reach at a total distance S, or else harmonic.
"""

from typing import NamedTuple

import numpy as np
from numba import int64, uint64

from netcd.kernels.compiling import kernel
from netcd.kernels.csr import Array, Rows
from netcd.kernels.heap import Heap, empty_heap, lower, pop
from netcd.kernels.inlining import inner

HARMONIC = -1
"""In place of a power."""
UNDECIDED = -1.0


class Candidates(NamedTuple):
    """What is known of each node's score."""

    power: int
    symmetric: bool
    fewest: Array
    most: Array
    """With `fewest`, bounds on the number of others in reach."""
    to_beat: float
    patience: float
    """The arcs that a search by hops may meet before it leaves its source undecided."""


class Searched(NamedTuple):
    reached: Array
    sums: Array
    """For each source, S or the harmonic score; NaN if it lost, or UNDECIDED."""
    arcs: int


def pruned_sums(steps: Rows, known: Candidates, sources: Array) -> Searched:
    n = len(steps[0]) - 1
    return _run(steps, known, sources, np.empty(n + 1, np.uint32), np.empty(n))


def search_from(steps: Rows, source: int) -> tuple[Array, Array]:
    """The nodes in reach, the nearest first, and their distances."""
    n = len(steps[0]) - 1
    order, away = np.empty(n + 1, np.uint32), np.empty(n)
    # With nothing to beat, nothing else that is known is read.
    unknown = Candidates(HARMONIC, False, away, away, 0.0, np.inf)
    count = int(_run(steps, unknown, np.array([source], np.int64), order, away).reached[0]) + 1
    return order[:count], away[:count]


def _run(steps: Rows, known: Candidates, sources: Array, order: Array, away: Array) -> Searched:
    """Leaves the nodes of the last search in `order`, and their distances in `away`."""
    n, found = len(away), (np.zeros(len(sources)), np.full(len(sources), np.nan))
    if len(steps[2]):
        room = np.full(n, np.inf), empty_heap(n)
        return Searched(*found, _by_lengths(steps, known, sources, order, away, *room, *found))
    seen = np.zeros(n, np.bool_)
    return Searched(*found, _by_hops(steps, known, sources, order, away, seen, *found))


@inner
def _loses(
    known: Candidates, source: int, found: float, tally: float, few: float, near: float, far: float
) -> bool:
    """Given `found` others, and that up to `few` more are at least `near`, and the rest `far`."""
    if not known.to_beat:
        return False
    most = known.most[source] - found
    if known.power == HARMONIC:
        return bool(tally + min(few, most) / near + max(most - few, 0) / far < known.to_beat)
    # Between these numbers of further nodes S is linear, so the score is highest at one of them.
    fewest = max(known.fewest[source] - found, 0.0)
    for more in (most, fewest, min(max(few, fewest), most)):
        least = tally + min(few, more) * near + max(more - few, 0) * far
        reach = found + more
        top = reach * reach if known.power == 2 else reach if known.power else 1.0
        if reach and top >= known.to_beat * least:
            return False
    return True


@kernel(_nrt=False)
def _by_hops(
    steps: Rows,
    known: Candidates,
    sources: Array,
    order: Array,
    away: Array,
    seen: Array,
    reached: Array,
    sums: Array,
) -> int:
    indptr, indices, _ = steps
    work = 0
    for row in range(len(sources)):
        source, limit = int64(sources[row]), work + known.patience
        order[0], seen[source] = source, True
        start, stop, hops, tally = uint64(0), uint64(1), 0, 0.0
        while start < stop:
            # Of a node's arcs, one leads back where they all have an equal one back.
            arcs = -int64(stop - start) * (known.symmetric and hops > 0)
            for i in range(start, stop):
                arcs += indptr[order[i] + 1] - indptr[order[i]]
                away[i] = hops
            hops, found = hops + 1, stop - 1.0
            if _loses(known, source, found, tally, float(arcs), float(hops), hops + 1.0):
                break
            if work + arcs > limit:
                sums[row] = UNDECIDED
                break
            size = stop
            for i in range(start, stop):
                v = order[i]
                for arc in range(indptr[v], indptr[v + 1]):
                    w = order[size] = indices[arc]  # kept only if new, which spares a branch
                    size += uint64(not seen[w])
                    seen[w] = True
            work += arcs + 4 * int64(size - stop)
            tally += (size - stop) * (1 / hops if known.power == HARMONIC else hops)
            start, stop = stop, size
        if start == stop:
            reached[row], sums[row] = stop - 1.0, tally
        for i in range(stop):
            seen[order[i]] = False
    return work


@kernel(_nrt=False)
def _by_lengths(
    steps: Rows,
    known: Candidates,
    sources: Array,
    order: Array,
    away: Array,
    distance: Array,
    heap: Heap,
    reached: Array,
    sums: Array,
) -> int:
    indptr, indices, lengths = steps
    work = 0
    for row in range(len(sources)):
        source = int64(sources[row])
        distance[source], count, tally = 0.0, int64(0), 0.0
        size = lower(heap, int64(0), source, 0.0)
        while size:
            here, found = heap[0][0], count - 1.0
            if count:
                if _loses(known, source, found, tally, 0.0, here, here):
                    break
                tally += 1 / here if known.power == HARMONIC else here
            size -= 1
            v = int64(pop(heap, size))
            order[count], away[count] = v, here
            count += 1
            work += indptr[v + 1] - indptr[v] + 4
            for arc in range(indptr[v], indptr[v + 1]):
                w, there = int64(indices[arc]), here + lengths[arc]
                if there < distance[w]:
                    distance[w], size = there, lower(heap, size, w, there)
        if not size:
            reached[row], sums[row] = count - 1.0, tally
        for i in range(size):
            distance[heap[1][i]], heap[0][i], heap[2][heap[1][i]] = np.inf, np.inf, -1
        for i in range(count):
            distance[order[i]] = np.inf
    return work
