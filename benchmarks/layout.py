"""The layout beside igraph's DrL, with neighbourhoods kept as well, and at a million edges."""

import random
from collections.abc import Iterator

import igraph
import numpy as np
import polars as pl
from harness import as_built, data_file, load, table, timed
from report import Row, Section, Time, judge, main
from scipy.sparse import eye_array, triu
from scipy.spatial import KDTree

import netcd
from netcd.core.network import Array
from netcd.core.projection import Projection
from netcd.core.tables import KEY, LABEL, SOURCE, TARGET

DRL = "igraph's DrL"
MOST_SECONDS = 30


def preservation(network: netcd.Network, points: Array, steps: int, most: int = 30_000) -> float:
    """The mean Jaccard similarity of the nodes within `steps` and as many nearest in the plane."""
    nodes = np.random.default_rng(0).permutation(len(points))[:most]
    step = ((network.adjacency != 0) + eye_array(len(points), dtype=bool)).tocsr()
    reach = step[nodes] if steps == 1 else step[nodes] @ step
    tree, shares = KDTree(points), []
    for node, near in zip(nodes, np.split(reach.indices, reach.indptr[1:-1]), strict=True):
        if len(near) > 1:
            drawn = tree.query(points[node], len(near))[1]
            common = np.isin(drawn[drawn != node][: len(near) - 1], near).sum()
            shares.append(common / (2 * (len(near) - 1) - common))
    return float(np.mean(shares))


def compare(name: str, full: bool) -> Row:
    network = (
        netcd.read(data_file("facebook-pages/edges.csv.gz"), directed=False)
        if name == "facebook-pages"
        else load(name)
    )
    seconds, ours = timed(lambda: netcd.embeddings.layout(as_built(network)).values, patience=4)
    edges = np.column_stack(triu(network.adjacency, 1).nonzero())
    graph = igraph.Graph(network.node_count, edges.tolist())
    random.seed(0)
    peer_seconds, theirs = timed(graph.layout_drl, most=1)
    for steps in (1, 2):
        own, peer = (preservation(network, p, steps) for p in (ours, np.array(theirs.coords)))
        print(f"{name}, preservation within {steps}: netcd {own:.3f}, DrL {peer:.3f}")
        np.testing.assert_array_less(peer, own, "DrL preserves neighbourhoods better")
    return {"netcd": Time(seconds), DRL: Time(peer_seconds)}


def _million_edges() -> Iterator[tuple[str, netcd.Network]]:
    yield "web-NotreDame", load("web-NotreDame", directed=False)
    random.seed(0)
    size = 200_000
    ends = np.array(igraph.Graph.Barabasi(size, 5).get_edgelist(), np.int32)
    nodes = pl.DataFrame({LABEL: "Node", KEY: [f"{node:07}" for node in range(size)]})
    edges = pl.DataFrame({SOURCE: ends[:, 1], TARGET: ends[:, 0]}).sort(SOURCE, TARGET)
    yield "Barabási-Albert", netcd.Network(nodes, edges, False, Projection())


def growth() -> str:
    rows = []
    for name, network in _million_edges():
        result = netcd.embeddings.layout(network)
        seconds, kept = result.run.seconds, preservation(network, result.values, 1, 3000)
        size = f"{network.node_count:,}", f"{network.distinct_edge_count:,}"
        judge(name, f"within {MOST_SECONDS} s", seconds <= MOST_SECONDS)
        rows.append([name, *size, seconds, kept])
    return table(["layout", "nodes", "edges", "s", "preservation"], rows)


SECTIONS = [Section("layout", ("facebook-pages", "pubmed", "ca-CondMat"), compare, [DRL], 10, 10)]

if __name__ == "__main__":
    main("layout", SECTIONS, ["igraph", "numba", "scipy"], growth)
