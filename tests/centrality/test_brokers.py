"""Measures of brokers, against NetworkX, igraph and their definitions."""

from collections import Counter
from itertools import permutations

import igraph
import networkx as nx
import numpy as np
import pytest

import netcd
from netcd import centrality
from netcd.report.conclusions import conclusion_of


def sample(directed):
    graph = nx.gnp_random_graph(24, 0.25, seed=3, directed=directed)
    for a, b, edge in graph.edges(data=True):
        edge["weight"] = 1 + (3 * a + b) % 5
    nx.set_node_attributes(graph, {node: f"g{node % 4}" for node in graph if node}, "camp")
    looped = graph.copy()
    looped.add_edge(2, 2, weight=9)
    return graph, netcd.from_networkx(looped, weight="weight")


@pytest.mark.parametrize("directed", [False, True])
def test_structural_holes_equal_those_of_networkx_and_igraph(directed):
    graph, network = sample(directed)
    for name in ("constraint", "effective_size"):
        # Without nodes, NetworkX scales effective size by the strongest tie of q, not of j.
        expected = getattr(nx, name)(graph, nodes=list(graph), weight="weight")
        result = getattr(centrality, name)(network)
        assert {node: result[node] for node in graph} == pytest.approx(expected)
    result, peer = centrality.constraint(network), igraph.Graph.from_networkx(graph)
    assert [result[node] for node in graph] == pytest.approx(peer.constraint(weights="weight"))


def test_brokers_lead_and_an_isolated_node_has_no_score():
    graph = nx.Graph(list(nx.karate_club_graph().edges))
    graph.add_node(99)
    network = netcd.from_networkx(graph)
    result, size = centrality.constraint(network), centrality.effective_size(network)
    assert [result[0], result[33]] == pytest.approx([0.155423, 0.156419], abs=1e-6)
    assert [size[0], size[33]] == pytest.approx([13.75, 15.235294])
    for shown in (result, result.ranks(), result.percentiles()):
        assert shown.to_frame()["node"].head(2).to_list() == ["0", "33"]
        assert shown.to_frame().row(-1) == ("99", None)
    assert "lowest score, 0.155" in conclusion_of(result)
    assert netcd.selection.top(network, k=1, relevance="constraint").to_frame()["node"][0] == "0"
    compared = centrality.compare(network, measures=["constraint", "degree"], k=2)
    assert compared.to_frame()["overlap"][0] == 1


@pytest.mark.parametrize("directed", [False, True])
def test_roles_equal_a_count_of_all_triples(directed):
    graph, network = sample(directed)
    roles = {"111": "coordinator", "010": "gatekeeper", "100": "representative"}
    roles |= {"001": "consultant", "000": "liaison"}
    counts = Counter()
    for a, b, c in permutations(range(1, 24), 3):
        if graph.has_edge(a, b) and graph.has_edge(b, c) and not graph.has_edge(a, c):
            alike = "".join(str(int(x % 4 == y % 4)) for x, y in ((a, b), (b, c), (a, c)))
            counts.update([(b, roles[alike]), (b, "score")])
    result = centrality.brokerage(network, groups="property:camp")
    *rows, last = result.to_frame().to_dicts()
    assert (last["node"], last["score"], last["liaison"]) == ("0", None, None)
    for row in rows:
        node = int(row.pop("node"))
        assert row == {name: counts[node, name] for name in ("score", *roles.values())}
    assert [column.name for column in result.properties("b")][:2] == ["b", "b_coordinator"]


@pytest.mark.parametrize("directed", [False, True])
def test_participation_and_z_follow_their_definitions(directed):
    graph, network = sample(directed)
    nodes = np.arange(1, 24)
    matrix = nx.to_numpy_array(graph, nodes.tolist())
    to_groups = (matrix + matrix.T) @ np.eye(4)[nodes % 4]
    own = to_groups[nodes - 1, nodes % 4]
    frame = centrality.participation(network, groups="property:camp").to_frame()
    for node, score, z in frame.drop_nulls().iter_rows():
        row, peers = to_groups[int(node) - 1], own[nodes % 4 == int(node) % 4]
        assert score == pytest.approx(1 - ((row / row.sum()) ** 2).sum())
        assert z == pytest.approx((own[int(node) - 1] - peers.mean()) / peers.std())
    assert frame["score"].count() == 23


def test_a_hub_brokers_every_pair_of_its_leaves():
    network = netcd.from_networkx(nx.star_graph(3000))
    assert centrality.brokerage(network)[0] == 3000 * 2999
