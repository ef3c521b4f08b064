"""An edge table and its node tables, read together."""

import logging
from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from netcd.errors import InputError
from netcd.formats.detection import binary_format, format_of
from netcd.formats.reading import Reading
from netcd.formats.source import Source
from netcd.formats.tabular import (
    adjacency_list,
    admin,
    delimited,
    dictionaries,
    matrix,
    parquet,
    workbook,
)
from netcd.formats.tabular.edges import edge_table
from netcd.formats.tabular.grid import Grid, first
from netcd.formats.tabular.header import with_names
from netcd.formats.tabular.nodes import node_tables
from netcd.tables import KEY, EdgeTable, NodeTable, Tables

log = logging.getLogger(__name__)

_Adjacency = tuple[EdgeTable, list[NodeTable]]


def read_tabular(source: Source | None, nodes: Sequence[Source], reading: Reading) -> Tables:
    """The network in an edge table, matrix or adjacency list, and node tables."""
    main, sheets = (None, []) if source is None else _main(source, reading, not nodes)
    names = reading.node_columns or (reading.columns if source is None else None)
    layout = reading
    if source is not None:  # Then --header, --skip-lines and --format speak of the edge table.
        sheet = None if binary_format(source) == "xlsx" else reading.sheet
        layout = replace(reading, header=None, skip_lines=None, format=None, sheet=sheet)
    if reading.node_header is not None:
        layout = replace(layout, header=reading.node_header)
    grids = [_named(grid, layout, names, [reading.id]) for grid in sheets]
    grids += [read_grid(file, layout, names=names, wanted=[reading.id]) for file in nodes]
    tables = _tables(main, grids, reading)
    for table in tables.nodes:
        _warn_of_twin_ids(table)
    return tables


def read_grid(
    source: Source,
    reading: Reading,
    *,
    names: str | Sequence[str] | None = None,
    wanted: Sequence[str | int | None] = (),
) -> Grid:
    """The rows of a table in any tabular format, under `names` or else those of its header.

    `wanted` are the columns that the user chose: two or more for edges, or fewer for nodes.
    """
    of_nodes = len(wanted) < 2
    if (container := _container(source, reading)) == "xlsx":
        sheets = workbook.read_sheets(source, reading)
        choose = workbook.node_sheet if of_nodes else workbook.edge_sheet
        grid = sheets[choose(source.name, sheets)]
    elif container == "parquet":
        grid = parquet.read_grid(source)
    else:
        grid = delimited.read_grid(source, reading, one_column=of_nodes)
    return _named(grid, reading, names, wanted)


def _container(source: Source, reading: Reading) -> str:
    """Whether the cells lie in a workbook, in Parquet or in text."""
    found = format_of(source, reading)
    if found in ("csv", "matrix", "adjlist"):
        return binary_format(source) or "text"
    if found not in ("xlsx", "parquet"):
        raise InputError(f"{source.name} is a {found} file, not a table.", "Save it as CSV.")
    return found


def _main(source: Source, reading: Reading, alone: bool) -> tuple[Grid | _Adjacency, list[Grid]]:
    """The edges, and the sheets of nodes that a workbook holds beside them if it comes `alone`."""
    listed = format_of(source, reading) == "adjlist"
    beside: list[Grid] = []
    if (container := _container(source, reading)) == "xlsx":
        sheets = dict(workbook.read_sheets(source, reading))
        grid = sheets.pop(workbook.edge_sheet(source.name, sheets))
        if alone:
            beside = [sheets.pop(name) for name in workbook.node_sheets(sheets)]
        if alone and sheets:
            log.info("Sheets of %s not read: %s.", source.name, ", ".join(map(repr, sheets)))
    elif container == "parquet":
        grid = parquet.read_grid(source)
    elif listed:
        return adjacency_list.from_text(source, reading), []
    elif dictionaries.fits(source):
        grid = dictionaries.read_grid(source, reading)
    else:
        grid = delimited.read_grid(source, reading, one_column=False)
    if listed:
        return adjacency_list.from_grid(grid, reading), beside
    if square := _matrix(grid, reading):
        return matrix.as_tables(square, reading), beside
    return _named(grid, reading, reading.columns, [reading.source, reading.target]), beside


def _matrix(grid: Grid, reading: Reading) -> matrix.Matrix | None:
    if reading.format == "matrix":
        return matrix.laid_out(grid, reading)
    said = reading.source, reading.target, reading.columns
    return matrix.detected(grid, reading) if said == (None, None, None) else None


def _named(
    grid: Grid,
    reading: Reading,
    names: str | Sequence[str] | None,
    wanted: Sequence[str | int | None],
) -> Grid:
    if reading.header is None and not grid.named and admin.is_header(grid.cells.row(0)):
        reading = replace(reading, header=True, skip_lines=0)
    grid = with_names(grid, reading, names, wanted)
    return admin.with_types(grid) if admin.has_header(grid) else grid


def _tables(main: Grid | _Adjacency | None, grids: list[Grid], reading: Reading) -> Tables:
    if isinstance(main, tuple):
        edges, listed = main
        ends = edges.source_label, edges.target_label
        return _with_listed(node_tables(grids, reading, edges, ends), listed, edges)
    if any(grid and admin.has_header(grid) for grid in (main, *grids)):
        return admin.read_tables(main, grids, reading)
    if main is None:
        return Tables.completed(node_tables(grids, reading, None, ("", "")), [])
    edges, ends = edge_table(main, reading)
    return Tables.completed(node_tables(grids, reading, edges, ends), [edges])


def _with_listed(described: list[NodeTable], listed: list[NodeTable], edges: EdgeTable) -> Tables:
    """Keep the nodes that a matrix or an adjacency list names, though they have no edges."""
    frames = {table.label: table.frame for table in described}
    for table in listed:
        known = frames.get(table.label, table.frame.clear())
        added = table.frame.join(known.select(KEY), on=KEY, how="anti", maintain_order="left")
        frames[table.label] = pl.concat([known, added], how="diagonal")
    return Tables.completed([NodeTable(*item) for item in frames.items()], [edges])


def _warn_of_twin_ids(table: NodeTable) -> None:
    """Data frames save 7 as 7.0 after a gap, and web pages have spaces that only look plain."""
    keys = table.frame[KEY]
    odd = keys.filter(keys.str.contains(r"\.0$|[\xa0\x{202f}]"))
    plain = odd.str.strip_suffix(".0").str.replace_all(r"[\xa0\x{202f}]", " ")
    if len(odd) and (row := first(plain.is_in(keys.implode()))) is not None:
        log.warning("Ids are text, so %r and %r are two nodes.", plain[row], odd[row])
