"""Sets of nodes that hold an eigenvector near either end of the spectrum.

A large network has thousands of eigenvalues at each end, too many and too close to compute one by
one. A polynomial filter keeps them all, mixed at random. Where one eigenvector outweighs the
others, the nodes' rows in the mixtures are parallel, so joining the most parallel first finds them.
"""

from collections.abc import Iterator
from typing import Literal

import numpy as np
from scipy.sparse import csr_array, eye_array, triu

from netcd.network import Array
from netcd.structure.modes import Candidate

End = Literal["low", "high"]

_MIXTURES = 12
_FILTER_DEGREE = 16
_LEAST_RATIO = 3
_LEAST_SIZE = 3
_ROUNDING = 1e-12


def at_end(
    ties: csr_array, degrees: Array, room: Array, end: End, tried: int, seed: int
) -> Iterator[Candidate]:
    """Candidates in N, best first, from the `tried` sets that a walk is slowest to leave.

    `room` is, for each node, the most nodes that a set with it may have. A set's score is the
    second distance from the end over the first, among the eigenvalues of its rows and columns:
    how much sooner a walk mixes in it than leaves it. At the low end that is times its density.
    """
    sign = 1 if end == "low" else -1
    order, starts, sizes = _nested_sets(_unlikeness(ties, sign, seed), room)
    ordered = ties[order][:, order]
    staying = _staying(ordered, np.sqrt(degrees[order]), starts, sizes, sign)
    scored = []
    for index in np.argsort(-staying, kind="stable")[:tried]:
        span = slice(starts[index], starts[index] + sizes[index])
        block = ordered[span, span].toarray()
        values = np.linalg.eigvalsh(block)
        # A two-sided set has an eigenvalue at each end, and belongs to the high one.
        two_sided = 1 + values[0] <= 2 * (1 - values[-1]) + _ROUNDING
        first, second = np.sort(1 - sign * values)[:2]
        ratio = second / max(first, _ROUNDING)
        if two_sided == (end == "high") and ratio >= _LEAST_RATIO:
            density = 1 if two_sided else np.mean(block[np.triu_indices_from(block, 1)] > 0)
            scored.append((float(f"{ratio * density:.9g}"), order[span]))
    for score, members in sorted(scored, key=lambda pair: (-pair[0], pair[1].min())):
        guess = np.linalg.eigh(sign * ties[members][:, members].toarray())[1][:, -1]
        yield Candidate(members, score, members, guess)


def _unlikeness(ties: csr_array, sign: int, seed: int) -> csr_array:
    """For each tie, how far from parallel its ends are in ((I + sign N) / 2)^degree times noise."""
    step = csr_array((eye_array(ties.shape[0]) + sign * ties) / 2)
    mixtures = np.random.default_rng(seed).standard_normal((ties.shape[0], _MIXTURES))
    for _ in range(_FILTER_DEGREE):
        mixtures = step @ mixtures
    mixtures /= np.maximum(np.linalg.norm(mixtures, axis=1, keepdims=True), 1e-300)
    rows, columns = triu(ties, 1).coords
    apart = np.full(len(rows), 1e-300)  # a stored 0 would be no tie
    for mixture in np.ascontiguousarray(mixtures.T):
        apart += (mixture[rows] - sign * mixture[columns]) ** 2
    return csr_array((apart, (rows, columns)), shape=ties.shape)


def _nested_sets(unlikeness: csr_array, room: Array) -> tuple[Array, Array, Array]:
    """Single-link clusters: an order of the nodes, and the start and size of each cluster in it."""
    from scipy.sparse.csgraph import minimum_spanning_tree

    tree = minimum_spanning_tree(unlikeness).tocoo()
    links = np.argsort(tree.data, kind="stable")
    clusters, limits = [[node] for node in range(len(room))], room.tolist()
    firsts, sizes = [], []
    for u, v in zip(tree.row[links].tolist(), tree.col[links].tolist(), strict=True):
        larger, smaller = clusters[u], clusters[v]
        if len(larger) + len(smaller) > limits[u]:
            continue
        if len(larger) < len(smaller):
            larger, smaller = smaller, larger
        larger += smaller
        for node in smaller:
            clusters[node] = larger
        if len(larger) >= _LEAST_SIZE:
            firsts.append(larger[0])
            sizes.append(len(larger))
    order = np.array([v for u, cluster in enumerate(clusters) if cluster[0] == u for v in cluster])
    return order, np.argsort(order)[firsts], np.array(sizes, np.int64)


def _staying(ordered: csr_array, roots: Array, starts: Array, sizes: Array, sign: int) -> Array:
    """For each run of nodes, the chance that a step from it stays in it: 1 - conductance.

    At the high end, each step counts as if it crossed between two sides, which a loop cannot.
    """
    n, widest = len(roots), sizes.max(initial=0)
    near = triu(ordered, 1).tocoo()
    strengths = 2 * near.data * roots[near.row] * roots[near.col]
    by_reach = csr_array((strengths, (near.col - near.row, near.col)), shape=(n, n))
    backward = sign * ordered.diagonal() * roots**2  # from each node to the rest of its run
    inside, volume, staying = np.zeros(n), np.zeros(n), np.zeros(len(starts))
    for reach in range(widest):
        row = slice(*by_reach.indptr[reach : reach + 2])
        backward[by_reach.indices[row]] += by_reach.data[row]
        inside[: n - reach] += backward[reach:]
        volume[: n - reach] += roots[reach:] ** 2
        complete = sizes == reach + 1
        staying[complete] = inside[starts[complete]] / volume[starts[complete]]
    return staying
