"""Null models, the statistics that are held against them, and the triad census."""

import json
import pickle
from collections import Counter
from functools import partial
from itertools import combinations, permutations

import networkx as nx
import numpy as np
import pytest
from scipy.stats import chisquare

import netcd
from netcd.communities import kmeans, leiden
from netcd.errors import UndefinedError, UsageError
from netcd.report.conclusions import conclusion_of
from netcd.structure import significance, triads
from netcd.structure._rewiring import Rewiring


def edges_of(network):
    return tuple(zip(network.sources.tolist(), network.targets.tolist(), strict=True))


def row(network, statistic, samples=19, **options):
    result = significance(network, statistic=statistic, samples=samples, **options)
    return result.frame.row(0, named=True)


@pytest.fixture(scope="module")
def club():
    graph = nx.karate_club_graph()
    plain = nx.Graph(list(graph.edges))
    for node in graph:
        plain.nodes[node].update(club=graph.nodes[node]["club"], age=node * 1.5)
    return plain


@pytest.mark.parametrize(
    ("edges", "directed"),
    [
        ([(0, 1), (0, 2), (0, 3), (1, 2), (3, 4)], False),
        ([(0, 1), (1, 2), (2, 0)], True),
        ([(0, 1), (1, 2), (2, 0), (0, 3), (3, 1)], True),
    ],
)
def test_every_network_with_the_degrees_is_equally_likely(edges, directed):
    def degrees(edges):
        return (
            [sorted(e[end] for e in edges) for end in (0, 1)]
            if directed
            else sorted(sum(edges, ()))
        )

    network = netcd.from_networkx((nx.DiGraph if directed else nx.Graph)(edges))
    pairs = (permutations if directed else combinations)(range(network.node_count), 2)
    possible = {e for e in combinations(pairs, len(edges)) if degrees(e) == degrees(edges)}
    rewiring, random = Rewiring.of(network, weighted=False), np.random.default_rng(0)
    seen = Counter(edges_of(rewiring.sample(random)) for _ in range(400))
    assert seen.keys() == possible
    assert chisquare(list(seen.values())).pvalue > 0.01


@pytest.mark.parametrize(("directed", "keep_mutual"), [(False, False), (True, False), (True, True)])
def test_rewiring_keeps_degrees_loops_and_weights_and_little_else(directed, keep_mutual):
    graph = nx.gnm_random_graph(60, 300, 1, directed=directed)
    graph.add_edge(0, 0)
    nx.set_edge_attributes(graph, {e: n + 1.0 for n, e in enumerate(graph.edges)}, "weight")
    network = netcd.from_networkx(graph, weight="weight")
    rewiring = pickle.loads(
        pickle.dumps(Rewiring.of(network, weighted=True, keep_mutual=keep_mutual))
    )
    assert (rewiring.original().adjacency != network.adjacency).nnz == 0
    other = rewiring.sample(np.random.default_rng(0))
    old, new = network.adjacency.toarray(), other.adjacency.toarray()
    for axis in (0, 1):
        assert np.array_equal((old > 0).sum(axis), (new > 0).sum(axis))
    assert np.array_equal(np.sort(old, None), np.sort(new, None))
    assert np.array_equal(old.diagonal(), new.diagonal())
    assert np.count_nonzero(old * new) < 0.3 * np.count_nonzero(old)
    kept = np.array_equal((old * old.T > 0).sum(0), (new * new.T > 0).sum(0))
    assert kept == (keep_mutual or not directed)


@pytest.mark.parametrize("directed", [True, False])
def test_two_modes_keep_their_sides(file, directed):
    pairs = nx.bipartite.gnmk_random_graph(15, 20, 60, 1).edges
    path = file("source,target\n" + "".join(f"u{a},f{b}\n" for a, b in pairs))
    network = netcd.read(edges=[f"User-RATED->Film={path}"], directed=directed)
    other = Rewiring.of(network, weighted=False).sample(np.random.default_rng(0))
    user = network.ids.str.starts_with("User").to_numpy()
    assert (user[other.sources] != user[other.targets]).all()
    assert np.array_equal(other.out_degrees, network.out_degrees)
    assert (other.adjacency * network.adjacency).nnz < 0.5 * network.adjacency.nnz
    with pytest.raises(UndefinedError, match="no triangles"):
        row(network, "clustering")


@pytest.mark.parametrize("directed", [True, False])
def test_the_census_is_that_of_networkx(directed):
    graph = nx.gnp_random_graph(25, 0.35, 1, directed=directed)
    expected = {name: n for name, n in nx.triadic_census(graph.to_directed()).items() if n}
    graph.add_edge(0, 0)
    assert dict(triads(netcd.from_networkx(graph)).frame.rows()) == expected


def test_observed_values_are_those_of_networkx(club):
    network = netcd.from_networkx(club)
    camps = nx.utils.groups(dict(club.nodes(data="club"))).values()
    for statistic, by, expected in [
        ("clustering", None, nx.average_clustering(club)),
        ("transitivity", None, nx.transitivity(club)),
        ("assortativity", None, nx.degree_assortativity_coefficient(club)),
        ("path-length", None, nx.average_shortest_path_length(club)),
        ("rich-club", None, nx.rich_club_coefficient(club, normalized=False)[1]),
        ("modularity", None, netcd.communities.leiden(network).details["modularity"]),
        ("modularity", "club", nx.community.modularity(club, camps)),
        ("assortativity", "club", nx.attribute_assortativity_coefficient(club, "club")),
        ("assortativity", "age", nx.numeric_assortativity_coefficient(club, "age")),
    ]:
        assert row(network, statistic, 2, by=by)["observed"] == pytest.approx(expected)
    arcs = nx.gnm_random_graph(20, 120, 1, directed=True)
    found = row(netcd.from_networkx(arcs), "reciprocity", 2)["observed"]
    assert found == pytest.approx(nx.reciprocity(arcs))


@pytest.mark.parametrize("null", ["permuted", "rewired"])
def test_camps_are_beyond_chance_in_the_upper_tail_only(club, null):
    network = netcd.from_networkx(club)
    found = {
        tail: row(network, "assortativity", by="club", null=null, tail=tail)["p"]
        for tail in ("both", "upper", "lower")
    }
    assert found == {"both": 0.05, "upper": 0.05, "lower": 1}


def test_p_is_not_small_on_random_networks():
    graphs = (nx.gnm_random_graph(30, 90, seed) for seed in range(20))
    p = np.array([row(netcd.from_networkx(graph), "clustering")["p"] for graph in graphs])
    assert 0.35 < p.mean() < 0.7
    assert (p <= 0.05).sum() <= 3


def test_a_function_gives_the_same_on_any_threads_and_goes_on_record(club):
    def hub_edge(network):
        return {"joined": network.adjacency[0, 33], "edges": network.edge_count}

    network, results = netcd.from_networkx(club), []
    for threads in (1, 3):
        with netcd.running(threads=threads):
            results.append(significance(network, statistic=hub_edge, samples=30))
    first, second = results
    assert np.array_equal(first.samples, second.samples)
    assert first.frame["sd"][0] == pytest.approx(first.samples[:, 0].std(ddof=1))
    assert first.frame.row(1) == ("edges", 78, 78, 0, 0, 1)
    assert "hub_edge" in json.dumps(first.run.parameters)


def test_a_value_that_no_sample_reaches_has_a_finite_z():
    network = netcd.from_networkx(nx.cycle_graph(300))
    found = row(network, lambda other: int((other.adjacency != network.adjacency).nnz == 0), 24)
    assert (found["sd"], found["z"], found["p"]) == (0, 5, 0.04)


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"statistic": "clusterin"}, "no statistic"),
        ({"statistic": "reciprocity"}, "directed"),
        ({"statistic": "triads", "by": "club"}, "does not depend"),
        ({"statistic": "modularity", "null": "permuted"}, "no property"),
        ({"statistic": str}, "must give a number"),
    ],
)
def test_what_has_no_meaning_is_refused(club, options, said):
    with pytest.raises((UsageError, UndefinedError), match=said):
        significance(netcd.from_networkx(club), **options)


@pytest.mark.parametrize("options", [{}, {"by": "side"}, {"by": "side", "null": "rewired"}])
def test_a_cluster_gets_no_keys_or_properties(options, monkeypatch):
    graph = nx.relabel_nodes(nx.path_graph(8), "secret{}".format)
    nx.set_node_attributes(graph, {node: f"secret{node < 'secret4'}" for node in graph}, "side")
    nx.set_edge_attributes(graph, "secret", "note")
    sent = []

    def sending(function, chunks, *shared, **_):
        sent.append(pickle.dumps(shared))
        return [function(*shared, *chunk) for chunk in chunks]

    monkeypatch.setattr("netcd.structure._significance.map_anywhere", sending)
    row(netcd.from_networkx(graph), "assortativity", **options)
    assert [b"secret" in message for message in sent] == [False]


def test_ecoli_has_more_feed_forward_loops_than_chance(shared):
    result = significance(
        netcd.read(shared / "data/ecoli/regulates.csv"), statistic="triads", samples=300
    )
    _, observed, mean, sd, _, p = result["030T"].row(0)
    assert (observed, p) == (40, 1 / 301)
    assert (mean, sd) == pytest.approx((7.6, 3.0), abs=0.6)
    assert "than chance" in conclusion_of(result)


def test_a_statistic_that_the_null_model_fixes_is_pointed_out(caplog):
    for graph, fixed in (nx.karate_club_graph(), False), (nx.star_graph(5), True):
        netcd.structure.significance(netcd.from_networkx(graph), statistic="triads", samples=3)
        assert ("can tell nothing" in caplog.text) == fixed


def test_groups_from_the_same_edges_are_refused():
    network = netcd.from_networkx(nx.karate_club_graph())
    test = partial(netcd.structure.significance, network, statistic="modularity", samples=19)
    vectors = netcd.embeddings.spectral(network, dimensions=2)
    for groups in leiden(network), kmeans(network, k=2), kmeans(network, k=2, embedding=vectors):
        with pytest.raises(UndefinedError, match="by design"):
            test(by=groups)
    other = netcd.from_networkx(nx.path_graph(34))
    for groups in leiden(other), kmeans(network, k=2, attributes="club"):
        assert test(by=groups).to_dict()["p"] == [0.05]
