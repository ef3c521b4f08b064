"""The levels of Leiden and Louvain: aggregating one into the next, and splitting its groups."""

from typing import NamedTuple

import numpy as np
from numba import uint64

from netcd.kernels.compiling import kernel
from netcd.kernels.csr import Array
from netcd.kernels.inlining import inner
from netcd.kernels.simd import CACHED_NODES, prefetch_item

_kernel = kernel(_nrt=False, error_model="numpy")
_ONE, _NONE = np.uint64(1), np.uint32(2**32 - 1)


class Level(NamedTuple):
    """A network whose nodes may each stand for many. Arcs are symmetric; loops do not count."""

    indptr: Array
    indices: Array
    weights: Array
    """Positive, or empty where all are 1."""
    mass: Array
    """Two numbers for each node."""


@inner
def weight(weights: Array, arc: int) -> float:
    return weights[arc] if len(weights) else 1.0


@inner
def fetch_ahead(level: Level, nodes: Array, at: int, labels: Array) -> None:
    """Prefetch what the nodes after `nodes[at]` will read. Each stage uses what the last got."""
    indptr, indices, weights, mass = level
    if len(labels) > CACHED_NODES and at + 8 < len(nodes):
        v = nodes[uint64(at + 8)]
        prefetch_item(indptr, v)
        prefetch_item(labels, v)
        prefetch_item(mass, 2 * v)
        arc = indptr[nodes[uint64(at + 4)]]
        prefetch_item(indices, arc)
        prefetch_item(indices, arc + 16)
        prefetch_item(weights, arc if len(weights) else 0)


def contracted(level: Level, parts: Array, count: int) -> Level:
    """A node for each part, numbered from 0 to `count` without gaps, and the edges between them."""
    room = len(level.indices) + 1  # pages that are never written take no memory
    indptr, mass = np.zeros(count + 1, np.uint32), np.zeros((count, 2))
    indices, weights = np.empty(room, np.uint32), np.empty(room)
    scratch = np.zeros(count + 1, np.uint32), np.empty_like(parts), np.zeros(count)
    _contract(level, parts, Level(indptr, indices, weights, mass), *scratch)
    return Level(indptr, indices[: indptr[-1]], weights[: indptr[-1]], mass)


@_kernel
def _contract(
    level: Level, parts: Array, coarse: Level, ends: Array, members: Array, sums: Array
) -> None:
    indptr, indices, weights, mass = level
    starts, targets, strengths, masses = coarse
    for v in range(len(parts)):
        ends[parts[v] + _ONE] += 1
        masses[parts[v], 0] += mass[v, 0]
        masses[parts[v], 1] += mass[v, 1]
    for part in range(len(sums)):
        ends[part + 1] += ends[part]
    for v in range(len(parts)):
        members[ends[parts[v]]] = v
        ends[parts[v]] += 1
    end, at = uint64(0), 0
    for part in range(len(sums)):
        sums[part] = 1  # as if listed already, so that it gets no loop
        while at < ends[part]:
            fetch_ahead(level, members, at, parts)
            v = members[uint64(at)]
            at += 1
            for arc in range(uint64(indptr[v]), uint64(indptr[v + _ONE])):
                # Always written and kept only when new, which spares a branch.
                other = targets[end] = parts[indices[arc]]
                before = sums[other]
                sums[other] = before + weight(weights, arc)
                end += uint64(before <= 0)
        for arc in range(uint64(starts[part]), end):
            strengths[arc], sums[targets[arc]] = sums[targets[arc]], 0
        starts[part + 1], sums[part] = end, 0


def connected(level: Level, groups: Array) -> tuple[Array, float]:
    """The components of the groups, numbered by first node, and the weight of the arcs in them."""
    pieces = np.full(len(groups), _NONE)
    inside = _connect(level, groups, groups.copy(), pieces, np.empty(len(groups) + 1, np.uint32))
    return pieces, inside


@_kernel
def _connect(level: Level, groups: Array, unseen: Array, pieces: Array, queue: Array) -> float:
    indptr, indices, weights, _ = level
    head, tail, count, inside = 0, uint64(0), 0, 0.0
    for first in range(len(groups)):
        own = unseen[first]
        if own == _NONE:
            continue
        queue[tail], unseen[first] = first, _NONE
        tail += _ONE
        while uint64(head) < tail:
            v = queue[uint64(head)]
            head += 1
            pieces[v] = count
            for arc in range(uint64(indptr[v]), uint64(indptr[v + _ONE])):
                u = queue[tail] = indices[arc]
                new = uint64(unseen[u] == own)
                unseen[u] |= np.uint32(uint64(0) - new)
                tail += new
                inside += weight(weights, arc) * (groups[u] == own)
        count += 1
    return inside


def compact(labels: Array) -> int:
    """Renumber labels below `len(labels)` in place, from 0 by first node, and count them."""
    return _compact(labels, np.full(len(labels), _NONE))


@_kernel
def _compact(labels: Array, numbers: Array) -> int:
    count = 0
    for v in range(len(labels)):
        number = min(numbers[labels[v]], np.uint32(count))
        numbers[labels[v]] = number
        labels[v] = number
        count += number == count
    return count
