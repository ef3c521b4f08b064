"""The pairs that a similarity compares: nodes of one label, whether or not an edge joins them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from netcd.core.network import Array, Network
from netcd.features.node_sets import nodes_among
from netcd.links._candidates import names_nodes
from netcd.links._scorer import Eligible
from netcd.links._steps import sides_of


@dataclass(frozen=True)
class Peers:
    usual: Array
    """A mask of the sources, if the request names no nodes."""

    def sources(self, network: Network, candidates: Sequence[str]) -> Array:
        """A mask. Named candidates are compared with the nodes of their own labels."""
        if not names_nodes(candidates):
            return self.usual
        kind = sides_of(network)
        return np.isin(kind, kind[nodes_among(network, candidates)])

    def eligible(self, network: Network, candidates: Sequence[str]) -> Eligible:
        kind = sides_of(network)
        alike = np.equal.outer(np.arange(kind[-1] + 1), kind) | names_nodes(candidates)
        targets = alike & nodes_among(network, candidates)
        return Eligible(kind, targets, network.excluded_pairs.sorted_indices())
