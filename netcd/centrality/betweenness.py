"""Betweenness centrality."""

import numpy as np

from netcd.centrality.folding import Blocks, Twins, can_fold
from netcd.centrality.searches import Searches, counts_hops
from netcd.method import method
from netcd.network import Array, Network
from netcd.results import NodeScores

_TASK = "Betweenness"


@method(weights="distance")
def betweenness(network: Network) -> NodeScores:
    """Rank nodes by how many shortest paths run through them.

    The score is the sum, over all pairs of other nodes, of the share of their shortest paths that
    pass the node. It is not normalised, and an undirected pair counts once. A strength w counts as
    a length of 1 / w, and path lengths that agree to 12 digits tie. The result is exact.

    Brandes, A faster algorithm for betweenness centrality (2001).
    """
    lengths = network.lengths
    if not can_fold(network):
        return NodeScores(network, _dependencies(Searches(lengths, directed=True)))
    blocks = Blocks.of(lengths)
    twins = Twins.of(blocks.lengths, blocks.mass, merge=counts_hops(lengths.data))
    scores = _dependencies(Searches.between(twins))
    scores = blocks.dependencies(twins.dependencies(scores))
    return NodeScores(network, scores if network.directed else scores / 2)


def _dependencies(searches: Searches) -> Array:
    """For each node, the sum over s and t of mass[s] mass[t] (its share of their paths)."""
    from netcd.kernels.hop_brandes import hop_dependencies
    from netcd.kernels.length_brandes import length_dependencies
    from netcd.kernels.vectors import LANES

    kernel = hop_dependencies if counts_hops(searches.job.lengths) else length_dependencies
    return searches.add_up(np.zeros(len(searches.place)), kernel, LANES, _TASK)[searches.place]
