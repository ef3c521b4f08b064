"""Agreement between overlapping groupings, each a 0/1 matrix with a row for each node."""

from collections import Counter

import numpy as np
import polars as pl
from scipy.sparse import csr_array, hstack

from netcd.core.network import Array
from netcd.executor import spans

_CELLS = 4_000_000


def overlapping_nmi(x: csr_array, y: csr_array) -> float:
    """Mutual information over the larger entropy, with each group matched to its best partner.

    McDaid, Greene and Hurley, Normalized mutual information to evaluate overlapping community
    finding algorithms (2011).
    """
    (first, first_left), (second, second_left) = _entropies(x, y), _entropies(y, x)
    most = max(first, second)
    return round((first - first_left + second - second_left) / 2 / most, 14) if most else 1.0


def _entropies(x: csr_array, y: csr_array) -> tuple[float, float]:
    """H(X) and H(X | Y)."""
    from scipy.special import entr

    n, ours, theirs = x.shape[0], x.sum(axis=0), y.sum(axis=0)
    # Two disjoint groups can be partners only if one holds most of the nodes.
    shared = (x.T @ y).tocsr()
    rows, columns = shared.nonzero()
    for i in np.flatnonzero(2 * ours > n):
        rows, columns = np.r_[rows, np.full(len(theirs), i)], np.r_[columns, : len(theirs)]
    for j in np.flatnonzero(2 * theirs > n):
        rows, columns = np.r_[rows, : len(ours)], np.r_[columns, np.full(len(ours), j)]
    own, other = (entr(sizes / n) + entr(1 - sizes / n) for sizes in (ours, theirs))
    left = own.copy()
    if len(rows):
        both, a, b = shared[rows, columns], ours[rows], theirs[columns]
        alike = entr(both / n) + entr((n - a - b + both) / n)
        unlike = entr((a - both) / n) + entr((b - both) / n)
        np.minimum.at(left, rows, np.where(alike > unlike, alike + unlike - other[columns], np.inf))
    return float(own.sum()), float(left.sum())


def omega(x: csr_array, y: csr_array) -> float:
    """How often a pair of nodes shares equally many groups in both, corrected for chance.

    For partitions this is the adjusted Rand index. Collins and Dent, Omega (1988).
    """
    both, n = hstack([x, y], format="csr"), x.shape[0]
    rows = pl.DataFrame({"node": both.nonzero()[0], "group": both.nonzero()[1]})
    kinds = rows.group_by("node").agg(pl.col("group").sort()).group_by("group")
    alike = kinds.agg(pl.col("node").min(), pl.len())
    both, copies = both[alike["node"].to_numpy()], alike["len"].to_numpy().astype(np.int64)
    # One product gives both counts, as the digits of a number.
    base = y.shape[1] + 1
    coded = both.multiply(np.r_[np.full(x.shape[1], base), np.ones(y.shape[1], int)]).T.tocsr()
    cells = Counter[int]()
    for start, stop in spans(len(copies), max(_CELLS // len(copies), 1)):
        shared = (both[start:stop] @ coded).tocoo()
        i, j = shared.row + start, shared.col
        cells.update(_sums(shared.data, copies[i] * (copies[j] - (i == j))))
    pairs = n * (n - 1)
    cells[0] = pairs - cells.total()
    first, second, same = Counter[int](), Counter[int](), 0
    for code, count in cells.items():
        first[code // base] += count
        second[code % base] += count
        same += count * (code // base == code % base)
    chance = sum(count * second[times] for times, count in first.items())
    return (same * pairs - chance) / (pairs**2 - chance) if pairs**2 > chance else 1.0


def _sums(codes: Array, counts: Array) -> dict[int, int]:
    sums = pl.DataFrame({"code": codes.astype(np.int64), "count": counts}).group_by("code").sum()
    return dict(sums.iter_rows())
