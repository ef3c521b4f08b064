import networkx as nx
import numpy as np
import pytest

from netcd.centrality import _best_closeness, _closeness, closeness, harmonic
from netcd.errors import UsageError
from netcd.executor import running
from netcd.kernels.paths import multi_source_bfs
from tests.centrality.awkward_networks import LENGTHS, network_of, tangle

CALLS = [
    (closeness, {}),
    (closeness, {"convention": "gds", "direction": "out"}),
    (closeness, {"convention": "textbook"}),
    (harmonic, {"convention": "igraph", "direction": "out"}),
    (harmonic, {}),
]


@pytest.fixture
def pruning(monkeypatch):
    """Even small networks are pruned to the end, and few of their nodes count as hubs."""
    monkeypatch.setattr(_best_closeness, "_FEWEST_NODES", 0)
    monkeypatch.setattr(_best_closeness, "_BIT_GAIN", 1e-3)
    monkeypatch.setattr(_best_closeness, "_LANE_GAIN", 1e-3)
    monkeypatch.setattr(_best_closeness, "_HUBS", 2)
    monkeypatch.setattr(multi_source_bfs, "BITS", 2)


def check(network, best, monkeypatch, calls=CALLS):
    for measure, options in calls:
        with monkeypatch.context() as patch:
            patch.setattr(multi_source_bfs, "BITS", 512)
            exact = measure(network, **options).values
        expected = np.full(len(exact), np.nan)
        first = np.argsort(-exact.round(11), kind="stable")[:best]
        expected[first] = exact[first]
        with monkeypatch.context() as patch:
            patch.delattr(_closeness, "distance_sums")
            patch.delattr(_closeness, "nearness_sums")
            np.testing.assert_allclose(measure(network, best=best, **options).values, expected)


@pytest.mark.parametrize("lengths", LENGTHS)
@pytest.mark.parametrize("directed", [False, True])
def test_the_best_are_the_first_of_all_scores(directed, lengths, pruning, monkeypatch):
    for seed, size in enumerate([1, 2, 5, 12, 30, 60, 150]):
        network = network_of(tangle(seed, size, directed=directed, lengths=lengths))
        check(network, [1, 3, 10][seed % 3], monkeypatch)


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("shape", [nx.grid_2d_graph(6, 70), nx.cycle_graph(90), nx.path_graph(99)])
def test_long_paths_and_their_ties(shape, weighted, pruning, monkeypatch):
    graph = nx.disjoint_union(shape, tangle(1, 30))
    if weighted:
        nx.set_edge_attributes(graph, {(u, v): 1 + u % 3 for u, v in graph.edges}, "weight")
    check(network_of(graph), 5, monkeypatch)


@pytest.mark.parametrize("directed", [False, True])
def test_most_nodes_of_a_large_network_are_never_scored(directed):
    graph = nx.random_labeled_tree(9000, seed=0)
    graph.add_edges_from((node % 10, node) for node in range(9000))
    graph.add_edges_from(nx.complete_graph(10).edges)
    network = network_of(graph.to_directed() if directed else graph)
    assert np.isnan(_best_closeness.leading_sums(network, True, 2, 10)[1]).mean() > 0.8
    expected = closeness(network).to_frame().head(10)
    for threads in (1, 3):
        with running(threads=threads):
            assert closeness(network, best=10).to_frame().equals(expected)


def test_landmarks_rule_out_most_of_a_large_grid():
    network = network_of(nx.convert_node_labels_to_integers(nx.grid_2d_graph(91, 95)))
    assert np.isnan(_best_closeness.leading_sums(network, True, 2, 10)[1]).mean() > 0.95
    assert closeness(network, best=10).to_frame().equals(closeness(network).to_frame().head(10))


def test_a_long_path_beside_a_hub_is_noticed(monkeypatch):
    monkeypatch.setattr(_best_closeness, "_FEWEST_NODES", 0)
    network = network_of(nx.disjoint_union(nx.star_graph(300), nx.path_graph(200)))
    assert closeness(network, best=3).to_frame().equals(closeness(network).to_frame().head(3))


def test_only_the_best_have_rows_and_properties_and_their_places_are_among_all():
    network = network_of(nx.path_graph(6))
    best, whole = closeness(network, best=3), closeness(network)
    assert list(best.to_dict()) == ["0000001", "0000002", "0000003"]
    assert best.properties("c")[0].null_count() == 3
    assert best.ranks().to_frame().equals(whole.ranks().to_frame().head(3))
    np.testing.assert_allclose(best.percentiles().values[1:4], whole.percentiles().values[1:4])
    assert closeness(network, best=99).to_frame().equals(whole.to_frame())


@pytest.mark.parametrize("measure", [closeness, harmonic])
def test_the_best_are_never_estimated(measure):
    with pytest.raises(UsageError, match="not both"):
        measure(network_of(nx.path_graph(6)), best=2, samples=3)
