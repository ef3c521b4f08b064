"""Burt's constraint and effective size."""

import logging

import numpy as np

from netcd.centrality._ties import Ties, reciprocals
from netcd.core.network import Array, Network
from netcd.method import method
from netcd.results import NodeScores

log = logging.getLogger(__name__)


@method(weights="strength")
def constraint(network: Network) -> NodeScores:
    """Burt's constraint: low for a broker, whose contacts are not tied to each other.

    The score of i is the sum over its neighbours j of (p_ij + sum_q p_iq p_qj)^2, where p_ij is
    the share of i's strength that its tie to j has. Edges in both directions add up, and self-loops
    are ignored. The lowest score comes first and has rank 1. An isolated node has no score.

    >>> network = netcd.from_networkx(nx.star_graph(4))
    >>> netcd.centrality.constraint(network).values.tolist()
    [0.25, 1.0, 1.0, 1.0, 1.0]

    Burt, Structural Holes (1992).
    """
    ties = Ties.of(network)
    weights = ties.up + ties.down
    per_strength = reciprocals(ties.sums(weights, weights))
    # p_ij + sum_q p_iq p_qj = (w_ij + sum_q w_iq w_qj / s_q) / s_i, whose numerator is symmetric.
    squares = (weights + _indirect(ties, weights, per_strength)) ** 2
    return NodeScores(network, ties.sums(squares, squares) * per_strength**2, lowest_first=True)


@method(weights="strength")
def effective_size(network: Network) -> NodeScores:
    """Burt's effective size: the number of a node's contacts that are not redundant.

    The score of i is the sum over its neighbours j of 1 - sum_q p_iq m_jq, where p_iq is the share
    of i's strength that its tie to q has, and m_jq is j's tie to q over j's strongest. Without
    weights or direction, that is the degree less the mean degree among the neighbours. Edges in
    both directions add up, and self-loops are ignored. An isolated node has no score.

    >>> network = netcd.from_networkx(nx.lollipop_graph(3, 1))
    >>> netcd.centrality.effective_size(network).values.round(3).tolist()
    [1.0, 1.0, 2.333, 1.0]

    Burt, Structural Holes (1992).
    """
    ties = Ties.of(network)
    weights, strongest = ties.up + ties.down, np.zeros(network.node_count)
    for ends in (ties.tails, ties.heads):
        np.maximum.at(strongest, ends, weights)
    shared = _indirect(ties, weights, np.ones(network.node_count))
    redundant = ties.sums(shared / strongest[ties.heads], shared / strongest[ties.tails])
    per_strength = reciprocals(ties.sums(weights, weights))
    return NodeScores(network, ties.graph.neighbours - redundant * per_strength)


def _indirect(ties: Ties, weights: Array, through: Array) -> Array:
    from netcd.kernels.structure.brokers import indirect_ties

    totals = ties.over_triangles(indirect_ties, weights, through)
    if not totals.any():
        log.warning(
            "The network has no triangles, so these scores only reflect each node's own edges. "
            "If it has two modes, project it onto one."
        )
    return totals
