"""NetworkX's functions with and without the backend, which converts the graph on every call."""

from functools import partial

import networkx as nx
import numpy as np
from harness import data_file, timed
from report import Row, Section, Time, main

CASES = (
    "betweenness_centrality",
    "edge_betweenness_centrality",
    "closeness_centrality",
    "harmonic_centrality",
    "pagerank",
    "eigenvector_centrality",
    "katz_centrality",
    "hits",
    "triangles",
    "clustering",
    "core_number",
)
ARGUMENTS = {"katz_centrality": {"alpha": 0.005}}  # the default diverges on this network


def compare(name: str, full: bool) -> Row:
    graph = nx.read_edgelist(data_file("email-Eu-core/email-Eu-core.txt"), nodetype=int)
    graph.remove_edges_from(list(nx.selfloop_edges(graph)))
    call = partial(getattr(nx, name), graph, **ARGUMENTS.get(name, {}))
    row, scores = {}, []
    with nx.config(cache_converted_graphs=False):
        call(backend="netcd")
        for who in ("netcd", "NetworkX"):
            seconds, result = timed(partial(call, backend=who.lower()))
            row[who] = Time(seconds)
            scores.append(list((result[0] if name == "hits" else result).values()))
    np.testing.assert_allclose(*scores, rtol=1e-6, atol=1e-9)
    return row


SECTIONS = [Section("networkx-backend", CASES, compare, ["NetworkX"], 5, 1, "ms")]

if __name__ == "__main__":
    main("backend", SECTIONS, ["networkx"])
