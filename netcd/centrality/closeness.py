"""Closeness centrality."""

import numpy as np
from scipy.sparse import csr_array

from netcd.centrality.folding import Blocks, Twins, can_fold
from netcd.centrality.options import Direction
from netcd.centrality.searches import Searches, counts_hops
from netcd.method import method
from netcd.network import Array, Network
from netcd.results import NodeScores

_TASK = "Closeness"


@method(weights="distance")
def closeness(network: Network, *, direction: Direction = "in") -> NodeScores:
    """Rank nodes by how near they are to all others.

    The score is (r / S) (r / (n - 1)), where r other nodes can reach the node and their distances
    to it add up to S. On a connected network that is one over the mean distance; elsewhere the
    second factor keeps a small component from looking central. It is 0 if r is. A strength w
    counts as a length of 1 / w. The result is exact.

    Wasserman and Faust, Social Network Analysis (1994), section 5.2.
    """
    seen_as = network.undirected if direction == "both" else network
    if can_fold(seen_as):
        reached, distance = _folded_sums(seen_as.lengths)
    else:
        lengths = network.lengths if direction == "in" else network.lengths.T.tocsr()
        reached, distance = Searches(lengths, directed=True).distance_sums(_TASK)
    nearness = np.divide(reached, distance, out=np.zeros(len(reached)), where=reached > 0)
    return NodeScores(network, nearness * reached / max(network.node_count - 1, 1))


def _folded_sums(lengths: csr_array) -> tuple[Array, Array]:
    """For each node, the number of others in reach and the sum of their distances."""
    blocks = Blocks.of(lengths)
    twins = Twins.of(blocks.lengths, blocks.mass, merge=counts_hops(lengths.data))
    _, sums = Searches.between(twins).distance_sums(_TASK)
    return blocks.component_size - 1, blocks.distance_sums(twins.distance_sums(sums))
