"""Leiden, Louvain, label propagation, Infomap, Girvan-Newman and components."""

import json
import random
import subprocess
import sys
from collections import Counter
from itertools import islice

import igraph
import networkx as nx
import numpy as np
import pytest

import netcd
from netcd import communities
from netcd.communities._partitions import modularity, partition
from netcd.errors import InputError, UndefinedError

SEEDED = ["leiden", "louvain", "label_propagation", "infomap"]
ALL = [*SEEDED, "girvan_newman", "components"]


def groups(result):
    ids = result.network.ids.to_numpy()
    return [set(ids[result.values == number]) for number in np.unique(result.values)]


def unordered(parts):
    return {frozenset(part) for part in parts}


def random_graph(seed, *, directed, nodes=40, edges=90):
    """With weights, loops and lone nodes."""
    rng = np.random.default_rng(seed)
    graph = nx.empty_graph(map(str, range(nodes + 2)), nx.DiGraph if directed else nx.Graph)
    for u, v in rng.integers(nodes, size=(edges, 2)):
        graph.add_edge(str(u), str(v), weight=rng.uniform(0.1, 3))
    return graph, netcd.from_networkx(graph, weight="weight")


def cliques(count=6, size=5):
    graph = nx.relabel_nodes(nx.ring_of_cliques(count, size), str)
    planted = [{str(c * size + i) for i in range(size)} for c in range(count)]
    return netcd.from_networkx(graph), unordered(planted)


@pytest.fixture
def karate(fixtures):
    files = fixtures / "karate"
    options = {"directed": False, "unweighted": True, "attributes": "club"}
    return netcd.read(files / "edges.csv", nodes=files / "nodes.csv", **options)


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("resolution", [0.5, 1, 2])
def test_modularity_agrees_with_networkx(directed, resolution):
    graph, network = random_graph(1, directed=directed)
    result = partition(network, np.arange(network.node_count) % 4)
    expected = nx.community.modularity(graph, groups(result), resolution=resolution)
    assert modularity(network, result.values, resolution) == pytest.approx(expected)


def test_communities_are_numbered_by_size_and_then_by_first_node():
    result = partition(netcd.from_networkx(nx.empty_graph(6)), np.array([9, 7, 3, 3, 7, 3]))
    assert result.values.tolist() == [2, 1, 0, 0, 1, 0]
    assert result.details == {"communities": 3, "sizes": [3, 2, 1]}
    tied = partition(result.network, np.array([5, 1, 1, 5, 0, 0]))
    assert tied.values.tolist() == [0, 1, 1, 0, 2, 2]
    signed = partition(result.network, np.array([-1, -30, -30, 700, -1, -30]))
    assert signed.values.tolist() == [1, 0, 0, 2, 1, 0]


def test_restarts_reach_the_best_known_modularity_of_karate(karate):
    found = communities.leiden(karate, restarts=100)
    assert found.summary["modularity"] == pytest.approx(0.419790, abs=1e-6)


@pytest.mark.parametrize(
    ("name", "best"), [("dolphins", 0.528519), ("polbooks", 0.527237), ("football", 0.604570)]
)
def test_restarts_reach_the_best_known_modularity(shared, name, best):
    found = communities.leiden(netcd.read(shared / "data" / name / f"{name}.gml"), restarts=100)
    assert found.summary["modularity"] == pytest.approx(best, abs=1e-6)


@pytest.mark.parametrize("name", ALL[:-1])
def test_a_ring_of_cliques_falls_into_its_cliques(name):
    network, planted = cliques()
    assert unordered(groups(getattr(communities, name)(network))) == planted


def all_partitions(n):
    found = [[0]]
    for _ in range(n - 1):
        found = [[*labels, label] for labels in found for label in range(max(labels) + 2)]
    return np.array(found)


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize(("quality", "resolution"), [("modularity", 1.3), ("cpm", 0.4)])
@pytest.mark.parametrize("seed", range(3))
def test_leiden_finds_the_best_of_all_partitions(directed, quality, resolution, seed):
    _, network = random_graph(seed, directed=directed, nodes=6, edges=12)
    ties = network.adjacency.toarray()
    chance = 1 if quality == "cpm" else np.outer(ties.sum(1), ties.sum(0)) / ties.sum()

    def worth(labels):
        return ((ties - resolution * chance) * (labels[:, None] == labels)).sum()

    found = communities.leiden(network, quality=quality, resolution=resolution, restarts=10)
    assert worth(found.values) == pytest.approx(max(map(worth, all_partitions(8))))


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("name", SEEDED[:3])
def test_communities_are_connected(name, directed):
    for seed in range(8):
        graph, network = random_graph(seed, directed=directed, nodes=200, edges=300)
        for group in groups(getattr(communities, name)(network, seed=seed)):
            assert nx.is_connected(graph.subgraph(group).to_undirected())


@pytest.mark.parametrize("directed", [False, True])
def test_louvain_is_as_good_as_that_of_networkx(directed):
    graph, network = random_graph(2, directed=directed, nodes=200, edges=500)
    theirs = nx.community.modularity(graph, nx.community.louvain_communities(graph, seed=0))
    assert communities.louvain(network, restarts=3).summary["modularity"] > 0.99 * theirs


def test_cpm_tells_apart_the_small_cliques_that_modularity_merges():
    network, planted = cliques(40, 4)
    assert communities.leiden(network).summary["communities"] < 40
    assert unordered(groups(communities.leiden(network, quality="cpm", resolution=0.5))) == planted
    assert communities.leiden(network, quality="cpm").summary["resolution"] == 280 / (80 * 159)


def test_a_warm_start_is_never_made_worse():
    _, network = random_graph(3, directed=False, nodes=200, edges=600)
    start = communities.leiden(network, restarts=30)
    for seed in range(5):
        found = communities.leiden(network, start=start, seed=seed)
        assert found.summary["modularity"] >= start.summary["modularity"] - 1e-12


def test_a_warm_start_is_split_where_it_is_disconnected_and_may_leave_nodes_out(cli, file):
    edges = file("source,target\na,b\nb,c\nc,a\nx,y\ny,z\nz,x\n")
    nodes = file("id,team\na,red\nb,red\nc,\nx,red\ny,red\nz,red\n", "nodes.csv")
    reading = ["--file", edges, "--nodes", nodes, "--undirected"]
    rows = cli("communities", "leiden", *reading, "--start", "property:team").rows
    assert "".join(row["node"] + row["community"] for row in rows) == "a0b0c0x1y1z1"


@pytest.mark.parametrize("seed", range(4))
def test_after_propagation_each_node_has_the_heaviest_label_around_it(seed):
    graph, network = random_graph(seed, directed=False)
    label = communities.label_propagation(network, seed=seed).to_dict()
    for node in graph:
        votes = Counter()
        for other, edge in graph[node].items():
            votes[label[other]] += edge["weight"] * (other != node)
        assert votes[label[node]] == pytest.approx(max(votes.values(), default=0))


def test_infomap_states_the_map_equation_of_its_communities(karate):
    found, ties = communities.infomap(karate, restarts=5), karate.adjacency.toarray()
    member = np.eye(found.summary["communities"])[found.values]
    visits, flow = ties.sum(1) / ties.sum(), member.T @ ties @ member / ties.sum()
    exits = flow.sum(1) - flow.diagonal()

    def bits(p):
        return np.sum(p * np.log2(p))

    length = bits(exits.sum()) - 2 * bits(exits) - bits(visits) + bits(exits + flow.sum(1))
    assert found.summary["codelength"] == pytest.approx(length)


@pytest.mark.parametrize("directed", [False, True])
def test_infomap_never_joins_components(directed):
    graph, network = random_graph(0, directed=directed, nodes=60, edges=45)
    parts = list(nx.connected_components(graph.to_undirected()))
    assert all(any(g <= part for part in parts) for g in groups(communities.infomap(network)))


def test_infomap_leaves_the_random_state_alone_and_igraph_drawing_from_it(karate):
    random.seed(5)
    expected = igraph.Graph.Erdos_Renyi(20, m=30).get_edgelist()
    random.seed(5)
    communities.infomap(karate)
    assert igraph.Graph.Erdos_Renyi(20, m=30).get_edgelist() == expected


def test_girvan_newman_cuts_as_networkx_does(karate):
    graph = nx.Graph(karate.ids.to_numpy()[np.c_[karate.sources, karate.targets]].tolist())
    for stage in islice(nx.community.girvan_newman(graph), 4):
        assert unordered(groups(communities.girvan_newman(karate, k=len(stage)))) == unordered(
            stage
        )
    best = communities.girvan_newman(karate).summary
    assert (best["communities"], best["modularity"]) == (5, pytest.approx(0.401298, abs=1e-6))


def test_girvan_newman_refuses_what_it_cannot_give():
    apart = netcd.from_networkx(nx.Graph([(1, 2), (3, 4)]))
    assert communities.girvan_newman(apart, k=4).summary["sizes"] == [1] * 4
    with pytest.raises(InputError, match="2 components"):
        communities.girvan_newman(apart, k=1)
    with pytest.raises(InputError, match="4 nodes"):
        communities.girvan_newman(apart, k=5)
    with pytest.raises(InputError, match=r"could take about \d+ h.*leiden"):
        communities.girvan_newman(netcd.from_networkx(nx.cycle_graph(30_000)))


def test_components_agree_with_networkx():
    graph, network = random_graph(4, directed=True, edges=60)
    weak, strong = nx.weakly_connected_components(graph), nx.strongly_connected_components(graph)
    assert unordered(groups(communities.components(network))) == unordered(weak)
    assert unordered(groups(communities.components(network, strong=True))) == unordered(strong)


@pytest.mark.parametrize("kind", ["dir", "undir"])
def test_graphalytics_components_hold(shared, kind):
    folder = shared / "data" / "graphalytics" / "wcc"
    shape = nx.DiGraph if kind == "dir" else nx.Graph
    network = netcd.from_networkx(nx.read_adjlist(folder / f"{kind}-input", create_using=shape))
    expected = dict(map(str.split, (folder / f"{kind}-output").read_text().splitlines()))
    found = unordered(groups(communities.components(network)))
    assert found == unordered(nx.utils.groups(expected).values())


@pytest.mark.parametrize("name", ALL)
def test_without_edges_each_node_is_alone_and_modularity_is_absent(shared, name):
    case = shared / "cases" / "communities-no-edges"
    network = netcd.read(case / "edges.csv", nodes=case / "nodes.csv", directed=False)
    found = getattr(communities, name)(network)
    assert found.to_dict() == {"a": 0, "b": 1, "c": 2}
    assert "modularity" not in found.summary


def test_a_loop_counts_twice_in_modularity(shared):
    network = netcd.read(shared / "cases" / "self-loops" / "edges.csv", directed=False)
    assert modularity(network, (network.ids == "d").to_numpy()) == pytest.approx(0.22)


@pytest.mark.parametrize("name", [name for name in ALL[:-1] if name != "leiden"])
def test_negative_weights_are_refused(file, name):
    network = netcd.read(file("source,target,w\na,b,1\nb,c,-1\n"), weight="w")
    with pytest.raises(UndefinedError, match="negative"):
        getattr(communities, name)(network)


def test_a_ring_is_cut_alike_in_a_new_process_with_shuffled_rows(shared, file):
    edges = shared / "cases" / "communities-row-order" / "edges.csv"
    header, *rows = edges.read_text().splitlines()
    shuffled = file("\n".join([header, *random.Random(1).sample(rows, len(rows))]))
    script = (
        "import json, sys, netcd; ring = netcd.read(sys.argv[1], directed=False); print(json.dumps("
        "[getattr(netcd.communities, name)(ring, seed=1).to_dict() for name in sys.argv[2:]]))"
    )
    there = subprocess.check_output([sys.executable, "-c", script, shuffled, *SEEDED])
    ring = netcd.read(edges, directed=False)
    assert json.loads(there) == [getattr(communities, n)(ring, seed=1).to_dict() for n in SEEDED]
