"""An SVD whose first component is given: Wedderburn's rank reduction."""

import math
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from netcd.centrality._relevance import RelevanceScores, scores_of
from netcd.core.network import Array
from netcd.decomposition._data import Data
from netcd.decomposition._inputs import columns_matching
from netcd.decomposition._results import factors
from netcd.errors import InputError, UndefinedError, UsageError
from netcd.features.node_sets import nodes_among
from netcd.linalg.svd import singular_triplets
from netcd.mentions import arg
from netcd.results import Factors

_ROUNDING = 1e-7

ColumnWeights = Sequence[str] | Mapping[str, float] | Iterable[float]
"""`PATTERN=X` texts, weights by pattern, or a number for each column."""


@dataclass(frozen=True)
class Prior:
    """A set alone stands for ones. With values, it sets those outside it to zero."""

    nodes: Sequence[str]
    by: RelevanceScores | None
    columns: Sequence[str]
    weights: ColumnWeights

    @property
    def given(self) -> list[str]:
        """The names of the parameters that were."""
        found = {"nodes": self.nodes, "by": self.by is not None}
        found |= {"columns": self.columns, "weights": self.weights}
        return [f"prior_{name}" for name, value in found.items() if value]

    def x(self, data: Data) -> Array | None:
        if not self.nodes and self.by is None:
            return None
        chosen = nodes_among(data.network, self.nodes)[data.rows]
        if not chosen.any():
            raise InputError("None of the prior's nodes is a row.", f"Check {arg('prior_nodes')}.")
        if self.by is None:
            return chosen.astype(np.float64)
        scores = scores_of(data.network, self.by, "prior_by")
        return _rescaled(chosen * np.nan_to_num(scores[data.rows]))

    def y(self, data: Data) -> Array | None:
        if not (self.columns or self.weights):
            return None
        y = _column_weights(data, self.weights) if self.weights else np.ones(data.shape[1])
        return _rescaled(y * columns_matching(data, self.columns) if self.columns else y)


def _rescaled(vector: Array) -> Array:
    """The component does not depend on a vector's unit, and so neither may the test for zero."""
    rescaled: Array = vector / (np.abs(vector).max() or 1)
    return rescaled


def _column_weights(data: Data, given: ColumnWeights) -> Array:
    if isinstance(given, Mapping):
        pairs: list[tuple[str, Any]] = [(str(name), value) for name, value in given.items()]
    elif all(isinstance(item, Real) for item in given):
        if len(weights := np.array([_number(item) for item in given])) != data.shape[1]:
            raise InputError(
                f"{arg('prior_weights')} has {len(weights):,} numbers, for {data.shape[1]:,} "
                "columns.",
                "Give one for each, in the order of the loadings, or give them by name.",
            )
        return weights
    else:
        pairs = [str(text).rpartition("=")[::2] for text in given]
    weights = np.zeros(data.shape[1])
    for pattern, weight in pairs:
        if not pattern:
            raise UsageError(f"{arg('prior_weights')} takes PATTERN=X, not {weight!r}.")
        weights[columns_matching(data, [pattern])] = _number(weight)
    return weights


def _number(weight: Any) -> float:
    with suppress(TypeError, ValueError, OverflowError):
        if math.isfinite(number := float(weight)):
            return number
    raise UsageError(f"{arg('prior_weights')} must be finite numbers, not {weight!r}.")


def with_prior(data: Data, rank: int, prior: Prior) -> Factors:
    """A y x'A / w, with w = x'A y, and then the SVD of the rest, whose rank is one less.

    x has a value for each row and y for each column. Given one alone, the other is A y or A'x,
    which makes the first component an orthogonal projection.
    """
    from scipy.sparse.linalg import aslinearoperator

    matrix, size = data.operator(), np.linalg.norm(data.row_norms()) or 1.0
    x, y = prior.x(data), prior.y(data)
    y = matrix.T @ x / size if y is None else y
    x = matrix @ y / size if x is None else x
    scores, loadings = matrix @ y, matrix.T @ x
    lengths = np.linalg.norm(x), np.linalg.norm(y)
    if min(lengths) < _ROUNDING or abs(w := x @ scores) <= _ROUNDING * size * np.prod(lengths):
        raise UndefinedError(
            "The prior's nodes sum to zero on its columns, so it gives no component.",
            f"Change {' or '.join(map(arg, prior.given))}.",
        )
    length = np.linalg.norm(loadings)
    first, right = y[:, None] * length / w, loadings[:, None] / length
    fold = first
    if more := min(rank, *data.shape) - 1:
        rest = matrix - aslinearoperator(matrix @ first) @ aslinearoperator(right.T)
        _, values, others = singular_triplets(rest, more)
        others = others * (values > _ROUNDING * size)  # what the subtraction left is rounding
        fold = np.hstack([first, others - first @ (right.T @ others)])
        right = np.hstack([right, others])
    coordinates = matrix @ fold
    weights = np.linalg.norm(coordinates, axis=0)
    return factors(data, coordinates / np.where(weights, weights, 1), weights, right, fold=fold)
