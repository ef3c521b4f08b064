"""A node property read as classes: one for each node, or a list. A blank is no class."""

import logging
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from netcd.construct.names import property_named
from netcd.core.memory import check_memory
from netcd.core.network import Array, Network
from netcd.core.tables import properties_of
from netcd.errors import InputError
from netcd.features.matrix import chosen_properties
from netcd.features.references import PROPERTY

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Memberships:
    """Which classes each node is known to have."""

    names: pl.Series
    """The classes, in order."""
    held: Array
    """True or False for each node and class."""

    @classmethod
    def of(cls, column: pl.Series) -> "Memberships":
        lists = column if column.dtype == pl.List else column.reshape((-1, 1)).arr.to_list()
        lengths = lists.list.len().fill_null(0)
        items = without_blanks(lists.filter(lengths > 0).explode())
        rows = np.repeat(np.arange(len(lists)), lengths.to_numpy())[items.is_not_null().to_numpy()]
        items = items.drop_nulls()
        names = items.unique().sort()
        hint = f"Check that {column.name!r} holds classes."
        check_memory(f"{len(names):,} classes", len(column) * len(names), 24, hint)
        held = np.zeros((len(column), len(names)), bool)
        held[rows, items.rank("dense").to_numpy() - 1] = True
        return cls(names, held)


def f1_scores(held: Array, given: Array) -> tuple[float, float]:
    """Micro-F1, and Macro-F1 over the classes that some node has or was given."""
    hits, both = 2 * (given & held).sum(axis=0), given.sum(axis=0) + held.sum(axis=0)
    return float(hits.sum() / both.sum()), float(np.mean(hits[both > 0] / both[both > 0]))


def known_values(network: Network, name: str) -> pl.Series:
    """The property that is to be learned, with null for blanks."""
    name = property_named(
        "node property", name.removeprefix(PROPERTY), properties_of(network.nodes)
    )
    column = without_blanks(network.nodes[name])
    if not column.count():
        raise InputError(f"No node has a value of {name!r}, so there is nothing to learn from.")
    return column


def concealing(
    network: Network, names: Collection[str], patterns: Sequence[str]
) -> tuple[Network, list[str]]:
    """The network without these properties, and the others that the patterns match."""
    asked = chosen_properties(network, patterns) if patterns else []
    if given_away := [name for name in asked if name in names]:
        log.info("Left out of the attributes, as the answer: %s.", ", ".join(given_away))
    blind = replace(network, nodes=network.nodes.drop(names, strict=False))
    return blind, [name for name in asked if name not in names]


def without_blanks(column: pl.Series) -> pl.Series:
    if column.dtype == pl.String:
        present = column.str.strip_chars() != ""
    elif column.dtype.is_float():
        present = column.is_finite()
    else:
        return column
    return pl.select(pl.when(present).then(column)).to_series()
