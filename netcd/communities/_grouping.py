"""Arguments that stand for a group on each node: a method, `property:NAME`, or a result."""

from typing import Annotated

import numpy as np
import polars as pl

from netcd import communities
from netcd.core.network import Array, Network
from netcd.errors import InputError, UsageError, suggest
from netcd.features.classes import without_blanks
from netcd.features.references import PROPERTY, Methods, Reference, ReferenceHelp, resolver
from netcd.method import ready_methods
from netcd.results import Clusters, Partition
from netcd.results.groups import Grouping, as_groups

Groups = Annotated[
    Reference,
    ReferenceHelp(
        "The groups: a community method's name, or property:NAME.", metavar="GROUPS", takes="groups"
    ),
]


def groups_of(network: Network, reference: Reference) -> pl.Series:
    """Each node's group, or null for none, in a column that is named for the reference."""
    methods = partitioners()
    reference = as_groups(reference)
    if not isinstance(reference, str | Grouping):
        raise UsageError(
            f"A {type(reference).__name__} does not put nodes in groups.",
            f"Give a community method's name, {PROPERTY}NAME or a Partition.",
        )
    named = isinstance(reference, str) and not reference.startswith(PROPERTY)
    if named and str(reference).replace("_", "-") not in methods:
        raise UsageError(
            f"There is no method {reference!r} that finds communities with its default settings.",
            f"{suggest(str(reference), methods)} A node property is written {PROPERTY}{reference}.",
        )
    column = without_blanks(resolver(network, reference, methods)()[0])
    if column.null_count() == len(column):
        raise InputError(f"No node has a value of {column.name}.", "Choose other groups.")
    return column.alias(reference) if isinstance(reference, str) else column


def numbered(groups: pl.Series) -> Array:
    """The groups as 0, 1, 2 ... in the order of their values, and -1 for none."""
    return groups.rank("dense").fill_null(0).to_numpy().astype(np.int64) - 1


def partitioners() -> Methods:
    """The methods that put nodes in groups and need no argument."""
    return ready_methods(communities, Partition, Clusters)
