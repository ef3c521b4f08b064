"""What every method keeps under other units of weight, extreme weights and concurrent calls."""

import logging
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from threadpoolctl import threadpool_info

import netcd
from netcd.core.network import LARGEST_WEIGHT, SMALLEST_WEIGHT
from netcd.errors import InputError
from tests.test_catalog import METHODS, NOTES, ready

# Two groups with no symmetry, so that rounding breaks no tie.
PAIRS = ["ab", "ac", "bc", "bd", "cd", "de", "ef", "eg", "fg", "fh", "gh", "gi", "hi", "ci"]
WEIGHTS = np.random.default_rng(0).uniform(1, 5, len(PAIRS))
UNITS = [2.0**-96, 2.0**96]  # near the ends of the range, and exact in every product and root
ANSWERING = sorted(METHODS.keys() - {"decomposition.apply", "matrices.biadjacency"})
ANSWERING = [name for name in ANSWERING if name not in ("centrality.disruption", "paths.main")]

# Katz's beta is per unit of strength, and the other two fit regularised models to raw scores.
UNIT_MATTERS = {"links.katz", "links.learned", "embeddings.evaluate"}


def network(name, weights):
    edges = {"source": [p[0] for p in PAIRS], "target": [p[1] for p in PAIRS], "w": weights}
    nodes = pl.DataFrame({"id": list("abcdefghi"), "size": [1, 1, 2, 1, 3, 3, 2, 3, 2]})
    if name.startswith("text."):
        nodes = nodes.with_columns(note=pl.col("id").replace_strict(NOTES, default="moss"))
    options = {"directed": False, "weight": "w", "attributes": nodes.columns[1:]}
    if "temporal" in name or name == "paths.earliest-arrival":
        edges["t"], options["time"] = range(len(PAIRS)), "t"
    if name == "communities.track":
        edges, options = edges | {"t": np.arange(len(PAIRS)) % 4}, options | {"time": "t"}
    return netcd.from_frames(pl.DataFrame(edges), nodes, **options)


def call(name, network):
    """Classifiers learn from PageRank here, which unlike degree has no unit."""
    method = ready(name)
    return method(network, **{"scores": "pagerank"} if "scores" in method.keywords else {})


def answer(name, weights=WEIGHTS):
    return call(name, network(name, weights)).to_frame()


@pytest.fixture(scope="module")
def usual():
    return {}


def assert_proportional(found, expected, unit):
    """Each column is the same, or its numbers grew by one power of the unit."""
    assert found.schema == expected.schema
    assert found.height == expected.height
    for column in expected:
        ours = found[column.name]
        if not column.dtype.base_type().is_float() and not holds_floats(column):
            assert ours.to_list() == column.to_list()
            continue
        ours, theirs = (np.array(c.to_list(), float) for c in (ours, column))
        if size := np.abs(theirs).max(initial=0):
            power = np.round(2 * np.log(np.abs(ours).max() / size) / np.log(unit)) / 2
            ours = ours / unit**power
        np.testing.assert_allclose(ours, theirs, rtol=0, atol=1e-5 * size + 1e-12)


def holds_floats(column):
    return column.dtype.is_nested() and column.dtype.inner.is_float()


@pytest.mark.parametrize("name", [name for name in ANSWERING if name not in UNIT_MATTERS])
def test_the_unit_of_weights_changes_only_the_unit_of_the_answer(name, usual):
    expected = usual[name] = answer(name)
    for unit in UNITS:
        found = answer(name, WEIGHTS * unit)
        assert all(c.is_finite().all() for c in found if c.dtype.is_float())
        assert_proportional(found, expected, unit)


@pytest.mark.parametrize("name", ANSWERING)
def test_weights_beyond_the_range_are_refused_unless_they_are_not_used(name, usual):
    for weight in (1e-320, 1e-200, SMALLEST_WEIGHT / 2, LARGEST_WEIGHT * 2, 1e200, 1e308):
        try:
            found = answer(name, np.r_[WEIGHTS[:-1], weight])
        except InputError as error:
            assert "c - i" in error.message  # noqa: PT017
            assert "between 1e-30 and 1e+30" in error.message  # noqa: PT017
        else:
            assert_frame_equal(found, usual[name] if name in usual else answer(name))
            break


def process_state():
    limits = {library["filepath"]: library["num_threads"] for library in threadpool_info()}
    return logging.getLogger("netcd").level, limits


def test_calls_from_several_threads_answer_alike_and_leave_no_trace(usual):
    expected = {name: usual[name] if name in usual else answer(name) for name in ANSWERING}
    alike = {}  # methods that need the same columns share one network
    made = {name: network(name, WEIGHTS) for name in ANSWERING}
    shared = {
        name: alike.setdefault(str([one.nodes.columns, one.edges.rows()]), one)
        for name, one in made.items()
    }
    calls = [name for name in ANSWERING for _ in range(2)]
    before = process_state()
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda name: call(name, shared[name]), calls))
    assert process_state() == before
    for name, result in zip(calls, results, strict=True):
        assert result.to_frame().equals(expected[name]), name
