from itertools import count

import networkx as nx
import numpy as np
import pytest
from scipy.sparse import csr_array

import netcd
from netcd import centrality, embeddings, links
from netcd.centrality import _shortest_paths
from netcd.centrality._brandes import dependencies
from netcd.core import memory
from netcd.errors import InputError
from netcd.executor import eta, expect, running, tracking
from netcd.kernels.paths.accumulator import BY_NODE

NETWORK = netcd.from_networkx(nx.barabasi_albert_graph(1200, 4, seed=1))


@pytest.fixture
def clock(monkeypatch):
    """Let the steps end at these times."""
    return lambda times: monkeypatch.setattr(eta, "monotonic", times.__next__)


def take(steps, total):
    with tracking("Digging", total, "Use a spade.") as advance:
        for _ in range(steps):
            advance(1)


@pytest.mark.parametrize(
    ("total", "time"),
    [
        (183, "3 minutes"),
        (1_203, "20 minutes"),
        (36_003, "10 hours"),
        (10**7, "120 days"),
        (10**9, "32 years"),
    ],
)
def test_long_work_is_announced_once_after_two_seconds(clock, caplog, total, time):
    clock(count())
    take(2, total)
    assert not caplog.messages
    take(50, total)
    assert caplog.messages == [f"Digging will take about {time} at this pace. Use a spade."]


def test_uneven_steps_give_no_forecast(clock, caplog):
    clock(count())
    with tracking("Digging", 10**7, even=False) as advance:
        for _ in range(50):
            advance(1)
    assert not caplog.messages


def test_work_is_announced_by_its_size_if_the_threads_cannot_make_it_short(caplog):
    for threads in (256, 2):
        with running(threads=threads):
            expect("Digging", 6 * 3600, "Use a spade.")
    assert caplog.messages == ["Digging may take 3 hours or more, by its size. Use a spade."]


def test_a_large_search_is_announced_before_its_first_chunk(monkeypatch, caplog):
    def interrupted(*arguments, **options):
        raise KeyboardInterrupt

    ring = np.arange(200_000)
    ends = np.tile(ring, 20), (ring + np.arange(1, 21)[:, None]).ravel() % len(ring)
    lengths = csr_array((np.ones(len(ends[0])), ends))
    monkeypatch.setattr(_shortest_paths, "map_anywhere", interrupted)
    with running(threads=1), pytest.raises(KeyboardInterrupt):
        dependencies(_shortest_paths.Searches(lengths + lengths.T, directed=False), BY_NODE)
    assert "Betweenness may take 25 minutes or more" in caplog.text


@pytest.mark.parametrize("total", [100, None])
def test_short_or_unsized_work_is_not_announced_however_long_it_took_to_start(clock, caplog, total):
    clock(count(5000))
    take(50, total)
    assert not caplog.messages


@pytest.mark.parametrize(
    ("method", "options", "hint"),
    [
        (centrality.betweenness, {}, "samples=1000"),
        (centrality.edge_betweenness, {}, "samples=1000"),
        (netcd.score, {"measures": ["closeness"]}, "samples=1000"),
        (netcd.profile, {}, "distances=False"),
        (links.katz, {}, "`for_`"),
        (links.adamic_adar, {}, "`for_`"),
        (embeddings.deepwalk, {"walks": 1, "length": 5, "dimensions": 4}, "`walks`"),
    ],
    ids=lambda value: getattr(value, "__name__", ""),
)
def test_a_slow_method_names_the_option_that_helps(
    clock, caplog, monkeypatch, method, options, hint
):
    monkeypatch.setattr(_shortest_paths, "_CHUNK_ARCS", 0)
    clock(count(step=3600))
    method(NETWORK, **options)
    assert any("at this pace" in message and hint in message for message in caplog.messages)


@pytest.mark.parametrize(
    ("method", "options", "hint"),
    [
        (embeddings.deepwalk, {"length": 10_000, "window": 100}, "`length`"),
        (embeddings.deepwalk, {"walks": 10_000, "length": 500}, "`walks`"),
        (embeddings.deepwalk, {"dimensions": 10**6}, "`dimensions`"),
        (links.katz, {"per_node": 1000}, "`per_node`"),
    ],
)
def test_what_would_not_fit_is_refused_beforehand(monkeypatch, method, options, hint):
    monkeypatch.setattr(memory, "machine_memory", lambda: 10**8)
    with pytest.raises(InputError, match=f"memory.*{hint}"):
        method(NETWORK, **options)
