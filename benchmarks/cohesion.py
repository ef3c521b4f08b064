"""Triangles at each node and core numbers, from two arrays of edge ends.

The networks have no direction, loops or repeats.
"""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import networkx as nx
import numpy as np
import rustworkx as rx
from harness import as_built, load, timed
from networkit import centrality as nk
from peers import PEERS, Ends
from report import Row, Section, Time
from spectral import BUILT, NETWORKS, NETWORKX_NODES

import netcd

Calls = list[tuple[str, Callable[[], Any]]]
"""A peer appears once for each way it has, and the faster counts."""


def triangles(ends: Ends) -> Calls:
    """igraph and NetworKit are fastest by way of clustering. rustworkx gives only a total."""
    graph, other = ends.built("igraph")[1], ends.built("NetworKit")[1]
    degree = np.array(graph.degree())
    pairs = degree * (degree - 1) / 2

    def clustering(turbo: bool) -> Any:
        return pairs * nk.LocalClusteringCoefficient(other, turbo).run().scores()

    calls = [
        ("igraph", lambda: pairs * graph.transitivity_local_undirected(mode="zero")),
        *(("NetworKit", partial(clustering, turbo)) for turbo in (True, False)),
    ]
    if ends.size <= NETWORKX_NODES:
        calls.append(("NetworkX", partial(nx.triangles, ends.built("NetworkX")[1])))
    return calls


def core_number(ends: Ends) -> Calls:
    def cores(graph: Any, serial: bool) -> Any:
        return nk.CoreDecomposition(graph, enforceBucketQueueAlgorithm=serial).run().scores()

    calls = [
        ("igraph", ends.built("igraph")[1].coreness),
        *(
            ("NetworKit", partial(cores, ends.built("NetworKit")[1], serial))
            for serial in (True, False)
        ),
        ("rustworkx", partial(rx.core_number, ends.built("rustworkx")[1])),
    ]
    if ends.size <= NETWORKX_NODES:
        calls.append(("NetworkX", partial(nx.core_number, ends.built("NetworkX")[1])))
    return calls


@cache
def ends_of(name: str) -> Ends:
    return Ends.of(load(name).undirected.lengths, directed=False)


def compare(calls: Callable[[Ends], Calls], name: str, full: bool) -> Row:
    ends, method = ends_of(name), getattr(netcd.centrality, calls.__name__)
    network, best_of = ends.network(), partial(timed, most=15, patience=0.3)
    ours = method(network).values[ends.places]
    row = {
        "netcd": Time(best_of(lambda: method(ends.network()).values)[0]),
        BUILT: Time(best_of(lambda: method(as_built(network)))[0]),
    }
    for peer, call in calls(ends):
        seconds, theirs = best_of(call)
        seconds += ends.built(peer)[0]
        if isinstance(theirs, dict):
            theirs = [theirs[node] for node in range(ends.size)]
        np.testing.assert_allclose(ours, theirs, rtol=1e-12, err_msg=f"{peer} and netcd")
        row[peer] = min(Time(seconds), row.get(peer, Time(seconds)))
    return row


SECTIONS = [
    Section(name, NETWORKS, partial(compare, calls), PEERS, 2, 1.2, "ms", [BUILT])
    for name, calls in (("triangles", triangles), ("cores", core_number))
]
