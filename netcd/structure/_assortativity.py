"""How edges join like with like: plain functions from a network and its nodes' values to a number.

`codes` give each node's category from 0, or -1 for none; `values` are numbers, or NaN for none.
An edge counts by its strength, and only if both its ends have a value. An undirected edge counts
once in each direction. A figure that is undefined is NaN.

Newman, Mixing patterns in networks (2003).
"""

import numpy as np
from scipy.sparse import csr_array

from netcd.core.network import Array, Network


def mixing_matrix(network: Network, codes: Array, at_target: Array | None = None) -> csr_array:
    """The strength of the edges from each category to each. Targets may have their own codes."""
    at_target = codes if at_target is None else at_target
    rows, columns, weights = _ends(network, codes, at_target, (codes >= 0) & (at_target >= 0))
    count = int(max(codes.max(), at_target.max(), 0)) + 1
    return csr_array((weights, (rows, columns)), shape=(count, count))


def categorical_assortativity(network: Network, codes: Array) -> float:
    """Modularity as a share of the most that it could be: (tr e - a.b) / (1 - a.b)."""
    within, expected = shares_within(network, codes)
    return (within - expected) / (1 - expected) if expected < 1 else np.nan


def partition_modularity(network: Network, codes: Array) -> float:
    """tr e - a.b; Leicht and Newman's, where directed."""
    within, expected = shares_within(network, codes)
    return within - expected


def ei_index(network: Network, codes: Array) -> float:
    """Krackhardt and Stern's (external - internal) / all."""
    return 1 - 2 * shares_within(network, codes)[0]


def shares_within(network: Network, codes: Array) -> tuple[float, float]:
    """The share of edges within categories, tr e, and that if ends were paired at random, a.b."""
    rows, columns, weights = _ends(network, codes, codes, codes >= 0)
    if not len(weights):
        return np.nan, np.nan
    out, into = (np.bincount(ends, weights, codes.max() + 1) for ends in (rows, columns))
    within = weights[rows == columns].sum() / weights.sum()
    return float(within), float((out / out.sum()) @ (into / into.sum()))


def numeric_assortativity(network: Network, values: Array, at_target: Array | None = None) -> float:
    """Pearson's correlation of the values at an edge's ends. Targets may have their own."""
    at_target = values if at_target is None else at_target
    x, y, weights = _ends(network, values, at_target, np.isfinite(values) & np.isfinite(at_target))
    if not len(weights) or x.min() == x.max() or y.min() == y.max():
        return np.nan
    shares = weights / weights.sum()
    x, y = x - shares @ x, y - shares @ y
    x, y = x / np.abs(x).max(), y / np.abs(y).max()  # so that no square overflows
    return float(np.clip(shares @ (x * y) / np.sqrt((shares @ x**2) * (shares @ y**2)), -1, 1))


def degree_assortativity(network: Network) -> float:
    """The correlation of the degrees at an edge's ends: out with in, where directed."""
    return numeric_assortativity(network, *degrees_at_ends(network))


def degrees_at_ends(network: Network) -> tuple[Array, Array]:
    """Each node's number of edges out and in. An undirected loop counts twice."""
    matrix = network.adjacency
    loops = 0 if network.directed else matrix.diagonal() != 0
    into = np.bincount(matrix.indices, minlength=network.node_count)
    return (np.diff(matrix.indptr) + loops).astype(float), (into + loops).astype(float)


def _ends(
    network: Network, at_source: Array, at_target: Array, known: Array
) -> tuple[Array, Array, Array]:
    """For each edge between known nodes, its source's value, its target's, and its strength."""
    edges = network.adjacency.tocoo()
    kept = slice(None) if known.all() else known[edges.row] & known[edges.col]
    return at_source[edges.row[kept]], at_target[edges.col[kept]], edges.data[kept]
