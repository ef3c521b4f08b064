"""PageRank."""

from typing import Annotated

import numpy as np

from netcd.centrality.options import MaxIterations, Tolerance
from netcd.method import method
from netcd.network import Network
from netcd.parameters import Help
from netcd.results import Convergence, NodeScores

Damping = Annotated[
    float,
    Help("The chance that the walker follows an edge and does not jump.", at_least=0, below=1),
]


@method(weights="strength")
def pagerank(
    network: Network,
    *,
    damping: Damping = 0.85,
    tol: Tolerance = 1e-10,
    max_iterations: MaxIterations = 10_000,
) -> NodeScores:
    """Rank nodes by the share of its time that a random walker spends at them."""
    n, out = network.node_count, network.out_degrees
    share = np.divide(damping, out, out=np.zeros(n), where=out > 0)
    scores, steps, residual = np.full(n, 1 / n), 0, np.inf
    while residual >= tol and steps < max_iterations:
        walked = network.transpose @ (scores * share)
        walked += (1 - walked.sum()) / n
        scores, steps, residual = walked, steps + 1, float(np.abs(walked - scores).sum())
    return NodeScores(network, scores, convergence=Convergence(residual < tol, steps, residual))
