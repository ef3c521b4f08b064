"""An SVD whose first component is given: Wedderburn's rank reduction."""

from collections.abc import Sequence

import numpy as np

from netcd.decomposition._data import Data
from netcd.decomposition._inputs import columns_matching
from netcd.decomposition._results import factors
from netcd.errors import InputError, UndefinedError
from netcd.features.node_sets import nodes_among
from netcd.linalg.svd import singular_triplets
from netcd.mentions import arg
from netcd.results import Factors

_ROUNDING = 1e-7


def with_prior(data: Data, rank: int, nodes: Sequence[str], columns: Sequence[str]) -> Factors:
    """A y x'A / w, with w = x'A y, and then the SVD of the rest, whose rank is one less.

    x marks the nodes and y the columns. Given one alone, the other is A y or A'x, which makes the
    first component an orthogonal projection.
    """
    from scipy.sparse.linalg import aslinearoperator

    matrix, size = data.operator(), np.linalg.norm(data.row_norms()) or 1.0
    x = nodes_among(data.network, nodes)[data.rows].astype(np.float64)
    if not x.any():
        raise InputError("None of the prior's nodes is a row.", f"Check {arg('prior_nodes')}.")
    y = columns_matching(data, columns).astype(np.float64) if columns else matrix.T @ x / size
    x = x if nodes else matrix @ y / size
    scores, loadings = matrix @ y, matrix.T @ x
    lengths = np.linalg.norm(x), np.linalg.norm(y)
    if min(lengths) < _ROUNDING or abs(w := x @ scores) <= _ROUNDING * size * np.prod(lengths):
        raise UndefinedError(
            "The prior's nodes sum to zero on its columns, so it gives no component.",
            f"Choose other {arg('prior_nodes')} or {arg('prior_columns')}.",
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
