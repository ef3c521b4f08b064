import igraph
import networkx as nx
import numpy as np
import pytest

import netcd
from netcd.centrality import betweenness, closeness, degree, eigenvector, pagerank
from tests.centrality.awkward_networks import network_of
from tests.centrality.known_scores import karate

GRAPH = nx.gnp_random_graph(20, 0.3, 2, directed=True)


@pytest.mark.parametrize(
    ("edges", "a", "b"),
    [
        ([(0, 1), (1, 2), (1, 3)], [1, 1 / 5, 0, 1], [3, 1 / 3, 3, 1.732]),
        ([(0, 1), (1, 2), (2, 3)], [1, 1 / 6, 0, 1], [2, 1 / 4, 2, 1.618]),
        ([(0, 1), (1, 2), (2, 3), (3, 0)], [2, 1 / 4, 0.5, 1], [2, 1 / 4, 0.5, 1]),
    ],
    ids=["star", "path", "ring"],
)
def test_four_nodes_have_the_textbook_scores(edges, a, b):
    result = netcd.score(network_of(nx.Graph(edges)), convention="textbook")
    table = np.array([scores.values[:2] for scores in result.measures.values()][:4])
    table[3] /= table[3, 0]
    np.testing.assert_allclose(table.T, [a, b], atol=1e-4)


def test_score_gives_the_numbers_of_networkx():
    expected = {
        "degree": nx.degree_centrality(GRAPH),
        "closeness": nx.closeness_centrality(GRAPH),
        "betweenness": nx.betweenness_centrality(GRAPH),
        "eigenvector": nx.eigenvector_centrality(GRAPH, tol=1e-12),
        "pagerank": nx.pagerank(GRAPH, tol=1e-12),
    }
    result = netcd.score(network_of(GRAPH), convention="networkx")
    for name, scores in expected.items():
        np.testing.assert_allclose(result[name].values, list(scores.values()), 1e-7, err_msg=name)


def test_score_gives_the_numbers_of_igraph():
    peer = igraph.Graph.from_networkx(GRAPH)
    for name, scores in netcd.score(network_of(GRAPH), convention="igraph").measures.items():
        expected = getattr(peer, name.replace("eigenvector", "eigenvector_centrality"))()
        np.testing.assert_allclose(scores.values, expected, 1e-7, err_msg=name)


def test_a_stated_direction_overrules_the_conventions():
    network = network_of(nx.DiGraph([(0, 1), (0, 2)]))
    assert degree(network, convention="gds").values.tolist() == [2, 0, 0]
    assert degree(network, convention="gds", direction="both").values.tolist() == [2, 1, 1]
    assert degree(network, convention="networkx", direction="in").values.tolist() == [0, 0.5, 0.5]


def test_gds_pagerank_loses_what_reaches_a_dead_end():
    network = network_of(nx.DiGraph([(0, 1), (0, 2), (1, 2)]))
    passed = np.array([1, 0.425, 0.425 + 0.85 * 0.425])
    rooted = pagerank(network, convention="gds", personalize=network.ids[0])
    np.testing.assert_allclose(rooted.values, 0.15 * passed)
    np.testing.assert_allclose(
        pagerank(network, convention="gds").values, 0.15 * (passed + np.array([0, 1, 1.85]))
    )


@pytest.mark.parametrize("convention", ["networkx", "gds", "textbook"])
def test_eigenvector_has_length_one_except_for_igraph(convention):
    assert np.linalg.norm(eigenvector(karate(), convention=convention).values) == pytest.approx(1)


@pytest.mark.parametrize("measure", [closeness, betweenness])
def test_score_samples_as_the_measure_itself_does(measure):
    result, alone = netcd.score(karate(), samples=9, seed=3), measure(karate(), samples=9, seed=3)
    assert result[measure.__name__].values.tolist() == alone.values.tolist()
    assert result.details["sampling"][measure.__name__] == alone.details
