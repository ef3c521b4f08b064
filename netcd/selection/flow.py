"""Which way influence runs."""

from scipy.sparse import csr_array

from netcd.network import Network


def influences(network: Network, flow: str) -> csr_array:
    """Strengths from the node that influences, in the row, to the one that is influenced."""
    if flow == "both":
        return network.undirected.adjacency
    return network.adjacency if flow == "with" else network.transpose


def influenced_by(network: Network, flow: str) -> csr_array:
    """The transpose of `influences`."""
    return influences(network, {"with": "against", "against": "with"}.get(flow, flow))
