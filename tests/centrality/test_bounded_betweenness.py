import networkx as nx
import numpy as np
import pytest
from scipy.stats import binom

from netcd.centrality import _bounded_betweenness, betweenness
from netcd.errors import UsageError
from netcd.executor import running
from netcd.kernels.csr import rows_of
from netcd.kernels.paths.path_sampling import passes
from tests.centrality.awkward_networks import LENGTHS, network_of, tangle


@pytest.fixture
def sampling(monkeypatch):
    monkeypatch.setattr(_bounded_betweenness, "_FOLDING", np.inf)


def shares(network, **options):
    return betweenness(network, convention="networkx", **options)


def steps_of(network):
    return rows_of(network.lengths), rows_of(network.lengths.T.tocsr())


@pytest.mark.parametrize("lengths", LENGTHS)
@pytest.mark.parametrize("directed", [False, True])
def test_paths_are_drawn_evenly(directed, lengths):
    """With every pair taken equally often, only the choice among its paths is left to chance."""
    for seed, size in enumerate([3, 8, 25, 40]):
        graph = tangle(seed, size, directed=directed, lengths=lengths)
        n, repeats = len(graph), 100
        pairs = np.tile(np.argwhere(~np.eye(n, dtype=bool)), (repeats, 1)).astype(np.uint32)
        counts, _ = passes(steps_of(network_of(graph)), pairs, seed)
        exact = nx.betweenness_centrality(graph.to_directed(), normalized=False, weight="weight")
        expected = repeats * np.array([exact[node] for node in range(n)])
        spread = 0 if lengths == "real" else 3 * np.sqrt(expected)
        assert (np.abs(counts - expected) <= spread + 1e-6).all()


def test_lengths_that_differ_by_rounding_tie():
    graph = nx.Graph()
    graph.add_weighted_edges_from([(0, 1, 0.1), (1, 3, 0.2), (0, 2, 0.15), (2, 3, 0.15)])
    counts, _ = passes(steps_of(network_of(graph)), np.tile(np.uint32([0, 3]), (2000, 1)), 0)
    np.testing.assert_allclose(counts, [0, 1000, 1000, 0], atol=80)


def test_more_paths_than_a_float_can_count():
    graph, last = nx.empty_graph(3301), 3300
    for joint in range(0, last, 3):
        nx.add_cycle(graph, [joint, joint + 1, joint + 3, joint + 2])
    counts, _ = passes(steps_of(network_of(graph)), np.tile(np.uint32([0, last]), (100, 1)), 0)
    assert (counts[3:last:3] == 100).all()
    assert (counts[1::3] + counts[2::3] == 100).all()
    assert np.abs(counts[1::3] - 50).max() < 25


@pytest.mark.parametrize(
    "graph",
    [
        nx.barbell_graph(10, 3),
        nx.star_graph(5),
        nx.cycle_graph(60),
        tangle(1, 150, directed=True, lengths="tied"),
    ],
)
def test_the_error_holds_as_often_as_promised_and_is_not_far_too_large(graph, sampling):
    network = network_of(graph)
    exact = shares(network).values
    worst = [np.abs(shares(network, error=0.03, seed=s).values - exact).max() for s in range(40)]
    assert np.mean(np.array(worst) <= 0.03) >= 0.95
    assert max(worst) > 0.03 / 3


def test_no_estimate_exceeds_the_highest_possible_score(sampling):
    star = network_of(nx.star_graph(5))
    assert max(shares(star, error=0.1, seed=seed).values.max() for seed in range(10)) == 1


@pytest.mark.parametrize("chance", [0.02, 0.1, 0.5, 0.97])
def test_the_counts_that_wrongly_end_the_sampling_are_as_rare_as_the_risk(chance):
    error, risk = 0.05, np.array([0.05])
    for size in (60, 150, 300, 400):
        wrong = [k for k in range(size + 1) if abs(k / size - chance) > error]
        ends = [k for k in wrong if _bounded_betweenness._within(np.array([k]), size, error, risk)]
        assert binom.pmf(ends, size, chance).sum() <= risk[0]
    assert _bounded_betweenness._within(np.array([round(chance * 500)]), 500, error, risk)


@pytest.mark.parametrize("lengths", ["hops", "tied"])
def test_the_seed_decides_the_scores_and_the_threads_do_not(lengths, sampling, monkeypatch):
    monkeypatch.setattr(_bounded_betweenness, "_CHUNK", 1e4)
    network, found = network_of(tangle(3, 200, lengths=lengths)), []
    for threads, seed in [(1, 0), (3, 0), (3, 1)]:
        with running(threads=threads):
            found.append(betweenness(network, error=0.02, seed=seed).values.tolist())
    assert found[0] == found[1] != found[2]


def test_a_large_network_is_sampled_and_states_its_error_in_the_units_of_the_scores():
    network = network_of(nx.barabasi_albert_graph(3000, 3, seed=0))
    result = betweenness(network, error=0.02)
    assert result.summary["error"] == pytest.approx(0.02 * 2999 * 2998 / 2)
    assert 0 < np.abs(result.values - betweenness(network).values).max() < result.summary["error"]


@pytest.mark.parametrize(("size", "error"), [(1, 0.1), (2, 0.1), (50, 0.01), (2000, 1e-300)])
def test_scores_are_exact_where_that_is_cheaper(size, error):
    network = network_of(tangle(2, size))
    result = betweenness(network, error=error)
    np.testing.assert_array_equal(result.values, betweenness(network).values)
    assert result.details == {"error": 0, "confidence": 1}


def test_an_error_above_every_score_brings_a_warning(sampling, caplog):
    betweenness(network_of(nx.complete_graph(30)), error=0.1)
    assert "Lower `error`" in caplog.text


def test_an_error_and_samples_exclude_each_other():
    with pytest.raises(UsageError, match="not both"):
        betweenness(network_of(nx.path_graph(6)), error=0.1, samples=3)
