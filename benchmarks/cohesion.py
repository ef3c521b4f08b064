"""Triangles at each node and core numbers, on networks without direction, loops or repeats."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from typing import Any

import networkx as nx
import numpy as np
import rustworkx as rx
from harness import as_built, load, timed
from networkit import centrality as nk
from peers import PEERS, Graphs, simplified
from report import Row, Section, Time
from spectral import NETWORKS, NETWORKX_NODES

import netcd

Calls = list[tuple[str, Callable[[], Any]]]
"""A peer appears once for each way it has, and the faster counts."""


def triangles(graphs: Graphs) -> Calls:
    """igraph and NetworKit are fastest by way of clustering. rustworkx gives only a total."""
    graph, other = graphs.igraph, graphs.networkit
    degree = np.array(graph.degree())
    pairs = degree * (degree - 1) / 2

    def clustering(turbo: bool) -> Any:
        return pairs * nk.LocalClusteringCoefficient(other, turbo).run().scores()

    calls = [
        ("igraph", lambda: pairs * graph.transitivity_local_undirected(mode="zero")),
        *(("NetworKit", partial(clustering, turbo)) for turbo in (True, False)),
    ]
    if graphs.size <= NETWORKX_NODES:
        calls.append(("NetworkX", partial(nx.triangles, graphs.networkx)))
    return calls


def core_number(graphs: Graphs) -> Calls:
    def cores(graph: Any, serial: bool) -> Any:
        return nk.CoreDecomposition(graph, enforceBucketQueueAlgorithm=serial).run().scores()

    calls = [
        ("igraph", graphs.igraph.coreness),
        *(("NetworKit", partial(cores, graphs.networkit, serial)) for serial in (True, False)),
        ("rustworkx", partial(rx.core_number, graphs.rustworkx)),
    ]
    if graphs.size <= NETWORKX_NODES:
        calls.append(("NetworkX", partial(nx.core_number, graphs.networkx)))
    return calls


@cache
def graphs_of(name: str) -> tuple[netcd.Network, Graphs]:
    network = simplified(load(name))
    return network, Graphs(network.lengths, directed=False)


def compare(calls: Callable[[Graphs], Calls], name: str, full: bool) -> Row:
    network, graphs = graphs_of(name)
    method = getattr(netcd.centrality, calls.__name__)
    ours = method(network).values
    row = {
        "netcd": Time(timed(lambda: method(as_built(network)), most=7, patience=0.5)[0]),
        "netcd, from edges": Time(timed(lambda: method(replace(network)), patience=0.5)[0]),
    }
    for peer, call in calls(graphs):
        seconds, theirs = timed(call, most=7, patience=0.5)
        if isinstance(theirs, dict):
            theirs = [theirs[node] for node in range(graphs.size)]
        np.testing.assert_allclose(ours, theirs, rtol=1e-12, err_msg=f"{peer} and netcd")
        row[peer] = min(Time(seconds), row.get(peer, Time(seconds)))
    return row


SECTIONS = [
    Section(name, NETWORKS, partial(compare, calls), PEERS, 1.5, 1, "ms", ["netcd, from edges"])
    for name, calls in (("triangles", triangles), ("cores", core_number))
]
