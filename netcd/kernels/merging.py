"""The three steps of Leiden: move nodes between groups, refine the groups, and contract them.

Ties are symmetric. Each node has a mass (a, b), and a group the sum of its nodes' masses. Node v
gains `w(v, c) - a(v) b(c) - b(v) a(c)` by joining group c, which covers modularity, directed or
not, and the constant Potts model. Without mass, moving is label propagation.

Traag, Waltman and van Eck, "From Louvain to Leiden" (2019).
"""

from typing import Any, NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from netcd.kernels.inlining import inner
from netcd.kernels.vectors import CACHED_NODES, prefetch_item

Array = NDArray[Any]

_ROUNDING = 1e-10
"""A gain below this share of a node's ties may come from rounding, and lead in circles."""
_SCATTER = np.uint32(2654435769)
"""2^32 over the golden ratio: its multiples spread evenly."""


class Level(NamedTuple):
    """A network whose nodes may each stand for many. Weights are positive; loops do not count."""

    indptr: Array
    indices: Array
    weights: Array
    mass: Array


@inner
def _fetch_ahead(indptr: Array, indices: Array, v: int, groups: Array, totals: Array) -> None:
    """Ask for the totals of all groups around v at once. Each addition would wait for its own."""
    for arc in range(indptr[v], indptr[v + 1]):
        prefetch_item(totals, groups[indices[arc]] * totals.shape[1])


def move(
    level: Level, groups: Array, order: Array, abandoned: Array, rounds: float = np.inf
) -> None:
    """Move nodes to their best group, in place, first in `order` and then as neighbours move.

    It ends when none wants to, or after looking at `rounds` times as many arcs as there are.
    """
    n = len(groups)
    totals, sizes = np.zeros((n, 3)), np.bincount(groups, minlength=n)
    totals[:, :2] = _summed(level.mass, groups, n)
    spare, spares = np.argsort(sizes > 0, kind="stable"), n - np.count_nonzero(sizes)
    queue = order.copy(), np.ones(n, np.bool_)
    touched, budget = np.empty(n + 1, np.uint32), float(rounds) * (len(level.indices) + 1)
    _move(level, groups, totals, sizes, spare, spares, queue, touched, abandoned, budget)


@njit(cache=True, nogil=True)
def _move(
    level: Level,
    groups: Array,
    totals: Array,
    sizes: Array,
    spare: Array,
    spares: int,
    queue: tuple[Array, Array],
    touched: Array,
    abandoned: Array,
    budget: float,
) -> None:
    """A row of `totals` holds a group's mass and, in the same cache line, the node's tie to it."""
    indptr, indices, weights, mass = level
    ring, queued = queue
    n = waiting = len(ring)
    head = tail = 0
    while waiting and budget > 0 and not abandoned[0]:
        v = ring[head]
        budget -= indptr[v + 1] - indptr[v]
        head, waiting = head + 1 if head + 1 < n else 0, waiting - 1
        if n > CACHED_NODES:
            _fetch_ahead(indptr, indices, v, groups, totals)
            prefetch_item(indices, indptr[ring[head]])
            prefetch_item(weights, indptr[ring[head]])
        count, strength = np.uint64(0), 0.0
        for arc in range(indptr[v], indptr[v + 1]):
            if indices[arc] != v:
                # Always written and kept only when new, which spares a branch.
                c = touched[count] = groups[indices[arc]]
                count += np.uint64(totals[c, 2] == 0)
                totals[c, 2] += weights[arc]
                strength += weights[arc]
        own, a, b = groups[v], mass[v, 0], mass[v, 1]
        best, most = own, totals[own, 2] - a * (totals[own, 1] - b) - b * (totals[own, 0] - a)
        most += _ROUNDING * strength
        if most < 0 and sizes[own] > 1:
            best, most = np.uint32(spare[spares - 1]), 0.0
        # Starting anywhere among the groups lets chance, not the nodes' names, settle a tie.
        turn = np.uint32(ring[head] * _SCATTER) * count >> np.uint64(32)
        for _ in range(count):
            c = touched[turn]
            turn = turn + np.uint64(1) if turn + np.uint64(1) < count else np.uint64(0)
            gain = totals[c, 2] - a * totals[c, 1] - b * totals[c, 0]
            totals[c, 2] = 0
            if gain > most:
                best, most = c, gain
        queued[v] = False
        if best == own:
            continue
        groups[v] = best
        spares -= sizes[best] == 0
        sizes[best], sizes[own] = sizes[best] + 1, sizes[own] - 1
        totals[best, 0], totals[best, 1] = totals[best, 0] + a, totals[best, 1] + b
        totals[own, 0], totals[own, 1] = totals[own, 0] - a, totals[own, 1] - b
        if not sizes[own]:
            spare[spares], totals[own, 0], totals[own, 1] = own, 0, 0
            spares += 1
        for arc in range(indptr[v], indptr[v + 1]):
            u = indices[arc]
            if not queued[u] and groups[u] != best:
                ring[tail], queued[u] = u, True
                tail, waiting = tail + 1 if tail + 1 < n else 0, waiting + 1


def refined(level: Level, groups: Array, order: Array) -> Array:
    """Connected parts of the groups: in `order`, each node still alone joins the best part."""
    n = len(groups)
    parts, totals = np.arange(n, dtype=np.uint32), np.zeros((n, 3))
    totals[:, :2] = level.mass
    _refine(level, groups, order, parts, totals, np.ones(n, np.bool_), np.empty(n + 1, np.uint32))
    return parts


@njit(cache=True, nogil=True)
def _refine(
    level: Level,
    groups: Array,
    order: Array,
    parts: Array,
    totals: Array,
    alone: Array,
    touched: Array,
) -> None:
    indptr, indices, weights, mass = level
    for v in order:
        if not alone[v]:
            continue
        if len(parts) > CACHED_NODES:
            for arc in range(indptr[v], indptr[v + 1]):
                prefetch_item(groups, indices[arc])
                prefetch_item(parts, indices[arc])
        count = np.uint64(0)
        for arc in range(indptr[v], indptr[v + 1]):
            u = indices[arc]
            if groups[u] == groups[v] and u != v:
                c = touched[count] = parts[u]
                count += np.uint64(totals[c, 2] == 0)
                totals[c, 2] += weights[arc]
        best, most, a, b = v, 0.0, mass[v, 0], mass[v, 1]
        for i in range(count):
            c = touched[i]
            gain = totals[c, 2] - a * totals[c, 1] - b * totals[c, 0]
            totals[c, 2] = 0
            if gain > most:
                best, most = c, gain
        parts[v], alone[best] = best, False
        totals[best, 0] += a * (best != v)
        totals[best, 1] += b * (best != v)


def contracted(level: Level, parts: Array, count: int) -> Level:
    """A node for each part, numbered below `count`, and the ties between parts added up."""
    room = len(level.indices) + 1  # pages that are never written take no memory
    indptr, indices = np.zeros(count + 1, np.uint32), np.empty(room, np.uint32)
    coarse = Level(indptr, indices, np.empty(room), _summed(level.mass, parts, count))
    first, following = np.full(count, -1, np.int32), np.empty(len(parts), np.int32)
    _contract(level, parts, coarse, first, following, np.zeros(count))
    return coarse._replace(indices=indices[: indptr[-1]], weights=coarse.weights[: indptr[-1]])


@njit(cache=True, nogil=True)
def _contract(
    level: Level, parts: Array, coarse: Level, first: Array, following: Array, ties: Array
) -> None:
    indptr, indices, weights, _ = level
    starts, targets, sums, _ = coarse
    for v in range(len(parts)):
        following[v], first[parts[v]] = first[parts[v]], v
    end = np.uint64(0)
    for part in range(len(first)):
        member, ties[part] = first[part], 1.0  # as if met before, which leaves out the loop
        while member >= 0:
            if len(parts) > CACHED_NODES:
                for arc in range(indptr[member], indptr[member + 1]):
                    prefetch_item(ties, parts[indices[arc]])
            for arc in range(indptr[member], indptr[member + 1]):
                other = targets[end] = parts[indices[arc]]
                end += np.uint64(ties[other] == 0)
                ties[other] += weights[arc]
            member = following[member]
        for arc in range(np.uint64(starts[part]), end):
            sums[arc], ties[targets[arc]] = ties[targets[arc]], 0
        starts[part + 1], ties[part] = end, 0


def _summed(mass: Array, groups: Array, count: int) -> Array:
    return np.column_stack([np.bincount(groups, column, count) for column in mass.T])
