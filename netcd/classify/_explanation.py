"""A fitted model's weights or tree, by the features' own names and units."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl

from netcd.classify._inputs import Features
from netcd.classify._target import Target
from netcd.core.network import Array
from netcd.features.rows import Values
from netcd.features.scaling import ScalingStep
from netcd.results.fitted_models import INTERCEPT

Models = dict[int | None, Any]
"""By the class that each learned against the rest, or one model under None."""

_LINEAR = ("range", "zscore")
_INCREASING = (*_LINEAR, "log", "cube-root")


def is_readable(fitted: Any) -> bool:
    return hasattr(fitted, "tree_") or hasattr(getattr(fitted, "regressor_", fitted), "coef_")


def explained(
    models: Models, features: Features, target: Target, seen: Array
) -> dict[str, pl.DataFrame]:
    """The field of `Predictions` that shows these models, which learned from the nodes `seen`."""
    (rows, _), steps = features.prepared(seen, seen[:1])
    if not hasattr(next(iter(models.values())), "tree_"):
        return {"weights": _weights(models, target, rows, *_undoable(features, steps, _LINEAR))}
    names, undone = _undoable(features, steps, _INCREASING)
    raw = features.values[seen]
    flags = ((raw != 0).sum(axis=0) == (raw == 1).sum(axis=0)) & (len(undone) == len(steps))
    flags &= features.gaps[seen].sum(axis=0) == 0
    trees = []
    for code, fitted in models.items():
        tree = _tree(fitted, target if code is None else None, names, undone, flags)
        if code is not None:
            tree.insert_column(0, target.decoded(np.full(tree.height, float(code))).alias("class"))
        trees.append(tree)
    return {"tree": pl.concat(trees)}


def _undoable(
    features: Features, steps: Sequence[ScalingStep], kinds: Sequence[str]
) -> tuple[pl.Series, list[ScalingStep]]:
    """The last steps of these kinds, the latest first. Earlier ones enter the names: log(x)."""
    staying, undone, names = list(steps), [], features.names
    while staying and staying[-1].name in kinds:
        undone.append(staying.pop())
    for step in staying:
        names = f"{step.name}(" + names + ")"
    return names, undone


def _weights(
    models: Models, target: Target, rows: Values, names: pl.Series, undone: list[ScalingStep]
) -> pl.DataFrame:
    codes, weights, intercepts = map(
        np.concatenate, zip(*(_coefficients(*pair) for pair in models.items()), strict=True)
    )
    variances = (rows * rows).mean(axis=0) - rows.mean(axis=0) ** 2
    effects = weights * np.sqrt(variances.clip(min=0))
    for step in undone:  # w (x - origin) factor = (w factor) x - (w factor) origin
        weights = weights * step.factors
        intercepts = intercepts - weights @ step.origins
    order = np.argsort(-np.abs(effects), axis=1, kind="stable")
    weights, effects = (np.take_along_axis(cells, order, 1) + 0.0 for cells in (weights, effects))
    order = np.column_stack([order, np.full(len(codes), len(names))])
    frame = pl.DataFrame(
        {
            "feature": pl.concat([names, pl.Series([INTERCEPT])]).gather(order.ravel()),
            "weight": np.column_stack([weights, intercepts]).ravel(),
            "effect": np.column_stack([effects, np.full(len(codes), np.nan)]).ravel(),
        },
        nan_to_null=True,
    )
    if target.classes is not None:
        frame.insert_column(0, target.decoded(codes.repeat(order.shape[1])).alias("class"))
    return frame


def _coefficients(code: int | None, fitted: Any) -> tuple[Array, Array, Array]:
    """Classes, with a row of weights and an intercept each. Of two classes, only the second."""
    inner = getattr(fitted, "regressor_", fitted)
    weights = np.atleast_2d(inner.coef_)
    intercepts = np.zeros(len(weights)) + inner.intercept_
    if inner is not fitted:  # it learned z-scores of the numbers
        scaler = fitted.transformer_
        weights, intercepts = weights * scaler.scale_, intercepts * scaler.scale_ + scaler.mean_
    codes = getattr(fitted, "classes_", [0])[-len(weights) :] if code is None else [code]
    return np.array(codes, float), weights, intercepts


def _tree(
    fitted: Any, target: Target | None, names: pl.Series, undone: list[ScalingStep], flags: Array
) -> pl.DataFrame:
    """A row for each branch, depth first. Without `target`, it predicts true or false."""
    tree = fitted.tree_
    splits = np.flatnonzero(tree.children_left >= 0)
    columns, cuts = tree.feature[splits], tree.threshold[splits]
    for step in undone:
        cuts = ScalingStep(step.name, step.origins[columns], step.factors[columns]).undone(cuts)
    rows: list[tuple[Any, ...]] = [(None, 0, "all", None, None)] * tree.node_count
    for split, column, cut in zip(splits.tolist(), columns.tolist(), cuts.tolist(), strict=True):
        name, depth = names[column], rows[split][1] + 1
        shown = f"{cut:.6g}" if abs(cut) < 1e4 else f"{cut:.2f}".rstrip("0").rstrip(".")
        sides = (": no", ": yes") if flags[column] else (f" <= {shown}", f" > {shown}")
        children = tree.children_left[split], tree.children_right[split]
        for child, side in zip(children, sides, strict=True):
            rows[child] = split, depth, name + side, name, cut
    schema = pl.Schema(
        {"parent": int, "depth": int, "condition": str, "feature": str, "threshold": float}
    )
    values = tree.value[:, 0]
    if target is not None and target.classes is None:
        answers = {"prediction": pl.Series(values[:, 0])}
    else:
        best = fitted.classes_[values.argmax(axis=1)]
        answers = {
            "prediction": pl.Series(best) if target is None else target.decoded(best),
            "share": pl.Series(values.max(axis=1)),
        }
    frame = pl.DataFrame(rows, schema, orient="row").insert_column(
        0, pl.Series("branch", np.arange(tree.node_count))
    )
    return frame.with_columns(
        nodes=pl.Series(tree.n_node_samples), **answers, leaf=pl.Series(tree.children_left < 0)
    )
