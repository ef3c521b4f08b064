import subprocess
import sys
from importlib import import_module

import networkx as nx
import numpy as np
import pytest

from netcd import running
from netcd.centrality._pagerank import pagerank
from netcd.errors import InputError, UndefinedError, UsageError
from netcd.linalg import conjugate_gradient
from netcd.linalg.gauss_seidel import Triangular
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


@pytest.fixture(params=["by size", "compiled"])
def either_solver(request, monkeypatch):
    if request.param == "compiled":
        monkeypatch.setattr(import_module(pagerank.__module__), "_MOST_ARCS_UNCOMPILED", -1)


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
@pytest.mark.usefixtures("either_solver")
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
@pytest.mark.usefixtures("either_solver")
def test_converges_on_periodic_and_thin_networks(shape, directed, damping):
    assert_within_stated_error(nx.DiGraph(shape(60).edges) if directed else shape(60), damping)


@pytest.mark.parametrize("scale", [1e-25, 1e25])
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


class TestLargeUndirectedNetworks:
    @pytest.fixture(autouse=True)
    def everything_is_large(self, monkeypatch):
        monkeypatch.setattr(import_module(pagerank.__module__), "_MOST_ARCS_SWEPT", 0)
        monkeypatch.setattr(import_module(pagerank.__module__), "_MOST_ARCS_UNCOMPILED", -1)
        monkeypatch.setattr(conjugate_gradient, "_ARCS_A_CHUNK", 16)

    @pytest.fixture
    def no_sweeps(self, monkeypatch):
        monkeypatch.delattr(Triangular, "solve")

    @pytest.mark.parametrize("damping", [1e-9, 0.5, 0.85, 0.9999])
    @pytest.mark.parametrize("lengths", ["hops", "real"])
    def test_conjugate_gradients_solve_the_equation(self, no_sweeps, lengths, damping):
        for seed in range(8):
            graph = tangle(seed, 40, lengths=lengths)
            graph.add_edge(1, 1, weight=1)
            if lengths == "hops":
                nx.set_edge_attributes(graph, 1, "weight")
            assert_within_stated_error(graph, damping)

    def test_what_the_jumps_cannot_reach_scores_zero(self, no_sweeps):
        graph = nx.disjoint_union(nx.star_graph(40), nx.cycle_graph(5))
        scores = pagerank(strengths(graph), personalize=["0000000"]).values
        np.testing.assert_allclose(scores, [1 / 1.85] + [0.85 / 1.85 / 40] * 40 + [0] * 5)

    def test_threads_change_nothing(self, no_sweeps):
        with running(threads=1):
            alone = pagerank(karate()).values
        with running(threads=3):
            assert np.array_equal(pagerank(karate()).values, alone)

    @pytest.mark.parametrize("powers", [10, 20, 30])
    def test_weights_may_span_many_powers_of_ten(self, powers):
        graph, rng = nx.random_labeled_tree(200, seed=0), np.random.default_rng(0)
        for *_, data in graph.edges(data=True):
            data["weight"] = 10 ** rng.uniform(-powers, powers)
        assert_within_stated_error(graph, 0.85)

    @pytest.mark.parametrize("limits", [{"tol": 1e-300}, {"max_iterations": 2}])
    def test_a_goal_out_of_reach_still_gives_scores(self, limits):
        scores = pagerank(karate(), **limits).values
        np.testing.assert_allclose(scores, pagerank(karate()).values, atol=0.05)


def test_small_networks_load_no_compiler_and_no_solver_of_scipy():
    script = """
import sys, networkx as nx, numpy as np, netcd
shapes = nx.path_graph(900), nx.cycle_graph(9), nx.star_graph(50), nx.gnm_random_graph(900, 2000, 0)
for graph in (*shapes, nx.barabasi_albert_graph(8000, 4, 0)):
    for directed in (True, False):
        network = netcd.from_arrays(*np.array(graph.edges).T, directed=directed)
        assert netcd.centrality.pagerank(network).convergence.converged
print(*{"numba", "scipy.linalg", "scipy.sparse.csgraph", "sklearn"} & sys.modules.keys())
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("\n", "")
