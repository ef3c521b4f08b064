"""Scores that only the highest nodes have."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import polars as pl

from netcd.core.network import Array
from netcd.errors import UsageError
from netcd.results.nodes import NodeScores
from netcd.results.ranking import Unit, descending_order, places

BEST = "_best"
"""Added to a default name, so that a write leaves the scores of all nodes alone."""


@dataclass(frozen=True, eq=False, repr=False)
class BestScores(NodeScores):
    """The scores of the best nodes. The others have NaN in `values`, no row and no property."""

    def to_dict(self) -> dict[str, Any]:
        """The best nodes' values, by node."""
        return {node: value for node, value in super().to_dict().items() if np.isfinite(value)}

    def to_frame(self) -> pl.DataFrame:
        return super().to_frame().drop_nulls(self.unit)

    def _limited(self, chosen: Array) -> Self:
        raise UsageError(
            "Only the best nodes have a score, and the best of the chosen may be others.",
            "Score all nodes, without best, and limit that result.",
        )

    def _with_places(self, unit: Unit) -> Self:
        """The places among all nodes, since none of the others is higher."""
        values = places(self.values, "rank")
        n = len(values) if self.chosen is None else int(self.chosen.sum())
        return replace(self, values=values if unit == "rank" else 100 * (n + 1 - values) / n)


def only_best(values: Array, count: int) -> Array:
    """NaN for all but the highest. Of those that tie for the last place, the first nodes stay."""
    known = np.flatnonzero(~np.isnan(values))
    kept = known[descending_order(values[known])[:count]]
    best = np.full(len(values), np.nan)
    best[kept] = values[kept]
    return best
