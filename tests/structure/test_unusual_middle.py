import json

import networkx as nx
import numpy as np
import plotly.graph_objects as go
import pytest

import netcd
from netcd.linalg.spectrum_slices import WIDTH, slice_weights
from netcd.report.charts import blocks_of, charts_of
from netcd.structure import unusual


def planted(n):
    """A random core with three sets in which no two nodes are exact twins."""
    graph = nx.relabel_nodes(nx.random_regular_graph(6, n, seed=1), str)
    for own, twin in enumerate("abc", start=20):
        graph.add_edges_from((twin, str(node)) for node in [*range(8), own])
    # Each shares half of its neighbours with the next, round a ring, and has one of its own.
    for place, node in enumerate("wxyz"):
        shared = [30 + (6 * place + step) % 24 for step in range(12)]
        graph.add_edges_from((node, str(other)) for other in [*shared, 60 + place])
    # A small graph without symmetry, held by a node on which one of its eigenvectors is slight.
    edges = [(0, 1), (1, 2), (2, 3), (3, 4), (4, 5), (5, 0), (1, 3), (0, 6), (6, 2), (4, 7), (7, 6)]
    graph.add_edges_from((f"g{u}", f"g{v}") for u, v in edges)
    graph.add_edges_from(("g0", str(node)) for node in range(70, 76))
    return graph


def kinds(result):
    return dict(zip(map("".join, result.nodes), result.figures["kind"], strict=True))


@pytest.mark.parametrize("n", [150, 1300], ids=["all eigenvectors", "slices"])
def test_sets_that_are_not_exact_twins_are_found_and_the_core_is_not(n):
    result = unusual(netcd.from_networkx(planted(n)), regions="middle")
    found = kinds(result)
    assert found.pop("abc") == "near twins"
    assert found.pop("wxyz") == "shared neighbours"
    assert [nodes.count("g") for nodes in found] == [8]
    assert result.whole_spectrum == (n == 150)


def test_twins_whose_weights_differ_are_near_twins_unless_they_differ_much():
    graph = nx.relabel_nodes(nx.random_regular_graph(4, 40, seed=1), str)
    nx.set_edge_attributes(graph, 1.0, "weight")
    weights = {"a": (1, 1, 1, 1), "b": (1, 1.2, 0.9, 1), "c": (9, 0.1, 0.1, 0.1)}
    for twin, own in weights.items():
        graph.add_weighted_edges_from((twin, str(node), w) for node, w in enumerate(own))
    found = kinds(unusual(netcd.from_networkx(graph, weight="weight"), regions="middle"))
    assert found["ab"] == "near twins"


def test_the_basis_of_a_repeated_eigenvalue_does_not_matter(monkeypatch):
    karate = netcd.from_networkx(nx.karate_club_graph())
    before, eigh = unusual(karate), np.linalg.eigh

    def in_reverse(matrix):
        values, vectors = eigh(matrix[::-1, ::-1])
        return values, vectors[::-1]

    monkeypatch.setattr(np.linalg, "eigh", in_reverse)
    after = unusual(karate)
    assert after.nodes == before.nodes
    assert after.spectrum.to_numpy() == pytest.approx(before.spectrum.to_numpy())


def test_slices_weigh_nodes_as_the_eigenvectors_do():
    matrix = netcd.matrices.normalized_adjacency(netcd.from_networkx(planted(100))).values
    values, vectors = np.linalg.eigh(matrix.toarray())
    centres = np.array([-0.4, 0, 0.3])
    exact = np.exp(-(((values - centres[:, None]) / WIDTH) ** 2)) @ vectors.T**2
    estimate = np.mean([slice_weights(matrix, centres, seed) for seed in range(20)], axis=0)
    assert estimate == pytest.approx(exact, rel=0.35, abs=0.005)


def test_the_pictures_show_the_true_spectrum_and_each_structures_edges():
    graph = nx.relabel_nodes(nx.karate_club_graph(), lambda node: f"<b>{node}")
    network = netcd.from_networkx(graph)
    result = unusual(network)
    charts = dict(charts_of(result))
    values, vectors = np.linalg.eigh(netcd.matrices.normalized_laplacian(network).values.toarray())
    dots = charts["spectrum"].spec["data"][0]
    assert dots["x"] == pytest.approx(np.unique(values.round(8)), abs=1e-5)
    assert dots["y"][1] == pytest.approx(np.abs(vectors[:, 1]).sum() ** 2, rel=1e-5)
    for rank, nodes in enumerate(result.nodes, start=1):
        traces = charts[f"structure-{rank}"].spec["data"]
        colour = traces[-1]["marker"]["color"]
        gaps = [trace["x"].count(None) for trace in traces if trace["marker"]["color"] == colour]
        assert (len(traces[-1]["x"]), sum(gaps)) == (len(nodes), graph.subgraph(nodes).size())
    for chart in blocks_of(result):
        assert go.Figure(chart.spec).data
        assert "<b>" not in json.dumps(chart.spec, allow_nan=False)
