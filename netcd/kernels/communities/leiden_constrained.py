"""Leiden's local moving under a maximum size, and with a cost for leaving a starting community.

Gains are those of `leiden.py`. Nodes and groups also have an origin, the starting community that
they come from, and a node pays its cost while it lies in a group of another origin.
"""

from typing import NamedTuple

import numpy as np
from numba import uint64

from netcd.kernels.communities.leiden import (
    _A,
    _B,
    _ROUNDING,
    _SIZE,
    _WEIGHT,
    _add_weights,
    _grow,
    _take_gain,
)
from netcd.kernels.communities.leiden_aggregation import Level, weight
from netcd.kernels.compiling import kernel
from netcd.kernels.csr import Array
from netcd.kernels.hashing import scattered

_SWEEPS = 10
_COHESION = 1.5
"""Edges within a starting community weigh more by this multiple of the inertia. That resists
splitting, which the cost of joining another community does not."""


class Members(NamedTuple):
    """What each node of a level stands for."""

    sizes: Array
    costs: Array
    origins: Array
    """-1 for none."""


def with_inertia(level: Level, start: Array, inertia: float) -> tuple[Level, Array]:
    """The level with heavier edges within starting communities, and each node's cost of leaving.

    `start` is -1 for a node that has none.
    """
    weights, squares = np.empty(len(level.indices)), np.empty(len(start))
    _strengthen(level, start.astype(np.int64), _COHESION * inertia, weights, squares)
    # A node's weight to a group varies by chance with the root of its squared weights.
    return level._replace(weights=weights), inertia * np.sqrt(squares) * (start >= 0)


@kernel(_nrt=False, error_model="numpy")
def _strengthen(level: Level, start: Array, bonus: float, raised: Array, squares: Array) -> None:
    indptr, indices, weights, _ = level
    for v in range(len(start)):
        own, total = start[v], 0.0
        for arc in range(uint64(indptr[v]), uint64(indptr[v + 1])):
            u, strength = indices[arc], weight(weights, arc)
            raised[arc] = strength * (1 + bonus * ((start[u] == own) & (own >= 0)))
            total += strength * strength * (u != v)
        squares[v] = total


def move_within(
    level: Level,
    members: Members,
    groups: Array,
    origins: Array,
    order: Array,
    max_size: int,
    resolution: float,
) -> None:
    """Move the nodes in `order` to their best groups with room, in place.

    `origins` has a place for each label that `groups` may use, at least one for each node.
    """
    labels = len(origins)
    scratch = np.zeros((labels, 4)), np.ones(len(groups), np.bool_)
    lists = np.empty((2, labels + 1), np.uint32)
    _move_within(level, *members, groups, origins, order, *scratch, *lists, max_size, resolution)


@kernel(_nrt=False, error_model="numpy")
def _move_within(
    level: Level,
    sizes: Array,
    costs: Array,
    homes: Array,
    groups: Array,
    origins: Array,
    order: Array,
    totals: Array,
    waiting: Array,
    empty: Array,
    touched: Array,
    max_size: float,
    resolution: float,
) -> None:
    indptr, indices, _, mass = level
    for v in range(len(groups)):
        _grow(totals, groups[v], mass[v, 0], mass[v, 1], sizes[v])
    empties = 0
    for label in range(len(origins)):
        empty[empties] = label
        empties += totals[label, _SIZE] == 0
    for sweep in range(_SWEEPS):
        for v in order:
            if not waiting[v]:
                continue
            waiting[v] = False
            own, a, b, size = groups[v], mass[v, 0], mass[v, 1], sizes[v]
            x, y = resolution * a, resolution * b
            count = _add_weights(level, v, groups, totals, touched)
            kept, totals[own, _WEIGHT] = totals[own, _WEIGHT], 0
            penalty = x * (totals[own, _B] - b) + y * (totals[own, _A] - a)
            penalty += costs[v] * (origins[own] != homes[v])
            best, most = own, kept - penalty + _ROUNDING * (kept + abs(penalty))
            first = scattered(v + sweep, count)
            for turn in range(count):
                c = touched[(first + uint64(turn)) % count]
                gain = _take_gain(totals, c, x, y) - costs[v] * (origins[c] != homes[v])
                if gain > most and c != own:
                    if totals[c, _SIZE] + size <= max_size:
                        best, most = c, gain
                    else:
                        waiting[v] = True  # room may come free
            if most < 0 and totals[own, _SIZE] > size:
                empties -= 1
                best = empty[empties]
                origins[best] = homes[v]
            if best == own:
                continue
            groups[v] = best
            _grow(totals, best, a, b, size)
            _grow(totals, own, -a, -b, -size)
            if totals[own, _SIZE] == 0:
                totals[own, _A] = totals[own, _B] = 0
                empty[empties] = own
                empties += 1
            for arc in range(indptr[v], indptr[v + 1]):
                waiting[indices[arc]] |= groups[indices[arc]] != best
