"""Sums over the paths s-x-t and s-x-y-t, one source at a time in one dense row.

A path counts as the product of its steps' strengths and its inner nodes' discounts. Paths of three
steps count only between nodes on different sides, and none visits a node twice. The row is
Gustavson's, "Two fast algorithms for sparse matrices" (1978); no product matrix is ever built.
"""

from typing import NamedTuple

import numpy as np
from numba import uint64

from netcd.kernels.compiling import kernel
from netcd.kernels.csr import Array, Rows
from netcd.kernels.inlining import inner
from netcd.kernels.simd import CACHED_NODES, prefetch_item
from netcd.kernels.top_k import keep_best

Row = tuple[Array, Array, Array, Array]
"""The sums by node and a list of the nodes that have one, for two steps and then for three."""

_ONE = np.uint64(1)
_SEARCH_COST = 8  # of finding a node in a sorted list, in additions to the row


class Paths(NamedTuple):
    """What to add up, in sorted rows. With several sides, `first` and `onward` are the same."""

    first: Rows
    onward: Rows
    inward: Rows
    """`onward`, by target."""
    discount: Array
    side: Array
    leaving: Array
    """Unless empty, a sum p scores `p / (leaving[i, s] + arriving[i, t] - overlap * p)`, with i 1
    across sides and otherwise 0."""
    arriving: Array
    overlap: float


def empty_row(nodes: int) -> Row:
    listed = np.empty((2, nodes + 1), np.uint32)
    return np.zeros(nodes), listed[0], np.zeros(nodes), listed[1]


# Counting references to so many arrays would cost more than a short row does.
_kernel = kernel(_nrt=False, error_model="numpy")


@_kernel
def fill_rows(paths: Paths, row: Row, sources: Array, scores: Array) -> None:
    sums, listed = row[0], row[1]
    for i in range(len(sources)):
        for j in range(_score_row(paths, row, sources[i])):
            scores[i, listed[j]] += sums[listed[j]]
            sums[listed[j]] = 0


@_kernel
def find_best(
    paths: Paths,
    row: Row,
    sources: Array,
    k: int,
    eligible: tuple[Array, Array, Array, Array],
    found: tuple[Array, Array, Array],
) -> None:
    """Fills `found` with the number of targets of each source, the targets and their scores."""
    kind, allowed, known_starts, known = eligible
    sums, listed = row[0], row[1]
    counts, targets, scores = found
    total = uint64(0)
    for i, s in enumerate(sources):
        count = _score_row(paths, row, s)
        for arc in range(known_starts[s], known_starts[s + _ONE]):
            sums[known[arc]] = 0
        nodes, mask = listed[:count], allowed[kind[s]]
        counts[i] = keep_best(sums, nodes, False, mask, k, targets[total:], scores[total:])
        total += uint64(counts[i])


@_kernel
def score_pairs(paths: Paths, row: Row, sources: Array, targets: Array, scores: Array) -> None:
    """Pairs with the same source should stand together."""
    starts, middles, _ = paths.first
    sums, listed = row[0], row[1]
    nobody = np.uint32(0xFFFFFFFF)
    last, held, count, work = -1, -1, uint64(0), uint64(0)
    for i in range(len(sources)):
        s, t = sources[i], targets[i]
        total = _two_steps(paths, s, t, nobody) if s != t else 0.0
        if paths.side[s] != paths.side[t]:
            if s != last:
                last, work = s, paths_from(paths, s)
            if _SEARCH_COST * _degree(paths.first, s) * _degree(paths.inward, t) < work:
                for arc in range(starts[s], starts[s + _ONE]):
                    x = middles[arc]
                    if x != t:
                        amount = strength(paths.first, arc) * paths.discount[x]
                        total += amount * _two_steps(paths, x, t, s)
            else:
                if s != held:
                    for j in range(count):
                        sums[listed[j]] = 0
                    held, count = s, _spread_two(paths, sums, listed, s)
                direct, found = _find(paths.first, s, t)
                total += _last_step(paths, sums, t, strength(paths.first, direct) if found else 0.0)
        scores[i] = normalised(paths, s, t, total)


@inner
def _score_row(paths: Paths, row: Row, s: int) -> int:
    """Leaves the scores from s in the row's first half, and returns the length of their list."""
    sums, listed = row[0], row[1]
    count = _spread_two(paths, sums, listed, s)
    if paths.side[0] != paths.side[-1]:
        count = _add_third(paths, row, s, count)
    if paths.leaving.size:
        for j in range(count):
            t = listed[j]
            sums[t] = normalised(paths, s, t, sums[t])
    return count


@inner
def _spread_two(paths: Paths, sums: Array, listed: Array, s: int) -> int:
    starts, middles, _ = paths.first
    if len(sums) > CACHED_NODES:
        _fetch_ahead(paths, sums, s)
    count = uint64(0)
    for arc in range(starts[s], starts[s + _ONE]):
        x = middles[arc]
        amount = strength(paths.first, arc) * paths.discount[x]
        count = _spread(paths.onward, x, amount, sums, listed, count)
    sums[s] = 0
    return count


@inner
def _fetch_ahead(paths: Paths, sums: Array, s: int) -> None:
    """Prefetch all the memory of a row at once. Each addition would wait for its own in turn."""
    starts, middles, _ = paths.first
    onward_starts, ends, _ = paths.onward
    near = middles[starts[s] : starts[s + _ONE]]
    for x in near:
        prefetch_item(ends, onward_starts[x])
    for x in near:
        for arc in range(uint64(onward_starts[x]), uint64(onward_starts[x + _ONE])):
            prefetch_item(sums, ends[arc])


@inner
def _add_third(paths: Paths, row: Row, s: int, count: int) -> int:
    sums, listed, thirds, further = row
    reached = uint64(0)
    for j in range(count):
        y = listed[j]
        amount = sums[y] * paths.discount[y]
        reached = _spread(paths.onward, y, amount, thirds, further, reached)
    starts, neighbours, _ = paths.first
    for arc in range(starts[s], starts[s + _ONE]):  # only these were also reached by s-t-y-t
        t = neighbours[arc]
        if thirds[t]:
            thirds[t] = _last_step(paths, sums, t, strength(paths.first, arc))
    for j in range(reached):
        t = further[j]
        if thirds[t] and paths.side[t] != paths.side[s]:
            listed[count] = t
            count += uint64(sums[t] == 0)
            sums[t] += thirds[t]
        thirds[t] = 0
    return count


@inner
def _spread(steps: Rows, x: int, amount: float, sums: Array, listed: Array, count: int) -> int:
    """Adds to the sums one step from x, and lists those that are new without a branch."""
    starts, ends, strengths = steps
    if amount == 0:
        return count
    arcs = range(uint64(starts[x]), uint64(starts[x + _ONE]))
    if len(strengths):
        for arc in arcs:
            t, term = ends[arc], amount * strengths[arc]
            before = sums[t]
            listed[count], sums[t] = t, before + term
            count += uint64((before == 0) & (term > 0))
    else:
        for arc in arcs:
            t = ends[arc]
            before = sums[t]
            listed[count], sums[t] = t, before + amount
            count += uint64(before == 0)
    return count


@inner
def _two_steps(paths: Paths, s: int, t: int, avoided: int) -> float:
    """Looks up the shorter list of neighbours in the longer, so that a hub costs little."""
    turned = _degree(paths.first, s) > _degree(paths.inward, t)
    (starts, middles, _), own = (paths.inward, t) if turned else (paths.first, s)
    total = 0.0
    for arc in range(uint64(starts[own]), uint64(starts[own + _ONE])):
        x = middles[arc]
        other, found = _find(paths.first, s, x) if turned else _find(paths.inward, t, x)
        if found and x != avoided:
            out, into = (other, arc) if turned else (arc, other)
            total += strength(paths.first, out) * paths.discount[x] * strength(paths.inward, into)
    return total


@inner
def _last_step(paths: Paths, sums: Array, t: int, direct: float) -> float:
    """From the sums for two steps to that for three. `direct` is the source's own step to t."""
    starts, middles, _ = paths.inward
    total = 0.0
    for arc in range(starts[t], starts[t + _ONE]):
        y = middles[arc]
        before = sums[y]
        if direct and before:
            back, found = _find(paths.onward, t, y)
            if found:
                before -= direct * paths.discount[t] * strength(paths.onward, back)
        total += before * paths.discount[y] * strength(paths.inward, arc)
    return total


@inner
def normalised(paths: Paths, s: int, t: int, total: float) -> float:
    if total == 0 or not paths.leaving.size:
        return total
    i = uint64(paths.side[s] != paths.side[t])
    return total / (paths.leaving[i, s] + paths.arriving[i, t] - paths.overlap * total)


@inner
def _find(steps: Rows, start: int, end: int) -> tuple[int, bool]:
    """The position of a step, and whether it exists."""
    starts, ends, _ = steps
    at, size = uint64(starts[start]), _degree(steps, start)
    while size > _ONE:
        half = size >> _ONE
        at += half * uint64(ends[at + half] <= end)
        size -= half
    return at, size == _ONE and ends[at] == end


@inner
def paths_from(paths: Paths, s: int) -> int:
    starts, middles, _ = paths.first
    work = uint64(0)
    for arc in range(starts[s], starts[s + _ONE]):
        work += _degree(paths.onward, middles[arc])
    return work


@inner
def _degree(steps: Rows, node: int) -> int:
    return uint64(steps[0][node + _ONE] - steps[0][node])


@inner
def strength(steps: Rows, arc: int) -> float:
    return steps[2][uint64(arc)] if len(steps[2]) else 1.0
