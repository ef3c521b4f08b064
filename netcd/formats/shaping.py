"""Columns that are more than a property: lists in cells, rows to collect, links to other nodes."""

import logging
import re
from collections.abc import Collection
from dataclasses import dataclass

import polars as pl

from netcd.errors import InputError, UsageError, suggest
from netcd.formats.notation import Relation, link_in, split_in
from netcd.formats.reading import Reading
from netcd.formats.tabular.grid import Grid, first
from netcd.formats.tabular.names import words
from netcd.tables import SOURCE, TARGET, EdgeTable

log = logging.getLogger(__name__)

_MARKS = ("|", ";", ",")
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
                "Give the rows one of those labels, with --label or --nodes LABEL=FILE.",
            )
        if kind.source_label != label:
            pairs = pairs.select(pairs[TARGET].alias(SOURCE), pairs[SOURCE].alias(TARGET))
        directed = False if kind.undirected else directed
        return EdgeTable(kind.type, kind.source_label, kind.target_label, pairs, directed)


class Shaping:
    """`link`, `split` and `collect` over several tables, some of which must have each column."""

    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._links = [link_in(text) for text in reading.link]
        self._splits = [split_in(text) for text in reading.split]
        self._unmet = dict.fromkeys(
            [("--link", column) for column, _ in self._links]
            + [("--split", column) for column, _ in self._splits]
            + [("--collect", column) for column in reading.collect]
        )
        self.wanted = bool(self._unmet or reading.missing)
        self._seen: list[Grid] = []

    def lists(self, grid: Grid) -> dict[str, pl.Series]:
        """The columns to split, as lists of text. A cell without items is absent."""
        self._seen.append(grid)
        return {
            name: _items(grid.cells[name], mark, self._reading.missing)
            for wanted, mark in self._splits
            if (name := self._find(grid, wanted, "--split"))
        }

    def collected(self, grid: Grid) -> list[str]:
        found = (self._find(grid, wanted, "--collect") for wanted in self._reading.collect)
        return [name for name in found if name]

    def links(self, grid: Grid, keys: pl.Series, lists: dict[str, pl.Series]) -> list[Link]:
        links = []
        for wanted, kind in self._links:
            if name := self._find(grid, wanted, "--link"):
                values = lists.get(name, grid.cells[name])
                if name not in lists and isinstance(grid.types.get(name), pl.List):
                    values = _items(values, None, self._reading.missing)
                elif name not in lists:
                    _warn_of_lists(grid, name)
                links.append(Link(name, kind, self.pairs(keys, values)))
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
        for flag, wanted in self._unmet:
            files = ", ".join(dict.fromkeys(grid.file for grid in self._seen))
            names = {name for grid in self._seen for name in grid.cells.columns}
            if wanted in names or not names:
                kind = "table" if flag == "--split" else "node table"
                raise InputError(f"No {kind} has a column {wanted!r} for {flag}.")
            raise InputError(
                f"There is no column {wanted!r} for {flag} in {files}.", suggest(wanted, names)
            )

    def _find(self, grid: Grid, wanted: str, flag: str) -> str | None:
        try:
            name = grid.column(wanted, flag)
        except InputError:
            return None
        self._unmet.pop((flag, wanted), None)
        return name


def _items(cells: pl.Series, mark: str | None, missing: Collection[str]) -> pl.Series:
    # Polars would take a name such as * for a pattern.
    name, cells = cells.name, cells.alias("cells")
    item = pl.element().str.strip_chars()
    if mark is None and cells.str.contains(r"(?s)^(\[.*\])?$").all():  # as in ['a', "b"]
        items = cells.str.slice(1).str.head(-1).str.extract_all(_LITERAL_ITEM)
        bare = item.str.slice(1).str.head(-1).str.replace_all(r"""\\(["'\\])""", "$1")
        item = pl.when(item.str.contains(r"""(?s)^(".*"|'.*')$""")).then(bare).otherwise(item)
    else:
        used = (m for m in _MARKS if cells.str.contains(m, literal=True).any())
        mark = mark or next(used, _MARKS[0])
        items = cells.set(cells.is_in([*missing, ""]), None).str.split(mark)
        log.info("Column %r is split at %r.", name, mark)
    items = items.list.eval(item).list.filter(~pl.element().is_in(["", *missing]))
    return pl.select(pl.when(items.list.len() > 0).then(items)).to_series().alias(name)


def _warn_of_lists(grid: Grid, name: str) -> None:
    if (row := first(grid.cells[name].str.contains(r"[|;]|^\[.*\]$"))) is not None:
        log.warning(
            "%s: %r is read as one node. If it lists several, pass --split %s.",
            grid.place(row, name),
            grid.cells[row, name],
            repr(name) if re.search(r"\W", name) else name,
        )
