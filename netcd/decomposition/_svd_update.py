"""Adding rows to a fitted SVD or PCA, without the rows that it was fitted to.

Brand, Fast low-rank modifications of the thin singular value decomposition (2006); for the moving
mean, Ross et al., Incremental learning for robust visual tracking (2008).
"""

import logging
from dataclasses import replace
from functools import partial

import numpy as np

from netcd.core.network import Array
from netcd.decomposition._data import Data
from netcd.decomposition._model_files import Model
from netcd.decomposition._seen_rows import Seen, overlap, seen_in
from netcd.errors import UsageError
from netcd.linalg.svd import singular_triplets
from netcd.mentions import arg

log = logging.getLogger(__name__)


def seen_by(model: Model) -> Seen:
    """The rows of a model that can be updated. Any other is refused."""
    if model.method not in ("svd", "pca"):
        raise UsageError(
            f"{arg('update')} adds rows to a model of svd or pca, and this is of {model.method}.",
            "An nmf can start from a saved one." if model.method == "nmf" else "Fit it again.",
        )
    if not model.updatable:
        raise UsageError(
            "A model with missing cells, a prior, a rotation or components left out cannot be "
            "updated.",
            "Fit it again, to all rows.",
        )
    if model.seen is None:
        raise UsageError(
            "This model's format does not say which rows it has, so some might count twice.",
            "Fit and save it again.",
        )
    return model.seen()


def updated(model: Model, seen: Seen, data: Data) -> tuple[Model, Data, dict[str, int]]:
    """The model in which each row counts once, the data as it centres them, and the counts.

    A row cannot be taken out of a model, which keeps neither its values nor its coordinates. So
    changed values count only where all of its rows are given, and nothing of it need be kept.
    """
    known, whole = overlap(seen, data)
    counts = f"{(~known).sum():,}", f"{known.sum():,}"
    if whole:
        log.info(
            "New rows: %s. The model's own %s are all here, and count as they are now.", *counts
        )
    elif known.any():
        log.warning(
            "New rows: %s. The model has the other %s already, and keeps the values that they had. "
            "If those have changed, give it all of its rows, or fit it again.",
            *counts,
        )
    before = {} if whole else seen
    new = data if whole else replace(data, values=data.values[~known], rows=data.rows[~known])
    old_rows, added = sum(map(len, before.values())), new.shape[0]
    old = (model.weights[:, None] * model.right.T) * (not whole)
    if added and model.method == "pca":
        move = new.operator().T @ np.ones(added) / (old_rows + added)
        # About the new mean, the old rows scatter more by their number times move move'.
        old = np.vstack([old, np.sqrt(old_rows) * move])
        new, data = new.less(move), data.less(move)
    if added:
        weights, right = _of_both(old, new, len(model.weights))
        right = right * np.where((right * model.right).sum(axis=0) < 0, -1, 1) + 0.0
        model = replace(model, weights=weights, right=right, fold=right)
    recipe = data.recipe or model.recipe
    model = replace(model, recipe=recipe, seen=partial(seen_in, new, before))
    return model, data, {"model_rows": old_rows + added, "new_rows": int((~known).sum())}


def _of_both(old: Array, data: Data, rank: int) -> tuple[Array, Array]:
    """[U S V'; B] has the singular values and the V of [S V'; B], so U is not needed."""
    from scipy.sparse.linalg import LinearOperator

    new = data.operator()

    def forward(x: Array) -> Array:
        return np.concatenate([old @ x, new @ x])

    def backward(y: Array) -> Array:
        product: Array = old.T @ y[: len(old)] + new.T @ y[len(old) :]
        return product

    shape = len(old) + data.shape[0], data.shape[1]
    both = LinearOperator(shape, forward, backward, forward, float, backward)
    _, weights, right = singular_triplets(both, rank)
    return weights, right
