"""Frequent itemsets, a size at a time, by sparse products.

Among the baskets that hold a set, B'B counts every way to add two more items to it.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csc_array, csr_array, triu

from netcd.core.memory import check_memory
from netcd.core.network import Array
from netcd.errors import InputError
from netcd.executor import expect, tracking
from netcd.mentions import arg

_MOST_SETS = 30_000_000
_SECONDS_A_PRODUCT, _SECONDS_A_TERM = 5e-4, 5e-9


@dataclass(frozen=True)
class Level:
    """The frequent sets of one size, in lexical order."""

    sets: Array
    """A row of ascending items for each."""
    counts: Array
    parents: Array
    """Where each one, less its last item, is in the level before."""


def frequent_sets(baskets: csr_array, least: int, max_size: int) -> list[Level]:
    """Those in at least `least` baskets, which every column of this matrix of ones must be."""
    n, holders = baskets.shape[1], csc_array(baskets)
    levels = [Level(np.arange(n)[:, None], np.diff(holders.indptr), np.zeros(n, np.int64))]
    while len(levels) < max_size and (level := _next(baskets, holders, levels[-1], least)):
        levels.append(level)
    return levels


def places_of(sets: Array, levels: list[Level]) -> Array:
    """Where some frequent sets are in their level."""
    n, places = len(levels[0].counts), sets[:, 0]
    for level, items in zip(levels[1:], sets.T[1:], strict=False):
        places = np.searchsorted(level.parents * n + level.sets[:, -1], places * n + items)
    return places


def _next(baskets: csr_array, holders: csc_array, last: Level, least: int) -> Level | None:
    _, starts, widths = np.unique(last.parents, return_index=True, return_counts=True)
    starts, widths = starts[widths > 1], widths[widths > 1]
    _forecast(baskets, last, starts, widths, least)
    found = []
    with tracking(f"Counting sets of {last.sets.shape[1] + 1} items", len(starts)) as advance:
        for start, width in zip(starts.tolist(), widths.tolist(), strict=True):
            rows = np.arange(baskets.shape[0]) if last.sets.shape[1] == 1 else None
            for item in last.sets[start, :-1]:
                own = holders.indices[holders.indptr[item] : holders.indptr[item + 1]]
                rows = own if rows is None else np.intersect1d(rows, own, assume_unique=True)
            items = last.sets[start : start + width, -1]
            block = baskets[rows][:, items]
            pairs = triu(block.T @ block, 1)
            kept = np.flatnonzero(pairs.data >= least)
            kept = kept[np.lexsort((pairs.col[kept], pairs.row[kept]))]
            found.append((start + pairs.row[kept], items[pairs.col[kept]], pairs.data[kept]))
            advance(1)
    if not any(len(counts) for *_, counts in found):
        return None
    parents, items, counts = (
        np.concatenate(part, dtype=np.int64) for part in zip(*found, strict=True)
    )
    return Level(np.column_stack([last.sets[parents], items]), counts, parents)


def _forecast(baskets: csr_array, last: Level, starts: Array, widths: Array, least: int) -> None:
    """Refuse a level that may have too many sets, and announce one that may take long."""
    from scipy.special import comb

    size, totals = last.sets.shape[1] + 1, np.r_[0, np.cumsum(last.counts)]
    held = comb(np.diff(baskets.indptr), size).sum()
    # Pairs come from one product, which holds the rare ones too.
    sets = min(comb(widths, 2).sum(), held / (least if size > 2 else 1))
    hint = f"Raise {arg('min_support')}." + f" Or lower {arg('max_size')}." * (size > 2)
    if sets > _MOST_SETS:
        raise InputError(
            f"There may be {float(f'{sets:.2g}'):,.0f} sets of {size} items to count, among "
            f"{baskets.shape[1]:,} frequent items. The limit is {_MOST_SETS:,}.",
            hint,
        )
    check_memory(f"The sets of {size} items", sets, 48 * size, hint)
    terms = min(2 * held, (totals[starts + widths] - totals[starts]) @ widths.astype(float))
    seconds = len(starts) * _SECONDS_A_PRODUCT + terms * _SECONDS_A_TERM
    expect(f"Counting sets of {size} items", seconds, hint)
