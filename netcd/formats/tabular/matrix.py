"""Adjacency matrices: a row for each source, a column for each target."""

import re
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from netcd.construct.mirrored_edges import folded
from netcd.core.network import Array
from netcd.core.tables import DEFAULT_LABEL, DEFAULT_TYPE, KEY, SOURCE, TARGET, EdgeTable, NodeTable
from netcd.errors import InputError
from netcd.formats.inferred import note
from netcd.formats.options import Reading
from netcd.formats.tabular.column_types import MISSING, properties
from netcd.formats.tabular.ends import undecided
from netcd.formats.tabular.grid import Grid, first, ragged
from netcd.formats.tabular.names import names_ends
from netcd.mentions import arg

_SAMPLE = 100
_NUMBER = r"^[-+\x{2212}]?[.,]?[0-9][0-9.,]*(?:[eE][-+]?[0-9]+)?$"
_WORDS = {"true": "1", "false": "0"} | dict.fromkeys(MISSING, "0")


@dataclass(frozen=True)
class MatrixGrid:
    """The entries as text, and the names of their rows and columns where the file has them."""

    entries: Grid
    rows: pl.Series | None
    columns: pl.Series | None
    corner: str = ""


def detected(grid: Grid, reading: Reading) -> MatrixGrid | None:
    """The matrix in a grid that would make no sense as a table of edges."""
    if min(grid.cells.height + grid.named, grid.cells.width) < 3:
        return None
    last = pl.Series(grid.cells.row(-1)[1:])
    if grid.cells[0, 0] and not _are_entries(last):
        return None
    matrix = laid_out(grid, reading)
    rows, columns, sample = matrix.rows, matrix.columns, matrix.entries.cells[:_SAMPLE, :_SAMPLE]
    if min(sample.shape) < 2:
        return None
    numeric = all(map(_are_entries, sample))
    if rows is not None and columns is not None and _alike(rows, columns):
        return matrix if numeric or not matrix.corner else None
    if not numeric:
        return None
    if columns is not None and names_ends([matrix.corner, *columns]):
        return None
    values = np.array([_plain(cells).to_list() for cells in sample])
    binary = bool(np.isin(values, ["0", "1"]).all())
    if rows is not None and columns is not None:
        # Data frames, too, are saved with an empty corner, above the numbers of their rows.
        crossed = not matrix.corner and (not _are_numbers(rows) or _are_numbers(columns))
        counted = columns.to_list() == list(map(str, range(len(columns))))
        if counted and _are_numbers(rows) and not binary and sample.width < 5:
            crossed &= sample.width > 2 and 3 * (values == "0").sum() > values.size
        incidence = binary and sample.width > 2 and rows.is_unique().all()
        return matrix if crossed or incidence else None
    height, width = matrix.entries.cells.shape
    square = height == width and _is_adjacency(sample)
    if width < 3 or not (square or (binary and rows is None and height > 2)):
        return None
    if width == 3 and not binary and rows is None and columns is None and _may_list_edges(values):
        ends = f"{arg('source', 1)} {arg('target', 2)}"
        raise undecided(
            grid, "whether it is a matrix or lists edges", [arg("format", "matrix"), ends]
        )
    return matrix


def _may_list_edges(columns: Array) -> bool:
    """Three edges may by chance be symmetric or have 0 on the diagonal, but hardly both."""
    both = (columns == columns.T).all() and (columns.diagonal() == "0").all()
    return not both and all(map(str.isdecimal, columns[:2].flat))


def laid_out(grid: Grid, reading: Reading) -> MatrixGrid:
    """Part the names from the entries, below any titles."""
    if grid.named:
        rows = None if _are_entries(grid.cells.to_series()) else grid.cells.to_series()
        entries = replace(grid, cells=grid.cells[:, int(rows is not None) :], types={})
        corner = "" if rows is None else rows.name
        return MatrixGrid(entries, rows, pl.Series(entries.cells.columns), corner)
    grid = _trimmed(grid)
    top, side = pl.Series(grid.cells.row(0)), grid.cells.to_series()[1:]
    if len(side) and grid.widths[0] == grid.cells.width - 1 and grid.widths[1] > grid.widths[0]:
        top = top.shift(1, fill_value="")  # R and whitespace lists leave the corner out.
    numbered = _are_entries(side) and _are_entries(top[1:])
    # With numbers for names, only the corner and the lack of repeats set them apart.
    framed = not top[0] or not _are_entries(top[:1])
    framed = framed and all(map(_are_distinct, (top[1:], side.head(_SAMPLE))))
    has_columns = (framed and numbered) or not _are_entries(top[1:])
    has_columns |= framed and not top[0]
    has_columns = has_columns if reading.header is None else reading.header
    has_rows = not _are_entries(side) or (has_columns and framed and (numbered or not top[0]))
    has_rows |= has_columns and len(side) == len(top) - 1 and set(side) == set(top[1:])
    grid = grid.below(int(has_columns))
    matrix = MatrixGrid(
        replace(grid, cells=grid.cells[:, int(has_rows) :]),
        grid.cells.to_series() if has_rows else None,
        top[int(has_rows) :] if has_columns else None,
        top[0] if has_rows and has_columns else "",
    )
    return replace(matrix, columns=matrix.rows) if _has_r_names(matrix, reading) else matrix


def _has_r_names(matrix: MatrixGrid, reading: Reading) -> bool:
    """Whether the columns of a square are its rows under other names, as R writes them."""
    rows, columns = matrix.rows, matrix.columns
    if rows is None or columns is None or len(rows) != len(columns) or _alike(rows, columns):
        return False
    if reading.source_label or reading.target_label:
        return reading.source_label == reading.target_label and set(rows).isdisjoint(columns)
    valid = [re.sub(r"[^\w.]", ".", re.sub(r"^(?![^\W\d_]|\.)", "X", row)) for row in rows]
    numbered = all(re.fullmatch(rf"[VX]{i}", name) for i, name in enumerate(columns, 1))
    sample = matrix.entries.cells[:_SAMPLE, :_SAMPLE]
    return valid == columns.to_list() or (numbered and _is_adjacency(sample))


def _is_adjacency(square: pl.DataFrame) -> bool:
    """Whether a square has 0 on its diagonal, or is symmetric by more than chance."""
    plain = [_plain(cells).str.replace(",", ".").cast(pl.Float64, strict=False) for cells in square]
    values = np.array([cells.to_numpy() for cells in plain])
    diagonal = values.diagonal()
    even = len(values) > 4 or np.allclose(diagonal, diagonal[:1])
    return bool(not diagonal.any() or (even and np.allclose(values, values.T, rtol=1e-9, atol=0)))


def as_tables(matrix: MatrixGrid, reading: Reading) -> tuple[EdgeTable, list[NodeTable]]:
    """An edge for each entry that is neither 0 nor blank, and a node for each row and column."""
    grid = matrix.entries
    rows, columns = _names(matrix)
    label = reading.label or DEFAULT_LABEL
    labels = reading.source_label or label, reading.target_label or label
    common = rows.is_in(columns.implode())
    one_mode = _alike(rows, columns) or (common.any() and not _are_numbers(rows))
    if not one_mode:
        labels = reading.source_label or "Row", reading.target_label or "Column"
    arcs, directed = _arcs(grid, rows, columns, reading), reading.directed
    notes = [*grid.detected, f"{len(rows):,} x {len(columns):,} matrix"]
    if labels[0] == labels[1]:
        arcs, directed = folded(arcs, directed)
        notes.append("directed from rows to columns" if directed else "undirected, each pair once")
    else:
        notes.append(f"rows are {labels[0]} and columns {labels[1]} nodes")
    note(grid.file, *notes)
    sides = zip(labels, (rows, columns), strict=True)
    nodes = [NodeTable(label, keys.to_frame(KEY)) for label, keys in sides]
    return EdgeTable(reading.type or DEFAULT_TYPE, *labels, arcs, directed), nodes


def _alike(rows: pl.Series, columns: pl.Series) -> bool:
    return len(rows) == len(columns) and set(rows) == set(columns)


def _plain(cells: pl.Series) -> pl.Series:
    return cells.str.to_lowercase().replace(_WORDS).str.replace(r"[.,]0+(e\+00)?$", "")


def _are_distinct(names: pl.Series) -> bool:
    return (names.is_unique() & (names != "")).all()


def _are_numbers(cells: pl.Series) -> bool:
    return cells.str.contains(_NUMBER).all()


def _are_entries(cells: pl.Series) -> bool:
    return _are_numbers(_plain(cells.head(_SAMPLE)))


def _trimmed(grid: Grid) -> Grid:
    """Without titles, and the empty columns that trailing separators make."""
    width = grid.cells.width
    while width > 1 and not (grid.cells.to_series(width - 1) != "").any():
        width -= 1
    titles = 0
    for row in grid.cells[: min(_SAMPLE, grid.cells.height - 1)].iter_rows():
        short = grid.widths[titles] < width - 1
        if not row[0] or _are_entries(pl.Series(row[:1])) or (any(row[1:]) and not short):
            break
        titles += 1
    # Below a header, a lone name is a row without entries; above it, a title.
    return replace(grid, cells=grid.cells[:, :width]).below(titles)


def _names(matrix: MatrixGrid) -> tuple[pl.Series, pl.Series]:
    """Where one side of a square has names, both go by them. Otherwise they count from 1."""
    grid, rows, columns = matrix.entries, matrix.rows, matrix.columns
    height, width = grid.cells.shape
    if not height or not width:
        raise InputError(f"{grid.file} holds no entries of a matrix.")
    needed = width + (rows is not None)
    # A triangle may stop at its diagonal.
    triangle = (grid.widths.diff().drop_nulls() == 1).all()
    if not triangle and (row := first(grid.widths < needed)) is not None:
        raise ragged(grid.place(row), grid.widths[row], needed)
    if rows is None and height != width and (gap := first(grid.lines.diff() > 1)) is not None:
        raise InputError(
            f"{grid.place(gap)} follows an empty row, so the rows cannot be numbered.",
            "Fill that row with 0, or remove it.",
        )
    for side, names in (("row", rows), ("column", columns)):
        if names is not None and (at := first(names.is_duplicated() | (names == ""))) is not None:
            fault = f"shares its name {names[at]!r} with another" if names[at] else "has no name"
            raise InputError(f"{grid.file}: {side} {at + 1} of the matrix {fault}.")
    if height == width:
        rows, columns = (columns if rows is None else rows), (rows if columns is None else columns)
    return _or_numbers(rows, height), _or_numbers(columns, width)


def _or_numbers(names: pl.Series | None, count: int) -> pl.Series:
    return pl.int_range(1, count + 1, eager=True).cast(pl.String) if names is None else names


def _arcs(grid: Grid, rows: pl.Series, columns: pl.Series, reading: Reading) -> pl.DataFrame:
    cells = pl.concat(grid.cells.get_columns(), rechunk=True)
    filled = (~cells.is_in(["", "0", "0.0"])).arg_true()
    row, column = filled % len(rows), filled // len(rows)
    text = cells.gather(filled).str.to_lowercase().replace(_WORDS | {"x": "1"})
    if (at := first(~text.str.replace_all(r"[\s']", "").str.contains(_NUMBER))) is not None:
        raise InputError(
            f"{grid.place(row[at], columns[column[at]])}: {cells[filled[at]]!r} is no number.",
            "A matrix holds numbers, with 0 or a blank where there is no edge.",
        )
    long = replace(grid, cells=text.to_frame("weight"), lines=grid.lines.gather(row))
    (weights,) = properties(long, (), reading)
    if weights.count() and not weights.dtype.is_numeric():
        raise InputError(f"{grid.file} mixes ways of writing numbers.", f"Check {arg('decimal')}.")
    weights = weights if weights.count() else weights.cast(pl.Int64)
    arcs = {SOURCE: rows.gather(row), TARGET: columns.gather(column), "weight": weights}
    return pl.DataFrame(arcs).filter(pl.col("weight") != 0)
