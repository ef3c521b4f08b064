from itertools import permutations

import networkx as nx
import numpy as np
import polars as pl
import pytest

import netcd
from netcd.centrality import edge_truss, truss
from netcd.core.tables import DIRECTED, TYPE
from netcd.errors import InputError, UsageError
from netcd.report.conclusions import conclusion_of
from netcd.structure import articulation_points, biconnected_components, bridges, robustness


def untidy(edges):
    """A directed network with loops, repeats and an isolated node, and the simple graph in it."""
    graph = nx.MultiDiGraph(nx.gnm_random_graph(60, edges, seed=2, directed=True))
    graph.add_edges_from([*list(graph.edges())[::9], (3, 3), (60, 60)])
    graph = nx.relabel_nodes(graph, str)
    simple = nx.Graph(graph)
    simple.remove_edges_from(list(nx.selfloop_edges(simple)))
    return netcd.from_networkx(graph), simple


def curve(graph, order):
    parts = (nx.connected_components(graph.subgraph(order[k:])) for k in range(len(order) + 1))
    return np.array([max(map(len, left), default=0) for left in parts]) / len(graph)


def test_an_articulation_point_scores_what_its_removal_cuts_off():
    network, graph = untidy(60)
    expected = []
    for node in nx.articulation_points(graph):
        rest = graph.subgraph(nx.node_connected_component(graph, node) - {node})
        sizes = sorted(map(len, nx.connected_components(rest)))
        expected.append((node, sum(sizes[:-1]), len(sizes)))
    result = articulation_points(network)
    assert sorted(result.to_frame().rows()) == sorted(expected)
    assert result.to_frame()["score"].is_sorted(descending=True)
    assert np.count_nonzero(result.values) == len(result.ranks()) == len(expected)


def test_biconnected_components_are_those_of_networkx():
    network, graph = untidy(70)
    frame = biconnected_components(network).to_frame()
    found = [set(rows["node"]) for rows in frame.partition_by("community")]
    assert sorted(map(sorted, found)) == sorted(map(sorted, nx.biconnected_components(graph)))
    assert found == sorted(found, key=len, reverse=True)
    for node, number, strength in frame.rows():
        assert strength == len(found[number] & set(graph[node])) / graph.degree[node]


@pytest.mark.parametrize("edges", [150, 700])
def test_truss_numbers_are_those_of_networkx(edges):
    network, graph = untidy(edges)
    of_nodes, of_edges = dict.fromkeys(graph, 0), {}
    for k in range(2, 12):
        graph = nx.k_truss(graph, k)
        of_nodes |= dict.fromkeys(graph, k)
        of_edges |= dict.fromkeys(map(frozenset, graph.edges), k)
    assert truss(network).to_dict() == of_nodes
    for pair, score in edge_truss(network).to_dict().items():
        assert score == of_edges.get(frozenset(pair), 0)


def test_an_undirected_edge_among_directed_ones_keeps_its_truss_number():
    ends = {"source": ["a", "b", "a"], "target": ["b", "c", "c"]}
    kinds = {TYPE: ["CITES", "CITES", "KNOWS"], DIRECTED: [True, True, False]}
    network = netcd.from_frames(pl.DataFrame(ends | kinds))
    assert edge_truss(network).to_frame()["score"].to_list() == [3] * 3


def test_truss_says_when_there_are_no_triangles(caplog):
    truss(netcd.from_networkx(nx.complete_bipartite_graph(2, 3)))
    assert "no triangles" in caplog.text


def test_an_attack_leaves_what_removing_nodes_one_by_one_does():
    network, graph = untidy(90)
    scores = netcd.NodeScores(network, np.random.default_rng(0).normal(size=len(graph)))
    expected = curve(graph, scores.to_frame()["node"].to_list())
    for attack in (scores, scores.ranks()):
        result = robustness(network, attack=attack, repeats=2, steps=7)
        assert len(result) == 8
        assert result.frame["attack"].to_numpy() == pytest.approx(expected[result.frame["removed"]])
        assert result.details["attack_area"] == pytest.approx(expected[1:].mean())


def test_failures_and_tied_attacks_approach_the_mean_of_all_orders():
    graph = nx.cycle_graph(6)  # in the order of its keys, it would never split
    expected = np.mean([curve(graph, (0, *rest)) for rest in permutations(range(1, 6))], axis=0)
    frame = robustness(netcd.from_networkx(graph), repeats=300).frame
    for name in ("attack", "failure"):
        assert frame[name].to_numpy() == pytest.approx(expected, abs=0.025)


def test_a_selection_is_attacked_in_its_order_and_the_rest_last():
    network = netcd.from_networkx(nx.path_graph(7))
    chosen = netcd.Selection(network, np.array([3, 0]), np.zeros(2))
    assert robustness(network, attack=chosen).frame["attack"][1] == pytest.approx(3 / 7)


def test_an_attack_needs_numbers_that_order_the_nodes():
    network = netcd.from_networkx(nx.karate_club_graph())
    with pytest.raises(InputError, match="needs numbers"):
        robustness(network, attack="property:club")
    with pytest.raises(UsageError, match="one order"):
        robustness(network, attack=netcd.Partition(network, np.zeros(34, int)))


@pytest.mark.parametrize(
    ("method", "words"),
    [
        (articulation_points, "1 articulation point; node 0 cuts off 4 nodes."),
        (biconnected_components, "of 5 biconnected components holds 33% of the nodes."),
        (robustness, "by removing 1 node (17%)"),
    ],
)
def test_the_conclusions_on_a_star(method, words):
    assert words in conclusion_of(method(netcd.from_networkx(nx.star_graph(5))))


def test_the_cuts_of_the_us_air_network(shared):
    path = shared / "data" / "usair97" / "USAir97.net"
    network = netcd.read(path)
    assert (len(bridges(network)), len(articulation_points(network))) == (56, 27)
