"""Fairness and goodness, and the weights that they predict."""

import gzip

import networkx as nx
import numpy as np
import pytest

import netcd
from netcd.errors import UndefinedError
from netcd.report.conclusions import conclusion_of


def rated(*, directed=True):
    graph, random = nx.gnm_random_graph(12, 30, 1, directed), np.random.default_rng(0)
    for _, _, edge in graph.edges(data=True):
        edge["w"] = int(random.integers(-5, 11))
    return nx.relabel_nodes(graph, str)


def network_of(graph):
    return netcd.from_networkx(graph, weight="w")


def test_the_scores_meet_their_definition():
    graph = rated()
    graph.add_node("alone")
    scale = max(abs(w) for *_, w in graph.edges(data="w"))
    looped = nx.compose(graph, nx.DiGraph([("0", "0", {"w": 99})]))
    result = netcd.centrality.fairness_goodness(network_of(looped))
    f, g = result.to_dict().values()
    for row in result.to_frame().iter_rows(named=True):
        got = [f[u] * w / scale for u, _, w in graph.in_edges(row["node"], data="w")]
        gaps = [abs(w / scale - g[v]) for _, v, w in graph.out_edges(row["node"], data="w")]
        assert row["goodness"] == pytest.approx(np.mean(got or [0]), abs=1e-9)
        assert row["fairness"] == pytest.approx(1 - np.mean(gaps or [0]) / 2)
        assert (row["given"], row["received"]) == (len(gaps), len(got))


def test_the_least_trusted_with_enough_ratings_can_come_first():
    edges = [("a", "x", -10), ("a", "y", -6), ("b", "y", -6), ("a", "z", 8), ("b", "z", 8)]
    network = network_of(nx.DiGraph([(u, v, {"w": w}) for u, v, w in edges]))
    result = netcd.centrality.fairness_goodness(network, lowest_first=True, min_ratings=2)
    for shown in (result, result.ranks()):
        assert shown.to_frame()["node"][:2].to_list() == ["y", "z"]
        assert "less than “y”" in conclusion_of(shown)
    assert result.ranks()["y"]["goodness"] == 1
    assert [c.name for c in result.properties("")] == ["fairness", "goodness"]
    assert result.properties("")[1].count() == 2


def test_films_do_not_rate_their_viewers():
    graph = nx.DiGraph([("ann", "up", {"w": 4}), ("bob", "up", {"w": 2})])
    nx.set_node_attributes(graph, {"ann": "User", "bob": "User", "up": "Film"}, ":label")
    network = netcd.from_networkx(graph, weight="w", directed=False)
    film = netcd.centrality.fairness_goodness(network).to_frame().row(0, named=True)
    assert (film["node"], film["given"], film["received"]) == ("Film:up", 0, 2)


@pytest.mark.parametrize("method", [netcd.centrality.fairness_goodness, netcd.links.weight])
def test_a_network_without_weights_is_refused(method):
    with pytest.raises(UndefinedError, match="needs ratings"):
        method(netcd.from_networkx(nx.path_graph(4)))


def test_an_excluded_pair_gets_no_prediction(caplog):
    graph = nx.DiGraph([("a", "b", {"w": 1}), ("b", "c", {"w": 1}), ("c", "a", {"w": -1})])
    network = netcd.from_networkx(graph, weight="w", sign="positive")
    result = netcd.links.weight(network, pairs=[("a", "c"), ("c", "b")])
    assert result.to_dict() == {("c", "b"): 1}
    assert "left out" in caplog.text


@pytest.mark.parametrize("directed", [True, False])
def test_a_held_out_edge_is_predicted_as_if_it_were_absent(directed):
    graph = rated(directed=directed)
    source, target = next(iter(graph.edges))
    graph[source][target]["w"] = -50  # it would set the scale, too
    result = netcd.links.weight(network_of(graph), folds=30)
    assert len(result) == 30
    graph.remove_edge(source, target)
    without = netcd.links.weight(network_of(graph), pairs=[(source, target)], folds=2)
    assert result[source, target] == pytest.approx(without[source, target])
    rows = result.to_frame()
    rmse = np.sqrt(((rows["score"] - rows["weight"]) ** 2).mean()) / 50
    assert result.summary["rmse"] == pytest.approx(rmse)


@pytest.mark.parametrize(("name", "rmse", "mean"), [("otc", 0.311, 0.356), ("alpha", 0.267, 0.290)])
def test_bitcoin_ratings_are_predicted_as_published(shared, tmp_path, name, rmse, mean):
    packed = shared / "data" / f"bitcoin-{name}" / f"soc-sign-bitcoin{name}.csv.gz"
    path = tmp_path / "ratings.csv"
    path.write_bytes(b"source,target,rating,time\n" + gzip.decompress(packed.read_bytes()))
    found = netcd.links.weight(netcd.read(path, weight="rating"), folds=50).summary
    assert (found["rmse"], found["baseline_rmse"]) == pytest.approx((rmse, mean), abs=1e-3)
    assert found["auc"] > 0.78
    assert found["balanced_accuracy"] > 0.7 > found["baseline_balanced_accuracy"]
