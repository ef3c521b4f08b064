"""For pairs of nodes, one shortest path each, drawn evenly from all that the pair has.

Searches run from both ends, and the one that has less to do moves, as in Borassi and Natale,
"KADABRA is an adaptive algorithm for betweenness via random approximation" (2016).
"""

import math
from typing import Any

import numpy as np
from numba import int64, uint64

from netcd.kernels.compiling import kernel
from netcd.kernels.csr import Array, Rows
from netcd.kernels.heap import Heap, empty_heap, lower, pop
from netcd.kernels.inlining import inner
from netcd.kernels.paths.accumulator import TIE
from netcd.kernels.splitmix import STEP, uniform


def passes(steps: tuple[Rows, Rows], pairs: Array, state: int) -> tuple[Array, int]:
    """How many of the paths pass each node, and the arcs that the searches met.

    `steps` are by tail, then by head. `pairs` has a row for each, of two different nodes.
    """
    n, key = len(steps[0][0]) - 1, np.uint64(state)
    if not len(steps[0][2]):
        counts, queue = np.zeros(n, np.int64), np.empty((2, n + 1), np.uint32)
        room = np.zeros(n, np.int32), np.zeros(n), queue, np.empty((2, 3), np.int64)
        arcs = _by_hops(steps, pairs, key, *room, counts)
        if arcs >= 0:
            return counts, arcs
    counts, nodes = np.zeros(n, np.int64), np.empty((2, 2, n), np.uint32)
    searches = np.full((2, n), np.inf), np.empty((2, n)), *nodes, np.zeros((2, n), np.bool_)
    heaps, sizes = (empty_heap(n), empty_heap(n)), np.empty((3, 2), np.int64)
    return counts, _by_lengths(steps, pairs, key, searches, heaps, sizes, counts)


@kernel(_nrt=False)
def _by_hops(
    steps: tuple[Rows, Rows],
    pairs: Array,
    state: Any,
    depth: Array,
    ways: Array,
    queue: Array,
    frontier: Array,
    counts: Array,
) -> int:
    """Returns -1 if a pair has more paths than a float can count.

    `depth` is 1 plus the hops from the source, or the negative of that from the target, or 0.
    `frontier` holds, for each end, where its last level starts and stops in `queue`, and its arcs.
    """
    work = 0
    for pair in range(len(pairs)):
        for end in range(2):
            v, starts = pairs[pair, end], steps[end][0]
            depth[v], ways[v], queue[end, 0] = 1 - 2 * end, 1.0, v
            frontier[end, 0], frontier[end, 1], frontier[end, 2] = 0, 1, starts[v + 1] - starts[v]
        while frontier[0, 2] and frontier[1, 2]:
            end = int64(frontier[1, 2] < frontier[0, 2])
            indptr, indices, _ = steps[end]
            start, stop = uint64(frontier[end, 0]), uint64(frontier[end, 1])
            mine, theirs = depth[queue[end, start]], depth[queue[1 - end, frontier[1 - end, 0]]]
            work += frontier[end, 2]

            # The last level is the largest, and needs only this look.
            paths, near, onward = 0.0, queue[end, start], 0.0
            for i in range(start, stop):
                v, here = queue[end, i], 0.0
                for arc in range(indptr[v], indptr[v + 1]):
                    if depth[indices[arc]] == theirs:
                        here += ways[indices[arc]]
                if here:
                    paths, state = paths + here * ways[v], state + STEP
                    if uniform(state) * paths <= here * ways[v]:
                        near, onward = v, here
            if paths == np.inf:
                return -1
            if paths:
                state += STEP
                far = _drawn(steps[end], near, depth, theirs, ways, uniform(state) * onward)
                for side in range(2):
                    v, sign = near if side == end else far, 1 - 2 * side
                    while depth[v] != sign:
                        counts[v] += 1
                        if depth[v] == 2 * sign:
                            break
                        state += STEP
                        share = uniform(state) * ways[v]
                        v = _drawn(steps[1 - side], v, depth, depth[v] - sign, ways, share)
                break

            size, beyond, arcs = stop, mine + 1 - 2 * end, 0
            for i in range(start, stop):
                v = queue[end, i]
                for arc in range(indptr[v], indptr[v + 1]):
                    w = queue[end, size] = indices[arc]  # kept only if new, which spares a branch
                    size += uint64(depth[w] == 0)
                    depth[w] = known = depth[w] + beyond * (depth[w] == 0)
                    ways[w] += ways[v] if known == beyond else 0.0
            for i in range(stop, size):
                arcs += indptr[queue[end, i] + 1] - indptr[queue[end, i]]
            work += 2 * frontier[end, 2]
            frontier[end, 0], frontier[end, 1], frontier[end, 2] = stop, size, arcs
        for end in range(2):
            for i in range(uint64(frontier[end, 1])):
                depth[queue[end, i]], ways[queue[end, i]] = 0, 0.0
    return work


@inner
def _drawn(steps: Rows, v: Any, depth: Array, wanted: int, ways: Array, share: float) -> Any:
    """The neighbour at the wanted depth with which the ways to them add up to more than `share`."""
    indptr, indices, _ = steps
    chosen = v
    for arc in range(indptr[v], indptr[v + 1]):
        if depth[indices[arc]] == wanted:
            chosen = indices[arc]
            share -= ways[chosen]
            if share < 0:
                break
    return chosen


@kernel(_nrt=False)
def _by_lengths(
    steps: tuple[Rows, Rows],
    pairs: Array,
    state: Any,
    searches: tuple[Array, Array, Array, Array, Array],
    heaps: tuple[Heap, Heap],
    sizes: Array,
    counts: Array,
) -> int:
    """Each end counts paths as logarithms, and keeps for each node a parent drawn by them."""
    distance, log_ways, parent, reached, settled = searches
    waiting, found, arcs = sizes[0], sizes[1], sizes[2]
    work = 0
    for pair in range(len(pairs)):
        for end in range(2):
            v = int64(pairs[pair, end])
            distance[end, v], log_ways[end, v], reached[end, 0] = 0.0, 0.0, v
            waiting[end], found[end], arcs[end] = lower(heaps[end], int64(0), v, 0.0), 1, 0
        shortest = np.inf
        while waiting[0] and waiting[1] and heaps[0][0][0] + heaps[1][0][0] <= shortest * TIE:
            end = int64(arcs[1] < arcs[0])
            heap, (indptr, indices, lengths) = heaps[end], steps[end]
            if heap[1][0] == pairs[pair, 1 - end]:
                break
            waiting[end] -= 1
            v = int64(pop(heap, waiting[end]))
            settled[end, v] = True
            arcs[end] += indptr[v + 1] - indptr[v] + 1
            for arc in range(indptr[v], indptr[v + 1]):
                w = int64(indices[arc])
                there = distance[end, v] + (lengths[arc] if len(lengths) else 1.0)
                shortest = min(shortest, there + distance[1 - end, w])
                if there > min(distance[end, w], shortest) * TIE or settled[end, w]:
                    continue
                if there * TIE < distance[end, w]:
                    if distance[end, w] == np.inf:
                        reached[end, found[end]] = w
                        found[end] += 1
                    distance[end, w], log_ways[end, w], parent[end, w] = there, log_ways[end, v], v
                    waiting[end] = lower(heap, waiting[end], w, there)
                else:
                    log_ways[end, w], state = _sum(log_ways[end, w], log_ways[end, v]), state + STEP
                    if uniform(state) < math.exp(log_ways[end, v] - log_ways[end, w]):
                        parent[end, w] = v

        # Each shortest path has one first node that the source has not settled.
        log_paths, middle = -np.inf, -1
        for i in range(found[0] if shortest < np.inf else 0):
            v = int64(reached[0, i])
            if not settled[0, v] and distance[0, v] + distance[1, v] <= shortest * TIE * TIE:
                through = log_ways[0, v] + log_ways[1, v]
                log_paths, state = _sum(log_paths, through), state + STEP
                if uniform(state) < math.exp(through - log_paths):
                    middle = v
        if middle >= 0:
            counts[middle] += 1
            for end in range(2):
                v = middle
                while v != pairs[pair, end]:
                    v = int64(parent[end, v])
                    counts[v] += 1
                counts[v] -= 1

        for end in range(2):
            work += arcs[end]
            for i in range(waiting[end]):
                heaps[end][0][i], heaps[end][2][heaps[end][1][i]] = np.inf, -1
            for i in range(found[end]):
                distance[end, reached[end, i]], settled[end, reached[end, i]] = np.inf, False
    return work


@inner
def _sum(left: float, right: float) -> float:
    """Of two numbers that are given, and returned, as logarithms."""
    return max(left, right) + math.log1p(math.exp(-abs(left - right)))
