import igraph
import networkx as nx
import numpy as np
import pytest

from netcd.centrality import hits
from netcd.errors import UndefinedError
from tests.centrality.awkward_networks import tangle
from tests.centrality.known_scores import real, strengths


def both(result):
    return np.array([result["hub"].values, result["authority"].values])


@pytest.mark.parametrize("directed", [False, True])
def test_equals_the_leading_singular_vectors(directed):
    for seed in range(9, 60, 5):
        graph = tangle(seed, seed, directed=directed, lengths="real")
        left, values, right = np.linalg.svd(nx.to_numpy_array(graph, range(len(graph))))
        if values[1] < 0.999 * values[0]:
            result = hits(strengths(graph), convention="gds")
            np.testing.assert_allclose(both(result), np.abs([left[:, 0], right[0]]), atol=1e-7)
            assert result.details["singular_value"] == pytest.approx(values[0])


def test_equals_networkx_and_igraph_under_their_conventions():
    graph = nx.gnp_random_graph(30, 0.15, 1, directed=True)
    network, peer = strengths(graph), igraph.Graph.from_networkx(graph)
    expected = [
        list(scores.values()) for scores in nx.hits(graph, nstart=dict.fromkeys(graph, 1.0))
    ]
    np.testing.assert_allclose(both(hits(network)), expected, atol=1e-7)
    expected = [peer.hub_score(), peer.authority_score()]
    np.testing.assert_allclose(both(hits(network, convention="igraph")), expected, atol=1e-7)


def test_tied_singular_values_share_the_scores_with_a_warning(caplog):
    result = hits(strengths(nx.path_graph(4, nx.DiGraph)))
    np.testing.assert_allclose(both(result), np.array([[1, 1, 1, 0], [0, 1, 1, 1]]) / 3)
    assert "3 components tie" in caplog.text


def test_unlike_groups_that_tie_still_solve_the_equations():
    graph = nx.DiGraph([(0, 1), (0, 2), (3, 5), (4, 5), (6, 7)])
    hub, authority = both(hits(strengths(graph), convention="gds"))
    matrix = nx.to_numpy_array(graph, range(8)) / np.sqrt(2)
    np.testing.assert_allclose([matrix @ authority, hub @ matrix], [hub, authority])
    assert np.flatnonzero(hub).tolist() == [0, 3, 4]


def test_on_a_bipartite_network_without_direction_hubs_are_authorities():
    np.testing.assert_allclose(both(hits(strengths(nx.star_graph(4)))) * 6, [[2, 1, 1, 1, 1]] * 2)


def test_without_edges_it_refuses_and_names_a_measure_that_suits():
    with pytest.raises(UndefinedError, match="no edges") as refusal:
        hits(strengths(nx.empty_graph(3, nx.DiGraph)))
    assert "PageRank" in refusal.value.hint


@pytest.mark.filterwarnings("ignore:More than 30%")
def test_equals_igraph_on_a_real_network(shared):
    network, peer = real(shared, "wiki-Vote")
    expected = [peer.hub_score(), peer.authority_score()]
    np.testing.assert_allclose(both(hits(network, convention="igraph")), expected, atol=1e-8)
