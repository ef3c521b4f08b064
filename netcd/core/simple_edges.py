"""The simple graph under a network: no direction, weights, self-loops or parallel edges."""

import numpy as np
from scipy.sparse import csr_array

from netcd.core.network import Network


def simple_adjacency(network: Network) -> csr_array:
    """Symmetric and True for each edge, with the columns of each row in order."""
    apart = network.sources != network.targets
    ends = np.stack([network.sources[apart], network.targets[apart]]).astype(np.int32)
    places = ends.ravel(), ends[::-1].ravel()
    return csr_array((np.ones(ends.size, bool), places), shape=(network.node_count,) * 2)
