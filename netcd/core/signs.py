"""Which edges a projection's `sign` rules out, and the ways on from negative weights."""

import polars as pl

from netcd.core.projection import Projection
from netcd.core.tables import TYPE
from netcd.mentions import arg


def agreement(weights: pl.Series, projection: Projection) -> pl.Series:
    """1 for the sign that is asked for, -1 for the other, 0 for zero, and null for no weight."""
    weights = weights.cast(pl.Float64)
    signs = weights.set(~weights.is_finite().fill_null(False), None).sign()
    return -signs if projection.sign == "negative" else signs


def are_excluded(edges: pl.DataFrame, projection: Projection, column: str | None) -> pl.Series:
    """Marks the edges of an excluded type or of the other sign. `column` is as in a `Network`."""
    marked = edges[TYPE].cast(pl.String).is_in(list(projection.exclude_types))
    if projection.sign in ("positive", "negative") and (weight := column or projection.weight):
        return marked | agreement(edges[weight], projection).eq_missing(-1)
    return marked


def ways_on() -> str:
    return (
        f"Take one kind of edge with {arg('sign', 'positive')} or {arg('sign', 'negative')}, or "
        f"all with {arg('sign', 'magnitude')}. Or use a method for signs: centrality "
        "fairness-goodness, structure balance, communities leiden or links weight."
    )
