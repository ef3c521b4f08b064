"""The nodes whose standing rose or fell over time: a change point in each node's percentiles."""

import numpy as np
import polars as pl

from netcd.core.network import Array
from netcd.results.ranking import levels

_HALF_WEIGHT_NODES = 10
"""A window of so many nodes counts half as much as a large one."""
_HALF_WEIGHT_NEIGHBOURS = 5
"""So does the change of a node with so many neighbours."""


def standings(window: int, nodes: Array, merits: Array, neighbours: Array) -> pl.DataFrame:
    """A row for each node with a score. Tied nodes share the middle of their percentiles."""
    scored = np.isfinite(merits)
    level = levels(merits[scored])
    tied, count = np.bincount(level), len(level)
    at_most = tied.cumsum()
    return pl.DataFrame(
        {
            "at": nodes[scored].astype(np.int64),
            "window": np.full(count, window),
            "percentile": 100 * (at_most - tied / 2)[level] / max(count, 1),
            "neighbours": neighbours[scored].astype(np.int64),
            "weight": np.full(count, count / (count + _HALF_WEIGHT_NODES)),
        }
    )


def change_points(rows: pl.DataFrame) -> pl.DataFrame:
    """For each node of `standings`, in the windows' order, the split with the strongest change.

    score = (after - before) * sqrt(m n / (m + n)) * d / (d + 5): the CUSUM statistic of m windows
    against n, shrunk by the mean number of neighbours d on the busier side.
    """
    weight = pl.col("weight")

    def sums(term: pl.Expr) -> tuple[pl.Expr, pl.Expr]:
        return (term.cum_sum() - term).over("at"), term.cum_sum(reverse=True).over("at")

    m, n = sums(weight)
    earlier, later = sums(weight * pl.col("percentile"))
    few, many = sums(weight * pl.col("neighbours"))
    splits = rows.select(
        "at",
        "window",
        before=earlier / m,
        after=later / n,
        evidence=(m * n / (m + n)).sqrt(),
        busier=pl.max_horizontal(few / m, many / n),
        windows=pl.len().over("at").cast(pl.Int64),
    ).filter(~pl.col("at").is_first_distinct())
    shrinkage = pl.col("busier") / (pl.col("busier") + _HALF_WEIGHT_NEIGHBOURS)
    score = (pl.col("after") - pl.col("before")) * pl.col("evidence") * shrinkage
    return (
        splits.with_columns(score=score.round(9))
        .sort(-pl.col("score").abs(), "at", "window")
        .filter(pl.col("at").is_first_distinct(), pl.col("score") != 0)
        .select("at", "window", "before", "after", "score", "windows")
    )
