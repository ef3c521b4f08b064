"""Tables as the page stores them: every row, and as many columns as it has room for."""

from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np
import polars as pl

from netcd.report import cells
from netcd.report.blocks import Table
from netcd.report.columns import MOST_NODES, Columns, is_number
from netcd.results.base import display_names

_COLUMNS = 20
_CELLS, _MOST_COLUMNS = 250_000, 130
"""A short table has more than `_COLUMNS` columns, up to these."""


def specs_of(tables: Sequence[Table], columns: Columns, room: int) -> dict[int, dict[str, Any]]:
    """By `id(table)`. The widest tables lose their last columns once `columns` fills `room` bytes.

    Every table keeps its columns up to the first that holds numbers, whatever the room.
    """
    by_width = sorted(tables, key=lambda table: table.frame.width)
    return {id(table): _spec(table, columns, room) for table in by_width}


def _spec(table: Table, columns: Columns, room: int) -> dict[str, Any]:
    width = int(np.clip(_CELLS // max(table.frame.height, 1), _COLUMNS, _MOST_COLUMNS))
    frame, network = _kept_rows(table.frame[:, :width]), table.network
    nodes = _positions(table, frame)
    spec: dict[str, Any] = {"rows": frame.height, "columns": []}
    names = []
    if network and nodes:
        spec["network"] = columns.network(network)
        spec["names"] = columns.add(display_names(network))
        first = next(iter(nodes.values()))
        if len(first) == network.node_count == first.n_unique():
            # In the network's order, the drawing and other tables hold the same columns.
            spec["order"], rows = columns.add(first), first.arg_sort()
            frame, nodes = frame[rows], {name: found[rows] for name, found in nodes.items()}
        if network.names is not None:
            names = [network.names.cast(pl.String).gather(found) for found in nodes.values()]

    for column in frame:
        values, kind = nodes.get(column.name), "node"
        if values is None:
            values, kind = _values(column), "float" if column.dtype.is_float() else "integer"
            if not is_number(values):
                kind = "name" if any(values.equals(known) for known in names) else "text"
        needed = all(kept["kind"] not in ("float", "integer") for kept in spec["columns"])
        if (ref := columns.add(values) if needed else columns.add_within(values, room)) is None:
            break
        spec["columns"].append({"heading": column.name, "kind": kind, "values": ref})
    return spec | {"cut": _cut(table, frame.height, len(spec["columns"]))}


def _kept_rows(frame: pl.DataFrame) -> pl.DataFrame:
    """The first rows, and both ends of each numeric column: sorting must show its true leaders."""
    if frame.height <= cells.ROWS:
        return frame
    numeric = [column for column in frame if column.dtype.is_numeric()]
    each = cells.ROWS // (20 * frame.width)
    others = np.ones(frame.height, dtype=bool)
    for column, descending in product(numeric, (True, False)):
        order = column.cast(pl.Float64).fill_nan(None)
        others[order.arg_sort(descending=descending, nulls_last=True).head(each)] = False
    return frame[np.sort(np.argsort(others, kind="stable")[: cells.ROWS])]


def _positions(table: Table, frame: pl.DataFrame) -> dict[str, pl.Series]:
    """By heading, for each column that holds nothing but ids of the network's nodes."""
    if table.network is None or not 0 < table.network.node_count <= MOST_NODES:
        return {}
    ids = table.network.ids
    places = pl.int_range(len(ids), dtype=pl.Int32, eager=True)
    found = {
        column.name: column.replace_strict(ids, places, default=None, return_dtype=pl.Int32)
        for column in frame
        if column.name in table.nodes and column.dtype == pl.String
    }
    return {name: positions for name, positions in found.items() if not positions.has_nulls()}


def _values(column: pl.Series) -> pl.Series:
    """Numbers or text."""
    if column.dtype.is_numeric() or column.dtype == pl.String:
        return column
    if column.dtype == pl.List(pl.String):
        return column.list.join(", ")
    return pl.Series(list(map(cells.figure, column.to_list())), dtype=pl.String)


def _cut(table: Table, rows: int, width: int) -> str:
    total = table.total or table.frame.height
    cuts = [f"{rows:,} of {total:,} rows"] * (rows < total)
    cuts += [f"the first {width:,} of {table.frame.width:,} columns"] * (width < table.frame.width)
    return f"This page and its CSV file hold only {' and '.join(cuts)}." if cuts else ""
