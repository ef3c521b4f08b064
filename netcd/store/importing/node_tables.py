"""Node tables without edges: where their label is stored, they describe those nodes."""

import logging
from collections.abc import Mapping
from dataclasses import replace

import polars as pl

from netcd.core.tables import DEFAULT_LABEL, KEY, NodeTable, Tables
from netcd.errors import InputError
from netcd.mentions import arg
from netcd.store.nodes import KeySpace
from netcd.store.schema import Schema

log = logging.getLogger(__name__)

_EXAMPLES = 5


def under_stored_label(schema: Schema, tables: Tables) -> Tables:
    """A table that names no label describes the one stored kind of node, if it knows their ids."""
    labels = [table.label for table in tables.nodes]
    if labels != [DEFAULT_LABEL] or schema.count_nodes(DEFAULT_LABEL):
        return tables
    (table,) = tables.nodes
    keyed = schema.keys_in_use
    spaces = (KeySpace(*item) for item in keyed.items())
    fitting = [s.label for s in spaces if is_stored(schema, s, table.frame[KEY]).any()]
    if not fitting:
        return tables
    if len(keyed) > 1:
        raise InputError(
            f"The ids in {tables.name} are those of stored {' and of '.join(fitting)} nodes.",
            f"Say which it describes with {arg('label')}, or store new nodes with "
            f"{arg('append', True)}.",
        )
    return replace(tables, nodes=(replace(table, label=fitting[0]),))


def matched(
    schema: Schema, tables: Tables, keys_by_label: Mapping[str, str]
) -> tuple[Tables, list[str]]:
    """The tables without the rows that match no stored node, and the ids of those."""
    kept, unmatched = [], []
    for table in tables.nodes:
        label, keys = table.label, table.frame[KEY]
        if len(keys) and schema.count_nodes(label):
            found = is_stored(schema, KeySpace(label, keys_by_label[label]), keys)
            _report(label, keys, keys.filter(~found))
            prefix = f"{label}:" if len(tables.nodes) > 1 else ""
            unmatched += [prefix + key for key in keys.filter(~found)]
            table = NodeTable(label, table.frame.filter(found))
        kept.append(table)
    return replace(tables, nodes=tuple(kept)), unmatched


def is_stored(schema: Schema, space: KeySpace, keys: pl.Series) -> pl.Series:
    with schema.connection.transaction() as transaction:
        return keys.is_in(space.read(schema, transaction)[KEY].implode())


def _report(label: str, keys: pl.Series, strangers: pl.Series) -> None:
    examples = ", ".join(map(repr, strangers.head(_EXAMPLES)))
    examples += " ..." if len(strangers) > _EXAMPLES else ""
    if len(strangers) == len(keys):
        raise InputError(
            f"No row matches a stored {label} node: {examples}.",
            f"Check {arg('id')} and {arg('label')}, or store them as new nodes with "
            f"{arg('append', True)}.",
        )
    if len(strangers):
        log.warning(
            "%s of %s rows match no stored %s node and are left out: %s. "
            f"{arg('json', python='`unmatched`')} lists them all, and {arg('append', True)} "
            "stores them as new nodes.",
            *(f"{len(strangers):,}", f"{len(keys):,}", label, examples),
        )
