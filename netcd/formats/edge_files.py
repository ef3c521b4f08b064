"""From the rows of a file of edges to a table for each type and pair of labels."""

from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from netcd.core.tables import (
    DEFAULT_LABEL,
    DEFAULT_TYPE,
    KEY,
    LABEL,
    SOURCE,
    TARGET,
    EdgeTable,
    Tables,
)
from netcd.errors import InputError
from netcd.formats.graph_tables import REF
from netcd.formats.inferred import note
from netcd.formats.inputs import Input
from netcd.formats.tabular import neo4j_admin
from netcd.formats.tabular.cleaning import with_ids
from netcd.formats.tabular.column_types import properties
from netcd.formats.tabular.edges import edge_table
from netcd.formats.tabular.grid import Grid, first
from netcd.mentions import arg

_FROM, _TO = ":from", ":to"


def edge_tables(
    file: Input, grid: Grid, known: Sequence[pl.DataFrame]
) -> tuple[Tables, list[tuple[str, str]]]:
    """The edges, and each end's label with the name of its column.

    `known` are the ids of the nodes that state their labels, from `marked_nodes`.
    """
    reading, grid = file.reading, file.shaping.applied(grid)
    spaces = reading.source_label, reading.target_label
    columns = []
    if neo4j_admin.has_header(grid):
        (source, start), (target, end) = (
            neo4j_admin.id_column(grid, k) for k in ("START_ID", "END_ID")
        )
        spaces = start or spaces[0], end or spaces[1]
        tables = _marked(file, with_ids(grid, [source, target], reading), source, target)
    else:
        table, ends = edge_table(grid, reading, placed=bool(known))
        for name in sorted(grid.lists.keys() & ends):
            raise InputError(
                f"Column {name!r} of {grid.file} holds an end of the edges, so it cannot be split.",
                f"Read the file as nodes, with {arg('link', name + '=LABEL')}.",
            )
        tables = [replace(table, directed=grid.directed) if table.directed is None else table]
        columns = list(zip((table.source_label, table.target_label), ends, strict=True))
    if known or neo4j_admin.has_header(grid):
        ids = pl.concat([neo4j_admin.NO_IDS, *known])
        tables = [part for t in tables for part in _placed(file, t, spaces, ids)]
    return replace(Tables.completed([], tables), name=grid.file), columns


def _marked(file: Input, grid: Grid, source: str, target: str) -> list[EdgeTable]:
    note(grid.file, *grid.detected)
    reading, tables = file.reading, []
    kinds = grid.cells.get_column(":TYPE", default=pl.repeat("", grid.cells.height, eager=True))
    for kind, part in grid.split_by(kinds.replace("", reading.type or DEFAULT_TYPE)):
        ends = part.keys(source, "source").alias(SOURCE), part.keys(target, "target").alias(TARGET)
        frame = pl.DataFrame([*ends, *properties(part, [source, target, ":TYPE"], reading)])
        tables.append(EdgeTable(kind, "", "", frame, reading.directed is not False))
    return tables


def _placed(
    file: Input, table: EdgeTable, spaces: Sequence[str | None], known: pl.DataFrame
) -> list[EdgeTable]:
    """Each end takes the label of the node that has its id, within its id space if it has one."""
    frame = table.frame
    for end, side, space in zip((SOURCE, TARGET), (_FROM, _TO), spaces, strict=True):
        ids = known.filter(pl.col(neo4j_admin.SPACE) == space) if space else known
        labels = ids[LABEL].unique()
        default = labels[0] if len(labels) == 1 else DEFAULT_LABEL
        default = default if space and len(labels) == 1 else space or file.reading.label or default
        refs = (
            neo4j_admin.whole_numbers(frame[end]) if ids[neo4j_admin.NUMERIC].any() else frame[end]
        )
        refs = frame[end].zip_with(frame[end].is_in(ids[REF].implode()), refs)
        ids = ids.filter(pl.col(REF).is_in(refs.implode())).unique([REF, KEY, LABEL]).sort(LABEL)
        if (row := first(ids[REF].is_duplicated())) is not None:
            labels = ids.filter(pl.col(REF) == ids[row, REF])[LABEL]
            raise InputError(
                f"{file.source.name} names the id {ids[row, REF]!r}, which is a "
                f"{' and a '.join(labels)}.",
                f"Give the id space in the header, as :START_ID({labels[0]}).",
            )
        frame = frame.with_columns(
            refs.replace(ids[REF], ids[KEY]).alias(end),
            refs.replace_strict(ids[REF], ids[LABEL], default=default).alias(side),
        )
    parts = frame.partition_by(_FROM, _TO, as_dict=True, include_key=False)
    return [
        replace(table, source_label=start, target_label=end, frame=part)
        for (start, end), part in sorted(parts.items())
    ]
