"""The k nodes whose neighbour sets are most like a source's, exactly, without walking every hub.

What a source shares through its rarer neighbours is added up in a dense row. The members of its
hubs are only searched: they stand in order of size, and a size bounds the score. These are the
prefix and size filters of Xiao, Wang, Lin and Shang, "Top-k set similarity joins" (2009). A search
that costs more than adding up the hubs would is given up for that.
"""

from typing import NamedTuple

import numpy as np
from numba import int64, uint64

from netcd.kernels.compiling import kernel
from netcd.kernels.csr import Array, Rows
from netcd.kernels.inlining import inner
from netcd.kernels.top_k import NEARLY, is_worse, replace_top

JACCARD, OVERLAP, COSINE = range(3)
HUB = 256
"""A neighbour with no more members than this is always added up."""

_ONE = np.uint64(1)
_NOBODY = 0xFFFFFFFF
_CANDIDATE_COST = 4  # of reading a node's own neighbours, in additions to the row


class Sets(NamedTuple):
    """Neighbours are numbered from the rarest to the most common."""

    neighbours: Rows
    """Of each node, in order."""
    members: Rows
    """Of each neighbour, by `size_class` and then by position."""
    size: Array
    """The sum of a node's weights. For the cosine, of their squares, and the largest is 1."""
    size_class: Array
    """The size. For the overlap, it may be rounded down."""
    hubs: Array
    """For each node, the bits x mod 64 of its hubs x."""
    metric: int
    min_score: float


class Row(NamedTuple):
    shared: Array
    """With the source, by node. Not zero for those that were seen."""
    seen: Array
    own: Array
    """The source's weights, by neighbour, for the hubs that are searched."""


def empty_row(nodes: int) -> Row:
    return Row(np.zeros(nodes), np.empty(nodes + 1, np.uint32), np.zeros(nodes))


@kernel(_nrt=False, error_model="numpy")
def find_similar(
    sets: Sets,
    row: Row,
    sources: Array,
    k: int,
    eligible: tuple[Array, Array, Array, Array],
    found: tuple[Array, Array, Array],
) -> None:
    """Fills `found` with the number of targets of each source, the targets and their scores."""
    kind, allowed, known_starts, known = eligible
    starts, neighbours, _ = sets.neighbours
    counts, targets, scores = found
    total = 0
    for i, s in enumerate(sources):
        first, stop = int64(starts[s]), int64(starts[s + _ONE])
        cut, work, budget = first, 0, 0
        for arc in range(first, stop):
            x = neighbours[arc]
            length = int64(sets.members[0][x + _ONE]) - int64(sets.members[0][x])
            if not budget and length <= max(HUB, work):
                cut, work = arc + 1, work + length
            else:
                budget += length
        room = min(k, work + budget)
        nodes, best = targets[total : total + room], scores[total : total + room]
        barred, mask = known[known_starts[s] : known_starts[s + _ONE]], allowed[kind[s]]
        while room and not _fill_heap(sets, row, s, cut, budget, barred, mask, nodes, best):
            cut = stop
        counts[i] = _sort_heap(nodes, best)
        total += counts[i]


@inner
def _fill_heap(
    sets: Sets,
    row: Row,
    s: int,
    cut: int,
    budget: int,
    barred: Array,
    allowed: Array,
    nodes: Array,
    best: Array,
) -> bool:
    """The neighbours from `cut` on are searched. False if that took more than the budget."""
    starts, neighbours, weights = sets.neighbours
    shared, seen, own = row
    stop, size = int64(starts[s + _ONE]), sets.size[s]
    for place in range(len(nodes)):
        nodes[place], best[place] = _NOBODY, sets.min_score
    for t in barred:
        shared[t] = -np.inf
    shared[s] = -np.inf
    count = _add_up(sets, row, int64(starts[s]), cut)
    for arc in range(cut, stop):
        own[neighbours[arc]] = _weight(weights, arc)

    rest, bits = _from(sets, cut, stop)
    for j in range(count):
        t = seen[j]
        amount = shared[t]
        if bits and bits & sets.hubs[t]:
            most = _score(sets.metric, amount + rest, size, sets.size[t])
            if most < best[0] * NEARLY:
                continue
            more, cost = _through_hubs(sets, own, t, neighbours[cut])
            amount, budget = amount + more, budget - cost
        _offer(_score(sets.metric, amount, size, sets.size[t]), t, allowed, nodes, best)
    for arc in range(cut, stop):
        if budget >= 0:
            count, budget = _search(sets, row, s, arc, count, budget, allowed, nodes, best)

    for j in range(count):
        shared[seen[j]] = 0
    for t in barred:
        shared[t] = 0
    shared[s] = 0
    for arc in range(cut, stop):
        own[neighbours[arc]] = 0
    return budget >= 0


@inner
def _add_up(sets: Sets, row: Row, first: int, stop: int) -> int:
    """Lists the nodes that are new without a branch, and returns their number."""
    starts, members, weights = sets.members
    shared, seen, _ = row
    count = uint64(0)
    for arc in range(first, stop):
        x, mine = sets.neighbours[1][arc], _weight(sets.neighbours[2], arc)
        for entry in range(uint64(starts[x]), uint64(starts[x + _ONE])):
            t = members[entry]
            term = _term(sets.metric, mine, weights[entry]) if len(weights) else 1.0
            before = shared[t]
            seen[count], shared[t] = t, before + term
            count += uint64((before == 0) & (term > 0))
    return int64(count)


@inner
def _search(
    sets: Sets,
    row: Row,
    s: int,
    arc: int,
    count: int,
    budget: int,
    allowed: Array,
    nodes: Array,
    best: Array,
) -> tuple[int, int]:
    """Offers those members of a hub that share nothing rarer with the source, and may score enough.

    The bound is highest for the size that the source has left to share. From there the search goes
    through the size classes upwards, and then downwards.
    """
    starts, members, weights = sets.members
    shared, seen, own = row
    x, size, metric = sets.neighbours[1][arc], sets.size[s], sets.metric
    later, bits = _from(sets, arc + 1, int64(sets.neighbours[0][s + _ONE]))
    rest, first, stop = later + own[x], int64(starts[x]), int64(starts[x + _ONE])
    above = below = _first_above(sets, first, stop, rest * NEARLY)
    while budget >= 0 and (above < stop or below > first):
        upwards = above < stop
        size_class = sets.size_class[members[above if upwards else below - 1]]
        bound = _bound(metric, rest, size, size_class)
        if bound < best[0] * NEARLY:
            above, below = stop, (below if upwards else first)
            continue
        start, end = (above, stop) if upwards else (first, below)
        edge = _first_above(sets, start, end, size_class * (1 if upwards else 1 - 2.0**-52))
        if upwards:
            above = end = edge
        else:
            below = start = edge
        budget -= _CANDIDATE_COST
        for entry in range(start, end):
            t = members[entry]
            if not is_worse(best[0], nodes[0], bound, t):
                break
            budget -= 1
            amount = _term(metric, own[x], _weight(weights, entry))
            if bits & sets.hubs[t]:
                amount, cost = _through_hubs(sets, own, t, x)
                budget -= cost
            most = _score(metric, amount, size, size_class)
            if is_worse(best[0], nodes[0], most, t) and shared[t] == 0:
                seen[count], shared[t] = t, 1.0
                count += 1
                _offer(_score(metric, amount, size, sets.size[t]), t, allowed, nodes, best)
    return count, budget


@inner
def _first_above(sets: Sets, start: int, stop: int, size_class: float) -> int:
    while start < stop:
        middle = (start + stop) >> 1
        if sets.size_class[sets.members[1][middle]] > size_class:
            stop = middle
        else:
            start = middle + 1
    return start


@inner
def _from(sets: Sets, first: int, stop: int) -> tuple[float, int]:
    """The most that a node can share through some of its hubs, and their bits."""
    total, bits = 0.0, uint64(0)
    for arc in range(first, stop):
        total += _weight(sets.neighbours[2], arc)
        bits |= _ONE << uint64(sets.neighbours[1][arc] & 63)
    return total, bits


@inner
def _through_hubs(sets: Sets, own: Array, t: int, rarest: int) -> tuple[float, int]:
    """What t shares with the source from this neighbour on, and the cost of finding that out."""
    starts, neighbours, weights = sets.neighbours
    first, stop = int64(starts[t]), int64(starts[t + _ONE])
    total, arc = 0.0, stop - 1
    while arc >= first and neighbours[uint64(arc)] >= rarest:
        total += _term(sets.metric, own[neighbours[uint64(arc)]], _weight(weights, arc))
        arc -= 1
    return total, _CANDIDATE_COST + stop - arc


@inner
def _weight(weights: Array, arc: int) -> float:
    return weights[uint64(arc)] if len(weights) else 1.0


@inner
def _term(metric: int, one: float, other: float) -> float:
    return one * other if metric == COSINE else min(one, other)


@inner
def _score(metric: int, shared: float, size: float, other: float) -> float:
    """At most 1, even for more than two nodes of these sizes can share."""
    if metric == JACCARD:
        whole = size + other - shared
    else:
        whole = min(size, other) if metric == OVERLAP else np.sqrt(size * other)
    return shared / max(whole, shared)


@inner
def _bound(metric: int, rest: float, size: float, other: float) -> float:
    """The best score with a node of the other size, for a source with `rest` left to share."""
    most = np.sqrt(rest * other) if metric == COSINE else other  # Cauchy-Schwarz
    return _score(metric, min(rest, most), size, other)


@inner
def _offer(score: float, t: int, allowed: Array, nodes: Array, best: Array) -> None:
    if score >= best[0] * NEARLY and is_worse(best[0], nodes[0], score, t) and allowed[t]:
        replace_top(nodes, best, len(nodes), t, score)


@inner
def _sort_heap(nodes: Array, best: Array) -> int:
    """Best first, and equal where they tie. Returns the number of places that were taken."""
    for last in range(len(nodes) - 1, 0, -1):
        node, score = nodes[last], best[last]
        nodes[last], best[last] = nodes[0], best[0]
        replace_top(nodes, best, last, node, score)
    count = 0
    while count < len(nodes) and nodes[count] != _NOBODY:
        if count and best[count] >= best[count - 1] * NEARLY:
            best[count] = best[count - 1]
        count += 1
    return count
