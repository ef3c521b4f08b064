"""What stands in for whole rows on large networks, against dense algebra on small ones."""

import networkx as nx
import numpy as np
import pytest

import netcd
from netcd import links
from netcd.errors import UsageError
from netcd.executor import eta, running
from netcd.links import _commute_time, _estimates, _scorer
from netcd.links._candidates import eligible
from netcd.links._forward_push import ForwardPush
from netcd.links._scorer import Scorer

N = 700
ESTIMATED = ["katz", "rooted_pagerank", "commute_time"]


@pytest.fixture(autouse=True)
def all_are_large(monkeypatch):
    monkeypatch.setattr(_estimates, "SMALL_NETWORK", 0)
    monkeypatch.setattr(_commute_time, "MOST_NODES", 0)


@pytest.fixture(scope="module", params=[False, True], ids=["undirected", "directed"])
def network(request):
    """Weighted, with a second component and a lone node."""
    graph = nx.powerlaw_cluster_graph(N - 31, 4, 0.3, seed=1)
    graph = nx.disjoint_union_all([graph, nx.cycle_graph(30), nx.empty_graph(1)])
    random = np.random.default_rng(0)
    if request.param:
        graph = graph.to_directed()
        graph.remove_edges_from([edge for edge in graph.edges if random.random() < 0.3])
    nx.set_edge_attributes(graph, {edge: random.uniform(1, 2) for edge in graph.edges}, "w")
    return netcd.from_networkx(graph, weight="w")


def true_scores(name, network):
    """0 for the pairs that may not be suggested."""
    ties, eye = network.adjacency.toarray(), np.eye(N)
    degrees = np.maximum(ties.sum(1, keepdims=True), 1)
    if name == "katz":
        scores = np.linalg.inv(eye - 0.001 * ties)
    elif name == "rooted_pagerank":
        scores = np.linalg.inv(eye - 0.85 * ties / degrees)
        scores /= scores.sum(1, keepdims=True)
        scores = scores if network.directed else scores + scores.T
    else:
        both = network.undirected.adjacency.toarray()
        parts = _commute_time.components(network)
        joined = parts[:, None] == parts
        inverse = np.linalg.inv(np.diag(both.sum(1)) - both + joined)
        resistances = np.add.outer(inverse.diagonal(), inverse.diagonal()) - 2 * inverse
        scores = joined / np.maximum(joined @ both.sum(1) * resistances, 1)
    return scores * (ties + eye == 0)


@pytest.mark.parametrize("name", ESTIMATED)
def test_estimates_keep_the_best_and_say_so(network, name, caplog):
    method, truth = getattr(links, name), true_scores(name, network)
    tenth = np.sort(truth)[:, -10]
    with caplog.at_level("INFO", "netcd"), running(threads=2):
        lists, overall = method(network, per_node=10), method(network)
    assert caplog.text.count("exact=True") == 2
    assert lists.summary["approximate"]
    assert overall.summary["approximate"]

    found = truth[lists.sources, lists.targets]
    assert found.all()
    wanted = np.minimum(np.count_nonzero(truth > 1e-30, axis=1), 10).sum()
    assert np.count_nonzero(found >= tenth[lists.sources] * (1 - 1e-8)) >= 0.95 * wanted
    assert np.median(np.abs(lists.values / found - 1)) < 0.05
    once = truth if network.directed else np.triu(truth)
    np.testing.assert_allclose(overall.values, np.sort(once, None)[:-11:-1], 1e-8)

    with running(threads=1):
        assert method(network, per_node=10).to_frame().equals(lists.to_frame())


@pytest.mark.parametrize("name", ESTIMATED)
def test_few_sources_given_pairs_and_exact_are_true(network, name):
    method, truth = getattr(links, name), true_scores(name, network)
    pairs = method(network, pairs=[(3, 600), (650, 4), (670, 675), (5, 680), (699, 1)])
    few, every = method(network, for_=["300"]), method(network, per_node=10, exact=True)
    for result in (pairs, few, every):
        assert "approximate" not in result.summary
        np.testing.assert_allclose(
            result.values, truth[result.sources, result.targets], 1e-7, 1e-30
        )
    best = np.sort(truth)[:, :-11:-1]
    np.testing.assert_allclose(few.values, best[few.sources[0]], 1e-7)
    np.testing.assert_allclose(every.values, best[every.sources, every.ranks - 1], 1e-7, 1e-30)


def test_estimates_that_miss_too_much_give_way_to_true_scores(network, monkeypatch):
    monkeypatch.setattr(_estimates, "_WANTED_RECALL", 1.1)
    found, exact = (links.katz(network, per_node=3, exact=flag) for flag in (False, True))
    assert "approximate" not in found.summary
    assert found.to_frame().equals(exact.to_frame())


def test_projections_are_never_exact(network):
    with pytest.raises(UsageError, match="exclude each other"):
        links.commute_time(network, dimensions=8, exact=True)


def test_the_cosine_is_exact_unless_projections_are_asked_for(network):
    ties, parts = network.undirected.adjacency.toarray(), _commute_time.components(network)
    means = (parts[:, None] == parts) / np.bincount(parts)[parts]
    inverse = np.linalg.inv(np.diag(ties.sum(1)) - ties + means) - means
    assert links.commute_cosine(network, for_=["300"], dimensions=8).summary["approximate"]
    found = links.commute_cosine(network, for_=["300", "680"])
    assert "approximate" not in found.summary
    s, t = found.sources, found.targets
    cosines = inverse[s, t] / np.sqrt(inverse[s, s] * inverse[t, t])
    np.testing.assert_allclose(found.values, cosines, 1e-7)


@pytest.mark.parametrize("exact", [False, True])
def test_an_evaluation_says_whether_it_judged_estimates(exact):
    network = netcd.from_networkx(nx.karate_club_graph())
    found = links.evaluate(network, methods=[f"commute-time:exact={exact}"], repeats=1)
    assert ("approximate" in found.summary) != exact


def test_estimated_scores_count_the_long_walks_of_a_high_damping():
    network = netcd.from_networkx(nx.complete_graph(5))
    push = ForwardPush(network.adjacency * (0.995 / 4))
    np.testing.assert_allclose(push.row_sums, 1 / (1 - 0.995), 1e-3)


def test_scoring_every_pair_is_forecast(network, monkeypatch, caplog):
    ticks = iter(range(0, 10**9, 1000))
    monkeypatch.setattr(eta, "monotonic", lambda: next(ticks))
    monkeypatch.setattr(_scorer, "_MOST_ROWS", 32)
    links.katz(network, exact=True)
    assert "Scoring will take about" in caplog.text


def assert_pruning_loses_nothing(network, **options):
    scorer, allowed = links.low_rank.scorer(network, **options), eligible(network)
    sources = np.arange(network.node_count)
    whole = Scorer.best(scorer, sources, 7, allowed)
    np.testing.assert_array_equal(scorer.best(sources, 7, allowed), whole)
    kept, _ = scorer.for_best_overall(sources, 3, allowed)
    assert set(whole[0][whole[2] >= np.sort(whole[2])[-6]]) <= set(kept)


def test_low_rank_prunes_to_what_whole_rows_give(network):
    assert_pruning_loses_nothing(network, rank=6)


@pytest.mark.parametrize("absent", ["zero", "unlikely", "missing"])
def test_low_rank_prunes_signed_ratings_of_two_modes_alike(file, absent):
    rows = np.random.default_rng(0).integers([0, 0, -2], [90, 40, 3], (300, 3))
    text = "source,target,w\n" + "".join(f"u{u},f{f},{w}\n" for u, f, w in rows)
    network = netcd.read(file(text), source_label="User", target_label="Film", weight="w")
    assert_pruning_loses_nothing(network, absent=absent)
