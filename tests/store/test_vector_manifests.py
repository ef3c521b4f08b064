"""Vectors come back from a manifest and from the driver exactly as they were."""

import polars as pl
import pytest

from netcd.store.merge import exact
from netcd.store.merge.manifests import _chunks, _widened


@pytest.mark.parametrize(
    "vectors",
    [[[0.5, -2.0], [0.25, 8.0]], [[0.5, 0.1], [1e300, 1e-300]], [[0.5], None, [], [1.0, 2.0]]],
)
def test_vectors_keep_every_digit(vectors):
    rows = exact.from_driver("=v", vectors).to_frame()
    found = _widened(pl.read_parquet(b"".join(data for _, data in _chunks(rows))))
    assert found.schema["=v"] == pl.List(pl.Float64)
    assert found["=v"].to_list() == vectors
