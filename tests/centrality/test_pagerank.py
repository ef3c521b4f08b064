import networkx as nx
import numpy as np
import pytest

from netcd.centrality import triangular
from netcd.centrality.pagerank import pagerank
from netcd.errors import InputError, UndefinedError, UsageError
from tests.centrality.awkward_networks import tangle
from tests.centrality.known_scores import (
    REAL,
    assert_meets,
    case,
    digest,
    digest_on_one_thread,
    karate,
    real,
    strengths,
)


def by_elimination(graph, damping):
    matrix, n = nx.to_numpy_array(graph, range(len(graph))), len(graph)
    if not graph.is_directed():
        matrix += np.diag(matrix.diagonal())
    matrix[matrix.sum(axis=1) == 0] = 1
    walk = matrix / matrix.sum(axis=1, keepdims=True)
    return np.linalg.solve(np.eye(n) - damping * walk.T, np.full(n, (1 - damping) / n))


def assert_within_stated_error(graph, damping, tol=1e-10):
    result = pagerank(strengths(graph), damping=damping, tol=tol)
    assert result.convergence.converged
    assert result.values.sum() == pytest.approx(1, abs=1e-14)
    assert np.abs(result.values - by_elimination(graph, damping)).sum() < 2 * tol / (1 - damping)


def test_karate_club_has_the_published_score():
    assert pagerank(karate()).values[0] == pytest.approx(0.096997, abs=1e-6)


@pytest.mark.parametrize("damping", [0, 1e-9, 0.5, 0.85, 0.99])
@pytest.mark.parametrize("lengths", ["hops", "real"])
@pytest.mark.parametrize("directed", [False, True])
def test_solves_its_equation_with_dead_ends_loops_and_components(directed, lengths, damping):
    for seed in range(1, 40, 2):
        graph = tangle(seed, seed, directed=directed, lengths=lengths)
        graph.add_edges_from([(v, v) for v in graph if v % 5 == 1], weight=1)
        if lengths == "hops":
            nx.set_edge_attributes(graph, 1, "weight")
        assert_within_stated_error(graph, damping, tol=1e-10 if seed % 3 else 1e-4)


@pytest.mark.parametrize("damping", [0.85, 0.9999])
@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("shape", [nx.cycle_graph, nx.path_graph, nx.complete_graph, nx.star_graph])
def test_converges_on_periodic_and_thin_networks(shape, directed, damping):
    assert_within_stated_error(nx.DiGraph(shape(60).edges) if directed else shape(60), damping)


@pytest.mark.parametrize("scale", [1e-200, 1e200])
def test_the_unit_of_weights_does_not_matter(scale):
    graph = tangle(1, 40, directed=True, lengths="real")
    expected = pagerank(strengths(graph)).values
    for *_, data in graph.edges(data=True):
        data["weight"] *= scale
    np.testing.assert_allclose(pagerank(strengths(graph)).values, expected, 1e-8)


def test_says_when_it_has_not_converged(caplog):
    result = pagerank(karate(), max_iterations=2)
    assert (result.convergence.converged, result.convergence.iterations) == (False, 2)
    assert result.values.sum() == pytest.approx(1)
    assert "did not converge" in caplog.text


def test_a_walker_that_never_jumps_is_refused():
    with pytest.raises(UsageError, match="damping must be below 1"):
        pagerank(karate(), damping=1)


@pytest.mark.parametrize("name", REAL)
def test_equals_igraph_on_real_networks(shared, name):
    network, peer = real(shared, name)
    np.testing.assert_allclose(pagerank(network).values, peer.pagerank(), rtol=0, atol=1e-10)


@pytest.mark.parametrize("name", ["communities-no-edges", "weights-zero", "self-loops"])
def test_awkward_cases_hold(shared, name):
    network, check = case(shared, name, "pagerank")
    assert_meets(check, pagerank(network))


@pytest.mark.parametrize(
    ("cause", "error"), [("negative", UndefinedError), ("missing", InputError)]
)
def test_unusable_weights_are_refused(shared, cause, error):
    with pytest.raises(error, match=cause):
        pagerank(case(shared, f"weights-{cause}", "pagerank")[0])


def test_is_identical_on_any_number_of_threads():
    assert digest(pagerank) == digest_on_one_thread(pagerank)


@pytest.mark.parametrize("height", [1, 16])
@pytest.mark.parametrize("weighted", [False, True])
def test_a_matrix_in_stripes_is_swept_alike(height, weighted, monkeypatch):
    graph = nx.karate_club_graph() if weighted else nx.barabasi_albert_graph(70, 2, seed=0)
    whole = pagerank(strengths(graph))
    monkeypatch.setattr(triangular, "_MOST_UNSTRIPED", 0)
    monkeypatch.setattr(triangular, "_STRIPE", height)
    striped = pagerank(strengths(graph))
    np.testing.assert_allclose(striped.values, by_elimination(graph, 0.85), atol=1e-9)
    assert striped.convergence.iterations == whole.convergence.iterations
