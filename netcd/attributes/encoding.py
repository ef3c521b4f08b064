"""Properties of each type as columns of numbers."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from netcd.attributes.options import Imputation
from netcd.attributes.scaling import Values
from netcd.errors import InputError
from netcd.network import Array, Network

log = logging.getLogger(__name__)

VALUES_SUFFIX = "_values"
_MICROSECONDS_A_DAY = 86_400e6


@dataclass(frozen=True)
class Block:
    """Some features: a row for each node and a named column for each."""

    values: Values
    names: Sequence[str]


class Encoder:
    def __init__(self, network: Network, impute: Imputation | None) -> None:
        self._nodes, self._ids, self._impute = network.nodes, network.ids, impute

    def encode(self, names: Sequence[str]) -> list[Block]:
        blocks = []
        for numeric, run in groupby((self._nodes[name] for name in names), _is_one_number):
            if numeric:
                blocks.append(self._numbers(list(run)))
            else:
                blocks += [self._list(c) if c.dtype == pl.List else self._text(c) for c in run]
        return blocks

    def _numbers(self, columns: list[pl.Series]) -> Block:
        values = np.array([_as_numbers(column) for column in columns]).T
        names = [column.name for column in columns]
        return Block(self._filled(values, names), names)

    def _text(self, column: pl.Series) -> Block:
        """A column for each category. An imputed node is in none."""
        self._check_present(column.name, column.is_null().to_numpy())
        if len(column) > 2 and column.n_unique() == len(column):
            log.warning("No two nodes share a value of %r, so it makes none alike.", column.name)
        rows = np.flatnonzero(column.is_not_null().to_numpy())
        return self._by_item(rows, column.drop_nulls(), None)

    def _list(self, column: pl.Series) -> Block:
        partner = self._nodes.get_column(column.name + VALUES_SUFFIX, default=None)
        lengths = column.list.len()
        items = column.filter(lengths > 0).explode()
        rows = np.repeat(np.arange(len(column)), lengths.fill_null(0).to_numpy())
        if partner is not None and partner.dtype == pl.List:
            amounts = self._amounts(column, partner)
        elif len(items) and _is_one_number(items) and lengths.drop_nulls().n_unique() == 1:
            return self._vectors(column, items)
        else:
            amounts = None
            if items.dtype.is_float():
                log.warning("The lists in %r differ in length, so they count as sets.", column.name)
        if absent := column.null_count():
            log.info("%s nodes have no %r, which counts as empty.", f"{absent:,}", column.name)
        return self._by_item(rows, items, amounts)

    def _vectors(self, column: pl.Series, items: pl.Series) -> Block:
        present = column.is_not_null().to_numpy()
        width = len(items) // present.sum()
        values = np.full((len(column), width), np.nan)
        values[present] = _as_numbers(items).reshape(-1, width)
        names = [f"{column.name}[{position}]" for position in range(width)]
        return Block(self._filled(values, [column.name] * width), names)

    def _amounts(self, column: pl.Series, partner: pl.Series) -> Array:
        lengths = partner.list.len().fill_null(0)
        if (unlike := lengths != column.list.len().fill_null(0)).any():
            raise InputError(
                f"The lists {column.name!r} and {partner.name!r} differ in length on node "
                f"{self._ids.filter(unlike)[0]}.",
                "Give each feature one value.",
            )
        amounts = partner.filter(lengths > 0).explode().cast(pl.Float64, strict=False).to_numpy()
        if not np.isfinite(amounts).all():
            raise InputError(f"The list {partner.name!r} must hold numbers.")
        return amounts

    def _by_item(self, rows: Array, items: pl.Series, amounts: Array | None) -> Block:
        """A column for each distinct item, holding the sum of its amounts, or else 1."""
        distinct = items.unique().sort()
        entries = np.ones(len(rows)) if amounts is None else amounts
        places = (rows, items.rank("dense").to_numpy() - 1)
        values = csr_array((entries, places), shape=(len(self._ids), len(distinct)))
        if amounts is None:
            values.data[:] = 1
        return Block(values, [f"{items.name}={item}" for item in distinct])

    def _filled(self, values: Array, properties: Sequence[str]) -> Array:
        missing = ~np.isfinite(values)
        for position in np.flatnonzero(missing.any(axis=0)).tolist():
            name, gaps = properties[position], missing[:, position]
            self._check_present(name, gaps)
            if self._impute == "zero":
                values[gaps, position] = 0
            elif gaps.all():
                raise InputError(f"No node has a value of {name!r}.", "Check --attributes.")
            else:
                middle = np.mean if self._impute == "mean" else np.median
                values[gaps, position] = middle(values[~gaps, position])
        return values

    def _check_present(self, name: str, missing: Array) -> None:
        if self._impute is None and missing.any():
            raise InputError(
                f"The attribute {name!r} is missing on {missing.sum():,} of {len(missing):,} "
                f"nodes, such as {self._ids[int(missing.argmax())]}.",
                "Fill it in with --impute mean, median or zero, or select fewer nodes.",
            )


def _is_one_number(column: pl.Series) -> bool:
    dtype = column.dtype
    return dtype.is_numeric() or dtype.is_temporal() or dtype in (pl.Boolean, pl.Null)


def _as_numbers(column: pl.Series) -> Array:
    """NaN where absent. Times are in days: since 1970, or since midnight for a time of day."""
    if column.dtype == pl.Time:
        column = column.cast(pl.Duration("us"))
    if column.dtype == pl.Duration:
        column = column.dt.total_microseconds() / _MICROSECONDS_A_DAY
    elif column.dtype == pl.Datetime:
        column = column.dt.epoch("us") / _MICROSECONDS_A_DAY
    elif column.dtype == pl.Date:
        column = column.dt.epoch("d")
    return column.cast(pl.Float64).to_numpy()
