"""The largest dot products of 32 vectors at once, with targets in order of falling length.

No product exceeds that of the lengths, so a search ends where the targets get too short.

Teflioudi, Gemulla and Mykytiuk, LEMP: fast retrieval of large entries in a matrix product (2015).
"""

import numpy as np

from netcd.kernels.compiling import kernel
from netcd.kernels.csr import Array
from netcd.kernels.inlining import inner
from netcd.kernels.simd import below, load, spread, store

_SLACK = 1e-9
"""More than rounding can add to a product."""


@kernel(_nrt=False, error_model="numpy")
def find_best(
    targets: tuple[Array, Array, Array],
    groups: tuple[Array, Array, Array],
    eligible: tuple[Array, Array, Array, Array],
    noise: float,
    sources: Array,
    lanes: tuple[Array, Array],
    found: tuple[Array, Array],
) -> None:
    """Keeps each row of `found` in order. Its scores start at the floor, and its nodes at -1.

    `targets` has nodes, vectors and lengths. A pair counts if its nodes agree in the first of the
    `groups`, and the source's second is the target's third. `lanes` has the sources' vectors, and
    three rows: their lengths, the products to beat, and room. Products below `noise` count as 0.
    """
    nodes, vectors, lengths = targets
    parts, wanted, sides = groups
    kind, allowed, known_starts, known = eligible
    columns, state = lanes
    best, scores = found
    last = best.shape[1] - 1
    for i in range(len(nodes)):
        bars = load(state, 1)
        if not below(bars, load(state, 0) * (lengths[i] * (1 + _SLACK))):
            return
        sums = spread(0.0)
        for j in range(vectors.shape[1]):
            sums = sums + load(columns, j) * vectors[i, j]
        ahead = below(bars, sums)
        if not ahead:
            continue
        store(state, 2, sums)
        t = nodes[i]
        for lane, s in enumerate(sources):
            if not (ahead >> lane) & 1 or s == t or parts[s] != parts[t] or wanted[s] != sides[t]:
                continue
            score = 0.0 if abs(state[2, lane]) < noise else _rounded(state[2, lane])
            if not (
                allowed[kind[s], t] and _before(score, t, scores[lane, last], best[lane, last])
            ):
                continue
            if _holds(known[known_starts[s] : known_starts[s + 1]], t):
                continue
            hole = last
            while hole and _before(score, t, scores[lane, hole - 1], best[lane, hole - 1]):
                best[lane, hole], scores[lane, hole] = best[lane, hole - 1], scores[lane, hole - 1]
                hole -= 1
            best[lane, hole], scores[lane, hole] = t, score
            if best[lane, last] >= 0:
                bar = scores[lane, last]
                state[1, lane] = bar - _SLACK * abs(bar) - (noise if bar == 0 else 0.0)


@inner
def _before(score: float, node: int, other_score: float, other: int) -> bool:
    return score > other_score or (score == other_score and node < other)


@inner
def _holds(ascending: Array, node: int) -> bool:
    low, high = 0, len(ascending)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if ascending[middle] < node else (low, middle)
    return low < len(ascending) and ascending[low] == node


@inner
def _rounded(value: float) -> float:
    """As `linalg.operators.rounded`."""
    return np.int64((np.float64(value).view(np.int64) + (1 << 19)) & (-1 << 20)).view(np.float64)
