"""`@by_class`: makes a method of a function from rows with known classes to a table."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import wraps
from typing import Annotated, Any, cast

import numpy as np
import polars as pl

from netcd.construct.names import property_named
from netcd.core.network import Array, Network
from netcd.core.parameters import declared
from netcd.core.plurals import having
from netcd.core.tables import properties_of
from netcd.decomposition._data import Data
from netcd.decomposition._decorator import Decomposition
from netcd.decomposition._inputs import MatrixOptions
from netcd.errors import UndefinedError, UsageError
from netcd.features.classes import without_blanks
from netcd.features.references import PROPERTY, Reference, ReferenceHelp, resolver
from netcd.mentions import arg
from netcd.method import join_signatures, method
from netcd.results import Table
from netcd.results.groups import as_groups

log = logging.getLogger(__name__)

Classes = Annotated[
    Reference | None,
    ReferenceHelp("The node property that holds the class.", metavar="PROPERTY", to_methods=False),
]

_MOST_CLASSES = 1000


@dataclass(frozen=True, eq=False)
class Classified:
    """The rows that have a class."""

    data: Data
    codes: Array
    """Each row's class, as a position in `names`."""
    names: pl.Series

    def table(self, frame: pl.DataFrame, **details: Any) -> Table:
        """`frame` has the data's column numbers in `attribute`."""
        data = self.data
        frame = frame.with_columns(attribute=data.columns.gather(columns := frame["attribute"]))
        if data.column_nodes is not None and data.network.names is not None:
            frame = frame.with_columns(name=data.network.names.gather(data.column_nodes[columns]))
        details = {"shape": data.shape, "classes": len(self.names), **details}
        return Table(data.network, frame, details=details)


def by_class(rank: Callable[..., Table]) -> Decomposition[Table]:
    """The method takes `classes`, and the options of a `MatrixOptions`. The class
    is never a feature.
    """

    @wraps(rank)
    def run(network: Network, *, classes: Reference | None, **options: Any) -> Table:
        name = rank.__name__.replace("_", "-")
        source = MatrixOptions(
            **{option: options.pop(option) for option in declared(MatrixOptions)}
        )
        if classes is None:
            raise UsageError(
                f"{name} needs each node's class.", f"Name a property: {arg('classes', 'NAME')}."
            )
        if source.absent == "missing":
            raise UsageError(f"{name} counts every cell.", f"Leave out {arg('absent', 'missing')}.")
        labels = resolver(network, as_groups(classes))()[-1]
        data = _without(network, source, classes) if isinstance(classes, str) else None
        data = replace(data or source.data(network), network=network)
        return rank(_classified(data, labels.gather(data.rows)), **options)

    join_signatures(run, rank, _naming_classes, MatrixOptions, returns=Table)
    return cast(Decomposition[Table], method(weights="signed")(run))


def _naming_classes(*, classes: Classes = None) -> None:
    """Declares the parameter."""


def _without(network: Network, source: MatrixOptions, classes: str) -> Data:
    """The data of a network that lacks the property, which no pattern can then match."""
    known = properties_of(network.nodes)
    name = property_named("node property", classes.removeprefix(PROPERTY), known)

    def others(patterns: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(p for p in patterns if p != name and (p in known or p.lower() != name.lower()))

    blind = replace(network, nodes=network.nodes.drop(name))
    return replace(source, attributes=others(source.attributes)).data(blind)


def _classified(data: Data, labels: pl.Series) -> Classified:
    labels = without_blanks(labels)
    if absent := labels.null_count():
        log.info("%s no class, and will be left out.", having(absent, "node"))
        kept = np.flatnonzero(labels.is_not_null().to_numpy())
        data = replace(data, values=data.values[kept], rows=data.rows[kept])
        labels = labels.drop_nulls()
    names = labels.unique().sort()
    if not 2 <= len(names) <= _MOST_CLASSES:
        raise UndefinedError(
            f"2 to {_MOST_CLASSES:,} classes are needed, but {labels.name!r} has {len(names):,}.",
            f"Give {arg('classes')} a property that sorts the nodes into groups.",
        )
    return Classified(data, labels.rank("dense").to_numpy().astype(np.int64) - 1, names)
