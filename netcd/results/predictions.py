"""Predicted values of a node property."""

from dataclasses import dataclass, field
from typing import Any

import polars as pl

from netcd.errors import ConflictError
from netcd.results.base import PER_NODE, best_first
from netcd.results.nodes import NodeResult


@dataclass(frozen=True, eq=False, repr=False)
class Predictions(NodeResult):
    """Columns aligned to the nodes. A write stores NAME and, for classes, NAME_confidence."""

    _key_figures = (
        "accuracy",
        "baseline_accuracy",
        "micro_f1",
        "baseline_micro_f1",
        "macro_f1",
        "r2",
        "rmse",
        "baseline_rmse",
    )

    known: pl.Series = field(metadata=PER_NODE)
    """The property that was learned, under its own name, with null where it is missing."""
    values: pl.Series = field(metadata=PER_NODE)
    """The predictions: null where the value is known, or where nothing could be said."""
    confidence: pl.Series | None = field(metadata=PER_NODE)
    """From 0 to 1. Numbers have none, and a list of classes has a list, in the same order."""
    held_out: pl.Series = field(metadata=PER_NODE)
    """For a node with a known value: what was predicted while that value was hidden."""
    weights: pl.DataFrame | None = None
    """Of a linear model: each feature's `weight` for one of its own units, and `effect` for one
    standard deviation. By `class`, the strongest first and the intercept last."""
    tree: pl.DataFrame | None = None
    """Of a decision tree: a row for each branch, depth first, with the `condition` to enter it."""

    def to_dict(self) -> dict[str, Any]:
        """The predictions by node."""
        pairs = zip(self.network.ids, self.values.to_list(), strict=True)
        return {node: value for node, value in pairs if value is not None}

    def to_frame(self) -> pl.DataFrame:
        """The nodes that lack the property, with the surest or the largest prediction first."""
        columns = self._columns(["prediction", "confidence"])
        frame = self._beside_nodes(*columns).filter(self.known.is_null())
        if self.values.dtype == pl.List:
            surest = pl.col(columns[-1].name).list.first()
            return frame.sort(surest, descending=True, nulls_last=True, maintain_order=True)
        return best_first(frame, columns[-1].name)

    def properties(self, name: str) -> list[pl.Series]:
        return self._columns(prediction_names(self.known.name, name))

    @property
    def _figures(self) -> dict[str, Any]:
        baseline = self.details.get("baseline", {})
        usual = {
            f"baseline_{name}": baseline.get(name) for name in ("accuracy", "micro_f1", "rmse")
        }
        return {**self.details, **usual}

    def _columns(self, names: list[str]) -> list[pl.Series]:
        named = zip([self.values, self.confidence], names, strict=True)
        return [column.alias(name) for column, name in named if column is not None]


def prediction_names(learned: str, name: str | None = None) -> list[str]:
    """The properties that hold predictions of the property `learned`, and their confidence."""
    usual = f"{learned}_predicted"
    names = [usual if name is None else name, f"{name or usual}_confidence"]
    if learned in names:
        raise ConflictError(
            f"{learned!r} holds the known values, which predictions never replace.",
            f"Write under another name, such as {usual}.",
        )
    return names
