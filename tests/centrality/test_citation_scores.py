from datetime import date, timedelta

import networkx as nx
import numpy as np
import pytest

import netcd
from netcd.centrality import article_rank, disruption


def test_article_rank_gives_the_figures_of_the_gds_manual():
    graph = nx.DiGraph([("home", page) for page in ("about", "links", "product")])
    graph.add_edges_from(("links", site) for site in "abcd")
    graph.add_edges_from([(page, "home") for page in graph if page != "home"])
    scores = article_rank(netcd.from_networkx(graph))
    assert [scores["home"], scores["about"]] == pytest.approx([0.560707, 0.250337], abs=1e-5)


def test_weighted_article_rank_is_that_of_gds_on_weights_that_average_1(fixtures):
    """From GDS 2.13.9, run until it converged."""
    network = netcd.read(fixtures / "miserables" / "edges.csv", directed=False, weight="weight")
    expected = {"Valjean": 0.8998015996, "Myriel": 0.3116786583, "Napoleon": 0.1550656489}
    scores = article_rank(network)
    assert {name: scores[name] for name in expected} == pytest.approx(expected, rel=1e-8)


@pytest.mark.parametrize("personalize", [None, "3"])
@pytest.mark.parametrize("directed", [False, True])
def test_article_rank_solves_its_equation(directed, personalize):
    graph = nx.gnm_random_graph(40, 70, seed=1, directed=directed)
    nx.set_edge_attributes(graph, {edge: 1 + sum(edge) % 5 for edge in graph.edges}, "weight")
    network = netcd.from_networkx(graph, weight="weight")
    matrix = nx.to_numpy_array(graph, [int(key) for key in network.ids])
    out = matrix.sum(axis=1)
    jumps = (network.ids == personalize).to_numpy() if personalize else np.ones(40)
    expected = np.linalg.solve(np.eye(40) - 0.85 * matrix.T / (out + out.mean()), 0.15 * jumps)
    found = article_rank(network, personalize=personalize)
    np.testing.assert_allclose(found.values, expected, atol=1e-8)


@pytest.mark.parametrize("dates", [None, "day"])
def test_disruption_is_as_defined(dates):
    rng = np.random.default_rng(0)
    pairs = np.column_stack([rng.integers(0, 1100, 5000), rng.random(5000) ** 3 * 1100 // 1])
    graph = nx.DiGraph(pairs.astype(int).astype(str).tolist())
    days = {v: str(date(2000, 1, 1) + timedelta(int(v) // 9)) for v in graph if int(v) % 50}
    nx.set_node_attributes(graph, days, "day")
    network = netcd.from_networkx(graph, attributes="day")
    graph.remove_edges_from(list(nx.selfloop_edges(graph)))

    def index(work):
        def later(works):
            return {v for v in works if not dates or days.get(v, "") > days.get(work, "9")} - {work}

        citers = later(graph.pred[work])
        others = later(v for reference in graph[work] for v in graph.pred[reference])
        if len(citers) < 5 or len(graph[work]) < 3:
            return np.nan
        return (len(citers - others) - len(citers & others)) / len(citers | others)

    found = disruption(network, dates=dates)
    np.testing.assert_allclose(found.values, [index(work) for work in network.ids])
    assert found.details["scored"] > 50
    assert found.to_frame()["score"][0] == np.nanmax(found.values)
