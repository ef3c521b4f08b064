"""Gives communities the numbers of the stored ones that they continue."""

import numpy as np
import polars as pl

from netcd.core.network import Array
from netcd.results import Cover, DensityClusters, Hierarchy
from netcd.results.renumbering import Communities, renumbered
from netcd.store.merge import exact
from netcd.store.stored_hierarchy import StoredHierarchy

LEAST_JACCARD = 0.3
"""Communities that are less alike than this are different ones."""


def stored_numbers(column: pl.Series) -> pl.Series:
    """The list of communities in each stored value. Someone may have put anything among them."""
    if column.dtype in (pl.Int64, pl.List(pl.Int64)):
        return pl.select(pl.concat_list(pl.lit(column))).to_series()
    lists = (found if type(found) is list else [found] for found in exact.to_driver(column))
    numbers = [[number for number in found if type(number) is int] for found in lists]
    return pl.Series(column.name, numbers, pl.List(pl.Int64))


def continued(result: Communities, stored: pl.DataFrame, highest: int) -> tuple[Communities, int]:
    """The result under its new numbers, and the highest number that is used by now.

    `stored` has a `node` and an `old` number for each stored membership. From the largest overlap
    down, a community takes a stored number that is still free. The others take numbers above
    `highest`, so that none poses as a community that has dissolved. Noise is no community.
    """
    nodes = result.positions if isinstance(result, Cover) else np.arange(len(result.values))
    rows = pl.DataFrame({"node": nodes, "new": result.values}).cast(pl.Int64).drop_nulls()
    distinct = np.unique(rows["new"].to_numpy())
    if highest < 0:
        return result, int(distinct.max(initial=highest))
    overlaps = rows.join(stored, on="node").group_by("new", "old").len()
    overlaps = overlaps.sort("len", "new", "old", descending=[True, False, False])
    kept: dict[int, int] = {}
    taken = set()
    for new, old, _ in overlaps.iter_rows():
        if new not in kept and old not in taken:
            kept[new] = old
            taken.add(old)
    numbers, fresh = np.empty(len(distinct), np.int64), ~np.isin(distinct, list(kept))
    numbers[distinct.searchsorted(list(kept))] = list(kept.values())
    numbers[fresh] = highest + 1 + np.arange(fresh.sum())
    values: Array | pl.Series
    if isinstance(result, DensityClusters):
        values = result.values.replace_strict(pl.Series(distinct), pl.Series(numbers))
    else:
        values = numbers[distinct.searchsorted(result.values)]
    return renumbered(result, values), int(numbers.max(initial=highest))


def continued_ids(new: Hierarchy, stored: StoredHierarchy | None, highest: int) -> Array:
    """An id for each community: that of the stored one which it continues, or one above `highest`.

    The two may be on different levels. They share most of the smaller one's members and reach
    `LEAST_JACCARD`, and the most alike are paired first.
    """
    ids = np.full(len(new.ids), -1)
    if stored:
        old, taken = stored.hierarchy, set()
        overlaps = _members(new, "new").join(_members(old, "old"), on="node")
        pairs = overlaps.group_by("new", "old").len().sort("new", "old")
        now, then, shared = (column.to_numpy().astype(np.int64) for column in pairs)
        sizes = new.sizes[now], stored.sizes[then]
        jaccard = shared / (sizes[0] + sizes[1] - shared)
        related = np.flatnonzero((jaccard >= LEAST_JACCARD) & (2 * shared > np.minimum(*sizes)))
        order = related[np.argsort(-jaccard[related], kind="stable")]
        for position, id in zip(now[order].tolist(), old.ids[then[order]].tolist(), strict=True):
            if ids[position] < 0 and id not in taken:
                ids[position] = id
                taken.add(id)
    fresh = ids < 0
    ids[fresh] = highest + 1 + np.arange(fresh.sum())
    return ids


def _members(hierarchy: Hierarchy, name: str) -> pl.DataFrame:
    levels, nodes = np.nonzero(hierarchy.memberships >= 0)
    return pl.DataFrame({"node": nodes, name: hierarchy.memberships[levels, nodes]})
