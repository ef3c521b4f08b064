"""Excel workbooks: the sheets as grids, and which of them hold edges or nodes."""

import io
import logging
import re
import zipfile
from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import date, time
from typing import Any

import polars as pl

from netcd.core.plurals import counted
from netcd.errors import EmptyError, InputError, suggest
from netcd.formats.options import Reading
from netcd.formats.source import DAMAGE, Source, check_size, member_of
from netcd.formats.tabular.dates import DAY_ZERO
from netcd.formats.tabular.grid import Grid, as_rounded, composed
from netcd.formats.tabular.names import names_ends, names_id, words
from netcd.mentions import arg

log = logging.getLogger(__name__)

MOST_CELLS = 50_000_000
_EXACT_BELOW = 1e15  # A spreadsheet keeps 15 digits.
_TOP_ROWS = 10
_MARKED = re.compile(r"[-+\u2212\d\s']*[.,][\d.,]+([eE][-+]?\d+)?\s*")
_EDGE_WORDS = {"edge", "edgelist", "link", "relationship", "relation", "tie", "arc", "connection"}
_NODE_WORDS = {"node", "nodelist", "vertex", "vertice", "element"}

Sheets = Mapping[str, Grid]


def read_sheets(source: Source, reading: Reading) -> tuple[Sheets, Sheets]:
    """The sheet that the user chose, or else all that are visible; and all that are not empty."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        day_zero = _check_parts(source)
        book = CalamineWorkbook.from_filelike(io.BytesIO(source.data))
        names = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        if reading.sheet is not None:
            names = [_chosen(source.name, reading.sheet, book.sheet_names)]
        sheets = {}
        for name in book.sheet_names:
            file = f"{source.name}, sheet {name!r}" if len(book.sheet_names) > 1 else source.name
            sheet = book.get_sheet_by_name(name, load_merged_cells=True)
            if grid := _grid(file, sheet, reading.skip_lines or 0):
                sheets[name] = replace(grid, day_zero=day_zero)
    except (CalamineError, *DAMAGE) as error:
        raise InputError(
            f"Cannot read {source.name} as a workbook: {error}.", "Save it again as xlsx or CSV."
        ) from None
    if sheets.keys().isdisjoint(names):
        raise EmptyError(f"{source.name} holds no rows in {_listed(names)}.")
    return {name: sheets[name] for name in names if name in sheets}, sheets


def edge_sheet(file: str, sheets: Sheets) -> str:
    """The one sheet that is named for edges, or else has their ends in its header."""
    named = [name for name in sheets if _is_named(name, _EDGE_WORDS)]
    headed = [name for name, grid in sheets.items() if _has_ends(grid)]
    others = [name for name in sheets if not _is_named(name, _NODE_WORDS)]
    return _only(file, "edges", named or headed or others or list(sheets), sheets)


def node_sheet(file: str, sheets: Sheets) -> str:
    others = [n for n, g in sheets.items() if not (_has_ends(g) or _is_named(n, _EDGE_WORDS))]
    return _only(file, "nodes", node_sheets(sheets) or others or list(sheets), sheets)


def node_sheets(sheets: Sheets) -> list[str]:
    """The sheets that are named for nodes, or else the only one that has ids and no ends."""
    named = [name for name in sheets if _is_named(name, _NODE_WORDS)]
    keyed = [
        name
        for name, grid in sheets.items()
        if not _has_ends(grid) and any(names_id(row) is not None for row in _top(grid))
    ]
    return named or (keyed if len(keyed) == 1 else [])


def _only(file: str, what: str, candidates: list[str], sheets: Sheets) -> str:
    if len(candidates) > 1:
        raise InputError(
            f"{file} has {_listed(sheets)}, and more than one may hold the {what}.",
            f"Choose one with {arg('sheet')}, or call just that one {what!r}.",
        )
    return candidates[0]


def _listed(names: Iterable[str]) -> str:
    quoted = list(map(repr, names))
    return f"{'sheet' if len(quoted) == 1 else 'sheets'} {', '.join(quoted)}"


def _is_named(name: str, known: set[str]) -> bool:
    return any(word.removesuffix("s") in known for word in words(name))


def _top(grid: Grid) -> list[tuple[str, ...]]:
    return grid.cells.head(_TOP_ROWS).rows()


def _has_ends(grid: Grid) -> bool:
    return any(map(names_ends, _top(grid)))


def _chosen(file: str, wanted: str | int, names: list[str]) -> str:
    text = str(wanted).strip()
    alike = [name for name in names if name.strip().casefold() == text.casefold()]
    if alike and isinstance(wanted, str):
        return alike[0]
    if text.isdecimal() and 1 <= int(text) <= len(names):
        return names[int(text) - 1]
    raise InputError(f"{file} has no sheet {wanted!r} for {arg('sheet')}.", suggest(text, names))


def _check_parts(source: Source) -> date:
    """Look for what the parser would run out of memory on, or pass over. Gives Excel's day 0."""
    day_zero = DAY_ZERO
    with zipfile.ZipFile(io.BytesIO(source.data)) as archive:
        check_size(source.name, sum(part.file_size for part in archive.infolist()))
        cells, texts, uses = 0, [], []
        for part in archive.infolist():
            xml = member_of(source.name, archive, part)
            if part.filename.lower().endswith("sharedstrings.xml"):
                texts.append(_text_sizes(xml))
            if part.filename == "xl/workbook.xml" and re.search(rb'date1904="(1|true)"', xml):
                day_zero = date(1904, 1, 1)
            if b"sheetData" in xml:
                uses.append(_texts_used(xml))
                cells += _spanned_cells(xml)
                _warn_of_lost_values(source.name, xml)
            elif re.search(rb'<numFmt [^>]*formatCode="00+"', xml):
                log.warning(
                    "%s shows some numbers with leading zeros, which are not stored: 007 is read "
                    "as 7. To keep them, save the sheet as CSV.",
                    source.name,
                )
    # A text is stored once, and the parser copies it into each cell that uses it.
    for sizes in texts:
        copies = (sizes.gather(used.filter(used < len(sizes))).sum() for used in uses)
        check_size(source.name, int(sum(copies)))
    if cells > MOST_CELLS:
        raise InputError(
            f"{source.name} spans {cells:,} cells, more than the limit of {MOST_CELLS:,}.",
            "Delete stray cells far from the table, or save it as CSV.",
        )
    return day_zero


def _matches(xml: bytes, pattern: str) -> pl.Series:
    return pl.Series([xml.decode(errors="replace")]).str.extract_all(pattern).explode().drop_nulls()


def _text_sizes(xml: bytes) -> pl.Series:
    items = _matches(xml, r"(?s)<(?:\w+:)?si\s*/>|<(?:\w+:)?si\b.*?</(?:\w+:)?si\s*>")
    return items.str.replace_all("<[^>]*>", "").str.len_bytes().cast(pl.Int64)


def _texts_used(xml: bytes) -> pl.Series:
    cells = _matches(xml, r"""\st\s*=\s*["']s["'][^<>]*>\s*<(?:\w+:)?v\s*>\d+""")
    return cells.str.extract(r">(\d+)$").cast(pl.Int64, strict=False).drop_nulls()


def _spanned_cells(xml: bytes) -> int:
    """Rows times columns up to the last cell with content: the parser holds them all."""
    tags = _matches(xml, r"""\sr\s*=\s*["'][A-Za-z]*\d+["'](?:[^<>]*[^<>/])?>""")
    letters = tags.str.extract(r"""["']([A-Za-z]+)""").drop_nulls().unique()
    rows = tags.filter(tags.str.contains(r"""^[^"']*["'][A-Za-z]""")).str.extract(r"(\d{1,18})")
    columns = [
        sum((ord(letter) - 64) * 26**place for place, letter in enumerate(name.upper()[:-9:-1]))
        for name in letters
    ]
    return max(columns, default=0) * max(rows.cast(pl.Int64).drop_nulls(), default=0)


def _warn_of_lost_values(file: str, xml: bytes) -> None:
    bare = rb'<c r="(\w+)"(?![^>]*t="str")[^>]*><f[^>]*>[^<]*</f>(<v ?/>|<v></v>)?</c>'
    if b"</f>" in xml and (found := re.search(bare, xml)):
        log.warning(
            "%s, cell %s holds a formula without a result, and is read as blank. Open the "
            "workbook in a spreadsheet and save it again.",
            file,
            found[1].decode(),
        )
    if b't="e"' in xml and (found := re.search(rb'<c r="(\w+)"[^>]* t="e"', xml)):
        log.warning("%s, cell %s holds an error, and is read as blank.", file, found[1].decode())


def _grid(file: str, sheet: Any, skipped: int) -> Grid | None:
    above = sheet.start[0] if sheet.start else 0
    rows = sheet.to_python()
    # A cell merged downwards speaks for each of its rows; one merged across is a title.
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or ():
        column = left - sheet.start[1] if rows else -1
        if left == right and top >= above and 0 <= column < sheet.width:
            for row in rows[top - above : bottom - above + 1]:
                row[column] = rows[top - above][column]
    cells = pl.DataFrame(
        pl.Series(f"column{i}", map(_text, values), pl.String)
        for i, values in enumerate(zip(*rows, strict=True), 1)
    )
    if cells.is_empty():
        return None
    lines = pl.int_range(cells.height, eager=True) + above + 1
    kept = cells.select(pl.any_horizontal(pl.all() != "")).to_series() & (lines > skipped)
    # As in text, a remark above or below the table starts with a mark and a space.
    alone = cells.select(pl.sum_horizontal(pl.all() != "") == 1).to_series()
    remarks = kept & alone & cells.to_series().str.starts_with("# ")
    kept &= ~remarks
    said = [f"{counted(int(remarks.sum()), 'comment row')} skipped"] * remarks.any()
    if not kept.any():
        return None
    widths = pl.repeat(cells.width, int(kept.sum()), eager=True)
    typed_in = frozenset(
        v.strip() for row in rows for v in row if isinstance(v, str) and _MARKED.fullmatch(v)
    )
    cells, lines = cells.filter(kept), lines.filter(kept)
    return Grid(file, cells, lines, widths, ("xlsx", *said), unit="row", typed_in=typed_in)


def _text(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float):
        if abs(value) >= _EXACT_BELOW:
            return as_rounded(value)
        return str(int(value)) if value % 1 == 0 else repr(value)
    return value.isoformat() if isinstance(value, date | time) else composed(str(value).strip())
