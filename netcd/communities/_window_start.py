"""What of the earlier communities a window's search starts from.

Inertia should damp noise and hide no change. So the earlier communities are first checked against
the window's edges, and against `cold`, a partition that was found without a start.
"""

import numpy as np
from scipy.sparse import csr_array

from netcd.communities._partitions import pieces
from netcd.core.network import Array, Network

_MIXED = 0.5
"""Of the weight that two communities would have between them if their edges ignored the border."""


def starting_groups(network: Network, last: Array, cold: Array) -> Array:
    """A label for each node. Here and in `last`, -1 stands for none.

    A community is left out unless most of its members lie in one cold group, its home, and so is
    a member with no edge to another. Inertia would keep such remnants as communities of their own.
    """
    ties = network.adjacency.maximum(0)
    ties = (ties + ties.T).tocoo()
    known = last >= 0
    ids, labels, sizes = np.unique(last, return_inverse=True, return_counts=True)
    pairs, shared = np.unique((labels * len(cold) + cold)[known], return_counts=True)
    label, group = np.divmod(pairs, len(cold))
    most = 2 * shared > sizes[label]
    homes = np.full(len(ids), -1)
    homes[label[most]] = group[most]

    attached = np.zeros(len(last), np.bool_)
    attached[ties.row[(last[ties.row] == last[ties.col]) & (ties.row != ties.col)]] = True
    kept = np.flatnonzero(attached & (homes[labels] >= 0))
    members = csr_array((np.ones(len(kept)), (kept, labels[kept])), shape=(len(last), len(ids)))
    start = np.full(len(last), -1)
    start[kept] = _fused(members.T @ ties @ members, homes)[labels[kept]]
    return start


def _fused(ties: csr_array, homes: Array) -> Array:
    """One label for communities that share a home and have no border left.

    Leiden moves nodes before it merges groups, so from two halves of one community it would carve
    a new border along chance gaps. A home alone is no evidence, since modularity pairs small
    communities for a few chance edges.
    """
    pairs, within = ties.tocoo(), ties.diagonal()
    a, b, between = pairs.row, pairs.col, pairs.data
    of_a, of_b = within[a] + between, within[b] + between
    joined = (homes[a] == homes[b]) & (between * (of_a + of_b) >= _MIXED * of_a * of_b)
    return pieces(csr_array((between[joined], (a[joined], b[joined])), shape=ties.shape))
