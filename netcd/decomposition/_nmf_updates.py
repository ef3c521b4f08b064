"""NMF update rules for A ~ X Y', each improving X for a fixed Y."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from netcd.core.network import Array
from netcd.executor import map_chunks, spans
from netcd.features.rows import Values
from netcd.kernels.csr import arcs_of

FLOOR = 1e-16
"""A product never lifts an entry from 0, so steps keep entries, and divisors, above this."""

_REPEATS = 4
_SWEEPS = 2
_DAMPING = 1e-12
"""Without it, a component that vanished from one factor would grow huge in the other."""
_CAUTION = 2.0
_HALVINGS = 20
_BLOCK_CELLS = 1 << 16
_ROWS_AT_ONCE = 256


@dataclass(frozen=True, eq=False)
class Cells:
    """The matrix A. If some cells are `missing`, every sum runs over the stored ones alone."""

    values: Values
    missing: bool = False

    @cached_property
    def transposed(self) -> "Cells":
        turned = self.values.T
        return Cells(turned if isinstance(turned, np.ndarray) else turned.tocsr(), self.missing)

    @cached_property
    def stored(self) -> csr_array:
        return csr_array(self.values)

    @cached_property
    def squares(self) -> float:
        return float(np.square(self.stored.data).sum())

    @cached_property
    def _row_of(self) -> Array:
        return np.repeat(np.arange(self.stored.shape[0]), np.diff(self.stored.indptr))

    def modelled(self, x: Array, y: Array) -> Array:
        """X Y' at the stored cells."""
        rows, columns = self._row_of, self.stored.indices
        found = np.empty(len(rows))
        for start, stop in spans(len(rows), max(1, _BLOCK_CELLS // x.shape[1])):
            ends = x.take(rows[start:stop], axis=0), y.take(columns[start:stop], axis=0)
            found[start:stop] = np.einsum("ik,ik->i", *ends)
        return found

    def holding(self, entries: Array) -> csr_array:
        """Other numbers in the stored cells."""
        return csr_array((entries, self.stored.indices, self.stored.indptr), self.stored.shape)

    def reconstruction_product(self, x: Array, y: Array) -> Array:
        """X Y' Y: what A Y would be, if the factors were exact."""
        return self.holding(self.modelled(x, y)) @ y if self.missing else x @ (y.T @ y)

    def totals(self, y: Array) -> Array:
        """For each row, the sum of Y's rows over its observed cells."""
        return self.holding(np.ones(self.stored.nnz)) @ y if self.missing else y.sum(axis=0)

    def ratios(self, x: Array, y: Array) -> csr_array:
        """A / X Y', cell by cell."""
        return self.holding(self.stored.data / (self.modelled(x, y) + FLOOR**2))

    def squared_error(self, x: Array, y: Array) -> float:
        return self.squares + float(
            np.vdot(x, self.reconstruction_product(x, y) - 2 * (self.values @ y))
        )

    def divergence(self, x: Array, y: Array) -> float:
        """Generalised KL divergence: the sum of a log(a / m) - a + m, with m = X Y'."""
        from scipy.special import rel_entr

        cells = self.stored.data
        at_stored = rel_entr(cells, self.modelled(x, y) + FLOOR**2) - cells
        return float(at_stored.sum() + (x * self.totals(y)).sum())


def shrinkage(cells: Cells, x: Array, y: Array) -> float:
    """How many pseudo-counts pull each row of a factor towards the average row.

    Without them, a row with few observed cells fits their noise and predicts wildly. They go with
    the share of the variance that is unexplained, so an exact fit is left alone.
    """
    if not cells.missing:
        return 0.0
    observed = cells.stored.data
    error = np.mean((observed - cells.modelled(x, y)) ** 2)
    return _CAUTION * float(error / max(observed.var(), error, FLOOR))


def frobenius_step(cells: Cells, x: Array, y: Array, pseudo_counts: float = 0) -> Array:
    """Lee and Seung's X * A Y / X Y' Y. It is repeated where A Y dominates the cost."""
    wanted = cells.values @ y
    if cells.missing:
        pull = pseudo_counts * y.shape[1] * np.mean(y * y, axis=0)
        gains = (wanted + pull * x.mean(axis=0)) / (
            cells.reconstruction_product(x, y) + pull * x + FLOOR**2
        )
        return np.maximum(x * gains, FLOOR)
    gram = y.T @ y
    for _ in range(_REPEATS):
        x = np.maximum(x * wanted / (x @ gram + FLOOR**2), FLOOR)
    return x


def hals_step(cells: Cells, x: Array, y: Array) -> tuple[Array, float]:
    """Each column of X in turn becomes the best for the others (Cichocki and Phan, 2009).

    The new squared error comes with it, at no further pass over A.
    """
    gram, columns, wanted = y.T @ y, x.T.copy(), (cells.values @ y).T.copy()
    curvatures = gram.diagonal()[:, None] + _DAMPING
    alone, overlaps = wanted / curvatures, gram / curvatures - np.eye(len(gram))
    for _ in range(_SWEEPS):
        for column, best, shares in zip(columns, alone, overlaps, strict=True):
            np.maximum(best - shares @ columns, FLOOR, out=column)
    error = cells.squares - 2 * np.vdot(columns, wanted) + np.vdot(columns @ columns.T, gram)
    return columns.T, float(error)


def divergence_step(cells: Cells, x: Array, y: Array, pseudo_counts: float = 0) -> Array:
    """Lee and Seung's X * (A / X Y') Y / 1 Y."""
    pull = pseudo_counts * y.mean(axis=0)
    credited = x * (cells.ratios(x, y) @ y) + pull * x.mean(axis=0)
    return np.maximum(credited / (cells.totals(y) + pull + FLOOR**2), FLOOR)


def ridge_step(cells: Cells, y: Array, regularization: float) -> Array:
    """The X that minimises |A - X Y'|^2 + regularization |X|^2, with negative entries cut off."""
    height, width = cells.values.shape
    penalty = regularization * np.eye(y.shape[1])
    if not cells.missing:
        return np.maximum(cells.values @ y @ np.linalg.pinv(y.T @ y + penalty), FLOOR)

    from netcd.kernels.algebra.least_squares import solve_rows

    stored, x = cells.stored, np.empty((height, y.shape[1]))
    entries = *arcs_of(stored), stored.data
    penalty *= stored.nnz / (height * width)  # in step with the sum that it is weighed against
    list(map_chunks(solve_rows, spans(height, _ROWS_AT_ONCE), entries, 1.0, penalty, y, x))
    return np.maximum(x, FLOOR)


def sparse_step(cells: Cells, x: Array, y: Array, sparseness: float) -> Array:
    """Hoyer's projected gradient, with the step halved until the error falls."""
    wanted, fitted = cells.values @ y, cells.reconstruction_product(x, y)
    error = np.vdot(x, fitted - 2 * wanted)
    curvatures = np.atleast_2d(cells.totals(y * y)).mean(axis=0)
    step = (wanted - fitted) / (curvatures + FLOOR**2)
    for _ in range(_HALVINGS):
        moved = with_sparseness(x + step, sparseness)
        if np.vdot(moved, cells.reconstruction_product(moved, y) - 2 * wanted) <= error:
            return moved
        step /= 2
    return x


def with_sparseness(x: Array, sparseness: float) -> Array:
    """The nearest non-negative unit columns with that (sqrt n - |x|_1) / (sqrt n - 1).

    Each keeps its p largest entries, shifted and stretched to the right sum and length, for the
    largest p that leaves none of them negative.
    """
    n = len(x)
    total = np.sqrt(n) - sparseness * (np.sqrt(n) - 1)
    counts = np.arange(1, n + 1)
    fewest = min(int(np.ceil(total**2)), n)
    found = np.zeros(x.shape)
    for k, column in enumerate(x.T):
        order = np.argsort(-column, kind="stable")
        # A slight slope breaks ties, since not all equal entries may stay non-zero.
        drops = (column[order] - column[order[0]]) / (np.ptp(column) or 1) - 1e-12 * counts
        means = np.cumsum(drops) / counts
        spreads = np.maximum(np.cumsum(drops**2) - counts * means**2, FLOOR**2)
        stretches = np.sqrt(np.maximum(1 - total**2 / counts, 0) / spreads)
        p = counts[total / counts + (drops - means) * stretches >= 0].max(initial=fewest)
        found[order[:p], k] = total / p + (drops[:p] - means[p - 1]) * stretches[p - 1]
    return np.maximum(found, 0)
