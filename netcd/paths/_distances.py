"""Distances from a set of nodes."""

import logging
from typing import Annotated, Literal

import numpy as np

from netcd.core.method_facts import Facts
from netcd.core.network import Network
from netcd.core.parameters import Help
from netcd.mentions import arg
from netcd.method import method
from netcd.paths._options import From, Reciprocal, edge_length, ends_of
from netcd.results.paths import Distances

log = logging.getLogger(__name__)

Direction = Annotated[
    Literal["in", "out", "both"],
    Help("In a directed network: go along the edges (out), against them (in) or either way."),
]


@Facts(table=("Distances", "Each node with its nearest start. Those out of reach come last."))
@method(weights="distance")
def distances(
    network: Network, *, from_: From, direction: Direction = "out", reciprocal: Reciprocal = False
) -> Distances:
    """Each node's distance from the nearest of some nodes, and which one that is.

    Nodes out of reach come last, and have neither. Among starts that are equally near, every run
    picks the same.

    Without weights an edge has length 1. With them, say which they are: ``weight_means="distance"``
    adds them up, and ``reciprocal=True`` adds up 1 / strength, as closeness does.

    >>> network = netcd.from_networkx(nx.path_graph(5))
    >>> netcd.paths.distances(network, from_=["0", "4"]).to_dict()
    {'0': 0, '1': 1, '2': 2, '3': 1, '4': 0}

    Dijkstra, A note on two problems in connexion with graphs (1959).
    """
    from scipy.sparse.csgraph import dijkstra

    length, starts = edge_length(network, reciprocal), ends_of(network, from_, "from_")
    lengths = (network.undirected if direction == "both" else network).lengths
    values, _, nearest = dijkstra(
        lengths.T if direction == "in" else lengths,
        indices=starts,
        min_only=True,
        return_predecessors=True,
    )
    reached = np.isfinite(values)
    if unreachable := int((~reached).sum()):
        one_way = network.directed and direction != "both"
        hint = f" To ignore direction, add {arg('direction', 'both')}." * one_way
        log.info("Out of reach: %s of %s nodes.%s", f"{unreachable:,}", f"{len(values):,}", hint)
    farthest = values[reached].max()
    details = {
        "starts": len(starts),
        "unreachable": unreachable,
        "farthest": float(farthest) if network.weighted else int(farthest),
        "edge_length": length,
    }
    return Distances(network, values, np.where(reached, nearest, -1), details=details)
