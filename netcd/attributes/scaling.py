"""Preparations of a matrix of features. Only a shift of the columns makes a sparse one dense."""

import logging
from collections.abc import Callable
from typing import TypeAlias

import numpy as np
import polars as pl
from scipy.sparse import csr_array, issparse

from netcd.attributes.options import Preparation
from netcd.errors import UndefinedError
from netcd.memory import require_room
from netcd.network import Array

log = logging.getLogger(__name__)

Values: TypeAlias = csr_array | Array


def prepared(values: Values, names: pl.Series, step: Preparation, *, centre: bool) -> Values:
    match step:
        case "log":
            return _entrywise(values, lambda x: np.sign(x) * np.log1p(np.abs(x)))
        case "cube-root":
            return _entrywise(values, np.cbrt)
        case "tfidf":
            return _tfidf(csr_array(values), names)
        case "nonzero-zscore":
            return _nonzero_zscores(csr_array(values, copy=True), names)
        case "range":
            least, most = _extremes(values)
            return _shifted(values, least, _reciprocals(most - least, names))
        case "zscore":
            least, most = _extremes(values)
            means, deviations = _moments(csr_array(values), np.full(len(names), values.shape[0]))
            # Rounding leaves a constant column a tiny deviation, which must not be blown up.
            factors = _reciprocals(np.where(most > least, deviations, 0), names)
            return _shifted(values, means * (centre or not issparse(values)), factors)


def _entrywise(values: Values, function: Callable[[Array], Array]) -> Values:
    if isinstance(values, np.ndarray):
        return function(values)
    return csr_array((function(values.data), values.indices, values.indptr), shape=values.shape)


def _extremes(values: Values) -> tuple[Array, Array]:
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


def _nonzero_zscores(values: csr_array, names: pl.Series) -> csr_array:
    columns = values.indices
    means, deviations = _moments(values, np.bincount(columns, minlength=len(names)))
    factors = _reciprocals(np.where(deviations > 1e-12 * np.abs(means), deviations, 0), names)
    values.data = (values.data - means[columns]) * factors[columns]
    values.eliminate_zeros()
    return values


def _reciprocals(spreads: Array, names: pl.Series) -> Array:
    if len(constant := names.filter(spreads == 0)):
        log.warning(
            "Scaling sets features that do not vary to 0: %s of %s, such as %r.",
            f"{len(constant):,}",
            f"{len(names):,}",
            constant[0],
        )
    return np.divide(1, spreads, out=np.zeros(len(spreads)), where=spreads > 0)


def _shifted(values: Values, origins: Array, factors: Array) -> Values:
    """(x - origin) * factor, column by column."""
    if not isinstance(values, np.ndarray):
        if not origins.any():
            scaled = csr_array(values.multiply(factors))
            scaled.eliminate_zeros()
            return scaled
        hint = "Keep them sparse with --scale nonzero-zscore, log or tfidf."
        require_room("The centred attributes", values.shape[0] * values.shape[1], 24, hint)
        values = values.toarray()
    return (values - origins) * factors + 0.0  # adding zero turns -0.0 into 0.0


def _tfidf(counts: csr_array, names: pl.Series) -> csr_array:
    from sklearn.feature_extraction.text import TfidfTransformer

    if len(negative := counts.indices[counts.data < 0]):
        raise UndefinedError(
            f"TF-IDF needs counts, but {names[int(negative[0])]!r} has negative values.",
            "Choose another --scale.",
        )
    weighted = csr_array(TfidfTransformer().fit_transform(counts))
    weighted.sort_indices()
    return weighted
