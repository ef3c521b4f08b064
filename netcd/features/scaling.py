"""Feature scaling. Only a shift of the columns makes a sparse matrix dense."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from scipy.sparse import csr_array, issparse

from netcd.core.memory import check_memory
from netcd.core.network import Array
from netcd.errors import UndefinedError
from netcd.features.options import Preparation
from netcd.features.rank_scaling import RankTable
from netcd.features.rows import Values, unit_rows
from netcd.mentions import arg

log = logging.getLogger(__name__)


_LARGEST_EXPONENT = 700

DENSE_FROM = 0.25
"""The share of filled cells from which a matrix is kept dense."""


@dataclass(frozen=True)
class ScalingStep:
    """A scaling step with its fitted column statistics."""

    name: Preparation
    origins: Array
    factors: Array
    ranks: RankTable | None = None

    def applied(self, values: Values) -> Values:
        """Zeros that are stored, or that `nonzero-zscore` makes, stay stored."""
        match self.name:
            case "log":
                return _entrywise(values, lambda x: np.sign(x) * np.log1p(np.abs(x)))
            case "cube-root":
                return _entrywise(values, np.cbrt)
            case "rank":
                assert self.ranks
                return self.ranks.applied(values)
            case "tfidf":
                return unit_rows(entries_shifted(csr_array(values), self.origins, self.factors))
            case "nonzero-zscore":
                return entries_shifted(csr_array(values), self.origins, self.factors)
            case "range" | "zscore":
                return shifted(values, self.origins, self.factors)

    def undone(self, cells: Array) -> Array:
        """The inverse transform of an element-wise step."""
        if self.ranks:
            return self.ranks.undone(cells)
        if self.name == "log":
            return np.copysign(np.expm1(np.abs(cells).clip(max=_LARGEST_EXPONENT)), cells)
        if self.name == "cube-root":
            return cells**3
        varying = self.factors != 0
        restored: Array = cells * varying / np.where(varying, self.factors, 1) + self.origins
        return restored


def learned(
    values: Values, names: pl.Series, name: Preparation, *, missing: bool = False
) -> ScalingStep:
    """If cells are `missing`, z-scores and ranks are among the stored ones."""
    zeros, (height, width) = np.zeros(len(names)), values.shape
    name = "nonzero-zscore" if missing and name == "zscore" else name
    match name:
        case "rank":
            return ScalingStep(name, zeros, zeros + 1, RankTable.of(values, missing=missing))
        case "log" | "cube-root":
            return ScalingStep(name, zeros, zeros + 1)
        case "tfidf":
            return ScalingStep(name, zeros, _idf(csr_array(values), names))
        case "nonzero-zscore":
            values = csr_array(values)
            means, deviations = _moments(values, np.bincount(values.indices, minlength=width))
            spreads = np.where(deviations > 1e-12 * np.abs(means), deviations, 0)
            return ScalingStep(name, means, _reciprocals(spreads, names))
        case "range":
            least, most = extremes(values)
            return ScalingStep(name, least, _reciprocals(most - least, names))
        case "zscore":
            least, most = extremes(values)
            means, deviations = _moments(csr_array(values), np.full(width, height))
            # Rounding leaves a constant column a tiny deviation, which must not be blown up.
            return ScalingStep(
                name, means, _reciprocals(np.where(most > least, deviations, 0), names)
            )


def prepared(values: Values, names: pl.Series, name: Preparation, *, centre: bool) -> Values:
    step = learned(values, names, name)
    if name == "zscore" and not centre and issparse(values):
        step = replace(step, origins=np.zeros(len(names)))
    values = step.applied(values)
    if isinstance(values, csr_array):
        values = values.copy()
        values.eliminate_zeros()
    return values


def _entrywise(values: Values, function: Callable[[Array], Array]) -> Values:
    if isinstance(values, np.ndarray):
        return function(values)
    return _with_entries(values, function(values.data))


def extremes(values: Values) -> tuple[Array, Array]:
    """The least and the greatest value of each column."""
    if isinstance(values, np.ndarray):
        return values.min(axis=0), values.max(axis=0)
    return values.min(axis=0).toarray().ravel(), values.max(axis=0).toarray().ravel()


def _moments(values: csr_array, counts: Array) -> tuple[Array, Array]:
    """Each column's mean and sample deviation, over its entries and as many zeros as are short."""
    columns, width = values.indices, values.shape[1]
    means = np.bincount(columns, values.data, width) / np.maximum(counts, 1)
    zeros = counts - np.bincount(columns, minlength=width)
    squares = np.bincount(columns, (values.data - means[columns]) ** 2, width) + zeros * means**2
    return means, np.sqrt(squares / np.maximum(counts - 1, 1))


def entries_shifted(values: csr_array, origins: Array, factors: Array) -> csr_array:
    """(x - origin) * factor, column by column, for the stored entries alone."""
    columns = values.indices
    return _with_entries(values, (values.data - origins[columns]) * factors[columns] + 0.0)


def _with_entries(values: csr_array, entries: Array) -> csr_array:
    return csr_array((entries, values.indices, values.indptr), shape=values.shape)


def _reciprocals(spreads: Array, names: pl.Series) -> Array:
    if len(constant := names.filter(spreads == 0)):
        log.warning(
            "Scaling sets features that do not vary to 0: %s of %s, such as %r.",
            f"{len(constant):,}",
            f"{len(names):,}",
            constant[0],
        )
    return np.divide(1, spreads, out=np.zeros(len(spreads)), where=spreads > 0)


def shifted(values: Values, origins: Array, factors: Array) -> Values:
    """(x - origin) * factor, column by column."""
    if isinstance(values, np.ndarray):
        return (values - origins) * factors + 0.0  # adding zero turns -0.0 into 0.0
    height, moved = values.shape[0], np.count_nonzero(origins)
    hint = f"Keep them sparse with {arg('scale', 'nonzero-zscore')}, log or tfidf."
    check_memory("The centred attributes", height * moved, 24, hint)
    if moved >= DENSE_FROM * len(origins):
        return shifted(values.toarray(), origins, factors)
    everywhere = csr_array(np.ones((height, 1))) @ csr_array(origins[None])
    return entries_shifted(csr_array(values - everywhere), np.zeros(len(origins)), factors)


def _idf(counts: csr_array, names: pl.Series) -> Array:
    """Inverse document frequencies, smoothed as if one more row held every feature."""
    if len(negative := counts.indices[counts.data < 0]):
        raise UndefinedError(
            f"TF-IDF needs counts, but {names[int(negative[0])]!r} has negative values.",
            f"Choose another {arg('scale')}.",
        )
    holders = np.bincount(counts.indices, counts.data != 0, len(names))
    return np.log((1 + counts.shape[0]) / (1 + holders)) + 1
