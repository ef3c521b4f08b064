"""Single-node moves under the degree-corrected block model, with the number of blocks fixed.

An undirected network has one side, and a directed one two: outgoing and incoming edges.
"""

import math
from typing import NamedTuple

import numpy as np
from numba import uint64

from netcd.kernels.compiling import kernel
from netcd.kernels.csr import Arcs, Array
from netcd.kernels.inlining import inner

_LOG_2 = math.log(2)
_UNLIKELY = -20.0
"""A block whose gain lies this far below the best is never drawn."""


class Blocks(NamedTuple):
    labels: Array
    counts: Array
    """At [side, t, s], the arcs on that side of the nodes of block s whose far ends are in t."""
    totals: Array
    """At [side, s], their sum over t."""
    sizes: Array


@kernel(_nrt=False, error_model="numpy")
def sweep(
    arcs: Arcs,
    blocks: Blocks,
    log_factorial: Array,
    draws: Array,
    room: tuple[Array, Array, Array],
) -> int:
    """Moves each node to its best block, or with `draws` to one drawn from the posterior.

    Row `side * n + v` of `arcs` has the neighbours of v. No block is emptied. Counts the moves.
    """
    indptr, indices = arcs
    labels, counts, totals, sizes = blocks
    links, touched, gains = room
    n, sides, k, moved = len(labels), len(counts), len(sizes), 0
    for v in range(n):
        own, found = labels[v], 0
        if sizes[own] == 1:
            continue
        for side in range(sides):
            for arc in range(indptr[side * n + v], indptr[side * n + v + 1]):
                t = labels[indices[arc]]
                touched[found] = t
                found += links[0, t] + links[1, t] == 0
                links[side, t] += 1
        _add(blocks, links, touched, found, own, -1)
        for s in range(k):
            gains[s] = _rise(log_factorial, sizes[s], 1)
        for side in range(sides):
            degree = indptr[side * n + v + 1] - indptr[side * n + v]
            for s in range(k):
                gains[s] -= _rise(log_factorial, totals[side, s], degree)
            for at in range(found):
                t = touched[at]
                more = links[side, t]
                if more:
                    kept = gains[t]
                    for other in range(uint64(k)):
                        gains[other] += _rise(log_factorial, counts[side, t, other], more)
                    gains[t] = kept
        for at in range(found):
            t = touched[at]
            more = links[0, t] + links[1, t]
            if sides == 2:
                gains[t] += _rise(log_factorial, counts[0, t, t], more)
            else:
                gains[t] += _rise(log_factorial, counts[0, t, t] >> 1, more) + more * _LOG_2
        best, most = own, gains[own] + 1e-7
        for s in range(k):
            if gains[s] > most:
                best, most = s, gains[s]
        if len(draws):
            total = 0.0
            for s in range(k):
                if gains[s] - most > _UNLIKELY:
                    total += np.exp(gains[s] - most)
                gains[s] = total
            best = 0
            while best < k - 1 and gains[best] <= draws[v] * total:
                best += 1
        _add(blocks, links, touched, found, best, 1)
        labels[v] = best
        moved += best != own
        for at in range(found):
            links[0, touched[at]] = links[1, touched[at]] = 0
    return moved


@inner
def _rise(log_factorial: Array, count: int, more: int) -> float:
    return log_factorial[uint64(count + more)] - log_factorial[uint64(count)]


@inner
def _add(blocks: Blocks, links: Array, touched: Array, found: int, s: int, sign: int) -> None:
    _, counts, totals, sizes = blocks
    sizes[s] += sign
    for side in range(len(counts)):
        for at in range(found):
            t = touched[at]
            counts[side, t, s] += sign * links[side, t]
            counts[len(counts) - 1 - side, s, t] += sign * links[side, t]
            totals[side, s] += sign * links[side, t]
