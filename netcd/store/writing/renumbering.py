"""Gives communities the numbers of the stored ones that they continue."""

import numpy as np
import polars as pl

from netcd.core.network import Array
from netcd.results import Hierarchy
from netcd.store.stored_hierarchy import StoredHierarchy

LEAST_JACCARD = 0.3
"""Communities that are less alike than this are different ones."""


def continued(communities: Array, stored: pl.Series, highest: int) -> Array:
    """A number for each node, given its community and its stored number, if it has one.

    From the largest overlap down, a community takes a stored number that is still free. The others
    take numbers above `highest`, so that none poses as a community that has dissolved.
    """
    distinct, community = np.unique_inverse(communities)
    pairs = pl.DataFrame({"new": community, "old": stored}).drop_nulls()
    overlaps = pairs.group_by("new", "old").len()
    overlaps = overlaps.sort("len", "new", "old", descending=[True, False, False])
    kept: dict[int, int] = {}
    taken = set()
    for new, old, _ in overlaps.iter_rows():
        if new not in kept and old not in taken:
            kept[new] = old
            taken.add(old)
    numbers, fresh = np.empty(len(distinct), np.int64), np.ones(len(distinct), np.bool_)
    numbers[list(kept)], fresh[list(kept)] = list(kept.values()), False
    numbers[fresh] = highest + 1 + np.arange(fresh.sum())
    return numbers[community]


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
