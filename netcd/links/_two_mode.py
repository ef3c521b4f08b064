"""Walks on a two-mode network, such as viewers and films."""

from netcd.core.network import Network
from netcd.core.two_mode import starting_side


def as_walked(network: Network) -> Network:
    """Between two sides walks ignore direction, or they would all end after a step."""
    two_mode = network.directed and starting_side(network) is not None
    return network.undirected if two_mode else network
