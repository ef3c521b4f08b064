"""The tables of several files, joined into one network with one row a node."""

from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from netcd.core.columns import stack
from netcd.core.plurals import counted
from netcd.core.tables import KEY, MORE_LABELS, EdgeTable, NodeTable, Tables
from netcd.errors import InputError
from netcd.formats.inferred import left_out
from netcd.formats.tabular.grid import first
from netcd.mentions import arg

LINE = ":line"
"""Where a row stood in its file. Only a table with this column may repeat a key."""
_FILE = ":file"


def merged(parts: Sequence[Tables], *, keep_first: bool = False, keys_only: bool = False) -> Tables:
    """One table for each label and kind of edge. Messages call a part by its `name`."""
    nodes: dict[str, list[tuple[str, pl.DataFrame]]] = {}
    edges: dict[tuple[str, str, str], list[tuple[str, EdgeTable]]] = {}
    for part in parts:
        for node_table in part.nodes:
            frame = node_table.frame.select(KEY) if keys_only else node_table.frame
            nodes.setdefault(node_table.label, []).append((part.name, frame))
        for table in part.edges:
            kind = (table.type, table.source_label, table.target_label)
            edges.setdefault(kind, []).append((part.name, table))
    return Tables(
        tuple(NodeTable(name, _joined(name, nodes[name], keep_first)) for name in sorted(nodes)),
        tuple(_stacked(edges[kind]) for kind in sorted(edges)),
    )


def _stacked(tables: list[tuple[str, EdgeTable]]) -> EdgeTable:
    said = {table.directed: file for file, table in tables if table.directed is not None}
    table = tables[0][1]
    if len(said) > 1:
        raise InputError(
            f"The {table.type} edges are directed in {said[True]} and undirected in {said[False]}.",
            "Give them different types, or one direction.",
        )
    frame = stack([table.frame for _, table in tables]) if len(tables) > 1 else table.frame
    return replace(table, frame=frame, directed=next(iter(said), None))


def _joined(label: str, frames: list[tuple[str, pl.DataFrame]], keep_first: bool) -> pl.DataFrame:
    """The nodes that files describe, in their order, and then those that are only mentioned."""
    if len(frames) == 1 and LINE not in frames[0][1]:
        return frames[0][1]
    keys = pl.concat([frame[KEY] for _, frame in frames]).unique().sort().to_frame()
    described = [f.with_columns(pl.lit(file).alias(_FILE)) for file, f in frames if f.width > 1]
    if not described:
        return keys
    stacked = stack(described)
    names = dict.fromkeys(name for frame in described for name in frame.columns)
    rows = pl.DataFrame([stacked.get_column(name) for name in names])
    if rows[KEY].n_unique() < rows.height:
        rows = _agreed(label, rows, keep_first)
    rows = rows.drop(_FILE, LINE, strict=False)
    others = keys.join(rows.select(KEY), on=KEY, how="anti", maintain_order="left")
    return pl.concat([rows, others], how="diagonal")


def _agreed(label: str, rows: pl.DataFrame, keep_first: bool) -> pl.DataFrame:
    """Rows with one id may repeat or complete each other, but not disagree."""
    values = [pl.exclude(KEY, MORE_LABELS).first(ignore_nulls=True)]
    if MORE_LABELS in rows:
        values.append(pl.col(MORE_LABELS).explode().drop_nulls().unique().sort())
    whole = rows.group_by(KEY, maintain_order=True).agg(values)
    kept = rows.select(KEY).join(whole, on=KEY, how="left", maintain_order="left")
    for column in rows.drop(KEY, MORE_LABELS, _FILE, LINE, strict=False):
        differs = column.alias("new") != kept.get_column(column.name).alias("kept")
        if (row := first(differs)) is None:
            continue
        if keep_first:
            count = counted(int(differs.sum()), "value")
            left_out(rows[row, _FILE], f"{count} of {column.name!r} that an earlier file gives")
            continue
        earlier = first((rows[KEY] == rows[row, KEY]) & column.is_not_null()) or 0
        here, there = (str(column[at : at + 1].to_list()[0])[:60] for at in (row, earlier))
        raise InputError(
            f"{_place(rows, row)}, column {column.name!r}: {label} {rows[row, KEY]!r} has "
            f"{here!r}, but {there!r} in {_place(rows, earlier)}.",
            f"Pass {arg('keep_first', True)} to keep the first row of each id, "
            f"{arg('skip_column', column.name, repr(column.name))} "
            f"to leave the column out, or {arg('collect', column.name, repr(column.name))} to "
            "list its values. "
            f"Or choose another {arg('id')}.",
        )
    return whole


def _place(rows: pl.DataFrame, row: int) -> str:
    line = rows[row, LINE] if LINE in rows else None
    return f"{rows[row, _FILE]}, line {line}" if line else str(rows[row, _FILE])
