"""An answer does not depend on the attributes' units, where the mathematics says so."""

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from netcd.core.parameters import declared
from netcd.results import Matrix
from tests.parsed import parsed
from tests.test_catalog import ARGUMENTS, METHODS

TAKING = [name for name, method in METHODS.items() if "attributes" in declared(method)]

# Small whole numbers, so that distances and lengths tie, and rounding has choices to decide.
CELLS = np.random.default_rng(0).integers(1, 6, (24, 5))
FACTORS, ORIGINS = np.array([10, 0.3, 1e3, 2.54, 1e-3]), np.arange(5) * 7.7

SIZES = {"k": 3, "rank": 3, "dimensions": 4, "folds": 2}
NON_NEGATIVE = {
    "communities.structure-content",
    "decomposition.binary",
    "decomposition.lda",
    "decomposition.nmf",
}
# What a common factor changes, and why.
UNIT_BOUND = {
    "decomposition.lda": "its priors are counts",
}


@pytest.fixture
def answer():
    def run(name, cells, **options):
        method = METHODS[name]
        nodes = pl.DataFrame(cells, [f"x{j}" for j in range(5)], orient="row").with_columns(
            id=pl.Series([f"n{i:02}" for i in range(24)]),
            size=pl.Series([0, 1] * 11 + [None] * 2),
        )
        ties = [f"n{i:02},n{(i + step) % 24:02}" for i in range(24) for step in (1, 2 + i % 5)]
        edges = "\n".join(["source,target", *ties])
        network = parsed(edges, nodes.write_csv(), directed=False)
        options = SIZES | ARGUMENTS.get(name, {}) | options | {"attributes": "x*"}
        options.pop("scores", None)
        return method(network, **{k: v for k, v in options.items() if k in declared(method)})

    return run


def frames(result):
    if isinstance(result, Matrix):  # every cell, since a zero is not listed but its rounding is
        return [result.to_grid().cast({pl.Int64: pl.Float64})]
    parts = [result.clusters] if getattr(result, "labels", None) is not None else []
    parts += [result.residuals] if getattr(result, "fit", None) else []
    return [part.to_frame() for part in (result, *parts)]


# `embeddings.evaluate` judges vectors as they are, and flags have no unit: neither has a `scale`.
UNSCALED = {"decomposition.rules", "embeddings.evaluate"}


@pytest.mark.parametrize("name", [name for name in TAKING if name not in UNSCALED])
def test_scaled_attributes_may_each_have_their_own_unit_and_origin(name, answer):
    scale = "range" if name in NON_NEGATIVE else "zscore"
    one, other = (answer(name, cells, scale=scale) for cells in (CELLS, CELLS * FACTORS + ORIGINS))
    for left, right in zip(frames(one), frames(other), strict=True):
        left, right = (frame.drop("traits", strict=False) for frame in (left, right))
        assert left.height
        assert_frame_equal(left, right, rel_tol=1e-5, abs_tol=1e-4)


def choices(frame):
    """Without the figures, which are in the attributes' unit."""
    return frame.select(pl.exclude(pl.Float64)).drop("traits", "because", strict=False)


@pytest.mark.parametrize("name", [name for name in TAKING if name not in UNIT_BOUND])
def test_a_factor_on_all_attributes_changes_no_choice(name, answer):
    one, other = (answer(name, CELLS * factor) for factor in (1, 0.3))
    for left, right in zip(frames(one), frames(other), strict=True):
        assert_frame_equal(choices(left), choices(right))
