"""Priority, the cache, what is declined, and the cases that random graphs seldom hold."""

import logging
import pickle
import subprocess
import sys
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest

from netcd.backend import interface

pytestmark = pytest.mark.filterwarnings("ignore:Note. conversions to backend graphs")


def triangle(first, second, third):
    graph = nx.Graph()
    graph.add_weighted_edges_from([("a", "b", first), ("b", "c", second), ("a", "c", third)])
    return graph


@pytest.fixture
def large():
    return nx.powerlaw_cluster_graph(200, 2, 0.5, seed=1)


@pytest.fixture
def ran_on_netcd(caplog):
    """Gives the backend priority, and lists the functions that it has run."""
    caplog.set_level(logging.DEBUG, "networkx.utils.backends")
    with nx.config.backend_priority(algos=["netcd"]):
        yield lambda: [r.args[1] for r in caplog.records if "Using backend 'netcd'" in r.message]


def test_importing_networkx_loads_nothing_heavy():
    code = "import sys, networkx; print(*sys.modules); assert 'netcd' in networkx.hits.backends"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    ours = [name for name in loaded if name.startswith(("netcd", "numpy", "numba", "polars"))]
    assert sorted(ours) == ["netcd", "netcd.backend", "netcd.lazy"]


def test_priority_takes_large_graphs_and_leaves_small_questions(large, ran_on_netcd):
    nx.clustering(nx.karate_club_graph())
    nx.clustering(large, 0)
    assert ran_on_netcd() == []
    assert nx.clustering(G=large) == nx.clustering(large, backend="networkx")
    assert nx.k_core(large).number_of_nodes() == 200
    assert ran_on_netcd() == ["clustering", "core_number"]


def test_with_priority_networkx_answers_what_is_declined(large, ran_on_netcd):
    large.add_edge(0, 1, weight=0)
    given = {"k": 5, "weight": "weight", "seed": 3}
    expected = nx.betweenness_centrality(large, **given, backend="networkx")
    assert nx.betweenness_centrality(large, **given) == expected
    assert ran_on_netcd() == ["betweenness_centrality"]


@pytest.mark.parametrize("name", ["betweenness_centrality", "edge_betweenness_centrality"])
@pytest.mark.parametrize("k", [None, 70])
def test_many_batches_of_sources_add_up(large, name, k):
    nx.set_edge_attributes(large, {(u, v): (u * v % 5 + 1) / 10 for u, v in large.edges}, "w")
    function, given = getattr(nx, name), {"k": k, "weight": "w", "seed": 0}
    assert function(large, **given, backend="netcd") == pytest.approx(function(large, **given))


def test_paths_tie_only_if_every_digit_agrees():
    for lengths, share in [((0.1, 0.2, 0.3), 0), ((0.25, 0.5, 0.75), 0.5)]:
        scores = nx.betweenness_centrality(triangle(*lengths), weight="weight", backend="netcd")
        assert scores["b"] == share


def test_a_conversion_is_cached_until_the_graph_changes():
    graph = nx.path_graph(3)
    view = graph.subgraph([0, 1, 2])
    for each in (graph, view):
        assert nx.triangles(each, backend="netcd") == {0: 0, 1: 0, 2: 0}
    with pytest.warns(UserWarning, match="cached graph is being used"):
        assert nx.core_number(graph, backend="netcd") == {0: 1, 1: 1, 2: 1}
    assert nx.transitivity(pickle.loads(pickle.dumps(graph)), backend="netcd") == 0
    graph.add_edge(0, 2)
    for each in (graph, view):
        assert nx.triangles(each, backend="netcd") == {0: 1, 1: 1, 2: 1}


@pytest.mark.parametrize(
    ("name", "weights", "reason"),
    [
        ("betweenness_centrality", (0, 1, 1), "A length is 0"),
        ("betweenness_centrality", (1e-20, 1, 1), "could vanish"),
        ("betweenness_centrality", (2**60, 2**60, 2**61 + 1), "could lose digits"),
        ("edge_betweenness_centrality", (-1, 1, 1), "negative"),
        ("edge_betweenness_centrality", (Fraction(1, 3), 1, 1), "type Fraction"),
        ("pagerank", ("2", 1, 1), "type str"),
        ("katz_centrality", (np.nan, 1, 1), "NaN"),
        ("clustering", (0, -1, -1), "largest weight is 0"),
    ],
)
def test_weights_that_would_give_another_answer_are_declined(name, weights, reason):
    with pytest.raises(NotImplementedError) as declined:
        getattr(nx, name)(triangle(*weights), weight="weight", backend="netcd")
    assert reason in str(declined.value.__cause__)


def test_arguments_are_declined_with_a_reason():
    graph = nx.path_graph(3)
    assert "nstart" in interface.can_run("katz_centrality", [graph], {"nstart": {0: 1}})
    assert "boolean" in interface.can_run("pagerank", [graph], {"weight": True})
    assert interface.can_run("betweenness_centrality", [graph, 2], {}) is True


def test_any_real_number_is_a_strength():
    graph = triangle(Fraction(1, 3), np.float32(0.5), True)
    assert nx.pagerank(graph, backend="netcd") == pytest.approx(nx.pagerank(graph))


def test_an_undirected_view_with_two_weights_on_an_edge_is_declined():
    view = nx.DiGraph([(0, 1, {"weight": 1}), (1, 0, {"weight": 2})]).to_undirected(as_view=True)
    with pytest.raises(NotImplementedError) as declined:
        nx.pagerank(view, backend="netcd")
    assert "two weights" in str(declined.value.__cause__)


def test_arguments_of_a_later_networkx_are_ignored_at_their_defaults_or_else_declined(monkeypatch):
    def later(graph, u=None, distance=None, wf_improved=True, hops=3, *, style="plain"): ...

    graph = nx.path_graph(4)
    expected, converted = nx.closeness_centrality(graph), interface.convert_from_nx(graph)
    monkeypatch.setattr(nx, "closeness_centrality", later)
    run = interface.closeness_centrality
    assert run(converted, None, None, True, 3, style="plain") == pytest.approx(expected)
    for changed in ({"hops": 2}, {"style": np.arange(2)}, {"unheard_of": None}):
        with pytest.raises(NotImplementedError, match=next(iter(changed))):
            run(converted, **changed)
