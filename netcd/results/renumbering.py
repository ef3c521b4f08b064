"""The same communities under other numbers."""

from dataclasses import replace
from typing import Any, TypeVar

import numpy as np
import polars as pl

from netcd.core.network import Array
from netcd.results import Cover, DensityClusters, Partition

Communities = Partition | DensityClusters | Cover
"""A node is in one of them, in at most one, or in any number."""

C = TypeVar("C", bound=Communities)


def renumbered(result: C, values: Array | pl.Series) -> C:
    """With these `values`, whose numbers the summary lists beside the sizes. Noise has none."""
    old, new = (pl.Series(held).drop_nulls().to_numpy() for held in (result.values, values))
    if np.array_equal(old, new):
        return result
    _, first, sizes = np.unique(old, return_index=True, return_counts=True)
    numbers = new[first[np.lexsort((first, -sizes))]].tolist()
    changes: dict[str, Any] = {"values": values, "details": {**result.details, "numbers": numbers}}
    return replace(result, **changes)
