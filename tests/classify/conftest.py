import numpy as np
import polars as pl
import pytest

import netcd


@pytest.fixture
def network_of(tmp_path):
    """Nodes n000, n001, ... with these columns, and edges between their numbers."""

    def make(columns, edges=(), **options):
        frame = pl.DataFrame(columns)
        ids = [f"n{number:03}" for number in range(frame.height)]
        frame.with_columns(id=pl.Series(ids)).write_parquet(tmp_path / "nodes.parquet")
        lines = [",".join([ids[a], ids[b], *map(str, rest or [1])]) for a, b, *rest in edges]
        (tmp_path / "edges.csv").write_text("\n".join(["source,target,w", *lines]))
        return netcd.read(tmp_path / "edges.csv", nodes=tmp_path / "nodes.parquet", **options)

    return make


@pytest.fixture(scope="session")
def blobs():
    """Three overlapping classes and an amount. The last 30 of 120 nodes lack both."""
    random = np.random.default_rng(0)
    codes = np.arange(120) % 3
    rows = (random.normal(size=(120, 3)) + 2 * np.eye(3)[codes]) * [1, 100, 0.01] + [0, 2000, 0]
    amounts = rows @ [3, 0.02, 0] + random.normal(size=120)
    columns = {f"x{number}": column for number, column in enumerate(rows.T)}
    missing = [None] * 30
    return columns | {
        "kind": ["abc"[code] for code in codes[:90]] + missing,
        "amount": amounts[:90].tolist() + missing,
    }
