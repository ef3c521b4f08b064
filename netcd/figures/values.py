"""From what a drawing's arguments stand for to a value on each node."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import polars as pl

from netcd import centrality, communities
from netcd.core.network import Array, Network
from netcd.errors import InputError, UsageError, suggest
from netcd.features.classes import without_blanks
from netcd.features.references import PROPERTY, Methods, resolver
from netcd.method import ready_methods
from netcd.results import NodeScores, Partition, Result, Scores, Selection
from netcd.results.base import made_by
from netcd.results.groups import Grouping, as_groups


@dataclass(frozen=True)
class Variable:
    """A value for each node, or null. The column's name heads its legend."""

    column: pl.Series
    groups: bool | None = None
    """Whether the values name groups, if their source tells."""
    lowest_first: bool = False
    """Whether the lowest is the best, as of ranks and of constraint."""
    ranks: bool = False

    @property
    def name(self) -> str:
        return self.column.name

    def numbers(self, purpose: str) -> Array:
        """With NaN where a node has none."""
        if not (self.column.dtype.is_numeric() or self.column.dtype == pl.Boolean):
            example = self.column.drop_nulls()[0]
            raise InputError(f"{purpose} takes numbers, and {self.name} holds {example!r}.")
        return self.column.cast(pl.Float64).to_numpy()


@cache
def methods() -> Methods:
    """Those that a name alone can stand for."""
    return ready_methods(centrality, NodeScores) | ready_methods(communities, Partition)


def is_method(text: str) -> bool:
    return text.replace("_", "-") in methods()


def require_reference(given: object, option: str, also: str = "") -> None:
    if isinstance(given, str) and not (given.startswith(PROPERTY) or is_method(given)):
        raise UsageError(
            f"{option} takes a method{also} or a property, and {given!r} is none of these.",
            f"{suggest(given, methods())} A node property is written {PROPERTY}{given}.",
        )


def variable(network: Network, given: Any, option: str) -> Callable[[], Variable]:
    """Check what can be checked now, and give the function that does the work."""
    if isinstance(given, str) and not given.startswith(PROPERTY):
        return lambda: _of_result(network, methods()[given.replace("_", "-")](network), option)
    if isinstance(given, str):
        column = resolver(network, given)()[0]
        found = Variable(_cleaned(column.alias(given.removeprefix(PROPERTY))))
    elif isinstance(given, Result):
        found = _of_result(network, given, option)
    else:
        found = Variable(_cleaned(_column(network, given, option)))
    return lambda: found


def by_node(network: Network, given: Any, option: str) -> list[Any]:
    """A mapping's or a sequence's values in the order of the nodes, with None for no value."""
    if hasattr(given, "items"):  # also a pandas Series, which goes by its index
        pairs = dict(given.items())
        values = [None] * network.node_count
        for position, value in zip(network.find(list(pairs)), pairs.values(), strict=True):
            values[position] = value
        return values
    if not isinstance(given, Iterable) or len(values := list(given)) != network.node_count:
        raise UsageError(
            f"{option} needs a value for each of the {network.node_count:,} nodes.",
            "Give them in the order of network.ids, or as a dict by node.",
        )
    return values


def _column(network: Network, given: Any, option: str) -> pl.Series:
    values = [
        value.item() if isinstance(value, np.generic) else value
        for value in by_node(network, given, option)
    ]
    name = None if isinstance(given, Mapping) else getattr(given, "name", None)
    present = [None if isinstance(v, float) and np.isnan(v) else v for v in values]
    column = pl.Series(str(name or "value"), present, strict=False)
    if column.dtype.is_nested() or column.dtype == pl.Object:
        raise UsageError(f"{option} takes one number or text for each node.")
    return column


def _of_result(network: Network, result: Any, option: str) -> Variable:
    if isinstance(result, Scores):
        last = list(result.measures)[-1]
        raise UsageError(f"{option} takes one measure.", f"Pick it, as in scores[{last!r}].")
    result = as_groups(result)
    column = resolver(network, result)()[0]
    name, unit = made_by(result, "value"), getattr(result, "unit", "score")
    if isinstance(result, Partition):
        name = f"{name} community" if result.run else "community"
    elif unit != "score":
        name = f"{name} {unit}"
    ranks = unit == "rank" or isinstance(result, Selection)
    low = ranks or (unit == "score" and getattr(result, "lowest_first", False))
    column = _cleaned(column.alias(name))
    return Variable(column, groups=isinstance(result, Grouping), lowest_first=low, ranks=ranks)


def _cleaned(column: pl.Series) -> pl.Series:
    if column.dtype.is_float():
        column = pl.select(pl.when(column.is_finite()).then(column)).to_series()
    column = without_blanks(column)
    if not column.count():
        raise InputError(f"No node has a value of {column.name}.")
    return column
