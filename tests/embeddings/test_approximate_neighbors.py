import networkx as nx
import numpy as np
import pytest

import netcd
from netcd.embeddings import neighbors
from netcd.executor import running
from netcd.features import approximate_neighbors, inverted_file
from netcd.results import Embedding

SIZE = 1200
VALUES = np.random.default_rng(0).standard_normal((SIZE, 12))
NETWORK = netcd.from_networkx(nx.empty_graph([f"{node:04}" for node in range(SIZE)]))


@pytest.fixture(autouse=True)
def small_counts_as_large(monkeypatch):
    limits = {"_EXACT_UP_TO": 0, "_LEAST_QUERIES": 100, "_LEAST_POOL": 100, "_ROUND": 40}
    for name, value in (limits | {"_SAMPLE": 400}).items():
        monkeypatch.setattr(approximate_neighbors, name, value)
    monkeypatch.setattr(inverted_file, "_QUERIES", 500)


def search(values, **options):
    return neighbors(NETWORK, embedding=Embedding(NETWORK, values), **options)


@pytest.mark.parametrize(
    "options",
    [
        {"metric": "cosine"},
        {"metric": "euclidean", "k": 20},
        {"metric": "dot"},
        {"candidates": NETWORK.ids[:300], "exclude": "0001"},
        {"for_": NETWORK.ids[::8], "k": 3},
    ],
)
def test_the_recall_is_reached_and_estimated_and_the_scores_are_true(options, caplog):
    caplog.set_level("INFO")
    exact = search(VALUES, exact=True, **options)
    assert "approximate" not in exact.details
    found = search(VALUES, **options)
    ours, true = found.to_dict(), exact.to_dict()
    shared = list(ours.keys() & true.keys())
    assert len(ours) == len(true)
    assert len(shared) / len(true) >= 0.95
    assert found.details["recall"] == pytest.approx(len(shared) / len(true), abs=0.015)
    assert found.details["approximate"]
    assert "neighbours are approximate" in caplog.text
    np.testing.assert_allclose([ours[p] for p in shared], [true[p] for p in shared], atol=1e-12)
    assert (np.diff(found.values.reshape(-1, options.get("k", 10))) <= 0).all()
    assert (found.sources != found.targets).all()
    assert set(found.targets) <= set(exact.targets) or "candidates" not in options


def test_the_number_of_threads_changes_nothing():
    with running(threads=1):
        alone = search(VALUES).to_frame()
    with running(threads=3):
        assert search(VALUES).to_frame().equals(alone)


def test_copies_are_each_others_neighbours():
    found = search(VALUES[np.arange(SIZE) % 30], metric="euclidean")
    assert (found.values == 1).all()


def test_the_search_is_exact_where_single_precision_fails():
    values = VALUES.copy()
    values[0] = 1e60
    found, exact = (search(values, metric="euclidean", exact=exact) for exact in (False, True))
    assert found.to_frame().equals(exact.to_frame())
    assert "approximate" not in found.details
