"""Closeness where the searches keep offsets."""

import igraph
import networkx as nx
import numpy as np
import pytest

from netcd.centrality import closeness, harmonic
from netcd.centrality._shortest_paths import Searches
from netcd.kernels.paths import offset_bfs
from netcd.kernels.paths.search import Statistic
from tests.centrality.awkward_networks import network_of, tangle


def streets():
    graph = nx.convert_node_labels_to_integers(nx.grid_2d_graph(25, 50))
    rng = np.random.default_rng(0)
    graph.remove_edges_from([edge for edge in graph.edges if rng.random() < 0.25])
    graph.add_edges_from((node, node + 51) for node in range(0, 1100, 7))
    return graph


def distances_of(graph):
    return np.array(igraph.Graph(len(graph), list(graph.edges)).distances())


@pytest.mark.parametrize(
    "graph", [streets(), nx.disjoint_union(nx.cycle_graph(1100), tangle(0, 60))]
)
def test_scores_follow_the_definition(graph, monkeypatch):
    monkeypatch.delattr(offset_bfs, "HopSums")
    far, network = distances_of(graph), network_of(graph)
    found = (far > 0) & (far < np.inf)
    sums = np.maximum(far.sum(axis=1, where=found), 1)
    expected = found.sum(axis=1) ** 2 / sums / (len(graph) - 1)
    np.testing.assert_allclose(closeness(network).values, expected, 1e-12)
    nearness = np.reciprocal(far, where=found, out=np.zeros_like(far)).sum(axis=1)
    np.testing.assert_allclose(harmonic(network).values, nearness, 1e-12)


@pytest.mark.parametrize("sources", [range(255), [3, 9], [0, 254], [0, 255], [0, 599]])
def test_heavy_sources_and_those_too_far_apart_for_a_byte(sources):
    graph, sources = nx.path_graph(600), np.array(sources)
    mass = np.random.default_rng(0).integers(1, 2**31, 600).astype(float)
    searches = Searches(network_of(graph).lengths, directed=False, mass=mass)
    sums = offset_bfs.OffsetSums(Statistic.DISTANCE)(searches.job, [searches.place[sources]])
    far = distances_of(graph)[:, sources]
    expected = [(far > 0) @ mass[sources], far @ mass[sources]]
    np.testing.assert_array_equal(sums[:, searches.place], expected)
