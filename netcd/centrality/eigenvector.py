"""Eigenvector centrality."""

import logging

import numpy as np
from scipy.sparse.csgraph import connected_components

from netcd.centrality.options import Direction, MaxIterations, Tolerance
from netcd.errors import UndefinedError
from netcd.method import method
from netcd.network import Network
from netcd.results import Convergence, NodeScores

log = logging.getLogger(__name__)


@method(weights="strength")
def eigenvector(
    network: Network,
    *,
    direction: Direction = "in",
    tol: Tolerance = 1e-10,
    max_iterations: MaxIterations = 10_000,
) -> NodeScores:
    """Rank nodes by how central their neighbours are."""
    seen = network.undirected if direction == "both" else network
    matrix = seen.transpose if direction == "in" else seen.adjacency
    n = network.node_count
    count, _ = connected_components(matrix, connection="strong")
    if count == n and not matrix.diagonal().any():
        raise UndefinedError(
            "Eigenvector centrality is not defined on an acyclic network: every eigenvalue is 0.",
            "PageRank suits such a network.",
        )
    if count > 1:
        log.warning("The network is disconnected: it has %d components.", count)
    scores, steps, residual, value = np.full(n, n**-0.5), 0, np.inf, 0.0
    while residual >= tol and steps < max_iterations:
        image = matrix @ scores
        value = float(np.sqrt(np.square(image).sum()))
        residual = float(np.sqrt(np.square(image / value - scores).sum()))
        scores = image / value + scores / 4
        scores, steps = scores / np.sqrt(np.square(scores).sum()), steps + 1
    convergence = Convergence(residual < tol, steps, residual)
    return NodeScores(network, scores, convergence=convergence, details={"eigenvalue": value})
