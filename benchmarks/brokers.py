"""Checks and times Burt's constraint beside igraph's. docs/performance.md has the method.

python benchmarks/brokers.py [--only ROW ...] [--write]
"""

import igraph
import numpy as np
import report
from harness import as_built, load, timed
from report import Row, Section, Time

import netcd


def constraint(name: str, full: bool) -> Row:
    network = load(name)
    upper = network.adjacency.tocoo()
    edges = np.column_stack(upper.coords)[upper.row < upper.col]
    graph = igraph.Graph(network.node_count, edges.tolist())
    netcd.centrality.constraint(network)  # compiles
    ours, result = timed(lambda: netcd.centrality.constraint(as_built(network)))
    theirs, expected = timed(graph.constraint)
    np.testing.assert_allclose(result.values, expected, rtol=1e-10)
    return {"netcd": Time(ours), "igraph": Time(theirs)}


SECTIONS = [Section("constraint", ["email-Enron"], constraint, ["igraph"], 3, 3, "ms")]

if __name__ == "__main__":
    report.main("brokers", SECTIONS, ["numba", "igraph"])
