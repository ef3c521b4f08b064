from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from scipy.stats import false_discovery_control, hypergeom

import netcd
from netcd.construct import pair_blocks
from netcd.construct.hypergeometric import upper_tail
from netcd.errors import UndefinedError, UsageError
from netcd.results import EdgeScores, Links
from netcd.structure import backbone

STAR = "source,target,w\na,b,50\nb,a,50\na,c,1\na,d,1\na,e,1\nb,c,1\na,a,900\n"


def edges_of(network):
    ends = (network.ids.gather(end) for end in (network.sources, network.targets))
    return dict(zip(zip(*ends, strict=True), network.weights, strict=True))


def unordered(pairs):
    return {frozenset(pair): value for pair, value in pairs.items()}


@pytest.fixture
def ratings(file, monkeypatch):
    """Two camps of users, each with its own films."""
    monkeypatch.setattr(pair_blocks, "_ENTRIES_AT_ONCE", 150)
    rng = np.random.default_rng(0)
    seen = rng.random((40, 20)) < np.where(
        np.arange(40)[:, None] % 2 == np.arange(20) % 2, 0.7, 0.05
    )
    rows = [f"u{u},f{f},{rng.integers(1, 4) ** 3}" for u, f in np.argwhere(seen)]
    path = file("\n".join(["source,target,w", *rows]))
    return seen, lambda **how: netcd.read(path, source_label="User", target_label="Film", **how)


@pytest.mark.parametrize("directed", [False, True])
def test_the_disparity_filter_follows_its_definition(directed):
    graph, rng = nx.gnm_random_graph(30, 200, seed=1, directed=directed), np.random.default_rng(1)
    nx.set_edge_attributes(graph, {edge: rng.pareto(1) for edge in graph.edges}, "weight")
    out, into = (graph.out_degree, graph.in_degree) if directed else (graph.degree,) * 2
    expected = {
        (str(a), str(b)): w
        for a, b, w in graph.edges(data="weight")
        if any((1 - w / d(n, "weight")) ** (d(n) - 1) < 0.05 for d, n in ((out, a), (into, b)))
    }
    found = backbone(netcd.from_networkx(graph, weight="weight"))
    same = dict if directed else unordered
    assert same(found.to_dict()) == same(expected) != {}
    assert found.to_network().directed == directed


def test_the_hypergeometric_test_counts_every_pair(ratings):
    seen, read = ratings
    pairs, seen = list(combinations(range(20), 2)), seen[seen.any(axis=1)].astype(int)
    shared = seen.T @ seen
    p = [hypergeom.sf(shared[a, b] - 1, len(seen), shared[a, a], shared[b, b]) for a, b in pairs]
    passed = np.array(pairs)[false_discovery_control(p) <= 0.05]
    expected = {frozenset([f"Film:f{a}", f"Film:f{b}"]): shared[a, b] for a, b in passed}
    found = backbone(read(), test="hypergeometric", side="Film")
    assert unordered(found.to_dict()) == expected != {}
    assert found.details["tests"] == len(pairs)
    assert found.frame["p"].to_list() == pytest.approx(sorted(p)[: len(passed)])
    assert isinstance(found.as_stored(), Links)
    filtered = read(metapath="Film-User-Film", backbone="hypergeometric")
    assert sorted(filtered.weights) == sorted(expected.values())


def test_the_tail_is_exact_in_a_large_population():
    shared, one, other = np.array([[3, 260, 1], [40, 5000, 1], [70, 4000, 1]])
    expected = hypergeom.sf(shared - 1, 200_000, one, other)
    assert upper_tail(shared, one, other, 200_000) == pytest.approx(expected, rel=1e-7, abs=0)


@pytest.mark.parametrize(
    ("path", "test", "how"),
    [
        ("Film-User-Film", "disparity", {"where_edge": "paths > 30"}),
        ("Film-User-Film", "disparity", {"directed": True}),
        ("Film-User-Film", "hypergeometric", {"max_hub": 8}),
        ("User-Film-User-Film", "disparity", {}),
    ],
)
def test_a_metapath_filtered_in_blocks_has_the_backbone_of_the_whole(ratings, path, test, how):
    _, read = ratings
    whole = backbone(read(metapath=path, weight="w", **how), test=test, alpha=0.2)
    filtered = read(metapath=path, weight="w", backbone=test, backbone_alpha=0.2, **how)
    assert unordered(edges_of(filtered)) == unordered(whole.to_dict()) != {}


def test_removed_edges_are_not_suggested(ratings, file):
    _, read = ratings
    plain = {"path": file(STAR, "star.csv"), "weight": "w", "directed": False}
    for make, how in ((read, {"metapath": "Film-User-Film"}), (netcd.read, plain)):
        level = 9 if make is read else 1.5
        thin = make(**how, backbone="threshold", backbone_threshold=level)
        suggested = unordered(netcd.links.preferential_attachment(thin).to_dict())
        assert suggested.keys().isdisjoint(unordered(edges_of(make(**how))))


def test_the_backbone_comes_before_the_largest_component(file):
    how = {"weight": "w", "directed": False, "backbone": "disparity", "largest_component": True}
    network = netcd.read(file(STAR), **how)
    assert (network.ids.to_list(), network.edge_count) == (["a", "b"], 2)


def test_a_threshold_on_distances_keeps_the_short_edges(file):
    network = netcd.read(file(STAR), weight="w", weight_means="distance", directed=True)
    assert backbone(network, threshold=1).frame["weight"].to_list() == [1] * 4


def test_a_write_marks_each_of_parallel_relationships(file):
    stored = backbone(netcd.read(file(STAR), weight="w", directed=False)).as_stored()
    assert isinstance(stored, EdgeScores)
    assert stored.network.weights[stored.values == 1].tolist() == [50, 50]


def test_what_has_no_meaning_is_refused(file):
    with pytest.raises(UndefinedError, match="no meaning on an unweighted"):
        netcd.read(file(STAR), backbone="disparity")
    with pytest.raises(UndefinedError, match="two modes"):
        backbone(netcd.read(file(STAR)), test="hypergeometric")
    with pytest.raises(UsageError, match="go together"):
        netcd.read(file(STAR), backbone="threshold")
