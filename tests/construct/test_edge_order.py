"""Edges lie in the order of their ends and then of their values, however they are sorted."""

from datetime import UTC, date, datetime

import numpy as np
import polars as pl
import pytest

import netcd


@pytest.mark.parametrize(
    "values",
    [
        [7],
        [-3, 0, 5],
        [-(2**63), 0, 2**63 - 1],
        [2**62, 2**62 + 9],
        [1, None, 2],
        [0.5, -1.0],
        [date(1960, 1, 1), date(2024, 3, 9)],
        [datetime(2024, 3, day, tzinfo=UTC) for day in (9, 10)],
    ],
)
def test_edges_are_sorted_by_every_column(values):
    a, b, picks, ranks = np.random.default_rng(0).integers(0, 6, (4, 200))
    ends = {"source": a.astype(str), "target": b.astype(str)}
    edges = pl.DataFrame(ends | {"value": pl.Series(values)[picks % len(values)], "rank": ranks})
    found = netcd.interop.to_frames(netcd.from_frames(edges, directed=True))[0]
    assert found.select(edges.columns).schema == edges.schema
    assert found.select(edges.columns).equals(edges.sort(edges.columns))
