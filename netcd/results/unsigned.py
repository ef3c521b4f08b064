"""A network that layouts and community methods accept, for the pictures that need those."""

import numpy as np

from netcd.core.network import Network
from netcd.results.links import Links


def unweighted(network: Network) -> Network:
    ends, ones = (network.sources, network.targets), np.ones(network.edge_count)
    return Links(network, *ends, ones, symmetric=not network.directed).to_network()
