"""Null samples of mean clustering, beside a plain igraph loop with as many attempted swaps."""

import random
from time import perf_counter

import igraph
import numpy as np
from harness import load, timed
from report import Row, Section, Time, main
from scipy.sparse import triu

import netcd

SAMPLES, SWAPS = 200, 10
PEER_SAMPLES = 20
"""Each of igraph's samples takes the same work, so its time for these is scaled up."""


def compare(name: str, full: bool) -> Row:
    network = load(name)
    edges = triu(network.adjacency, 1).tocoo()
    graph = igraph.Graph(network.node_count, np.column_stack([edges.row, edges.col]))

    def ours(samples: int) -> netcd.Significance:
        return netcd.structure.significance(
            network, statistic="clustering", samples=samples, swaps=SWAPS
        )

    ours(2)
    seconds, result = timed(lambda: ours(SAMPLES), most=1)

    random.seed(0)
    theirs, started = [], perf_counter()
    for _ in range(SAMPLES if full else PEER_SAMPLES):
        other = graph.copy()
        other.rewire(SWAPS * graph.ecount())
        theirs.append(other.transitivity_avglocal_undirected(mode="zero"))
    peer = (perf_counter() - started) * SAMPLES / len(theirs)

    _, observed, mean, sd, _, _ = result.frame.row(0)
    np.testing.assert_allclose(observed, graph.transitivity_avglocal_undirected(mode="zero"))
    error = sd * np.sqrt(1 / SAMPLES + 1 / len(theirs))
    np.testing.assert_allclose(mean, np.mean(theirs), rtol=0, atol=4 * error)
    return {"netcd": Time(seconds), "igraph": Time(peer)}


SECTIONS = [Section("null-samples", ["ca-CondMat"], compare, ["igraph"], 2, 2)]

if __name__ == "__main__":
    main("significance", SECTIONS, ["igraph"])
