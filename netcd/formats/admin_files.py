"""The files of a `neo4j-admin import`, whose edges may find their labels only in the node files."""

import re
from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from netcd.formats.mapping import Entry
from netcd.formats.source import Source
from netcd.formats.tabular import admin, read_grid
from netcd.formats.tabular.grid import Grid
from netcd.tables import Tables

_LABELS = ":LABEL"


def is_admin(source: Source) -> bool:
    """Whether the first line marks ids, as `:ID` and `:START_ID(Person)` do."""
    return bool(re.match(rb'[^\n\0]{0,9999}:(START_)?ID[(,;|\t"\r\n]', source.data))


def read(
    edges: Sequence[tuple[Entry, Source]], nodes: Sequence[tuple[Entry, Source]]
) -> list[Tables]:
    """The network of each file of edges with all the nodes, or else that of the nodes."""
    grids = [_labelled(read_grid(source, e.reading), e.label) for e, source in nodes]
    if not edges:
        tables = admin.read_tables(None, grids, nodes[0][0].reading)
        return [replace(tables, name=", ".join(grid.file for grid in grids))]
    parts = []
    for entry, source in edges:
        grid = read_grid(source, entry.reading, wanted=[None, None])
        parts.append(replace(admin.read_tables(grid, grids, entry.reading), name=entry.file))
    return parts


def _labelled(grid: Grid, label: str | None) -> Grid:
    if label is None:
        return grid
    more = pl.col(_LABELS) if _LABELS in grid.cells else pl.lit("")
    return replace(grid, cells=grid.cells.with_columns((f"{label};" + more).alias(_LABELS)))
