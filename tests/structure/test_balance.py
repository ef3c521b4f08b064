from itertools import product

import networkx as nx
import numpy as np
import pytest

import netcd
from netcd.report.charts import charts_of
from netcd.report.conclusions import conclusion_of
from netcd.structure import _frustration, balance


def signed(graph, sign):
    nx.set_edge_attributes(graph, {edge: sign(*edge) for edge in graph.edges}, "weight")
    return netcd.from_networkx(graph, weight="weight")


def test_the_tribes_have_their_published_balance(shared):
    found = balance(netcd.read(shared / "data/tribes/edges.csv", weight="sign", directed=False))
    summary, rows = found.summary, found.to_dict()
    assert (summary["triangles"], round(summary["balanced"], 4)) == (68, 0.8676)
    assert (summary["frustration_two"], summary["frustration_any"]) == (7, 2)
    assert rows["observed"][1:] == [19, 2, 40, 7]
    assert rows["mean"][0] == pytest.approx(0.5, abs=0.01)  # half of the signs are negative
    assert rows["p"][0] == 1 / 501
    assert "more balanced than chance" in conclusion_of(found)
    assert "at most" not in conclusion_of(found)
    assert [kind for kind, _ in charts_of(found)] == ["triangles", "samples"]


@pytest.mark.parametrize("searched", [True, False])
@pytest.mark.parametrize("seed", range(4))
def test_frustration_is_the_least_over_all_divisions(seed, searched, monkeypatch):
    if not searched:  # the integer program must then improve on a poor bound
        monkeypatch.setattr(_frustration, "_broken", lambda edges, _: edges.nnz)
    random, graph = np.random.default_rng(seed), nx.gnp_random_graph(6, 0.8, seed)
    summary = balance(signed(graph, lambda *_: random.choice([-1, 1])), samples=2).summary
    for name, camps in (("frustration_two", 2), ("frustration_any", 6)):
        labels = np.array(list(product(range(camps), repeat=6))).T
        broken = sum((labels[u] == labels[v]) != (w > 0) for u, v, w in graph.edges(data="weight"))
        assert (summary[name], summary[f"{name}_exact"]) == (broken.min(), True)


@pytest.mark.parametrize("flipped", [0, 5])
def test_a_large_network_gets_a_stated_bound(flipped):
    graph = nx.gnp_random_graph(100, 0.2, 0)
    wrong = list(graph.edges)[::100][:flipped]
    network = signed(graph, lambda u, v: (-1) ** (u + v + ((u, v) in wrong)))
    found = balance(network, samples=20)
    assert found.summary["frustration_two"] == found.summary["frustration_any"] == flipped
    assert ("at most" in conclusion_of(found)) == bool(flipped)


def test_opposite_edges_count_by_their_sum(file):
    text = "source,target,w\na,b,5\nb,a,-1\nb,c,1\nc,b,-3\nc,a,-1\nc,d,1\nd,c,-1\nd,a,1\na,a,-1\n"
    found = balance(netcd.read(file(text), weight="w"))
    assert found.to_dict()["observed"] == [1, 0, 0, 1, 0]
    assert [found.summary[f"{kind}_pairs"] for kind in ("disputed", "cancelled")] == [3, 1]


def test_no_triangle_and_no_negative_edge_are_said():
    ring = balance(signed(nx.cycle_graph(5), lambda *_: -1))
    assert "balanced" not in ring.summary
    assert (ring.summary["frustration_two"], ring.summary["frustration_any"]) == (1, 0)
    assert "no triangles" in conclusion_of(ring)
    assert "trivially" in conclusion_of(balance(netcd.from_networkx(nx.complete_graph(4))))
