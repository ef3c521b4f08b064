"""Rank scaling: each value becomes its mid-rank in its column, as a share of the rows."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_array, csr_array

from netcd.core.network import Array
from netcd.features.rows import Values


@dataclass(frozen=True, eq=False)
class RankTable:
    """Column after column, the distinct values in ascending order, and their ranks.

    Ranks count from that of zero, so sparse data stays sparse and signs are kept. A value that
    the table lacks is interpolated, and one beyond its ends gets the nearer end's rank.
    """

    sizes: Array
    """The number of entries of each column. Zero is always one of them."""
    values: Array
    ranks: Array

    @classmethod
    def of(cls, matrix: Values, *, missing: bool = False) -> "RankTable":
        """If cells are `missing`, those that are not stored do not count as zeros."""
        cells, (height, width) = coo_array(matrix), matrix.shape
        stored = np.bincount(cells.col, minlength=width)
        totals = stored if missing else np.full(width, height)
        columns, values = np.r_[cells.col, np.arange(width)], np.r_[cells.data, np.zeros(width)]
        order = np.lexsort((values, columns))
        columns, values = columns[order], values[order]
        firsts = np.flatnonzero(np.r_[True, (np.diff(columns) != 0) | (np.diff(values) != 0)])
        counts = np.add.reduceat(np.r_[np.ones(cells.nnz), totals - stored][order], firsts)
        columns, values = columns[firsts], values[firsts]
        middles = np.cumsum(counts) - counts / 2
        ranks = (middles - middles[values == 0][columns]) / np.maximum(totals, 1)[columns]
        return cls(np.bincount(columns), values, ranks)

    def applied(self, matrix: Values) -> Values:
        if isinstance(matrix, np.ndarray):
            return self._interpolated(matrix, self.values, self.ranks)
        by_column = matrix.tocsc().astype(np.float64)
        parts = np.split(by_column.data, by_column.indptr[1:-1])
        for part, span in zip(parts, self._spans(), strict=True):
            part[:] = np.interp(part, self.values[span], self.ranks[span])
        return csr_array(by_column)

    def undone(self, cells: Array) -> Array:
        return self._interpolated(cells, self.ranks, self.values)

    def _interpolated(self, cells: Array, given: Array, wanted: Array) -> Array:
        pairs = zip(cells.T, self._spans(), strict=True)
        return np.column_stack([np.interp(x, given[span], wanted[span]) for x, span in pairs])

    def _spans(self) -> Iterator[slice]:
        ends = np.cumsum(self.sizes).tolist()
        return map(slice, [0, *ends], ends)
