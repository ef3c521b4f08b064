"""Scores as ranks and percentiles, under one rule for ties."""

from abc import abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal, Self

import numpy as np
import polars as pl

from netcd.core.network import Array
from netcd.errors import UsageError
from netcd.results.base import Result, best_first, finite

Unit = Literal["score", "rank", "percentile"]

_COMPUTED_NOISE = 1e-9
_RELATIVE_NOISE = 1e-12
_NOISE_OF_LARGEST = 1e-15


def levels(values: Array) -> Array:
    """Number the distinct finite values from 0, the lowest first.

    A float ties with the next lower one if they differ by at most 1e-12 of their size, or 1e-15
    of the largest. Rounding to a grid would instead part two values that straddle a line.
    """
    distinct, which = np.unique(values, return_inverse=True)
    if distinct.dtype.kind != "f" or not len(distinct):
        return which
    sizes = np.abs(distinct)
    noise = np.maximum(_RELATIVE_NOISE * sizes[1:], _NOISE_OF_LARGEST * sizes.max())
    return np.r_[0, (np.diff(distinct) > noise).cumsum()][which]


def first_highest(values: Array) -> Array:
    """Like `argmax` along the last axis, but the first wins where only rounding parts values."""
    noise = _COMPUTED_NOISE * np.abs(values).max(axis=-1, keepdims=True)
    return np.asarray((values >= values.max(axis=-1, keepdims=True) - noise).argmax(axis=-1))


def descending_order(values: Array) -> Array:
    """Positions from the highest value down. Those that tie but for rounding keep their order."""
    return np.argsort(-levels(values), kind="stable")


def places(values: Array, unit: Unit) -> Array:
    """Ranks or percentiles among the finite values."""
    defined = np.isfinite(values)
    level = levels(values[defined])
    at_most = np.bincount(level).cumsum()[level]
    found = len(level) - at_most + 1 if unit == "rank" else 100 * at_most / len(level)
    if defined.all():
        return found
    spread = np.full(len(values), np.nan)
    spread[defined] = found
    return spread


@dataclass(frozen=True, eq=False, repr=False)
class Rankable(Result):
    """Scores that convert to ranks and percentiles."""

    unit: Unit = field(default="score", kw_only=True)
    lowest_first: bool = field(default=False, kw_only=True)
    """Whether a low score is the better one, as for constraint."""
    chosen: Array | None = field(default=None, kw_only=True)
    """After `among`, a mask of the nodes that it is limited to."""
    _whole: bool = field(default=False, kw_only=True)
    """Whether the scores are whole numbers, which `values` holds as floats to have NaN."""

    def among(self, nodes: str | int | Path | Iterable[str | int | Path]) -> Self:
        """The same scores for some nodes only: keys, names, a file, a label or `where:CONDITION`.

        The others have NaN in `values`, no row, no place in a chart and no stored property. An edge
        stays if both its ends do. Ranks that are taken afterwards count only what stayed.
        """
        from netcd.features.among import chosen_nodes

        chosen, texts = chosen_nodes(self.network, nodes)
        limited = self._limited(chosen if self.chosen is None else chosen & self.chosen)
        if not self.run:
            return limited
        parameters = {**self.run.parameters}
        parameters["among"] = (*parameters.get("among", ()), *texts)
        return replace(limited, run=replace(self.run, parameters=parameters))

    def ranks(self) -> Self:
        """1 plus the number of better scores: 1, 2, 2, 4. Scores that agree to 12 digits tie."""
        return self._converted("rank")

    def percentiles(self) -> Self:
        """The share of scores that are no better, up to 100. Ties are those of `ranks`."""
        return self._converted("percentile")

    def _converted(self, unit: Unit) -> Self:
        if self.unit != "score":
            raise UsageError(f"These are {self.unit}s already.", "Convert the scores themselves.")
        run = self.run and replace(self.run, parameters={**self.run.parameters, "as": f"{unit}s"})
        return replace(self._with_places(unit), unit=unit, run=run)

    @abstractmethod
    def _with_places(self, unit: Unit) -> Self: ...

    @abstractmethod
    def _limited(self, chosen: Array) -> Self: ...

    @property
    def _ascending(self) -> bool:
        return self.unit == "rank" or (self.unit == "score" and self.lowest_first)

    def merit(self, values: Array) -> Array:
        """Its values, turned so that the best is the highest."""
        return -values.astype(np.float64) if self._ascending else values

    def _column(self, name: str, values: Array) -> pl.Series:
        column = finite(name, values)
        whole = self.unit == "rank" or (self.unit == "score" and self._whole)
        return column.cast(pl.Int64) if whole else column

    def _ordered(self, frame: pl.DataFrame, column: str) -> pl.DataFrame:
        if self._ascending:
            return frame.sort(column, nulls_last=True, maintain_order=True)
        return best_first(frame, column)


def suffix(unit: Unit, *, limited: bool = False) -> str:
    """What `among`, ranks and percentiles add to a default name, to leave the scores alone."""
    return "_among" * limited + ("" if unit == "score" else f"_{unit}")
