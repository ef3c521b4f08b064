"""A partition into blocks, with the edges between each two."""

import numpy as np
from scipy.sparse import csr_array

from netcd.core.network import Array, Network
from netcd.results.nodes import Partition


class BlockModel(Partition):
    """A block number for each node."""

    _key_figures = ("communities", "bits_saved", "modularity")

    @property
    def matrix(self) -> Array:
        """The pairs joined from each block to each, with the blocks in order of number.

        Loops do not count. In an undirected network, an edge inside a block counts twice.
        """
        numbers, blocks = np.unique_inverse(self.values)
        (sources, targets), k = edge_pattern(self.network).nonzero(), len(numbers)
        return np.bincount(blocks[sources] * k + blocks[targets], minlength=k * k).reshape(k, k)


def edge_pattern(network: Network) -> csr_array:
    """True for each pair of different nodes that an edge joins, whatever its weight."""
    kept = network.sources != network.targets
    ends = network.sources[kept], network.targets[kept]
    edges = csr_array((np.ones(len(ends[0]), bool), ends), shape=(network.node_count,) * 2)
    return edges if network.directed else edges + edges.T
