"""A network that layouts and community methods accept, for the pictures that need those."""

import numpy as np

from netcd.core.network import Network
from netcd.results.links import Links


def unsigned(network: Network) -> Network:
    """Without its weights if some are negative."""
    signed = network.weighted and (network.merged.data < 0).any()
    return unweighted(network) if signed else network


def unweighted(network: Network) -> Network:
    ends, ones = (network.sources, network.targets), np.ones(network.edge_count)
    return Links(network, *ends, ones, symmetric=not network.directed).to_network()
