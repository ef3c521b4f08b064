"""Trees of merges, as SciPy's linkage matrices, and where to cut them."""

import logging

import numpy as np

from netcd.communities._points import MOST_SUGGESTED, least_group
from netcd.core.network import Array
from netcd.errors import UsageError
from netcd.mentions import arg
from netcd.results.ranking import first_highest

log = logging.getLogger(__name__)


def require_one_cut(k: int | None, within: float | None) -> None:
    if k is not None and within is not None:
        raise UsageError(f"{arg('k')} and {arg('within')} exclude each other.")


def merges_below_cut(heights: Array, k: int | None, within: float | None) -> int:
    """How many merges, of ascending heights, are made. Equal vectors are never parted."""
    if within is not None:
        return int((heights <= within * (1 + 1e-9)).sum())
    return max(len(heights) + 1 - (k or 1), int((heights == 0).sum()))


def widest_gap(tree: Array) -> int:
    """How many groups the most telling gap between merges leaves.

    The last merges mostly take in outliers, so only those of two large groups count. A gap counts
    once for each node in a large group other than the largest, unless large groups hold only half
    of the nodes or fewer.
    """
    size, heights = len(tree) + 1, np.maximum.accumulate(tree[:, 2])
    sizes, sides = np.r_[np.ones(size), tree[:, 3]], tree[:, :2].astype(np.int64)
    least = least_group(size)
    splits = np.flatnonzero((sizes[sides].min(axis=1) >= least) & (heights > 0))
    if not len(splits := splits[::-1][:MOST_SUGGESTED]):
        return 1
    gaps = -np.diff(np.r_[heights[splits], heights[splits[-1] - 1]])[: MOST_SUGGESTED - 1]
    for place, split in enumerate(splits[: len(gaps)]):
        undone = sides[split:].ravel()
        groups = sizes[undone[undone < size + split]]
        grouped = groups[groups >= least].sum()
        gaps[place] *= grouped - groups.max() if 2 * grouped > size else 0
    return size - int(splits[first_highest(gaps)]) if gaps.any() else 1


def report_gap(groups: Array) -> None:
    sizes, least = np.bincount(groups), least_group(len(groups))
    found = f"The widest gap leaves {(sizes >= least).sum():,} groups"
    if len(sizes) == 1:
        found = "No cut leaves most nodes in two or more large groups, so all are in one"
    elif len(small := sizes[sizes < least]):
        found += f", and {small.sum():,} of the nodes alone or in groups of under {least:,}"
    log.info(f"%s. {arg('k')} or {arg('within')} sets another cut.", found)


def as_linkage(ends: Array, lengths: Array) -> Array:
    """The merges that the edges of a spanning tree make, shortest first."""
    size = len(lengths) + 1
    above, sizes, sides = list(range(2 * size - 1)), [1] * size, []

    def top(branch: int) -> int:
        while (parent := above[branch]) != branch:
            above[branch] = above[parent]
            branch = above[parent]
        return branch

    for merged, (one, other) in enumerate(zip(*ends.tolist(), strict=True), size):
        one, other = top(one), top(other)
        above[one] = above[other] = merged
        sides += [one, other]
        sizes.append(sizes[one] + sizes[other])
    return np.column_stack([np.sort(np.reshape(sides, (-1, 2))), lengths, sizes[size:]])
