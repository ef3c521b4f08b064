import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from netcd.store.by_id import beside, once_each
from netcd.store.nodes import ID


@pytest.mark.parametrize("spread", [1, 10**9])
@pytest.mark.parametrize("size", [0, 1, 30])
def test_beside_is_a_left_join(spread, size):
    rng = np.random.default_rng(size)
    ids = (rng.permutation(40)[:size] - 10) * spread
    more = pl.DataFrame({ID: ids, "*": [[n] for n in range(size)], "none": [None] * size})
    for wanted in (ids, rng.integers(-20, 50, 99) * spread, ids[:0]):
        rows = pl.DataFrame({ID: wanted})
        expected = rows.join(more, on=ID, how="left", maintain_order="left")
        assert_frame_equal(beside(rows, more), expected)


def test_once_each_keeps_the_first_or_the_last():
    rows = pl.DataFrame({ID: [3, 1, 3], "x": [0, 1, 2]})
    assert once_each(rows).rows() == [(3, 0), (1, 1)]
    assert once_each(rows, last=True).rows() == [(1, 1), (3, 2)]
