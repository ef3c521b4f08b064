"""The largest entries in rows of (I - S)^-1, estimated in a bounded number of steps for each.

Andersen, Chung and Lang, Local graph partitioning using PageRank vectors (2006).
"""

from typing import NamedTuple

import numpy as np
from numba import int64, uint64

from netcd.kernels.compiling import kernel
from netcd.kernels.csr import Array, Rows
from netcd.kernels.inlining import inner
from netcd.kernels.top_k import keep_best

_ONE = np.uint64(1)
_NEGLIGIBLE = 1e-100
_FALL = 0.3
"""A round pushes the nodes that would send at least this share of what the first of them would."""


class Steps(NamedTuple):
    """The matrix S, whose weights are all stored."""

    onward: Rows
    inward: Rows
    mean_step: Array
    """The mean of each row's entries."""
    leaving: Array
    arriving: Array
    """`leaving[s] * arriving[t]` stands for the walks of two steps and more."""
    degrees: Array
    """Unless empty, an entry counts `1 + degrees[s] / degrees[t]` times."""


@kernel(_nrt=False, error_model="numpy")
def find_best(
    steps: Steps,
    room: tuple[Array, Array, Array, Array, Array],
    sources: Array,
    k: int,
    effort: int,
    eligible: tuple[Array, Array, Array, Array],
    found: tuple[Array, Array],
) -> None:
    """Fills row i of `found` with k targets of source i and their scores, in no order."""
    kind, allowed, known_starts, known = eligible
    sums, residuals, listed, shortlist, rough = room
    starts, ends, weights = steps.inward
    for i, s in enumerate(sources):
        count = _push_from(steps, sums, residuals, listed, s, effort)
        far = 0.0
        for v in listed[:count]:
            far += residuals[v] * steps.leaving[v]
        for t in listed[:count]:
            sums[t] = (sums[t] + far * steps.arriving[t]) * _factor(steps, s, t)
        sums[s] = 0
        for arc in range(known_starts[s], known_starts[s + _ONE]):
            sums[known[arc]] = 0
        size = keep_best(sums, listed[:count], False, allowed[kind[s]], k, shortlist, rough)
        for j in range(size):  # one step more, for these targets alone
            t, last = shortlist[j], 0.0
            for arc in range(starts[t], starts[t + _ONE]):
                last += residuals[ends[arc]] * weights[arc]
            found[0][i, j], found[1][i, j] = t, rough[j] + last * _factor(steps, s, t)
        for v in listed[:count]:
            residuals[v] = 0


@inner
def _push_from(
    steps: Steps, sums: Array, residuals: Array, listed: Array, s: int, effort: int
) -> int:
    """Takes all walks of two steps, and `effort` steps more. Returns how many nodes it listed."""
    starts, ends, weights = steps.onward
    sums[s], residuals[s], listed[0] = 1.0, 1.0, s
    count, rounds, left = uint64(1), 0, effort
    while left > 0:
        bar, reached = 0.0, count
        if rounds > 1:
            for v in listed[:reached]:
                bar = max(bar, _FALL * residuals[v] * steps.mean_step[v])
            left -= 1 + int64(reached) // 4
            if bar < _NEGLIGIBLE:
                break
        for v in listed[:reached]:
            amount = residuals[v]
            if amount * steps.mean_step[v] > bar and left > 0:
                residuals[v] = 0
                for arc in range(uint64(starts[v]), uint64(starts[v + _ONE])):
                    t, term = ends[arc], amount * weights[arc]
                    listed[count] = t
                    count += uint64((sums[t] == 0) & (term > 0))
                    sums[t] += term
                    residuals[t] += term
                if rounds > 1:
                    left -= int64(starts[v + _ONE] - starts[v])
        rounds += 1
    return count


@inner
def _factor(steps: Steps, s: int, t: int) -> float:
    return 1 + steps.degrees[s] / steps.degrees[t] if len(steps.degrees) else 1.0
