"""Properties of each type as columns of numbers."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from netcd.core.network import Array, Network
from netcd.core.plurals import having
from netcd.errors import InputError
from netcd.features.options import Imputation
from netcd.features.rows import Values
from netcd.features.stop_words import english_stop_words
from netcd.mentions import arg

log = logging.getLogger(__name__)

VALUES_SUFFIX = "_values"
_MICROSECONDS_A_DAY = 86_400e6


Kind = Literal["number", "vector", "category", "items", "amounts", "words", "terms"]

_TOKENS = {"words": r"\w\w+", "terms": r"\w+(?:[-\u2010]\w+)+|\w\w+"}
"""A saved model names its kind, so another way to split text needs another kind."""


@dataclass(frozen=True)
class Block:
    """Some features: a row for each node and a named column for each."""

    values: Values
    names: Sequence[str]
    gaps: Array | None = None
    """Of numbers: which cells were filled in."""


def kind_of(nodes: pl.DataFrame, name: str) -> Kind:
    column = nodes[name]
    if column.dtype != pl.List:
        return "number" if is_one_number(column) else "category"
    if nodes.schema.get(name + VALUES_SUFFIX) == pl.List:
        return "amounts"
    lengths = column.list.len()
    items = column.filter(lengths > 0).explode()
    if len(items) and is_one_number(items) and lengths.drop_nulls().n_unique() == 1:
        return "vector"
    if items.dtype.is_float():
        raise InputError(
            f"The lists of numbers in {name!r} differ in length, so they are no vectors.",
            f"Give them one length, or leave the property out of {arg('attributes')}.",
        )
    return "items"


def is_free_text(column: pl.Series) -> bool:
    """Whether it has spaces and seldom repeats, as titles do."""
    if column.dtype != pl.String:
        return False
    text = column.drop_nulls()
    return 2 * text.n_unique() > len(text) and text.str.contains(r"\S\s+\S").any()


def tokens_in(text: pl.Series, kind: Kind = "terms") -> pl.Series:
    """The words of each text, in lower case. As `terms`, one with hyphens stays whole."""
    return text.str.normalize().str.to_lowercase().str.extract_all(_TOKENS[kind])


class Encoder:
    """`fills` has what to impute for each feature, where other nodes than these decide that."""

    def __init__(
        self, network: Network, impute: Imputation | None, fills: Mapping[str, float] | None = None
    ) -> None:
        self._nodes, self._ids = network.nodes, network.ids
        self._impute, self._fills = impute, fills

    def encode(self, kinds: Mapping[str, Kind]) -> list[Block]:
        blocks = []
        for kind, run in groupby(kinds, kinds.__getitem__):
            columns = [self._nodes[name] for name in run]
            if kind == "number":
                blocks.append(self._numbers(columns))
            else:
                blocks += [self._several(column, kind) for column in columns]
        return blocks

    def _numbers(self, columns: list[pl.Series]) -> Block:
        values = np.array([_as_numbers(column) for column in columns]).T
        names = [column.name for column in columns]
        return self._filled(values, names, names)

    def _several(self, column: pl.Series, kind: Kind) -> Block:
        if kind == "category":
            return self._categories(column)
        if kind in _TOKENS:
            column = tokens_in(column, kind)
        if kind == "terms":
            column = column.list.filter(~pl.element().is_in(sorted(english_stop_words())))
        lengths = column.list.len()
        items = column.filter(lengths > 0).explode()
        if kind == "vector":
            return self._vectors(column, items)
        amounts = np.ones(len(items)) if kind in _TOKENS else None
        if kind == "amounts":
            amounts = self._amounts(column, self._nodes[column.name + VALUES_SUFFIX])
        if absent := column.null_count():
            log.info("%s no %r, which counts as empty.", having(absent, "node"), column.name)
        rows = np.repeat(np.arange(len(column)), lengths.fill_null(0).to_numpy())
        return self._by_item(rows, items, amounts)

    def _categories(self, column: pl.Series) -> Block:
        """A column for each category. An imputed node is in none."""
        self._check_present(column.name, column.is_null().to_numpy())
        if self._fills is None and len(column) > 2 and column.n_unique() == len(column):
            log.warning("No two nodes share a value of %r, so it makes none alike.", column.name)
        rows = np.flatnonzero(column.is_not_null().to_numpy())
        return self._by_item(rows, column.drop_nulls(), None)

    def _vectors(self, column: pl.Series, items: pl.Series) -> Block:
        present = column.is_not_null().to_numpy()
        width = len(items) // present.sum()
        values = np.full((len(column), width), np.nan)
        values[present] = _as_numbers(items).reshape(-1, width)
        names = [f"{column.name}[{position}]" for position in range(width)]
        return self._filled(values, names, [column.name] * width)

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
        # A look-up, since ranking the items would sort them all.
        columns = items.replace_strict(distinct, pl.int_range(len(distinct), eager=True))
        places = (rows, columns.cast(pl.UInt32).to_numpy())
        values = csr_array((entries, places), shape=(len(self._ids), len(distinct)))
        if amounts is None:
            values.data[:] = 1
        return Block(values, [f"{items.name}={item}" for item in distinct])

    def _filled(self, values: Array, features: Sequence[str], properties: Sequence[str]) -> Block:
        missing = ~np.isfinite(values)
        for position in np.flatnonzero(missing.any(axis=0)).tolist():
            name, gaps = properties[position], missing[:, position]
            self._check_present(name, gaps)
            if self._impute == "zero":
                values[gaps, position] = 0
            elif self._fills is not None:
                values[gaps, position] = self._fills[features[position]]
            elif gaps.all():
                raise InputError(f"No node has a value of {name!r}.", f"Check {arg('attributes')}.")
            else:
                middle = np.mean if self._impute == "mean" else np.median
                values[gaps, position] = middle(values[~gaps, position])
        return Block(values, features, missing)

    def _check_present(self, name: str, missing: Array) -> None:
        if self._impute is None and missing.any():
            raise InputError(
                f"The attribute {name!r} is missing on {missing.sum():,} of {len(missing):,} "
                f"nodes, such as {self._ids[int(missing.argmax())]}.",
                f"Fill it in with {arg('impute', 'mean')}, median or zero. Or select fewer nodes.",
            )


def is_one_number(column: pl.Series) -> bool:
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
