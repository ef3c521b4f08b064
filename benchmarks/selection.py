"""Choosing 100 nodes with default arguments, beside the time of igraph's PageRank alone.

No peer chooses diverse nodes, so PageRank is a yardstick: the target is at most ten times its time.
Each call includes its default relevance and groups, and its memory must grow with the edges alone.
"""

import logging
import tracemalloc
from functools import cache

import numpy as np
import report
from harness import as_built, load, timed
from peers import Graphs
from report import Row, Section, Time

import netcd
from netcd import catalog
from netcd.results import Selection

K = 100
METHODS = ("coverage", "mmr", "divrank", "per-community")
YARDSTICK = "igraph's PageRank"
MOST_BYTES_AN_EDGE = 200


@cache
def web() -> tuple[netcd.Network, Graphs]:
    network = load("web-NotreDame")
    return network, Graphs(network.adjacency, directed=True)


def compare(name: str, full: bool) -> Row:
    network, graphs = web()
    method = catalog.find("selection", name)

    def choose() -> Selection:
        return method(as_built(network), k=K)

    first = choose()
    seconds, chosen = timed(choose, most=3)
    np.testing.assert_equal(len(set(chosen.nodes)), K)
    np.testing.assert_equal(chosen.nodes, first.nodes)
    if chosen.convergence:
        np.testing.assert_equal(chosen.convergence.converged, True)

    tracemalloc.start()
    choose()
    peak = tracemalloc.get_traced_memory()[1] / network.edge_count
    tracemalloc.stop()
    print(f"{name} held at most {peak:.0f} bytes an edge")
    np.testing.assert_array_less(peak, MOST_BYTES_AN_EDGE)
    # igraph's first run can take ten times as long as the next, which would flatter netcd.
    yardstick = timed(graphs.igraph.pagerank, patience=15)[0]
    return {"netcd": Time(seconds), YARDSTICK: Time(yardstick)}


SECTIONS = [Section("selection", METHODS, compare, [YARDSTICK], 0.1, 0.1)]

if __name__ == "__main__":
    logging.disable(logging.WARNING)
    report.main("selection", SECTIONS, ["numba", "igraph"])
