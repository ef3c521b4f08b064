import igraph
import networkx as nx
import numpy as np
import pytest

import netcd
from netcd.centrality import edge_betweenness
from netcd.executor import running
from tests.centrality.awkward_networks import LENGTHS, network_of, tangle


def assert_equals_igraph(graph):
    peer = igraph.Graph(len(graph), list(graph.edges), graph.is_directed())
    lengths = list(nx.get_edge_attributes(graph, "weight").values())
    scores = edge_betweenness(network_of(graph), convention="igraph").values
    np.testing.assert_allclose(scores, peer.edge_betweenness(weights=lengths or None), rtol=1e-10)


@pytest.mark.parametrize("lengths", LENGTHS)
@pytest.mark.parametrize("directed", [False, True])
def test_equals_igraph_on_leaves_twins_and_components(directed, lengths):
    for seed, size in enumerate([*range(1, 60), 600]):
        assert_equals_igraph(tangle(seed, size, directed=directed, lengths=lengths))


@pytest.mark.parametrize(
    "graph",
    [
        nx.cycle_graph(300, nx.DiGraph),
        nx.convert_node_labels_to_integers(nx.grid_2d_graph(15, 20)),
        nx.complete_graph(40),
        nx.complete_bipartite_graph(3, 40),
        tangle(4, 80).to_directed(),
    ],
    ids=["one-way ring", "grid", "clique", "bipartite", "ties listed both ways"],
)
def test_equals_igraph_on_regular_shapes(graph):
    assert_equals_igraph(graph)


@pytest.mark.parametrize("directed", [False, True])
def test_the_networkx_convention_gives_its_numbers(directed):
    graph = tangle(1, 40, directed=directed, lengths="tied")
    expected = nx.edge_betweenness_centrality(graph, weight="weight")
    scores = edge_betweenness(network_of(graph), convention="networkx").values
    np.testing.assert_allclose(scores, [expected[edge] for edge in graph.edges])


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"unweighted": True}, [2 / 3, 2 / 3, 2 / 3, 2, 0]),
        ({"weight": "w"}, [0.25, 0.25, 1.5, 2, 0]),
        ({"weight": "w", "weight_means": "distance"}, [1, 1, 0, 2, 0]),
        ({"weight": "w", "parallel": "max"}, [0, 0, 2, 2, 0]),
    ],
    ids=["evenly", "by strength", "among the shortest", "the strongest"],
)
def test_parallel_edges_share_their_score_and_loops_get_none(file, options, expected):
    path = file("source,target,w\na,b,1\na,b,1\nb,a,6\nb,c,2\nc,c,1\n")
    network = netcd.read(path, directed=False, **options)
    np.testing.assert_allclose(edge_betweenness(network).values, expected)


def test_a_strength_of_zero_is_no_tie():
    graph = nx.Graph([(0, 1, {"weight": 1}), (0, 2, {"weight": 0}), (1, 2, {"weight": 1})])
    assert edge_betweenness(network_of(graph, "strength")).values.tolist() == [2, 0, 2]


def test_lengths_that_differ_by_rounding_tie():
    graph = nx.DiGraph()
    graph.add_weighted_edges_from([(0, 1, 0.1), (0, 2, 0.15), (1, 3, 0.2), (2, 3, 0.15)])
    np.testing.assert_allclose(edge_betweenness(network_of(graph)).values, 1.5)


@pytest.mark.parametrize(("count", "length"), [(1024, None), (1030, 0.1)])
def test_more_paths_than_a_float_can_count_give_the_right_scores(count, length):
    diamonds = nx.DiGraph()
    for joint in range(0, 3 * count, 3):
        for side in (1, 2):
            nx.add_path(diamonds, [joint, joint + side, joint + 3], weight=length)
    network = network_of(diamonds)
    before = network.sources // 3 * 3 + 1
    after = 3 * count - before - 1
    expected = before * after / 2 + np.where(network.sources % 3, after, before)
    np.testing.assert_allclose(edge_betweenness(network).values, expected, rtol=1e-9)


@pytest.mark.parametrize("samples", [None, 300])
def test_is_identical_on_any_number_of_threads_and_under_any_order_of_rows(file, samples):
    rng = np.random.default_rng(0)
    ends = np.tile(tangle(3, 1500).edges, (3, 1))
    rows = [f"{a},{b},{rng.uniform(1, 9)}" for a, b in ends]
    results = set()
    for threads in (1, 2):
        path = file("\n".join(["source,target,w", *rng.permutation(rows)]))
        network = netcd.read(path, directed=False, weight="w")
        with running(threads=threads):
            scores = edge_betweenness(network, samples=samples).values
        results.add(scores[np.argsort(network.weights)].tobytes())
    assert len(results) == 1
