"""Communities named by their leaders and traits, the same everywhere on the page."""

from fnmatch import fnmatchcase

import numpy as np
import polars as pl

from netcd.core.network import Array, Network
from netcd.results.base import display_names

_LEADERS = 2
_LONGEST = 30
_MOST_PROPERTIES = 30
_LEAST_HOLDERS = 3
_LEAST_EXCESS = 0.2
"""By how much a trait's share in a community exceeds its share among the other nodes."""


def community_names(network: Network, groups: Array) -> dict[int, str]:
    """By community number, the largest first. `groups` has a number for each node."""
    return dict(named_communities(network, groups).select("community", "name").iter_rows())


def named_communities(network: Network, groups: Array) -> pl.DataFrame:
    """`community`, its number of `nodes`, its first `leader` and its `name`, the largest first.

    A name such as "Valjean & Javert · mostly side: law" has the two members with most neighbours
    inside. Its trait is a value of an asked-for property that most members share and that is rarer
    elsewhere. No two names are the same.
    """
    edges = network.merged.tocoo()
    inside = (groups[edges.row] == groups[edges.col]) & (edges.row != edges.col)
    inside &= edges.data >= 0
    degrees = np.bincount(np.r_[edges.row[inside], edges.col[inside]], minlength=len(groups))
    members = pl.DataFrame(
        {"community": groups, "leader": network.ids, "name": display_names(network)}
    )[np.argsort(-degrees, kind="stable")]
    name, number = pl.col("name"), pl.col("community")
    found = members.group_by("community").agg(
        pl.len().alias("nodes"), pl.col("leader").first(), _short(name).head(_LEADERS)
    )
    numeric = name.list.first().str.contains(r"^\d+$")
    noun = pl.when(pl.col("nodes") > 1).then(pl.lit("Nodes ")).otherwise(pl.lit("Node "))
    leaders = pl.when(numeric).then(noun).otherwise(pl.lit("")) + name.list.join(" & ")
    return (
        found.join(_traits(network, members["community"].dtype, groups), "community", how="left")
        .with_columns(name=pl.concat_str(leaders, "trait", separator=" · ", ignore_nulls=True))
        .with_columns(
            name=pl.when(name.is_duplicated())
            .then(pl.format("{} ({})", name, number))
            .otherwise(name)
        )
        .drop("trait")
        .sort("nodes", "community", descending=[True, False])
    )


def asked_properties(network: Network) -> pl.DataFrame:
    """The node properties that `attributes` names. A file brings others, which may be private."""
    patterns, known = network.projection.attributes, network.attributes
    return known.select(
        pl.selectors.by_name(
            [n for n in known.columns if any(n == p or fnmatchcase(n, p) for p in patterns)]
        )
    )


def _traits(network: Network, dtype: pl.DataType, groups: Array) -> pl.DataFrame:
    """The most telling `trait` of each `community` that has one."""
    asked = asked_properties(network)
    columns = [c for c in asked if not (c.dtype.is_nested() or c.dtype.is_float())]
    found = [pl.DataFrame(schema={"community": dtype, "trait": pl.String, "excess": pl.Float64})]
    holders, size = pl.col("len").cast(pl.Int64), pl.col("size")
    elsewhere = (pl.col("all") - holders) / (len(groups) - size)
    for column in columns[:_MOST_PROPERTIES]:
        values = pl.DataFrame({"community": groups, "value": column.cast(pl.String, strict=False)})
        counts = values.group_by("community", "value").len()
        counts = counts.with_columns(
            size=holders.sum().over("community"), all=holders.sum().over("value")
        )
        most = counts.drop_nulls().filter(
            2 * holders > size, holders >= _LEAST_HOLDERS, size < len(groups)
        )
        extent = pl.when(holders == size).then(pl.lit("all")).otherwise(pl.lit("mostly"))
        trait = pl.format("{} {}: {}", extent, pl.lit(column.name), _short(pl.col("value")))
        found.append(most.select("community", trait=trait, excess=holders / size - elsewhere))
    telling = pl.concat(found).filter(pl.col("excess") >= _LEAST_EXCESS)
    best = telling.sort("excess", "trait", descending=[True, False])
    return best.unique("community", keep="first").drop("excess")


def _short(text: pl.Expr) -> pl.Expr:
    cut = text.str.slice(0, _LONGEST - 1).str.strip_chars_end() + "…"
    return pl.when(text.str.len_chars() > _LONGEST).then(cut).otherwise(text)
