import networkx as nx
import numpy as np
import pytest

import netcd
from netcd import communities
from netcd.report.conclusions import conclusion_of, groups


def planted(directed, noise=0.05):
    """Three camps of 20 that only the signs tell apart."""
    random, graph = np.random.default_rng(1), nx.gnp_random_graph(60, 0.4, 1, directed)
    for u, v, data in graph.edges(data=True):
        friends = (u // 20 == v // 20) != (random.random() < noise)
        data["weight"] = random.uniform(1, 3) * (1 if friends else -1)
    return graph, netcd.from_networkx(graph, weight="weight")


def members(result):
    found = result.to_dict()
    return {frozenset(int(v) for v in found if found[v] == c) for c in found.values()}


@pytest.mark.parametrize("directed", [False, True])
def test_planted_camps_are_found_with_their_signed_modularity(directed):
    graph, network = planted(directed)
    found = communities.leiden(network)
    assert members(found) == {frozenset(range(c, c + 20)) for c in (0, 20, 40)}
    weights = nx.to_numpy_array(graph)
    plus, minus = weights.clip(min=0), -weights.clip(max=0)
    null = [np.outer(w.sum(axis=1), w.sum(axis=0)) / w.sum() for w in (plus, minus)]
    same = np.equal.outer(*[np.arange(60) // 20] * 2)
    expected = (weights - null[0] + null[1])[same].sum() / abs(weights).sum()
    assert found.summary["modularity"] == pytest.approx(expected)


@pytest.mark.parametrize("options", [{}, {"max_size": 7}, {"quality": "cpm"}, {"start": "leiden"}])
def test_communities_are_connected_by_positive_edges(options):
    graph, network = planted(False, noise=0.4)
    graph.remove_edges_from([(u, v) for u, v, w in graph.edges(data="weight") if w < 0])
    for camp in members(communities.leiden(network, **options)):
        assert nx.is_connected(graph.subgraph(camp))
        assert len(camp) <= options.get("max_size", 60)


def test_a_start_is_mended_unless_it_is_pinned():
    graph, _ = planted(False)
    nx.set_node_attributes(graph, {v: (v + 1) % 60 // 20 for v in graph}, "old")
    network = netcd.from_networkx(graph, weight="weight")
    warm = communities.leiden(network, start="property:old")
    assert members(warm) == members(communities.leiden(network))
    pinned = communities.leiden(network, start="property:old", pin=True)
    assert pinned.to_dict() == {str(v): old for v, old in graph.nodes(data="old")}


def test_the_tribes_form_three_camps_under_any_seed(shared):
    network = netcd.read(shared / "data/tribes/edges.csv", weight="sign", directed=False)
    camps = {1, 2, 15, 16}, {3, 4, 6, 7, 8, 11, 12}, {5, 9, 10, 13, 14}
    for seed in range(20):
        found = communities.leiden(network, seed=seed)
        assert members(found) == set(map(frozenset, camps))
    assert "signed modularity 0.43" in conclusion_of(found)
    assert "93% of the positive edges" in groups.of_ties(found)
    described = communities.describe(network).to_dict()
    assert described["negative_inside"] == [0, 0, 0]
    assert sum(described["negative_across"]) == 2 * 29


def test_enemies_alone_stay_apart(file):
    network = netcd.read(file("source,target,w\na,b,-1\nb,c,-1\na,a,-2\n"), weight="w")
    assert communities.leiden(network).summary["sizes"] == [1, 1, 1]
    assert communities.describe(network).to_dict()["negative_across"] == [1, 2, 1]


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize(
    "options", [{"k": 2}, {"k": 7}, {"min_size": 25}, {"k": 5, "min_size": 11, "max_size": 13}]
)
def test_the_count_and_the_sizes_hold(options, directed):
    found = communities.leiden(planted(directed)[1], **options)
    sizes = found.summary["sizes"]
    assert len(sizes) == options.get("k", 2)
    assert options.get("min_size", 1) <= min(sizes) <= max(sizes) <= options.get("max_size", 60)


@pytest.mark.parametrize("options", [{"k": 2}, {"min_size": 5}])
def test_limits_join_strangers_before_enemies(options):
    graph = nx.disjoint_union_all(map(nx.complete_graph, (4, 6, 4)))
    nx.set_edge_attributes(graph, 1, "weight")
    graph.add_edges_from([(u, v) for u in (4, 5, 6) for v in (1, 2, 11, 12)], weight=-1)
    graph.add_edges_from([(0, 9), (10, 9)], weight=1)
    found = communities.leiden(netcd.from_networkx(graph, weight="weight"), **options)
    assert members(found) == {frozenset(range(4, 10)), frozenset([*range(4), *range(10, 14)])}
    assert found.summary["disconnected"] == 1
