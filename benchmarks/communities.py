"""Leiden with its defaults, beside igraph's Leiden and NetworKit's PLM, without direction."""

import random
from dataclasses import replace
from functools import cache
from statistics import mean, median

import igraph
import networkit
import numpy as np
from harness import NETWORKS, as_built, data_file, load, timed
from peers import Graphs, grid, network_of, simplified
from report import Row, Section, Time, main
from scipy.sparse import csr_array

import netcd
from netcd.communities._partitions import modularity

SEEDS = 5
SHORTFALL = 0.005
"""The share by which our mean modularity may lie below the better peer's."""


def barabasi_albert() -> netcd.Network:
    """A million edges, and no communities to speak of."""
    random.seed(0)
    graph = igraph.Graph.Barabasi(100_000, 10)
    return network_of(csr_array(graph.get_adjacency_sparse()), directed=False)


OTHERS = {
    "cora": lambda: netcd.read(data_file("cora/cora.cites")),
    "grid": grid,
    "barabasi-albert": barabasi_albert,
}
CASES = (*NETWORKS, *OTHERS)


@cache
def compare(name: str, full: bool) -> Row:
    """The median time over the seeds, since the work depends on them."""
    network = simplified(OTHERS[name]() if name in OTHERS else load(name))
    graphs = Graphs(network.lengths, directed=False)
    graph, other = graphs.igraph, graphs.networkit
    netcd.communities.leiden(network)
    calls = {
        "netcd": lambda: netcd.communities.leiden(as_built(network), seed=seed).values,
        "netcd, from edges": lambda: netcd.communities.leiden(replace(network), seed=seed).values,
        "igraph": lambda: graph.community_leiden("modularity", n_iterations=2).membership,
        "NetworKit PLM": lambda: networkit.community.PLM(other).run().getPartition().getVector(),
    }
    row, reached = {}, {}
    for who, call in calls.items():
        times, qualities = [], []
        for seed in range(SEEDS):
            random.seed(seed)
            networkit.setSeed(seed, False)
            seconds, labels = timed(call, most=3, patience=0.1)
            times.append(seconds)
            qualities.append(modularity(network, np.asarray(labels)))
        row[who], reached[who] = Time(median(times)), mean(qualities)
    print(f"{name}, modularity:", ", ".join(f"{who} {q:.4f}" for who, q in reached.items()))
    assert reached["netcd"] >= (1 - SHORTFALL) * max(reached.values()), name
    return row


SECTIONS = [
    Section("leiden", CASES, compare, ["igraph"], 3, 1.5, "ms", ["netcd, from edges"]),
    Section("leiden-plm", CASES, compare, ["NetworKit PLM"], 1, 0, "ms"),
]

if __name__ == "__main__":
    main("communities", SECTIONS, ["igraph", "networkit"])
