"""What nodes mix by: a property, a method or a result, read as categories or as numbers."""

import logging
from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
import polars as pl

from netcd.centrality._compare import node_measures
from netcd.communities._grouping import partitioners
from netcd.construct.names import has_property
from netcd.core.network import Array, Network
from netcd.core.parameters import Help
from netcd.core.tables import properties_of
from netcd.errors import InputError, UsageError
from netcd.features.classes import without_blanks
from netcd.features.references import PROPERTY, Reference, resolver
from netcd.mentions import arg
from netcd.results.base import made_by
from netcd.results.groups import Grouping, as_groups
from netcd.structure._assortativity import degrees_at_ends

log = logging.getLogger(__name__)

Reading = Literal["categories", "numbers"]
ReadAs = Annotated[
    Reading | None,
    Help(
        "How to read the values. By default, whole numbers are categories if there are at most "
        "ten different ones, or if they count up from 0 or 1 and repeat."
    ),
]

_FEW = 10


@dataclass(frozen=True)
class MixingValues:
    """Each node's value as the source of an edge and as its target, or null."""

    name: str
    reading: Reading
    at_source: pl.Series
    at_target: pl.Series
    """Differs only for degrees in a directed network."""


def is_method(name: str) -> bool:
    return name.replace("_", "-") in {*node_measures(), *partitioners()}


def mixing_values(network: Network, by: Reference, read_as: Reading | None) -> MixingValues:
    by = as_groups(by)
    if isinstance(by, str) and not is_method(by):
        name = by.removeprefix(PROPERTY)
        column = _present(resolver(network, by)(), name)
        read_as = read_as or _usual_reading(column)
    else:
        name = by if isinstance(by, str) else made_by(by, "value")
        if isinstance(by, str) and has_property(by, properties_of(network.nodes)):
            log.info("%s is computed here. For the property, use %s.", by, arg("by", PROPERTY + by))
        if isinstance(by, str) and by == "degree":
            return _degrees(network, read_as or "numbers")
        column = _present(resolver(network, by, {**node_measures(), **partitioners()})(), name)
        groups = isinstance(by, Grouping) or name.replace("_", "-") in partitioners()
        read_as = read_as or ("categories" if groups else "numbers")
    if read_as == "numbers" and not _is_number(column):
        raise InputError(
            f"{name} holds {column.drop_nulls()[0]!r}, which is not a number.",
            f"Leave out {arg('read_as')}.",
        )
    return MixingValues(name, read_as, column, column)


def as_numbers(column: pl.Series) -> Array:
    """With NaN where a node has none."""
    return column.to_physical().cast(pl.Float64).to_numpy()


def _degrees(network: Network, reading: Reading) -> MixingValues:
    out, into = (pl.Series(degrees.astype(np.int64)) for degrees in degrees_at_ends(network))
    if reading == "categories" and network.directed:  # a node is in one category only
        out = into = out + into
    return MixingValues("degree", reading, out, into)


def _present(columns: list[pl.Series], name: str) -> pl.Series:
    if len(columns) > 1:
        raise UsageError(f"{arg('by')} takes one value for each node, not several measures.")
    column = columns[0].alias(name)
    column = without_blanks(column.cast(pl.String) if column.dtype == pl.Categorical else column)
    if not column.count():
        raise InputError(f"No node has a value for {name!r}.", f"Check {arg('by')}.")
    return column


def _is_number(column: pl.Series) -> bool:
    return column.dtype.is_numeric() or column.dtype.is_temporal() or column.dtype == pl.Boolean


def _usual_reading(column: pl.Series) -> Reading:
    """Only whole numbers leave a doubt, so only they get a note."""
    if not column.dtype.is_numeric():
        return "numbers" if column.dtype.is_temporal() else "categories"
    distinct = np.unique(as_numbers(column.drop_nulls()))
    if (distinct != np.rint(distinct)).any():
        return "numbers"
    count, least, most = len(distinct), distinct[0], distinct[-1]
    counts_up = least in (0, 1) and most - least == count - 1 and 2 * count <= column.count()
    codes = count <= _FEW or counts_up
    taken: Reading = "categories" if codes else "numbers"
    log.info(
        "%s is read as %s: it has %s different whole numbers, from %d to %d. If they are %s, "
        "use %s.",
        *(column.name, taken, f"{count:,}", least, most, "amounts" if codes else "codes"),
        arg("read_as", "numbers" if codes else "categories"),
    )
    return taken
