"""Consensus, overlapping and local communities, and the block model."""

import math
from collections import Counter
from itertools import combinations

import networkx as nx
import numpy as np
import polars as pl
import pytest
from scipy.sparse import csr_array

import netcd
from netcd import communities
from netcd.communities._block_search import BlockSearch
from netcd.communities._cover_agreement import omega, overlapping_nmi
from netcd.errors import UsageError
from netcd.kernels.csr import arcs_of
from netcd.results.block_model import edge_pattern


def groups(result):
    rows = result.to_frame().group_by("community").agg("node")
    return {frozenset(map(int, nodes)) for nodes in rows["node"]}


def runs_of(size, count):
    return {frozenset(range(size * i, size * (i + 1))) for i in range(count)}


def plain(graph):
    return netcd.from_networkx(
        type(graph)(graph.edges) if not nx.number_of_isolates(graph) else graph
    )


@pytest.mark.parametrize(
    ("odds", "directed"),
    [
        ([[0.4, 0.03, 0.03], [0.03, 0.4, 0.03], [0.03, 0.03, 0.4]], False),
        ([[0.4, 0.02, 0.02], [0.02, 0, 0.4], [0.02, 0.4, 0]], False),
        ([[0.1, 0.3, 0], [0, 0.1, 0.3], [0.3, 0, 0.1]], True),
    ],
)
def test_the_block_model_recovers_planted_blocks_and_their_number(odds, directed):
    graph = nx.stochastic_block_model([40] * 3, odds, seed=1, directed=directed)
    found = communities.sbm(plain(graph))
    assert groups(found) == runs_of(40, 3)
    assert found.matrix[found[0], found[40]] == sum(u < 40 <= v < 80 for u, v in graph.edges)


@pytest.mark.parametrize(
    "graph", [nx.gnm_random_graph(200, 400, 1), nx.barabasi_albert_graph(200, 3, 1)]
)
def test_a_random_graph_is_one_block_unless_more_are_asked_for(graph):
    network = plain(graph)
    assert not communities.sbm(network).values.any()
    forced = communities.sbm(network, k=5).details
    assert forced["communities"] == 5
    assert forced["bits_saved"] < 0
    with pytest.raises(UsageError, match="cannot be made"):
        communities.sbm(network, k=201)


@pytest.mark.parametrize("directed", [False, True])
def test_hubs_get_no_block_of_their_own(directed):
    rng, truth = np.random.default_rng(0), np.arange(300) // 100
    propensity = np.tile(1 / np.arange(1, 101) ** 0.8, 3)
    rates = np.outer(propensity, propensity) * np.where(truth[:, None] == truth, 120, 12)
    joined = rng.poisson(rates) > 0
    graph = nx.DiGraph(joined) if directed else nx.Graph(np.triu(joined))
    assert groups(communities.sbm(plain(graph))) == runs_of(100, 3)


def test_the_block_model_finds_the_women_and_the_events():
    graph = nx.davis_southern_women_graph()
    found = communities.sbm(plain(graph))
    assert found.to_dict() == dict(graph.nodes(data="bipartite"))


@pytest.mark.parametrize("directed", [False, True])
def test_moves_and_merges_go_by_the_description_length(directed):
    edges = edge_pattern(plain(nx.gnm_random_graph(20, 60, 2, directed)))
    search, rng = BlockSearch(edges, directed, None), np.random.default_rng(0)
    labels = np.arange(20) % 4
    before = search.fit_of(labels).length - search._prior(4)
    gains = search._merge_gains(search._blocks(labels))
    for r, s in combinations(range(4), 2):
        after = search.fit_of(np.where(labels == r, s, labels)).length - search._prior(3)
        assert [gains[r, s], gains[s, r]] == pytest.approx([before - after] * 2)
    for _ in range(3):
        labels = search._moved(labels, rng, 0).labels
    settled = search.fit_of(labels).length
    for v in np.flatnonzero(np.bincount(labels)[labels] > 1):
        for s in range(4):
            assert search.fit_of(np.where(np.arange(20) == v, s, labels)).length > settled - 1e-6


def test_the_description_of_one_block_counts_the_pairings_of_edge_ends():
    # Of the 15 pairings of a triangle's six ends, 8 give the triangle. Stating k takes log 3.
    bits = communities.sbm(plain(nx.cycle_graph(3))).details["description_bits"]
    assert bits == pytest.approx(math.log2(15 / 8) + math.log2(3))


def test_a_node_between_two_communities_has_the_least_confidence():
    graph = nx.disjoint_union(nx.complete_graph(6), nx.complete_graph(6))
    graph.add_edges_from([(12, 0), (12, 6)])
    found = communities.consensus(plain(graph), repeats=60)
    confidence = dict(found.to_frame().select("node", "confidence").iter_rows())
    assert {group - {12} for group in groups(found)} == runs_of(6, 2)
    assert 0.4 < confidence["12"] < 0.75
    assert confidence["3"] == confidence["9"] == 1


def test_consensus_keeps_no_split_that_few_runs_make(shared):
    found = communities.consensus(netcd.read(shared / "data/polbooks/polbooks.gml"))
    assert found.details["mean_confidence"] > 0.95


def test_cliques_that_share_nodes_overlap_there():
    cliques = [range(6), range(5, 11), range(10, 16)]
    graph = nx.Graph([pair for clique in cliques for pair in combinations(clique, 2)])
    graph.add_node(16)
    found = communities.overlapping(plain(graph))
    assert groups(found) == {*map(frozenset, cliques), frozenset([16])}
    assert list(found[5].values()) == [0.5, 0.5]
    numbers, strengths = found.properties("g")
    assert (numbers.name, strengths.name) == ("g", "g_strengths")
    assert strengths.list.sum().to_list() == [1] * 17
    compared = communities.compare(found.network, groups=[found, "overlapping", "components"])
    assert compared.frame["nmi"][0] == compared.frame["ari"][0] == 1
    assert compared.frame["nmi"][1] < 0.5


def test_compare_reads_a_property_with_lists():
    pairs = [p for clique in (range(5), range(4, 9)) for p in combinations(clique, 2)]
    edges = pl.DataFrame(pairs, ["source", "target"], orient="row")
    nodes = pl.DataFrame({"id": range(9), "clubs": [["a"]] * 4 + [["a", "b"]] + [["b"]] * 4})
    network = netcd.from_frames(edges, nodes, directed=False, attributes=["clubs"])
    found = communities.compare(network, groups=["overlapping"], against=["property:clubs"])
    assert found.details["nmi"] == 1


def test_ego_networks_hold_each_triangle_at_each_corner():
    from netcd.kernels.communities.ego_networks import fill

    graph = nx.compose(nx.gnm_random_graph(80, 90, 1), nx.star_graph(70))
    ties = nx.to_scipy_sparse_array(graph)
    starts, ends = np.zeros(ties.nnz + 1, np.int32), np.empty(5000, np.int32)
    fill(arcs_of(ties), 0, 80, np.zeros(80, np.int32), (starts, ends))
    assert np.diff(starts[ties.indptr]).tolist() == [2 * t for t in nx.triangles(graph).values()]
    sources = np.repeat(ties.indices, np.diff(starts))
    assert ties[sources, ties.indices[ends[: starts[-1]]]].all()


@pytest.mark.parametrize("seed", range(6))
def test_agreement_of_covers_follows_the_definitions(seed):
    rng = np.random.default_rng(seed)
    x, y = (rng.random((40, 4)) < [0.05, 0.1, 0.3, 0.8] for _ in range(2))
    y[:, 2] = x[:, 2] ^ (rng.random(40) < 0.1)

    def h(*cells):
        return sum(-p * math.log(p) for p in map(np.mean, cells) if p)

    def given(a, b):
        alike, unlike = h(a & b, ~a & ~b), h(a & ~b, ~a & b)
        return alike + unlike - h(b, ~b) if alike > unlike else h(a, ~a)

    whole = [sum(h(a, ~a) for a in one.T) for one in (x, y)]
    left = sum(min(given(a, b) for b in q.T) for p, q in ((x, y), (y, x)) for a in p.T)
    covers = [csr_array(one.astype(np.int64)) for one in (x, y)]
    assert overlapping_nmi(*covers) == pytest.approx((sum(whole) - left) / 2 / max(whole))

    s, t = (np.array([(a & b).sum() for a, b in combinations(one, 2)]) for one in (x, y))
    chance = sum(count * (t == times).sum() for times, count in Counter(s).items()) / len(s) ** 2
    assert omega(*covers) == pytest.approx(((s == t).mean() - chance) / (1 - chance))


def test_a_local_search_finds_the_clique_and_visits_no_more_of_a_larger_network():
    visited = set()
    for cliques in (30, 120):
        graph = nx.ring_of_cliques(cliques, 6)
        found = communities.local(plain(graph), sources=["62"])
        assert groups(found) == {frozenset(range(60, 66))}
        assert found.details["conductance"] == pytest.approx(nx.conductance(graph, range(60, 66)))
        visited.add(found.details["visited"])
    assert len(visited) == 1


def test_a_local_search_keeps_its_seeds_and_its_bounds():
    graph = nx.disjoint_union(nx.ring_of_cliques(10, 6), nx.complete_graph(3))
    graph.add_node(63)
    network = plain(graph)
    assert groups(communities.local(network, sources=["60"])) == {frozenset([60, 61, 62])}
    assert groups(communities.local(network, sources=["63"])) == {frozenset([63])}
    whole = communities.local(network, sources=list(map(str, range(6))))
    assert groups(whole) == runs_of(6, 1)
    assert len(communities.local(network, sources=["2"], min_size=7)) in (12, 18)
    assert len(communities.local(network, sources=["2"], max_size=4)) <= 4
    with pytest.raises(UsageError, match="at least 5 nodes and at most 4"):
        communities.local(network, sources=["2"], min_size=5, max_size=4)
    with pytest.raises(UsageError, match="no seed"):
        communities.local(network, sources=[])
