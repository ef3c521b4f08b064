import networkx as nx
import numpy as np
import pytest

import netcd
from netcd.selection import compare, divrank, top
from tests.selection.drawn import drawn, flowing


def by_definition(graph, prior, damping=0.9, alpha=0.25, steps=4000):
    """The mean of the last three quarters of the steps."""
    ties = nx.to_numpy_array(graph, sorted(graph))
    np.fill_diagonal(ties, 0)
    moves = alpha * ties / np.maximum(ties.sum(axis=1, keepdims=True), 1e-300)
    np.fill_diagonal(moves, 1 - alpha)
    shares, prior = np.full(len(ties), 1 / len(ties)), np.array(prior) / sum(prior)
    path = []
    for _ in range(steps):
        shares = (1 - damping) * prior + damping * shares * (shares / (moves @ shares) @ moves)
        path.append(shares)
    return dict(zip(sorted(graph), np.mean(path[steps // 4 :], axis=0), strict=True))


def scores(selection):
    return dict(zip(selection.nodes, selection.values, strict=True))


def test_the_papers_example_has_its_reference_values():
    ties = {1: [2, 3, 6, 7, 8, 9], 2: [3, 10, 11, 12], 3: [15, 16, 17], 4: [11, 13, 14]}
    network = netcd.from_networkx(nx.Graph(ties | {5: [17, 18, 19, 20]}))
    assert top(network, k=3).nodes == ["1", "2", "3"]
    chosen = divrank(network, k=3)
    assert chosen.nodes == ["1", "5", "4"]
    assert chosen.values == pytest.approx([0.442492, 0.222401, 0.175592], abs=1e-6)


@pytest.mark.parametrize("kind", ["directed", "weighted"])
def test_shares_that_chase_each_other_round_a_cycle_are_averaged(kind):
    network, graph = drawn(kind)
    chosen = divrank(network, k=40)
    assert chosen.convergence.converged
    assert scores(chosen) == pytest.approx(by_definition(graph, [1] * 40, steps=40_000), abs=1e-3)


@pytest.mark.parametrize("kind", ["undirected", "two-mode", "scattered"])
def test_divrank_equals_the_plain_iteration(kind):
    network, graph = drawn(kind)
    assert scores(divrank(network, k=40)) == pytest.approx(by_definition(graph, [1] * 40), abs=1e-5)


def test_the_walk_heeds_relevance_flow_and_its_settings():
    network, graph = drawn("weighted")
    prior = [1 + graph.nodes[v]["worth"] for v in sorted(graph)]
    relevance = netcd.NodeScores(network, np.array(prior))
    chosen = divrank(network, k=40, relevance=relevance, flow="with", damping=0.8, alpha=0.5)
    expected = by_definition(flowing(graph, "against"), prior, 0.8, 0.5)
    assert scores(chosen) == pytest.approx(expected, abs=1e-5)


def test_nodes_without_relevance_leave_the_shares_whole():
    chosen = divrank(drawn("scattered")[0], k=40, relevance="property:worth", tol=1e-13)
    assert chosen.values.sum() == pytest.approx(1)


def test_stopping_early_is_reported(caplog):
    assert not divrank(drawn("undirected")[0], max_iterations=3).convergence.converged
    assert "did not converge in 3" in caplog.text


def test_stepping_only_the_nodes_that_move_gives_the_plain_iterations_list():
    network = netcd.from_networkx(nx.gnm_random_graph(15_000, 45_000, seed=1))
    ties, n = network.lengths, network.node_count
    prior = np.random.default_rng(0).dirichlet(np.ones(n))
    leaving, shares = 0.25 / np.maximum(ties.sum(axis=1), 1), np.full(n, 1 / n)
    for _ in range(2000):
        pulls = shares / (0.75 * shares + leaving * (ties @ shares))
        shares = 0.1 * prior + 0.9 * shares * (0.75 * pulls + ties @ (leaving * pulls))
    chosen = divrank(network, k=50, relevance=netcd.NodeScores(network, prior), exact=True)
    assert chosen.positions.tolist() == np.argsort(-shares)[:50].tolist()
    assert chosen.values == pytest.approx(shares[chosen.positions], rel=1e-3)


def test_a_large_walk_stops_once_its_list_is_steady(monkeypatch, caplog):
    monkeypatch.setattr("netcd.selection._divrank._EXACT_UP_TO", 0)
    caplog.set_level("INFO")
    network = netcd.from_networkx(nx.barabasi_albert_graph(1000, 3, seed=0))
    quick, exact = (divrank(network, tol=1e-12, exact=exact) for exact in (False, True))
    assert quick.summary["approximate"]
    assert "approximate" not in exact.summary
    assert caplog.text.count("scores are approximate") == 1
    assert quick.convergence.iterations < exact.convergence.iterations
    assert quick.nodes == exact.nodes
    assert quick.values == pytest.approx(exact.values, rel=0.01)


@pytest.mark.parametrize("exact", [False, True])
def test_a_comparison_says_whether_a_list_is_approximate(monkeypatch, exact):
    monkeypatch.setattr("netcd.selection._divrank._EXACT_UP_TO", 0)
    network = netcd.from_networkx(nx.barabasi_albert_graph(1000, 3, seed=0))
    found = compare(network, methods=["divrank"], simulations=2, exact=exact)
    assert ("approximate" in found.summary) != exact
