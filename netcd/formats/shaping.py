"""Columns that are more than a property: lists in cells, rows to collect, links to other nodes."""

import logging
import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, replace

import polars as pl

from netcd.core.plurals import counted
from netcd.core.tables import SOURCE, TARGET, EdgeTable
from netcd.errors import InputError, UsageError, suggest
from netcd.formats.inferred import left_out, note
from netcd.formats.notation import Relation, link_in, split_in
from netcd.formats.options import Reading
from netcd.formats.tabular.cleaning import NULLS, NULLS_AMONG_NUMBERS, are_absent
from netcd.formats.tabular.grid import Grid, first
from netcd.formats.tabular.names import words
from netcd.mentions import arg

log = logging.getLogger(__name__)

_MARKS = ("|", ";", ",")
_DOUBTFUL = ("NA", "None")  # As R and Python write no value, but also Namibia, or a class.
_NO_LIST = [mark for mark in NULLS + NULLS_AMONG_NUMBERS if mark not in _DOUBTFUL]
_LITERAL = r"(?s)^(?:\[(.*)\]|\{(.*)\})$"
_LITERAL_ITEM = r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[^\s,][^,]*"""


@dataclass(frozen=True)
class Link:
    """A column whose values are nodes, as pairs of the row's key (`SOURCE`) and a value."""

    column: str
    kind: Relation | str
    pairs: pl.DataFrame

    def edges(self, label: str, directed: bool | None) -> EdgeTable:
        """The edges between the values and rows that have this label."""
        kind, pairs = self.kind, self.pairs
        if isinstance(kind, str):
            kind = Relation(label, "_".join(words(self.column)).upper() or self.column, kind)
        if label not in (kind.source_label, kind.target_label):
            raise UsageError(
                f"The link in column {self.column!r} joins {kind.source_label} and "
                f"{kind.target_label} nodes, but the rows are {label} nodes.",
                f"Give the rows one of those labels, with {arg('label')} or "
                f"{arg('nodes', 'LABEL=FILE')}.",
            )
        if kind.source_label != label:
            pairs = pairs.select(pairs[TARGET].alias(SOURCE), pairs[SOURCE].alias(TARGET))
        directed = False if kind.undirected else directed
        return EdgeTable(kind.type, kind.source_label, kind.target_label, pairs, directed)


class Shaping:
    """The options that name columns, over several tables, some of which must have each column."""

    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._links = dict(map(link_in, reading.link))
        self._splits = dict(map(split_in, reading.split))
        self._wanted: dict[str, Collection[str]] = {"link": self._links, "split": self._splits}
        for option in ("collect", "skip_column", "name_column", "date_column"):
            self._wanted[option] = getattr(reading, option)
        self._unmet = {(o, name): None for o, names in self._wanted.items() for name in names}
        self._seen: dict[str, list[str]] = {}

    def applied(self, grid: Grid) -> Grid:
        """The grid without the columns to skip, and with its lists and its columns of dates."""
        self._seen[grid.file] = grid.cells.columns
        if skipped := self.columns(grid, "skip_column"):
            left_out(grid.file, f"{counted(len(skipped), 'column')}: {str(list(skipped))[1:-1]}")
            cells = pl.DataFrame([column for column in grid.cells if column.name not in skipped])
            grid = replace(grid, cells=cells, positions=tuple(grid.cells.columns))
        lists = {
            name: _items(grid, name, self._splits[wanted], self._reading.missing)
            for name, wanted in self.columns(grid, "split").items()
        }
        dated = frozenset(self.columns(grid, "date_column"))
        return replace(grid, lists={**grid.lists, **lists}, dated=dated)

    def columns(self, grid: Grid, option: str) -> dict[str, str]:
        """The columns that an option names in this grid, and what it calls each."""
        found = {}
        for wanted in self._wanted[option]:
            with suppress(InputError):
                found[grid.column(wanted, option)] = wanted
                self._unmet.pop((option, wanted), None)
        return found

    def links(self, grid: Grid, key: str, whole: Grid) -> list[Link]:
        """The links of these rows, or for a column that is collected, those of the `whole` file."""
        links, collected = [], self.columns(grid, "collect")
        for name, wanted in self.columns(grid, "link").items():
            rows = whole if name in collected else grid
            values = rows.lists.get(name, rows.cells[name])
            if name not in rows.lists and isinstance(rows.types.get(name), pl.List):
                values = _items(rows, name, None, self._reading.missing)
            elif name not in rows.lists:
                _warn_of_lists(rows, name)
            pairs = self.pairs(rows.cells[key], values)
            absent = are_absent(pairs[TARGET], self._reading)
            if count := int(absent.sum()):
                example = pairs[TARGET].filter(absent)[0]
                left_out(grid.file, f"{counted(count, 'link')} to {example!r} in {name!r}")
            links.append(Link(name, self._links[wanted], pairs.filter(~absent)))
        return links

    def pairs(self, keys: pl.Series, values: pl.Series) -> pl.DataFrame:
        """Each key (`SOURCE`) once with each of its values (`TARGET`), in sorted order."""
        pairs = pl.DataFrame({SOURCE: keys, TARGET: values})
        if values.dtype.is_nested():
            pairs = pairs.explode(TARGET)
        present = ~pl.col(TARGET).is_in(["", *self._reading.missing])
        return pairs.filter(present).unique().sort(SOURCE, TARGET)

    def check(self) -> None:
        """Refuse a column that no table had."""
        for option, wanted in self._unmet:
            flag = arg(option)
            names = {name for names in self._seen.values() for name in names}
            if wanted in names or not names:
                kind = "node table" if option in ("link", "collect", "name_column") else "table"
                raise InputError(f"No {kind} has a column {wanted!r} for {flag}.")
            raise InputError(
                f"There is no column {wanted!r} for {flag} in {', '.join(self._seen)}.",
                suggest(wanted, names),
            )


def list_cells(grid: Grid, name: str, missing: Collection[str]) -> pl.Series:
    """The cells that lists are made of, with null where a whole cell stands for no value."""
    cells = grid.cells[name].alias("cells")  # Polars would take a name such as * for a pattern.
    marks = missing or _NO_LIST
    if not missing and (row := first(cells.is_in(_DOUBTFUL))) is not None:
        text = cells[row]
        if _are_literals(cells.set(cells.is_in(["", *marks, *_DOUBTFUL]), None)):
            marks = [*marks, *_DOUBTFUL]
        elif not cells.filter(cells != text).str.contains(rf"(^|[|;,] *){text} *([|;,]|$)").any():
            raise InputError(
                f"{grid.place(row, name)}: {text!r} may be a value, or stand for none.",
                f"Pass {arg('missing', text)} if it stands for none, or else "
                f"{arg('missing', '', repr(''))}.",
            )
    return cells.set(cells.is_in(["", *marks]), None)


def _are_literals(cells: pl.Series) -> bool:
    """Whether most are written as `['a', "b"]` or `{a,b}`."""
    return 2 * cells.str.contains(_LITERAL).sum() > cells.count()


def _items(grid: Grid, name: str, mark: str | None, missing: Collection[str]) -> pl.Series:
    cells = list_cells(grid, name, missing)
    item = pl.element().str.strip_chars()
    if mark is None and _are_literals(cells):
        items = cells.str.replace(_LITERAL, "${1}${2}").str.extract_all(_LITERAL_ITEM)
        bare = item.str.slice(1).str.head(-1).str.replace_all(r"""\\(["'\\])""", "$1")
        item = pl.when(item.str.contains(r"""(?s)^(".*"|'.*')$""")).then(bare).otherwise(item)
    else:
        mark = mark or _mark(grid, name, cells)
        items = cells.str.split(mark)
        note(grid.file, f"column {name!r} split at {mark!r}")
    items = items.list.eval(item).list.filter(~pl.element().is_in(["", *missing]))
    return pl.select(pl.when(items.list.len() > 0).then(items)).to_series().alias(name)


def _mark(grid: Grid, name: str, cells: pl.Series) -> str:
    """The first mark that is used. Commas are common within items, but semicolons are not."""
    used = {mark: cells.str.contains(mark, literal=True) for mark in _MARKS}
    if used["|"].any() and (row := first(used[";"] & ~used["|"])) is not None:
        raise InputError(
            f"{grid.place(row, name)}: {cells[row]!r} has a semicolon where other lists have '|'.",
            f"Use one mark throughout, or pass {arg('split', name + '=|', repr(name + '=|'))} if "
            "it is one item.",
        )
    return next((mark for mark in _MARKS if used[mark].any()), _MARKS[0])


def _warn_of_lists(grid: Grid, name: str) -> None:
    if (row := first(grid.cells[name].str.contains(r"[|;]|^\[.*\]$"))) is not None:
        log.warning(
            "%s: %r is read as one node. If it lists several, pass %s.",
            grid.place(row, name),
            grid.cells[row, name],
            arg("split", name, repr(name) if re.search(r"\W", name) else name),
        )
