"""The driver's values as plain Python ones."""

from collections.abc import Sequence
from typing import Any

import polars as pl
from neo4j import graph, spatial, time, vector

from netcd.columns import column
from netcd.store.runs import MARK

_PLAIN = {bool, int, float, str, type(None)}


def plain(value: Any) -> Any:
    """Nodes and relationships become their properties, and a path the list of its nodes."""
    if type(value) in _PLAIN:
        return value
    if isinstance(value, time.Date | time.Time | time.DateTime | vector.Vector):
        return value.to_native()
    if isinstance(value, time.Duration):
        return value.iso_format()
    if isinstance(value, graph.Path):
        return plain(value.nodes)
    if isinstance(value, graph.Entity | dict):
        return {name: plain(item) for name, item in value.items() if name != MARK}
    if isinstance(value, list | tuple | spatial.Point):
        return list(_plain_items(value))
    return value.hex() if isinstance(value, bytes | bytearray) else str(value)


def stored_column(name: str, values: Sequence[Any]) -> pl.Series:
    return column(name, _plain_items(values))


def _plain_items(values: Sequence[Any]) -> Sequence[Any]:
    return values if _PLAIN.issuperset(map(type, values)) else list(map(plain, values))
