"""Exact closeness and betweenness beside igraph and NetworKit, each on all the threads it can use.

    python benchmarks/centrality.py pubmed facebook-combined grid [--weighted]

Every result is checked against both peers'. Compilation and loading are not timed.
"""

import argparse
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import igraph
import networkit
import numpy as np
import polars as pl
from harness import NETWORKS, geometric_mean, load, machine, table, timed
from scipy.sparse import triu

import netcd
from netcd.projection import Projection
from netcd.tables import KEY, LABEL, SOURCE, TARGET

MEASURES = ("closeness", "betweenness")
Peer = dict[str, Callable[[], Any]]


def grid(side: int = 100) -> netcd.Network:
    edges = pl.DataFrame(
        igraph.Graph.Lattice([side, side], circular=False).get_edgelist(),
        {SOURCE: pl.Int32, TARGET: pl.Int32},
        orient="row",
    )
    nodes = pl.DataFrame({LABEL: "Node", KEY: [f"{node:07}" for node in range(side * side)]})
    return netcd.Network(nodes, edges, directed=False)


def with_distances(network: netcd.Network) -> netcd.Network:
    """The same ties, each with one seeded distance that is uniform in [1, 10)."""
    ties = distinct_edges(network)
    distances = np.random.default_rng(0).uniform(1, 10, ties.nnz)
    edges = pl.DataFrame({SOURCE: ties.row, TARGET: ties.col, "distance": distances})
    projection = Projection(weight="distance", weight_means="distance")
    return replace(network, edges=edges, projection=projection)


def distinct_edges(network: netcd.Network) -> Any:
    return network.lengths.tocoo() if network.directed else triu(network.lengths)


def with_igraph(network: netcd.Network) -> Peer:
    ties, n = distinct_edges(network), network.node_count
    graph = igraph.Graph(n, np.column_stack(ties.coords).tolist(), network.directed)
    weights = ties.data.tolist() if network.weighted else None
    # igraph leaves out the share of nodes in reach, which is supplied here and not timed.
    if network.directed:
        reach = graph.neighborhood_size(order=n, mode="in")
    else:
        components = graph.components()
        reach = np.take(components.sizes(), components.membership)
    share = (np.array(reach) - 1) / (n - 1)
    return {
        "closeness": lambda: np.nan_to_num(graph.closeness(mode="in", weights=weights)) * share,
        "betweenness": lambda: graph.betweenness(weights=weights),
    }


def with_networkit(network: netcd.Network) -> Peer:
    ties, measures = distinct_edges(network), networkit.centrality
    graph = networkit.Graph(network.node_count, network.weighted, network.directed)
    # Reversed, since NetworKit's closeness looks outwards. Betweenness is the same either way.
    for source, target, length in zip(*ties.coords, ties.data, strict=True):
        graph.addEdge(target, source, length)
    variant = measures.ClosenessVariant.GENERALIZED
    repeats = 1 if network.directed else 2
    return {
        "closeness": lambda: measures.Closeness(graph, True, variant).run().scores(),
        "betweenness": lambda: np.divide(measures.Betweenness(graph).run().scores(), repeats),
    }


PEERS = {"igraph": with_igraph, "NetworKit": with_networkit}


def compare(network: netcd.Network, measure: str, peers: list[Peer]) -> list[float]:
    """Seconds for netcd and each peer, then how many times faster netcd is than the fastest."""
    method = getattr(netcd.centrality, measure)
    method(network)
    ours, result = timed(lambda: method(network))
    theirs = []
    for peer in peers:
        seconds, expected = timed(peer[measure])
        np.testing.assert_allclose(result.values, expected, rtol=1e-9, atol=1e-12)
        theirs.append(seconds)
    return [ours, *theirs, min(theirs) / ours]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("networks", nargs="*", help=f"of {', '.join(NETWORKS)} and grid")
    parser.add_argument("--weighted", action="store_true", help="with seeded distances in [1, 10)")
    arguments = parser.parse_args()

    rows: dict[str, list[list[Any]]] = {measure: [] for measure in MEASURES}
    for name in arguments.networks or ["pubmed"]:
        network = grid() if name == "grid" else load(name)
        network = with_distances(network) if arguments.weighted else network
        peers = [prepare(network) for prepare in PEERS.values()]
        for measure in MEASURES:
            rows[measure].append([name, *compare(network, measure, peers)])

    print(f"Seconds, {'weighted' if arguments.weighted else 'unweighted'}, on {machine()}")
    for measure, lines in rows.items():
        mean = ["geometric mean", None, *[None] * len(PEERS), geometric_mean(r[-1] for r in lines)]
        header = [measure.capitalize(), "netcd", *PEERS, "times faster"]
        print(f"\n{table(header, [*lines, mean] if len(lines) > 1 else lines)}")


if __name__ == "__main__":
    main()
