"""Leiden and Louvain under limits, from a start, around pins, on two modes and over resolutions."""

from itertools import product

import networkx as nx
import numpy as np
import pytest

import netcd
from netcd import communities
from netcd.errors import UsageError
from netcd.report.conclusions import conclusion_of

BOTH = [communities.leiden, communities.louvain]


def with_groups(graph, groups):
    graph = graph.copy()
    nx.set_node_attributes(graph, groups, "old")
    return netcd.from_networkx(graph, attributes=["old"])


def members(found):
    ids = found.network.ids.cast(int).to_numpy()
    return {int(c): set(ids[found.values == c].tolist()) for c in np.unique(found.values)}


def all_connected(graph, found):
    return all(nx.is_connected(graph.subgraph(group)) for group in members(found).values())


def feasible_counts(graph, low, high):
    """By enumeration. A component below the minimum is one community."""
    options = [
        [1] if size < low else [k for k in range(1, size + 1) if k * low <= size <= k * high]
        for size in map(len, nx.connected_components(graph))
    ]
    return set(map(sum, product(*options)))


@pytest.mark.parametrize("seed", range(15))
def test_limits_hold_together_or_are_refused(seed):
    rng = np.random.default_rng(seed)
    graph = nx.gnm_random_graph(30, rng.integers(28, 80), seed)
    graph.add_edge(0, 0)
    low = int(rng.integers(1, 6))
    high = low + int(rng.integers(8))
    counts = feasible_counts(graph, low, high)
    start = {"start": "property:old"} if seed % 3 == 0 else {}
    network = with_groups(graph, {node: node % 3 for node in range(25)})
    for k in {None, min(counts, default=2), max(counts, default=2), int(rng.integers(1, 31))}:
        options = {"min_size": low, "max_size": high, "k": k, **start}
        if not counts or k not in {None, *counts}:
            with pytest.raises(UsageError):
                BOTH[seed % 2](network, **options)
            continue
        found = BOTH[seed % 2](network, **options)
        assert found.summary["communities"] in ({k} if k else counts)
        assert all_connected(graph, found) == ("disconnected" not in found.summary)
        for group in members(found).values():
            component = nx.node_connected_component(graph, min(group))
            assert group <= component
            assert min(low, len(component)) <= len(group) <= high


@pytest.mark.parametrize("seed", range(6))
def test_pins_hold_together_with_limits(seed):
    graph = nx.connected_watts_strogatz_graph(30, 4, 0.3, seed=seed)
    old = {node: 10 * (node % 4) for node in range(12)}
    k = 5 + seed % 6
    options = {"start": "property:old", "pin": True, "min_size": 3, "max_size": 6, "k": k}
    found = members(BOTH[seed % 2](with_groups(graph, old), **options))
    assert all(node in found[number] for node, number in old.items())
    assert sorted(found) == [0, 10, 20, *range(30, 27 + k)]
    assert all(3 <= len(group) <= 6 for group in found.values())


@pytest.mark.parametrize("method", BOTH)
@pytest.mark.parametrize(
    "options", [{"k": 2}, {"k": 9}, {"k": 33}, {"max_size": 4}, {"max_size": 1}, {"min_size": 8}]
)
def test_one_limit_leaves_communities_connected(method, options):
    graph = nx.karate_club_graph()
    assert all_connected(graph, method(netcd.from_networkx(graph), **options))


def test_a_path_is_cut_into_equal_connected_stretches():
    found = communities.leiden(netcd.from_networkx(nx.path_graph(60)), min_size=5, max_size=5)
    assert sorted(map(sorted, members(found).values())) == np.arange(60).reshape(12, 5).tolist()


def test_two_communities_are_the_best_bisection_of_karate():
    karate = netcd.from_networkx(nx.karate_club_graph(), unweighted=True)
    found = communities.leiden(karate, k=2, restarts=10)
    assert found.summary["modularity"] == pytest.approx(0.371795, abs=1e-6)


def test_a_low_count_is_not_met_by_a_giant_and_a_crumb():
    graph = nx.planted_partition_graph(4, 25, 0.5, 0.1, seed=0)
    graph.add_edges_from([(0, 100), *nx.complete_graph(range(100, 106)).edges])
    assert min(communities.leiden(netcd.from_networkx(graph), k=2).summary["sizes"]) >= 50


def test_a_maximum_finds_the_cliques_that_modularity_merges():
    found = communities.leiden(netcd.from_networkx(nx.ring_of_cliques(40, 4)), max_size=4)
    assert sorted(map(sorted, members(found).values())) == np.arange(160).reshape(40, 4).tolist()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"min_size": 4, "max_size": 3}, "is above .max_size"),
        ({"k": 13}, "above the number of nodes"),
        ({"min_size": 13}, "above the number of nodes"),
        ({"k": 3, "max_size": 3}, "cannot hold 12"),
        ({"k": 2}, "has 3 components"),
        ({"k": 4, "max_size": 3}, "can be 6 to 12"),
        ({"min_size": 3, "max_size": 3}, "cannot be divided"),
        ({"pin": True}, "no old members"),
        ({"pin": True, "start": "property:old", "max_size": 2}, "3 members, more"),
        ({"pin": True, "start": "property:old", "min_size": 4}, "3 members, fewer"),
    ],
)
def test_impossible_requests_are_refused(options, words):
    network = with_groups(nx.caveman_graph(3, 4), {0: 5, 1: 5, 2: 5})
    with pytest.raises(UsageError, match=words):
        communities.leiden(network, **options)


@pytest.mark.parametrize("method", BOTH)
def test_pinned_members_stay_even_where_they_fit_badly(method):
    old = {0: 7, 1: 7, 2: 7, 3: 7, 5: 3, 6: 3, 7: 3, 8: 3, 9: 7}
    found = method(with_groups(nx.ring_of_cliques(3, 5), old), start="property:old", pin=True)
    assert members(found) == {7: {0, 1, 2, 3, 4, 9}, 3: {5, 6, 7, 8}, 8: set(range(10, 15))}


@pytest.mark.parametrize("method", BOTH)
@pytest.mark.parametrize(
    "old",
    [lambda node: node // 16, lambda node: node // 4, lambda node: (node + 1) // 8 % 6],
    ids=["split", "merge", "move"],
)
def test_a_warm_start_follows_real_change(method, old):
    network = with_groups(nx.ring_of_cliques(6, 8), {node: old(node) for node in range(48)})
    found = members(method(network, start="property:old"))
    assert sorted(map(sorted, found.values())) == np.arange(48).reshape(6, 8).tolist()


@pytest.mark.parametrize("method", BOTH)
def test_a_warm_start_ignores_noise_where_communities_are_weak(method):
    graph = nx.gnm_random_graph(500, 3000, seed=0)
    before = method(netcd.from_networkx(graph))
    graph.remove_edges_from(list(graph.edges)[::100])
    later = netcd.from_networkx(graph)

    def likeness(**options):
        found = method(later, start=before, **options)
        return communities.compare(later, groups=[before, found]).details["ari"]

    assert likeness() > 0.97 > likeness(inertia=0)


def southern_women(*, directed):
    graph = nx.davis_southern_women_graph()
    rows = [f"{woman},{event}" for woman in graph.graph["top"] for event in graph[woman]]
    text = "\n".join(["source,target", *rows])
    return text, {"source_label": "Woman", "target_label": "Event", "directed": directed}


@pytest.mark.parametrize("method", BOTH)
@pytest.mark.parametrize("directed", [False, True])
def test_southern_women_have_barbers_modularity(file, method, directed):
    text, options = southern_women(directed=directed)
    found = method(netcd.read(file(text), **options), restarts=100)
    assert found.summary["modularity"] == pytest.approx(0.34554, abs=5e-6)
    assert found.summary["communities"] == 4


@pytest.mark.parametrize("method", [communities.leiden, communities.louvain])
def test_one_mode_modularity_ignores_the_sides(file, method):
    text, options = southern_women(directed=False)
    found = method(netcd.read(file(text), **options), quality="one-mode", restarts=100)
    plain = method(netcd.read(file(text, "plain.csv"), directed=False), restarts=100)
    assert found.summary["sizes"] == plain.summary["sizes"]


def test_a_scan_finds_the_planted_scale():
    network = netcd.from_networkx(nx.planted_partition_graph(5, 20, 0.7, 0.02, seed=0))
    scan = communities.resolution_scan(network)
    assert (scan.details["communities"], scan.details["stability"]) == (5, 1)
    assert scan.frame["trivial"][0]
    assert "most stable" in conclusion_of(scan)
    again = [communities.leiden(network, resolution=r) for r in scan.frame["resolution"]]
    assert [found.summary["communities"] for found in again] == scan.frame["communities"].to_list()


def test_a_scan_finds_nothing_stable_in_a_random_network():
    network = netcd.from_networkx(nx.gnm_random_graph(200, 1000, seed=0))
    assert "No resolution" in conclusion_of(communities.resolution_scan(network))
    with pytest.raises(UsageError, match="not below"):
        communities.resolution_scan(network, min_resolution=2, max_resolution=1)
