"""PageRank."""

import math
from typing import Annotated

import numpy as np

from netcd.centrality.options import MaxIterations, Tolerance
from netcd.centrality.triangular import Triangular, rows_of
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
    """Rank nodes by the share of its time that a random walker spends at them.

    The walker follows an edge, chosen in proportion to its strength, or else jumps to any node
    evenly, as it always does from a dead end. Scores sum to 1. The residual bounds how far one
    more step would move them in all, and their errors add up to about residual / (1 - damping)
    at most.

    Brin and Page, The anatomy of a large-scale hypertextual Web search engine (1998).
    """
    n = network.node_count
    jumps = np.ones(n)
    if 1 + damping == 1:
        return NodeScores(network, jumps / n, convergence=Convergence(True, 0, 0.0))

    # The scores are proportional to the y with y = jumps + damping A' (y / out), dead ends or not
    # (Del Corso et al., 2005). Solving for x = damping y / out needs no weights where A has none.
    indptr, indices, weights = rows_of(network.transpose)
    out = np.where(network.out_degrees > 0, network.out_degrees, 1)
    if len(weights):
        weights, out = weights / out.take(indices), np.ones(n)
    rows = indptr, indices, weights
    if network.directed:
        form, relaxation = Triangular.of(rows), 1.0
    else:
        # Over-relaxation is safe on a symmetric system, and this is Young's factor for it.
        form, relaxation = Triangular.whole(rows), 2 / (1 + math.sqrt(1 - damping**2))
    diagonal = out[form.order] / damping
    x, sweeps, residual = form.solve(
        diagonal, jumps[form.order], tol, max_iterations, relaxation=relaxation
    )
    scores = form.restored(np.abs(x) * diagonal)
    convergence = Convergence(residual <= tol, sweeps, residual)
    return NodeScores(network, scores / scores.sum(), convergence=convergence)
