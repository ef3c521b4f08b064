"""Joins the communities of a warm start whose border has gone.

Leiden moves nodes before it merges groups. From the two halves of what is now one community, those
moves carve a new border along chance gaps, and the search stays there. A split needs no such help,
since refinement takes each community apart.
"""

import numpy as np
from scipy.sparse import csr_array

from netcd.communities._partitions import pieces
from netcd.core.network import Array, Network

_MIXED = 0.5
"""Of the weight that two communities would have between them if their edges ignored the border."""


def fused(network: Network, start: Array, cold: Array) -> Array:
    """`start`, in which -1 is no community, with such communities under one label.

    Most members of both must lie in one group of `cold`, a partition found without a start. That
    alone is no evidence, since modularity pairs small communities for a few chance edges.
    """
    nodes = np.flatnonzero(start >= 0)
    _, labels, sizes = np.unique(start[nodes], return_inverse=True, return_counts=True)
    pairs, shared = np.unique(labels * len(cold) + cold[nodes], return_counts=True)
    label, group = np.divmod(pairs, len(cold))
    most = 2 * shared > sizes[label]
    homes = -1 - np.arange(len(sizes))
    homes[label[most]] = group[most]

    members = csr_array((np.ones(len(nodes)), (nodes, labels)), shape=(len(start), len(sizes)))
    ties = members.T @ network.adjacency.maximum(0) @ members
    ties = (ties + ties.T).tocoo()
    a, b, between, within = ties.row, ties.col, ties.data, ties.diagonal()
    of_a, of_b = within[a] + between, within[b] + between
    joined = (homes[a] == homes[b]) & (between * (of_a + of_b) >= _MIXED * of_a * of_b)
    together = pieces(csr_array((between[joined], (a[joined], b[joined])), shape=ties.shape))
    result = np.full(len(start), -1)
    result[nodes] = together[labels]
    return result
