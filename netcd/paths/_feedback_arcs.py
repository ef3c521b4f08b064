"""Few arcs without which a network has no cycle: those that run against a good order of nodes."""

import numpy as np

from netcd.core.network import Array

_ROUNDS = 30


def feedback_arcs(tails: Array, heads: Array) -> Array:
    """A mask. The order is that of Eades, Lin and Smyth (1993), improved by moving single nodes."""
    import igraph

    nodes, ends = np.unique(np.column_stack([tails, heads]), return_inverse=True)
    tails, heads = ends.reshape(-1, 2).T
    graph = igraph.Graph(len(nodes), directed=True)
    graph.add_edges(ends.reshape(-1, 2))
    graph.delete_edges(graph.feedback_arc_set(method="eades"))
    place = np.argsort(graph.topological_sorting())
    best: Array = place[tails] > place[heads]
    for _ in range(_ROUNDS):
        place = _moved(place, tails, heads)
        best = min(best, place[tails] > place[heads], key=np.count_nonzero)
    return best


def _moved(place: Array, tails: Array, heads: Array) -> Array:
    """Each node goes next to the neighbour at which fewest of its arcs run backwards."""
    n = len(place)
    # Sorted by node, then by the neighbour's place. The last bit marks an arc that leaves the node.
    keys = np.sort(np.r_[(tails * n + place[heads]) * 2 + 1, (heads * n + place[tails]) * 2])
    node, beside, leaves = keys // (2 * n), keys // 2 % n, keys % 2
    first = np.searchsorted(node, np.arange(n))
    # Passing a head turns an arc backwards, and passing a tail turns one forwards.
    change = 2 * leaves - 1
    after = change.cumsum()
    after -= (after - change)[first][node]
    least = np.minimum(np.minimum.reduceat(after, first), 0)
    wanted = beside[first] - 0.5
    at = np.flatnonzero(after == least[node])
    moving, earliest = np.unique(node[at], return_index=True)
    wanted[moving] = beside[at[earliest]] + 0.5
    return np.argsort(np.lexsort((place, (wanted + place) / 2)))
