"""Adding rows to a fitted SVD or PCA, without the rows that it was fitted to.

Brand, Fast low-rank modifications of the thin singular value decomposition (2006); for the moving
mean, Ross et al., Incremental learning for robust visual tracking (2008).
"""

from dataclasses import replace

import numpy as np

from netcd.core.network import Array
from netcd.decomposition._data import Data
from netcd.decomposition._model_files import Model
from netcd.errors import UsageError
from netcd.linalg.svd import singular_triplets
from netcd.mentions import arg


def require_updatable(model: Model) -> None:
    plain = isinstance(model.fold, np.ndarray) and np.array_equal(model.fold, model.right)
    if model.method not in ("svd", "pca"):
        raise UsageError(
            f"{arg('update')} adds rows to a model of svd or pca, and this is of {model.method}.",
            "An nmf can start from a saved one." if model.method == "nmf" else "Fit it again.",
        )
    if model.change or not plain:
        raise UsageError(
            "A model with missing cells, a prior, a rotation or components left out cannot be "
            "updated.",
            "Fit it again, to all rows.",
        )
    if model.method == "pca" and model.rows is None:
        raise UsageError(
            "This model's format lacks the number of its rows, which the new mean needs.",
            "Fit and save it again.",
        )


def updated(model: Model, data: Data) -> tuple[Model, Data]:
    """The model of both sets of rows, and the new ones as it centres them.

    [U S V'; B] has the singular values and the V of [S V'; B], so U is not needed.
    """
    from scipy.sparse.linalg import LinearOperator

    old, added = model.weights[:, None] * model.right.T, data.shape[0]
    if model.method == "pca" and model.rows:
        move = data.operator().T @ np.ones(added) / (model.rows + added)
        # About the new mean, the old rows scatter more by their number times move move'.
        old, data = np.vstack([old, np.sqrt(model.rows) * move]), data.less(move)
    new = data.operator()

    def forward(x: Array) -> Array:
        return np.concatenate([old @ x, new @ x])

    def backward(y: Array) -> Array:
        product: Array = old.T @ y[: len(old)] + new.T @ y[len(old) :]
        return product

    shape = len(old) + added, data.shape[1]
    both = LinearOperator(shape, forward, backward, forward, float, backward)
    _, weights, right = singular_triplets(both, len(model.weights))
    right = right * np.where((right * model.right).sum(axis=0) < 0, -1, 1) + 0.0
    rows, recipe = model.rows and model.rows + added, data.recipe or model.recipe
    return replace(model, recipe=recipe, weights=weights, right=right, fold=right, rows=rows), data
