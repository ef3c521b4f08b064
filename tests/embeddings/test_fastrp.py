"""FastRP against its definition in dense algebra, and across changes of the network."""

import networkx as nx
import numpy as np
import pytest

import netcd
from netcd.embeddings import fastrp
from netcd.embeddings._fastrp import random_rows
from netcd.errors import UndefinedError, UsageError

OWN_ROWS = {"iteration_weights": [0], "self_influence": 1, "center": False}


def embed(graph, **options):
    return fastrp(netcd.from_networkx(graph, weight="weight"), **options)


def weighted(graph):
    nx.set_edge_attributes(graph, 1, "weight")
    return graph


def unit(rows):
    return rows / np.linalg.norm(rows, axis=-1, keepdims=True)


def planted():
    return weighted(nx.Graph(nx.planted_partition_graph(6, 50, 0.2, 0.004, seed=1).edges))


def cosines(before, after, nodes):
    return np.array([unit(np.array(before[n])) @ unit(np.array(after[n])) for n in map(str, nodes)])


@pytest.mark.parametrize("center", [False, True])
def test_vectors_are_the_weighted_sum_of_normalised_walks(center):
    graph = nx.les_miserables_graph()
    graph.add_edge("Valjean", "Valjean", weight=3)
    network = netcd.from_networkx(graph, weight="weight")
    adjacency = network.adjacency.toarray()
    strengths = adjacency.sum(axis=1)
    rows = np.sign(fastrp(network, **OWN_ROWS).values)
    rows *= (adjacency > 0).sum(axis=1)[:, None] ** -0.7
    rows -= center * strengths @ rows / strengths.sum()
    walk = adjacency / strengths[:, None]
    terms = [unit(np.linalg.matrix_power(walk, steps) @ rows) for steps in range(4)]
    found = fastrp(
        network,
        self_influence=0.5,
        iteration_weights=[1, 0, 4],
        normalization_strength=-0.7,
        center=center,
    )
    np.testing.assert_allclose(found.values, terms[0] / 2 + terms[1] + 4 * terms[3], atol=1e-5)


def test_random_rows_are_those_of_every_release():
    """SHAKE128 of `0:4:Node:a` begins 439a3df5b5e7cc0e52193a86, by OpenSSL."""
    network = netcd.from_networkx(nx.Graph(["ab"]))
    found = np.sign(fastrp(network, dimensions=12, **OWN_ROWS)["a"])
    assert found.tolist() == [-1, 0, -1, 0, 0, 0, 0, 1, -1, 1, -1, 0]


def test_random_rows_are_sparse_balanced_and_follow_the_seed():
    names = list(map(str, range(500)))
    rows = random_rows(names, 128, 0)
    assert [(rows == sign).mean() for sign in (1, -1)] == pytest.approx([1 / 6] * 2, abs=0.01)
    assert abs(np.corrcoef(rows.ravel(), random_rows(names, 128, 1).ravel())[0, 1]) < 0.02


def test_one_key_under_two_labels_has_two_rows(tmp_path):
    (path := tmp_path / "edges.csv").write_text("user,film\n1,1\n")
    rows = fastrp(netcd.read(path, source_label="User", target_label="Film"), **OWN_ROWS).values
    assert abs(rows[0] @ rows[1]) < 0.3


def test_vectors_stay_when_nodes_come_and_go():
    graph = planted()
    before = embed(graph)
    graph.remove_nodes_from(range(0, 300, 50))
    graph.add_edges_from([(f"!{n}", n + k) for n in range(1, 300, 50) for k in range(5)], weight=1)
    staying = [node for node in graph if isinstance(node, int)]
    assert cosines(before, embed(graph), staying).min() > 0.9
    assert abs(cosines(before, embed(graph, seed=1), staying).mean()) < 0.2


def test_without_centring_a_change_reaches_only_as_far_as_the_walks():
    graph = weighted(nx.path_graph(30))
    options = {"center": False, "iteration_weights": [1] * 6}
    before = embed(graph, **options)
    graph.remove_node(0)
    graph.add_edge("!new", 2, weight=1)
    after = embed(graph, **options)
    assert [n for n in range(1, 30) if not np.array_equal(before[n], after[n])] == [*range(1, 9)]


def test_an_attribute_keeps_its_axis_by_name():
    graph, random = planted(), np.random.default_rng(0)
    for _, properties in graph.nodes(data=True):
        properties.update(a=0.0, b=random.normal(), c=random.normal())
    two, three = (
        embed(graph, attributes=names, attribute_ratio=1).values for names in (["c", "b"], "*")
    )
    np.testing.assert_allclose(two, three, atol=1e-5)


def test_attributes_take_their_share_and_keep_their_amounts():
    graph = weighted(nx.cycle_graph(8))
    graph.add_node(8)
    nx.set_node_attributes(graph, {node: 1e9 + node for node in graph}, "time")
    options = {"iteration_weights": [0], "self_influence": 1}
    values = embed(graph, attributes="time", attribute_ratio=0.25, **options).values
    of_edges = embed(graph, dimensions=96, **options).values
    np.testing.assert_allclose(values[:, :96], np.nan_to_num(of_edges) * 0.75**0.5, atol=1e-6)
    amounts = np.linalg.norm(values[:, 96:], axis=1)
    np.testing.assert_allclose(unit(amounts), unit(abs(np.arange(9) - 3.5)), atol=1e-5)
    assert np.square(amounts).mean() == pytest.approx(0.25)


def test_a_lone_node_has_no_vector_and_moves_no_other():
    graph = planted()
    before = embed(graph).values
    graph.add_node("lone")
    after = embed(graph)
    assert "lone" not in after.to_dict()
    np.testing.assert_allclose(after.values[:-1], before, atol=1e-4)


def test_the_nearest_vector_is_in_the_same_planted_group():
    result = embed(planted())
    groups, rows = result.network.ids.cast(int).to_numpy() // 50, unit(result.values)
    nearest = (rows @ rows.T - 2 * np.eye(300)).argmax(axis=1)
    assert (groups[nearest] == groups).mean() > 0.97


def test_long_walks_on_a_complete_graph_do_not_fade():
    graph = weighted(nx.complete_graph(40))
    short, long = (embed(graph, iteration_weights=[0] * k + [1]).values for k in (1, 59))
    np.testing.assert_allclose(long, short, atol=1e-3)


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"iteration_weights": [0, 0]}, UsageError, "Every weight is 0"),
        ({"attribute_ratio": 0.5}, UsageError, "about attributes"),
        ({"scale": "zscore"}, UsageError, "about attributes"),
        ({"attributes": "same"}, UndefinedError, "the same row"),
    ],
)
def test_impossible_requests_are_refused(options, error, words):
    graph = weighted(nx.path_graph(5))
    nx.set_node_attributes(graph, 0.1, "same")
    with pytest.raises(error, match=words):
        embed(graph, **options)
