"""Degree centrality."""

import numpy as np

from netcd.centrality.options import Direction
from netcd.method import method
from netcd.network import Network
from netcd.results import NodeScores


@method(weights="signed")
def degree(network: Network, *, direction: Direction = "both") -> NodeScores:
    """Rank nodes by how many ties they have.

    With weights the score is the node's strength: the sum of its ties' weights, which may be
    negative. A distance d counts as a strength of 1 / d. A loop adds 2, as it has two ends.

    Freeman, Centrality in social networks: conceptual clarification (1978).
    """
    if direction == "out" or not network.directed:
        totals = network.out_degrees
    elif direction == "in":
        totals = network.in_degrees
    else:
        totals = network.in_degrees + network.out_degrees
    counts = network.parallel in ("merge", "count")
    return NodeScores(network, totals.astype(np.int64 if counts else np.float64))
