"""Find the header of a grid, below any titles, and give the columns their names."""

import logging
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from netcd.errors import InputError, UsageError
from netcd.formats.options import Reading
from netcd.formats.tabular.column_types import MISSING
from netcd.formats.tabular.grid import Grid, first, ragged
from netcd.formats.tabular.names import (
    are_known_pair,
    is_heading,
    konect_kind,
    names_ends,
    names_id,
    words,
)
from netcd.mentions import arg

log = logging.getLogger(__name__)

_SAMPLE_ROWS = 100
_MOST_TITLES = 30
_RECURRING = 0.9  # Where so many rows share an id with another, one that shares none stands out.
_FIGURES = re.compile(r"[-+\u2212]?[.,]?\d[\d.,:/ TZ+-]*([eE][-+]?\d+)?")
_Row = tuple[str, ...]


def with_names(
    grid: Grid,
    reading: Reading,
    given: str | Sequence[str] | None,
    wanted: Sequence[str | int | None],
) -> Grid:
    """The rows of data under their names.

    `given` are the user's names for the columns, and `wanted` the columns that the user chose.
    """
    if grid.named:
        return _renamed(grid, given)
    asked = {w.strip().casefold() for w in wanted if isinstance(w, str) and not w.isdecimal()}
    asked = set() if given else asked
    if reading.header is not False:
        grid = _with_corner(grid)
    rows = grid.cells.head(_SAMPLE_ROWS).rows()
    titles = 0 if reading.skip_lines is not None else _titles(grid, rows, asked)
    # A row above an unmistakable header is a title; elsewhere it could be a broken row of data.
    if titles and not (
        _names_columns(rows[titles], asked)
        or all(map(is_heading, rows[titles][:2]))
        or names_id(rows[titles]) is not None
    ):
        log.warning(
            "The table is taken to start at %s, below a title. Settle it with "
            f"{arg('skip_lines')}.",
            grid.place(titles),
        )
    grid, rows = grid.below(titles), rows[titles:]
    konect = konect_kind(grid.comments) and _FIGURES.fullmatch(rows[0][0])
    edges = len(wanted) == 2  # Only edges want two columns.
    header = reading.header
    if header is None:
        header = _is_header(rows, asked)
    if header is None:
        header = _unsettled(grid, rows, given, edges=edges)
    if not header and reading.header is None:
        _refuse_late_header(grid, rows)
        if edges and reading.skip_lines is None:
            _refuse_counts(grid, rows[0])
    width = _filled_width(rows[0]) if header else _usual_width(grid, len(_listed(given)))
    names = list(rows[0][:width]) if header else [""] * width
    if konect and not header:
        names[2:4] = ["weight", "time"][: max(width - 2, 0)]
    if header and width > 1 and names[0] == names[1] and words(names[0])[-1:] == ["id"]:
        names[:2] = f"{names[0]} 1", f"{names[0]} 2"  # LDBC names both ends for their label.
    place = grid.place(0)
    said = f"header on {grid.unit} {grid.lines[0]}" if header else "no header"
    if titles:
        said += f", {titles} title {'row' if titles == 1 else 'rows'} skipped"
    if header:
        # A last column may have values and no name, if the header ends in a separator.
        spare = grid.cells[:, width : grid.widths[0]]
        names += [""] * _filled_width(tuple(str(column.max()) for column in spare))
        grid = grid.below(1)
        _refuse_second_header(grid, rows[0][:width])
    _refuse_ragged(grid, len(names))
    cells = grid.cells[:, : len(names)]
    if given:
        names = _expanded(given, len(names), grid.file)
    kept = [i for i, name in enumerate(names) if name or not header or (cells[:, i] != "").any()]
    names = [" ".join(name.split()) or f"column{i + 1}" for i, name in enumerate(names)]
    _refuse_repeated_names(names, place)
    cells = pl.DataFrame([cells.to_series(i).alias(names[i]) for i in kept])
    return replace(grid, cells=cells, named=header or bool(given), detected=(*grid.detected, said))


def _with_corner(grid: Grid) -> Grid:
    """R's write.table gives each row a name, and the header no cell above those."""
    top, widths = grid.cells.row(0), grid.widths.head(_SAMPLE_ROWS)
    if len(widths) < 2 or widths[0] < 2 or not (widths[1:] == widths[0] + 1).all():
        return grid
    side, one, other = (set(column) for column in grid.cells[1:_SAMPLE_ROWS, :3])
    numbered = len(side) == len(widths) - 1 and all(map(str.isdecimal, side))
    if not numbered or any(map(_FIGURES.fullmatch, top)) or not any(grid.cells[:, widths[0]]):
        return grid
    # The header may instead lack its last name, or be a title. Then the first cells are ids.
    over_text = not any(map(_FIGURES.fullmatch, one))
    headed = _names_columns(top, set()) or top[0] == "V1" or any(map(is_heading, top))
    shifted = len(one & other) / len(one | other) > len(side & one) / len(side | one)
    if not (headed and (over_text or shifted)):
        return grid
    moved = pl.DataFrame([("", *top[:-1])], schema=grid.cells.schema, orient="row")
    return replace(
        grid,
        cells=pl.concat([moved, grid.cells[1:]]),
        widths=grid.widths.clone().scatter(0, widths[0] + 1),
        detected=(*grid.detected, "row names"),
    )


def _is_data_frame(top: _Row, body: list[_Row]) -> bool:
    """Whether the first row is what pandas or R put above columns that nobody named."""
    if not top[0] and all(top[1:]) and len(top) > 2:
        return bool(body) and all(row[0].isdecimal() for row in body)
    if top == tuple(f"V{i + 1}" for i in range(len(top))):
        return not any(re.fullmatch(r"V\d+", cell) for row in body for cell in row)
    counted = len(top) > 1 and top == tuple(map(str, range(len(top))))
    return counted and bool(body) and not any(_FIGURES.fullmatch(c) for r in body for c in r[:2])


def _renamed(grid: Grid, given: str | Sequence[str] | None) -> Grid:
    """A grid whose format names its columns, as Parquet does."""
    old = grid.cells.columns
    names = _expanded(given, len(old), grid.file) if given else old
    names = [" ".join(name.split()) or f"column{i + 1}" for i, name in enumerate(names)]
    _refuse_repeated_names(names, grid.file)
    new = dict(zip(old, names, strict=True))
    types = {new[name]: dtype for name, dtype in grid.types.items()}
    return replace(grid, cells=grid.cells.rename(new), types=types)


def _filled(row: _Row) -> int:
    return sum(map(bool, row))


def _filled_width(row: _Row) -> int:
    return max((i + 1 for i, cell in enumerate(row) if cell), default=0)


def _listed(given: str | Sequence[str] | None) -> list[str]:
    return [name.strip() for name in (given.split(",") if isinstance(given, str) else given or ())]


def _usual_width(grid: Grid, least: int) -> int:
    """The commonest width at the top, without the empty columns that trailing separators make."""
    width = Counter(grid.widths.head(_SAMPLE_ROWS)).most_common(1)[0][0]
    while width > max(least, 1) and not (grid.cells.to_series(width - 1) != "").any():
        width -= 1
    return width


def _titles(grid: Grid, rows: list[_Row], asked: set[str]) -> int:
    """How many rows stand above the table. None is dropped that could be a row of it."""
    if _names_columns(rows[0], asked) or _is_data_frame(rows[0], rows[1:]):
        return 0
    usual = Counter(reversed(grid.widths.head(len(rows)).to_list())).most_common(1)[0][0]
    fullest = max(map(_filled, rows))
    for count, row in enumerate(rows[:_MOST_TITLES]):
        if count and _names_columns(row, asked) and grid.widths[count] >= usual:
            above = rows[:count]
            apart = grid.lines[count] - grid.lines[count - 1] > 1
            if apart or all(_filled(r) != _filled(row) or r[0].endswith(":") for r in above):
                return count
    for count, row in enumerate(rows[:_MOST_TITLES]):
        # Headings over groups of columns leave gaps, which the header below them fills.
        grouping = (
            count + 2 < len(rows)
            and _filled(row) < _filled(rows[count + 1]) == fullest
            and not any(map(_FIGURES.fullmatch, row + rows[count + 1]))
            and _is_header(rows[count + 1 :], asked)
        )
        if grid.widths[count] == usual and (_filled(row) > 1 or fullest == 1) and not grouping:
            headed = _is_header(rows[count:], asked) if count else False
            prose = all(_is_prose(above, row, grid.separator) for above in rows[:count])
            lone = all(_filled(above) == 1 for above in rows[:count])
            return count if headed or prose or (headed is None and lone) else 0
        if _FIGURES.fullmatch(row[0]) and _filled(row) > 1:
            break
    return 0


def _is_prose(row: _Row, below: _Row, separator: str | None) -> bool:
    if separator == " ":
        return row[0].isalpha() and all(map(_FIGURES.fullmatch, filter(None, below)))
    return " " in row[0] and _filled(row) == 1


def _names_columns(row: _Row, asked: set[str]) -> bool:
    """Whether a row names what the user asked for or, without that, the ends of an edge."""
    if asked:
        return asked <= {cell.casefold() for cell in row}
    ends = names_ends(row)
    return ends is not None and all(len(row[i]) > 1 and len(words(row[i])) <= 3 for i in ends)


def _is_header(rows: list[_Row], asked: set[str]) -> bool | None:
    """Whether the first row names the columns; None if nothing tells."""
    top, body = rows[0], [row for row in rows[1:] if row != rows[0]]
    if (asked and _names_columns(top, asked)) or _is_data_frame(top, body):
        return True
    figures = any(_FIGURES.fullmatch(cell) for cell in top)
    heads = [bool(c) and _heads_figures(c, [row[i] for row in body]) for i, c in enumerate(top)]
    over_figures = any(heads)
    if figures:
        named = _names_columns(top, set()) or names_id(top[:1]) is not None
        return named or all(heads[:2]) or (over_figures and (not top[0] or is_heading(top[0])))
    ends = names_ends(top)
    recurs = not {cell for cell in top[:2] if cell}.isdisjoint(c for r in body for c in r[:2])
    recurs |= any(cell and cell == row[i] for row in body for i, cell in enumerate(top))
    # In user1,user2 above user3,user4 the first row is shaped like the rest.
    shapes = {re.sub(r"\d+", "0", cell) for row in body for cell in row[:2]}
    alike = any(re.search(r"\d", cell) and re.sub(r"\d+", "0", cell) in shapes for cell in top[:2])
    if over_figures or (ends and not (recurs and len(top[ends[0]]) == 1)):
        return True
    if recurs or alike:
        return False
    headings = [is_heading(cell) for cell in top]
    return True if any(headings[:2]) or sum(headings) > 1 or names_id(top) is not None else None


def _heads_figures(cell: str, below: list[str]) -> bool:
    values = [value for value in below if value.casefold() not in MISSING]
    return (
        bool(values)
        and cell.casefold() not in MISSING
        and not _FIGURES.fullmatch(cell)
        and all(map(_FIGURES.fullmatch, values))
    )


def _unsettled(
    grid: Grid, rows: list[_Row], given: str | Sequence[str] | None, *, edges: bool
) -> bool:
    """Where the first rows do not tell, the whole table may. Else go by custom, and say so.

    No custom is strong enough to leave out what may be an edge.
    """
    top = rows[0]
    if given:
        return [name.casefold() for name in _listed(given)] == [cell.casefold() for cell in top]
    table = min(grid.cells.shape) > 1
    odd = _stands_out(grid, rows) if edges and table else None
    if odd is False:
        return False
    header = odd or (grid.separator != " " and table)
    if edges and header and not odd:
        raise InputError(
            f"{grid.place(0)} ({', '.join(top[:3])[:80]}) may be a header or an edge.",
            f"Pass {arg('header', True)} if it names the columns, or else {arg('header', False)}.",
        )
    log.warning(
        "%s (%s) may be a header or data, and was read as %s. Settle it with "
        f"{arg('header', True)} or "
        f"{arg('header', False)} (for a node table, {arg('node_header', True)} or "
        f"{arg('node_header', False)}).",
        grid.place(0),
        ", ".join(top[:3])[:80],
        "a header" if header else "data",
    )
    return header


def _stands_out(grid: Grid, rows: list[_Row]) -> bool | None:
    """Whether the first row differs from the edges below it; None if nothing tells."""
    ends = grid.cells[:, :2].unique(maintain_order=True)
    ids = pl.concat(ends.get_columns()).is_duplicated()
    recurs = ids[: len(ends)] | ids[len(ends) :]
    if recurs[0]:
        return False
    top, body = rows[0], rows[1:]
    # As `kinase` above AKT1 and MTOR. One odd cell proves little, so each end must be odd.
    odd = all(_style(top[i]) not in {_style(row[i]) for row in body} for i in (0, 1))
    common = len(ends) > 1 / (1 - _RECURRING) and recurs.sum() >= _RECURRING * len(ends)
    return True if are_known_pair(*top[:2]) or (odd and len(body) > 1) or common else None


def _style(cell: str) -> tuple[bool, ...]:
    return cell[:1].isalpha(), cell.islower(), cell.isupper()


def _expanded(given: str | Sequence[str], width: int, file: str) -> list[str]:
    """The user's names, where `w*` stands for w1, w2, ... as far as needed."""
    names = _listed(given)
    starred = [i for i, name in enumerate(names) if "*" in name]
    if len(starred) > 1:
        raise UsageError("Only one of the column names can hold a *.")
    for i in starred:
        names[i : i + 1] = [
            names[i].replace("*", str(n + 1)) for n in range(width - len(names) + 1)
        ]
    if len(names) != width:
        raise InputError(
            f"{file} has {width:,} columns, but {len(names):,} names were given.",
            f"Name them all in {arg('columns')} or {arg('node_columns')}; a name such as x* "
            "covers the rest.",
        )
    return names


def _refuse_ragged(grid: Grid, width: int) -> None:
    wrong = grid.widths < width
    for column in grid.cells[:, width:]:
        wrong |= column != ""
    if (row := first(wrong)) is not None:
        raise ragged(grid.place(row), grid.widths[row], width)


def _refuse_late_header(grid: Grid, rows: list[_Row]) -> None:
    for number, row in enumerate(rows[1:_MOST_TITLES], 1):
        if {"source", "target"} <= {cell.casefold() for cell in row}:
            raise InputError(
                f"{grid.place(number)} looks like a header, but the rows above it look like data.",
                f"Pass {arg('skip_lines', grid.lines[number] - 1)} if it is one, or else "
                f"{arg('header', False)}.",
            )


def _refuse_counts(grid: Grid, top: _Row) -> None:
    """Many lists of edges open with their numbers of nodes and of edges."""
    edges = grid.cells.height - 1
    if _filled_width(top) != 2 or top[1] != str(edges) or edges < 3:
        return
    ids = pl.concat(grid.cells[1:, :2].get_columns()).cast(pl.Int64, strict=False)
    if not ids.has_nulls() and top[0] in (str(ids.max()), str((ids + 1).max())):
        raise InputError(
            f"{grid.place(0)} may be an edge, or count the {top[0]} nodes and {edges} edges below.",
            f"Pass {arg('skip_lines', grid.lines[0])} if it counts them, or else "
            f"{arg('header', False)}.",
        )


def _refuse_second_header(grid: Grid, names: _Row) -> None:
    again = grid.cells.to_series(0).str.strip_prefix("\ufeff") == names[0]
    if again.any():
        for column, name in zip(grid.cells[:, 1:], names[1:], strict=False):
            again &= column == name
    if (row := first(again)) is not None:
        raise InputError(
            f"{grid.place(row)} repeats the header, as when files are joined.",
            f"Remove that line, or pass {arg('header', False)} if both lines are data.",
        )


def _refuse_repeated_names(names: list[str], place: str) -> None:
    seen: dict[str, int] = {}
    for position, name in enumerate(names, 1):
        if (earlier := seen.setdefault(name, position)) != position:
            raise InputError(
                f"{place}: columns {earlier} and {position} are both called {name!r}.",
                f"Rename one, or give new names with {arg('columns')} or {arg('node_columns')} "
                f"and {arg('header', True)}.",
            )
