"""The local moving and refinement phases of Leiden.

Each node has a mass (a, b), and a group the sum of its nodes' masses. Node v gains
`w(v, c) - a(v) b(c) - b(v) a(c)` by joining group c, which covers modularity, directed or not, and
the constant Potts model. Without mass, moving is label propagation.

Traag, Waltman and van Eck, "From Louvain to Leiden" (2019).
"""

import numpy as np
from numba import uint64

from netcd.kernels.communities.leiden_aggregation import Level, fetch_ahead, weight
from netcd.kernels.compiling import kernel
from netcd.kernels.csr import Array
from netcd.kernels.hashing import scattered
from netcd.kernels.inlining import inner
from netcd.kernels.simd import zero_rows
from netcd.kernels.splitmix import STEP, mixed

_kernel = kernel(_nrt=False, error_model="numpy")

_A, _B, _WEIGHT, _SIZE = range(4)
"""A group's row of totals: its mass, the current node's weight to it, and its number of nodes."""
_ROUNDING = 1e-10
"""A gain below this share of a node's weight and penalty may be rounding, and cause cycling."""
_ONE, _HALF = np.uint64(1), np.uint64(32)
_RUNS = 4096


def shuffled(n: int, rng: np.random.Generator) -> Array:
    """The nodes in a random order, in some thousands of runs of neighbouring numbers.

    A large network is so read mostly in order.
    """
    order, length = np.empty(n, np.uint32), max(n // _RUNS, 1)
    runs = np.empty(-(-n // length), np.uint32)
    _shuffle(order, runs, length, np.uint64(rng.bit_generator.random_raw()))
    return order


@_kernel
def _shuffle(order: Array, runs: Array, length: int, state: np.uint64) -> None:
    for run in range(len(runs)):
        state += STEP
        _insert(runs, 0, run, run, state)
    end = 0
    for run in runs:
        start = end
        for v in range(run * length, min((run + 1) * length, len(order))):
            state += STEP
            _insert(order, start, end, v, state)
            end += 1


@inner
def _insert(items: Array, start: int, end: int, item: int, state: np.uint64) -> None:
    """Extend the shuffled `items[start:end]` by one."""
    place = uint64(start) + ((mixed(state) >> _HALF) * uint64(end - start + 1) >> _HALF)
    items[end] = items[place]
    items[place] = item


def move(
    level: Level,
    groups: Array,
    order: Array,
    cancelled: Array,
    sweeps: int = 2**62,
    resolution: float = 1.0,
) -> float:
    """Move the nodes in `order` to their best groups, in place, and return the rise in quality.

    `groups` may be any labels below the number of nodes. `resolution` multiplies the penalty.
    Each node has a margin, half the lead of its group over the next best. A neighbour that moves
    elsewhere takes the weight of their edge off it, and later sweeps visit only the nodes whose
    margin is used up. Without mass, that misses no move.
    """
    n = len(groups)
    scratch = zero_rows(n, 4, np.float64), np.full(n, -1.0), *np.empty((3, n + 1), np.uint32)
    return _move(level, groups, order, *scratch, cancelled, sweeps, resolution)


@_kernel
def _move(
    level: Level,
    groups: Array,
    order: Array,
    totals: Array,
    margins: Array,
    empty: Array,
    active: Array,
    touched: Array,
    cancelled: Array,
    sweeps: int,
    resolution: float,
) -> float:
    indptr, indices, weights, mass = level
    for v in range(len(groups)):
        _grow(totals, groups[v], mass[v, 0], mass[v, 1], 1.0)
    empties, gained = uint64(0), 0.0
    for c in range(len(groups)):
        empty[empties] = c
        empties += uint64(totals[c, _SIZE] == 0)
    for sweep in range(sweeps):
        waiting = uint64(0)
        for v in order:
            active[waiting] = v
            waiting += uint64(margins[v] < 0)
        if not waiting or cancelled[0]:
            break
        nodes = active[:waiting]
        for at in range(len(nodes)):
            fetch_ahead(level, nodes, at, groups)
            v = nodes[at]
            own, a, b = groups[v], mass[v, 0], mass[v, 1]
            x, y = resolution * a, resolution * b
            penalty = x * (totals[own, _B] - b) + y * (totals[own, _A] - a)
            if sweep == 0 and totals[own, _SIZE] > 1:
                margins[v] = (_surplus(level, v, groups) - penalty) / 2
                if margins[v] >= 0:
                    continue
            count = _add_weights(level, v, groups, totals, touched)
            kept, totals[own, _WEIGHT] = totals[own, _WEIGHT], 0
            staying = kept - penalty
            best, most, second = own, staying + _ROUNDING * (kept + abs(penalty)), 0.0
            # A random starting group breaks ties independently of the nodes' keys.
            turn = scattered(v + at, count)
            for _ in range(count):
                c, turn = touched[turn], turn + _ONE if turn + _ONE < count else uint64(0)
                gain = _take_gain(totals, c, x, y)
                second = _higher(second, gain if gain < most else most)
                best, most = c if gain > most else best, _higher(most, gain)
            if most < 0 and totals[own, _SIZE] > 1:
                empties -= _ONE
                best, most = empty[empties], 0.0
            margins[v] = _higher(most - second, 0.0) / 2
            if best == own:
                continue
            groups[v], gained = best, gained + 2 * (most - staying)
            _grow(totals, best, a, b, 1.0)
            _grow(totals, own, -a, -b, -1.0)
            left = totals[own, _SIZE] > 0
            totals[own, _A] *= left  # or rounding would leave mass in an empty group
            totals[own, _B] *= left
            empty[empties] = own
            empties += uint64(not left)
            for arc in range(uint64(indptr[v]), uint64(indptr[v + _ONE])):
                u = indices[arc]
                margins[u] -= weight(weights, arc) * (groups[u] != best)
    return gained


def refined(level: Level, groups: Array, order: Array) -> Array:
    """Connected parts of the groups: in `order`, each node still alone joins the best part."""
    n = len(groups)
    parts, touched = np.arange(n, dtype=np.uint32), np.empty(n + 1, np.uint32)
    _refine(level, groups, order, parts, zero_rows(n, 4, np.float64), touched)
    return parts


@_kernel
def _refine(
    level: Level, groups: Array, order: Array, parts: Array, totals: Array, touched: Array
) -> None:
    mass = level.mass
    for v in range(len(groups)):
        _grow(totals, v, mass[v, 0], mass[v, 1], 1.0)
    for at in range(len(order)):
        fetch_ahead(level, order, at, parts)
        v = order[at]
        if totals[v, _SIZE] > 1:
            continue
        best, most, own, a, b = v, 0.0, groups[v], mass[v, 0], mass[v, 1]
        for turn in range(_add_weights(level, v, parts, totals, touched)):
            c = touched[turn]
            gain = _take_gain(totals, c, a, b) * (groups[c] == own)
            best, most = c if gain > most else best, _higher(most, gain)
        if best != v:
            parts[v] = best
            _grow(totals, best, a, b, 1.0)


@inner
def _add_weights(level: Level, v: int, groups: Array, totals: Array, touched: Array) -> int:
    """Lists the groups around v in `touched`, and returns their number."""
    indptr, indices, weights, _ = level
    count = uint64(0)
    for arc in range(uint64(indptr[v]), uint64(indptr[v + _ONE])):
        if indices[arc] != v:
            # Always written and kept only when new, which spares a branch.
            c = touched[count] = groups[indices[arc]]
            before = totals[c, _WEIGHT]
            totals[c, _WEIGHT] = before + weight(weights, arc)
            count += uint64(before <= 0)
    return count


@inner
def _surplus(level: Level, v: int, groups: Array) -> float:
    """The weight from v to its own group, less that to all others. It is quick to find."""
    indptr, indices, weights, _ = level
    own, surplus = groups[v], 0.0
    for arc in range(uint64(indptr[v]), uint64(indptr[v + _ONE])):
        u = indices[arc]
        surplus += weight(weights, arc) * (2 * (groups[u] == own) - 1 - (u == v))
    return surplus


@inner
def _higher(x: float, y: float) -> float:
    """One instruction, where `max` also looks for NaN."""
    return x if x > y else y


@inner
def _take_gain(totals: Array, c: int, a: float, b: float) -> float:
    """Clears the edge weight for the next node."""
    to_group, totals[c, _WEIGHT] = totals[c, _WEIGHT], 0
    return to_group - a * totals[c, _B] - b * totals[c, _A]


@inner
def _grow(totals: Array, c: int, a: float, b: float, nodes: float) -> None:
    totals[c, _A] += a
    totals[c, _B] += b
    totals[c, _SIZE] += nodes
