"""Eigenvector centrality."""

import logging

import numpy as np

from netcd.centrality.options import Direction, MaxIterations, Tolerance
from netcd.centrality.triangular import Triangular, rows_of
from netcd.errors import UndefinedError
from netcd.method import method
from netcd.network import Array, Network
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
    """Rank nodes by how central their neighbours are.

    A node's score is proportional to the sum of the scores of those that point to it. Scores are
    not negative and have length 1. The residual is the length of A x / eigenvalue - x.

    On a network that is not strongly connected, only the component with the largest eigenvalue
    and the nodes that it reaches score above 0, and a warning says so. Components that tie are
    blended as iteration from equal scores would blend them. Without a cycle there is no answer.

    Bonacich, Factoring and weighting approaches to status scores and clique identification (1972).
    """
    from netcd.centrality.dominant import dominant

    ties = network.undirected if direction == "both" else network
    indptr, indices, weights = rows_of(ties.transpose if direction == "in" else ties.adjacency)
    if not len(indices):
        raise UndefinedError(
            "Eigenvector centrality is not defined on a network with no edges, which has no cycle.",
            "Degree and PageRank are defined on any network.",
        )
    # Weights are brought near 1, so that their squares neither overflow nor vanish.
    unit = float(weights.max()) if len(weights) else 1.0
    rows = indptr, indices, weights / unit
    form = Triangular.of(rows)
    if not len(form.inner[1]):
        raise UndefinedError(
            "Eigenvector centrality is not defined on an acyclic network: every eigenvalue is 0.",
            "PageRank suits such a network, or ignore direction with --undirected.",
        )

    pair, leaders = dominant(rows, form, tol, max_iterations, symmetric=not ties.directed)
    if form.count > 1:
        _warn_of_components(ties.directed, form.count, leaders, pair.vector)
    convergence = Convergence(pair.residual <= tol, pair.steps, pair.residual)
    details = {"eigenvalue": pair.value * unit}
    return NodeScores(network, pair.vector, convergence=convergence, details=details)


def _warn_of_components(directed: bool, count: int, leaders: int, scores: Array) -> None:
    shape = "strongly connected" if directed else "connected"
    effects = [f"{leaders:,} of them tie for the largest eigenvalue"] if leaders > 1 else []
    if zeros := np.count_nonzero(scores == 0):
        effects.append(f"eigenvector centrality is 0 for {zeros:,} of {len(scores):,} nodes")
    log.warning(
        "The network is not %s (%s components): %s. PageRank suits such a network.",
        shape,
        f"{count:,}",
        ", and ".join(effects) or "eigenvector centrality all flows from one of them",
    )
