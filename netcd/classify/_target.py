"""The target property, and whether the task is classification or regression."""

import logging
from dataclasses import dataclass
from typing import Literal

import numpy as np
import polars as pl

from netcd.core.network import Array, Network
from netcd.errors import InputError, UndefinedError, UsageError
from netcd.features.classes import Memberships, known_values
from netcd.mentions import arg

log = logging.getLogger(__name__)

Task = Literal["classes", "numbers"]

_MOST_CLASSES = 1000
_FEW_VALUES = 10
_HIGHEST_CODE = 99


@dataclass(frozen=True)
class Target:
    column: pl.Series
    classes: pl.Series | None
    """In order. None where the values are numbers."""
    values: Array
    """Each node's number, or its class's place in `classes`. NaN where it is not known."""
    held: Array | None = None
    """For lists: whether each node has each class. `values` then only tells which are known."""

    @property
    def task(self) -> Task:
        return "numbers" if self.classes is None else "classes"

    def usual(self, nodes: Array) -> float:
        """The baseline's one guess: the most frequent class among these nodes, or their mean."""
        values = self.values[nodes]
        return float(
            values.mean() if self.classes is None else np.bincount(values.astype(int)).argmax()
        )

    def decoded(self, values: Array) -> pl.Series:
        """From the form of `values` to that of the property."""
        column = pl.Series(values, nan_to_null=True)
        return column if self.classes is None else self.classes.gather(column.cast(pl.UInt32))


def target_of(network: Network, name: str, task: Task | None, only: Task | None = None) -> Target:
    """`task` is what the user asked for, and `only` what the method can do."""
    column = known_values(network, name)
    if column.dtype.is_nested():
        return _lists_of_classes(column, numbers="numbers" in (task, only))
    if task and only and task != only:
        raise UsageError(f"This method learns only {only}.", _other_method(only))
    if (task or _task_of(column, only)) == "numbers":
        target = Target(column, None, _numbers(column))
    else:
        classes = column.drop_nulls().unique().sort()
        _require_classes(column, len(classes))
        target = Target(column, classes, (column.rank("dense").cast(pl.Float64) - 1).to_numpy())
    if column.drop_nulls().n_unique() < 2:
        raise UndefinedError(
            f"Every known value of {column.name!r} is {column.drop_nulls()[0]!r}.",
            "Give some nodes another value, so that there is a difference to learn.",
        )
    return target


def _lists_of_classes(column: pl.Series, *, numbers: bool) -> Target:
    """A list without a class counts as missing."""
    name = column.name
    column = column.arr.to_list() if column.dtype == pl.Array else column
    items = column.explode().drop_nulls() if column.dtype == pl.List else column
    if items.dtype.is_nested() or (items.dtype.is_float() and (items != items.round()).any()):
        raise InputError(
            f"{name!r} holds vectors or nested values, not lists of classes.",
            f"Check {arg('predict')}.",
        )
    if numbers:
        raise UsageError(
            f"{name!r} holds lists, which are learned as classes, not as numbers.",
            "Use `netcd classify auto --task classes`.",
        )
    if (count := items.n_unique()) > _MOST_CLASSES:
        raise InputError(
            f"The lists in {name!r} have {count:,} different values, too many for classes.",
            f"Keep at most {_MOST_CLASSES:,} of them, or check {arg('predict')}.",
        )
    memberships = Memberships.of(column) if count else None
    if memberships is None or memberships.held[memberships.held.any(axis=1)].all():
        raise UndefinedError(
            f"No two known lists in {name!r} differ.",
            "Give some nodes other classes, so that there is a difference to learn.",
        )
    is_known = memberships.held.sum(axis=1) > 0
    column = pl.select(pl.when(pl.Series(is_known)).then(column).alias(name)).to_series()
    return Target(column, memberships.names, np.where(is_known, 0, np.nan), memberships.held)


def _task_of(column: pl.Series, only: Task | None) -> Task:
    known = column.drop_nulls()
    if not column.dtype.is_numeric():
        return only or "classes"
    if column.dtype.is_float() and (known != known.round()).any():
        if only == "classes":
            raise UsageError(
                f"{column.name!r} holds fractions, and this method learns only classes.",
                f"{_other_method(only)} If each value is a class, add {arg('task', 'classes')}.",
            )
        return "numbers"
    likely: Task = "classes" if _are_codes(known.to_numpy()) else "numbers"
    task = only or likely
    other = "numbers" if task == "classes" else "classes"
    log.log(
        logging.INFO if task == likely else logging.WARNING,
        "The %s different whole numbers in %r count as %s. For %s, use %s.",
        f"{known.n_unique():,}",
        column.name,
        "classes" if task == "classes" else "amounts to regress",
        "amounts" if task == "classes" else "classes",
        f"`netcd classify auto --task {other}`" if only else arg("task", other),
    )
    return task


def _are_codes(known: Array) -> bool:
    """Codes are few and repeat, or they count up from 0 or 1 with few gaps."""
    distinct = np.unique(known)
    few = len(distinct) <= max(2, min(_FEW_VALUES, len(known) / 2))
    counted = distinct[0] in (0, 1) and distinct[-1] <= min(_HIGHEST_CODE, 2 * len(distinct))
    return bool(few or counted)


def _numbers(column: pl.Series) -> Array:
    source = column.cast(pl.String) if column.dtype.is_temporal() else column
    values = source.cast(pl.Float64, strict=False).to_numpy()
    if len(unfit := column.filter(~(np.abs(values) < 1e150)).drop_nulls()):
        raise InputError(
            f"{column.name!r} holds {unfit[0]!r}, which is no number to regress.",
            "Classes are learned by `netcd classify auto --task classes`.",
        )
    return values


def _require_classes(column: pl.Series, count: int) -> None:
    if count > min(_MOST_CLASSES, max(_HIGHEST_CODE + 1, column.count() / 2)):
        raise InputError(
            f"{column.name!r} has {count:,} different values on {column.count():,} nodes, too "
            "many for classes.",
            "Regress amounts with `netcd classify auto --task numbers`, or check "
            f"{arg('predict')}.",
        )


def _other_method(only: Task) -> str:
    return f"Use `netcd classify {'linear' if only == 'classes' else 'logistic'}`."
