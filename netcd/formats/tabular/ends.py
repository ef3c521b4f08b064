"""Which two columns of a table hold the ends of its edges, by their names and their values."""

import math
import re
import shlex
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, pairwise

import polars as pl

from netcd.errors import InputError
from netcd.formats.options import Reading
from netcd.formats.tabular import names
from netcd.formats.tabular.column_types import MISSING
from netcd.formats.tabular.grid import Grid
from netcd.mentions import arg

_FIRST_ROWS, _SPREAD_ROWS = 500, 2_500
_MOST_COLUMNS = 12
_FEWEST_ROWS = 4  # In fewer, numbers meet by chance.
_MANY_ROWS = 30
_SCALE = 10  # Ratings and most small weights go no higher.
_CHANCE_LOOPS = 4  # Where chance would give so many, to have none is evidence.
_NUMBER = r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?"
_DATE = r"\d{1,4}[-/]\d\d?[-/]\d{1,4}([ T].*)?|\d\d?\.\d\d?\.\d{4}( .*)?|\d\d?:\d\d(:[\d.]+)?"


@dataclass(frozen=True, eq=False)
class _Column:
    """A sample of a column. `heading` is its name, if the file or the user gave it one."""

    name: str
    heading: str
    cells: list[str]

    @cached_property
    def counts(self) -> Counter[str]:
        counts = Counter(self.cells)
        return Counter({cell: n for cell, n in counts.items() if cell.casefold() not in MISSING})

    def all_like(self, pattern: str) -> bool:
        return bool(self.counts) and all(map(re.compile(pattern).fullmatch, self.counts))

    @cached_property
    def whole(self) -> bool:
        return self.all_like(r"-?\d{1,18}(\.0)?")

    @cached_property
    def numbers(self) -> list[int]:
        held = (cell for cell in self.cells if cell in self.counts)
        return [int(cell.removesuffix(".0")) for cell in held] if self.whole else []

    @cached_property
    def may_hold_ids(self) -> bool:
        """Not times, measures, truth values, punctuation, or the row names of a data frame."""
        fractions = not self.whole and self.all_like(_NUMBER) and not self.all_like(r"\d+")
        other = self.all_like(rf"(?i){_DATE}|true|false|[|<=>:-]+")
        return not (fractions or other or names.names_no_node(self.heading))

    @property
    def unique(self) -> bool:
        return len(self.counts) == len(self.cells)

    @property
    def rises(self) -> bool:
        return (
            self.whole and len(self.counts) > 2 and all(a <= b for a, b in pairwise(self.numbers))
        )

    @property
    def is_scale(self) -> bool:
        return self.whole and max(map(abs, self.numbers)) <= _SCALE


_Pair = tuple[_Column, _Column]


def end_columns(grid: Grid, reading: Reading) -> tuple[str, str]:
    """The source and the target: as the user says, or else as the evidence does."""
    columns = grid.cells.columns
    if len(columns) < 2:
        raise InputError(
            f"{grid.file} has one column, but edges need a source and a target.",
            f"Name the separator with {arg('separator')}, or pass a list of nodes with "
            f"{arg('nodes')}.",
        )
    source = None if reading.source is None else grid.column(reading.source, arg("source"))
    target = None if reading.target is None else grid.column(reading.target, arg("target"))
    if source is not None and source == target:
        raise InputError(
            f"{arg('source')} and {arg('target')} both mean column {source!r} of {grid.file}."
        )
    if source and target:
        return source, target
    readings = _readings(grid)
    if given := source or target:
        partners = [name for pair in readings if given in pair for name in pair]
        other = next(name for name in (*partners, *readings[0]) if name != given)
        return source or other, target or other
    if len(readings) > 1:
        options = [
            f"{arg('source', a, option(grid, a))} {arg('target', b, option(grid, b))}"
            for a, b in readings
        ]
        if names.lists_neighbours(columns):
            options.append(arg("format", "adjlist"))
        raise undecided(grid, "which columns hold the ends of its edges", options)
    return readings[0]


def sample(cells: pl.Series) -> pl.Series:
    """The first rows, and others from all over, since the top of a sorted file misleads."""
    rest = cells[_FIRST_ROWS:]
    return pl.concat([cells.head(_FIRST_ROWS), rest.gather_every(len(rest) // _SPREAD_ROWS + 1)])


def option(grid: Grid, column: str) -> str:
    """How to name a column on the command line."""
    return shlex.quote(column) if grid.named else str(grid.cells.columns.index(column) + 1)


def undecided(grid: Grid, question: str, options: Sequence[str]) -> InputError:
    """A refusal that shows the first rows, and the options for each way to read them."""
    top = grid.cells[:3, :_MOST_COLUMNS]
    rows = [top.columns] * grid.named + [list(row) for row in top.rows()]
    shown = "; ".join(repr(", ".join(cell[:30] for cell in row)) for row in rows)
    return InputError(
        f"{grid.file} does not show {question}. It begins: {shown}.",
        f"Pass {', or '.join(options)}.",
    )


def _readings(grid: Grid) -> list[tuple[str, str]]:
    """The pairs of columns that may be the ends: one, if the evidence decides."""
    headings = grid.cells.columns
    at = names.names_ends(headings)
    named = (headings[at[0]], headings[at[1]]) if at else None
    if len(headings) == 2 or names.konect_kind(grid.comments):
        return [named or (headings[0], headings[1])]
    if named and names.bare(named[0]) in ("source", "src"):
        return [named]
    columns = [
        _Column(name, name if grid.named else "", sample(grid.cells[name]).to_list())
        for position, name in enumerate(headings)
        if position < _MOST_COLUMNS or names.names_role(name)
    ]
    ids = [column for column in columns if column.may_hold_ids]
    if len(ids) > 1:
        pairs = _by_names(ids) or _by_values(ids)
    elif named:
        return [named]
    else:  # Ids may look like measures, as 1001.0042 does, but then both ends do.
        one, other = columns[:2]
        alike = _overlap((one, other)) or one.may_hold_ids == other.may_hold_ids
        pairs = [(one, other)] if alike else list(combinations(columns[:3], 2))
    return [(one.name, other.name) for one, other in pairs]


def _by_names(ids: list[_Column]) -> list[_Pair]:
    """Columns named for the two ends, unless they hold flags or a period."""
    if (at := names.names_ends([column.heading for column in ids])) is None:
        return []
    pair = ids[at[0]], ids[at[1]]
    rest = [column for column in ids if column not in pair]
    role = names.bare(pair[0].heading)
    plain = names.is_role(role) and role != "start"
    if len(rest) < 2 or (plain and max(at) < 2):
        return [pair]
    flags = not plain and all(column.all_like("[01]") for column in pair)
    years = all(column.all_like(r"(1[5-9]|20)\d\d") for column in pair)
    if flags or (years and role in ("from", "start")):
        return _by_names(rest) or _by_values(rest)
    if not plain and (min(at) > 1 or role == "start"):
        other = _twins(rest) or (rest[0], rest[1])
        earlier = ids.index(other[1]) < min(at)
        if (earlier or (role == "start" and pair[0].whole)) and _overlap(other) >= 0.3:
            return [pair, other]
    return [pair]


def _by_values(ids: list[_Column]) -> list[_Pair]:
    """The first two columns, unless one tells of the row, and two others share their ids."""
    lead = ids[0], ids[1]
    if len(ids) == 2 or names.are_twins(lead[0].heading, lead[1].heading):
        return [lead]
    following = ids[1], ids[2]
    if names.lists_neighbours([column.heading for column in ids]):
        return [lead, following]
    if all(names.names_thing(column.heading) for column in lead):
        return [lead]
    twins = _twins(ids)
    numbered = ids[0].unique and names.names_key(ids[0].heading)
    if numbered and names.names_superior(ids[1].heading):
        return [lead]
    plain_id = numbered and names.bare(ids[0].heading) == ""
    unreferred = not any(_overlap((ids[0], column)) for column in ids[1:])
    if plain_id and unreferred and (_overlap(following) or not ids[1].unique):
        return _by_values(ids[1:])
    things = all(names.names_thing(column.heading) for column in following)
    if twins == following or (numbered and things):
        return [following] if ids[0].unique or not _overlap(lead) else [following, lead]
    rivals = [pair for pair in combinations(ids, 2) if _is_rival(pair, lead)]
    if rivals:
        best = max(map(_overlap, rivals))
        rival = twins if twins in rivals else next(p for p in rivals if _overlap(p) > best * 0.8)
        assert rival is not None
        if (verdict := _contest(lead, rival)) != [lead]:
            return verdict
    if plain_id or (numbered and _overlap(following)):
        return [following, lead]
    weighted = ids[2].is_scale or (ids[2].whole and ids[0].unique)
    if _counts_rows_or_seconds(ids[0]) and not _overlap(lead) and not weighted:
        return [following, lead]
    return [lead, *(pair for pair in (following, (ids[0], ids[2])) if _fits_too(pair, lead))]


def _fits_too(pair: _Pair, lead: _Pair) -> bool:
    """Whether, without a header, a pair with the third column looks as much like edges.

    Small numbers meet by chance, so nothing here decides for it.
    """
    third = pair[1]
    if third.heading or not (third.whole and all(column.whole for column in lead)):
        return False
    if len(third.counts) < 2 or min(third.numbers) < 0 or _loops(pair):
        return False
    if third.is_scale and not pair[0].is_scale:
        return False
    if _lists_each_pair_once(lead):
        return False
    if _loops(lead):
        few = len(third.cells) < _MANY_ROWS and (third.is_scale or _overlap(pair) > 0)
        return few or 2 * _overlap(pair) > _overlap(lead)
    if pair[0] is lead[0]:
        return False
    # Times and row numbers stand first, and are sorted.
    in_order = lead[0].numbers == sorted(lead[0].numbers)
    return _overlap(pair) > _overlap(lead) * (0.5 if in_order else 1)


def _lists_each_pair_once(pair: _Pair) -> bool:
    """Whether two columns are as an undirected network is written, with the lower id first."""
    rows = list(zip(pair[0].numbers, pair[1].numbers, strict=False))
    once = len(set(rows)) == len(rows) and all(a <= b for a, b in rows)
    joined = _overlap(pair) >= 0.3 or len(pair[0].counts) == 1  # or a star
    # Row numbers may be the lower too, and time steps meet ids in loops.
    return once and joined and not pair[0].unique and 4 * _loops(pair) <= len(rows)


def _is_rival(pair: _Pair, lead: _Pair) -> bool:
    """Whether two columns share their values far more than the first two do."""
    # Row numbers meet any ids that count from 0 or 1.
    margin = 1 if _counts_rows_or_seconds(lead[0]) else 1.9
    if _overlap(pair) <= max(margin * _overlap(lead), 0.01):
        return False
    if pair[0].whole and len(pair[0].cells) < _FEWEST_ROWS:
        return False
    if _overlap(lead) and not lead[0].whole:  # Words are not equal by chance.
        return False
    # The classes of both ends share their values too, but have fewer.
    classes = pair[0] not in lead and _size(pair) < min(len(column.counts) for column in lead)
    return not classes and _size(pair) > 2 and 2 * _loops(pair) < len(pair[0].cells)


def _contest(lead: _Pair, rival: _Pair) -> list[_Pair]:
    """The rival wins if what it leaves out is a row's id, a time, or the name of a relation."""
    left = [column for column in lead if column not in rival]
    size, overlap = _size(rival), _overlap(rival)

    def is_relation(column: _Column) -> bool:
        between = rival[0] is lead[0] and not column.whole
        return not column.unique and len(column.counts) * (1 if between else 4) <= size

    explained = all(c.rises or (c.unique and not _overlap(lead)) or is_relation(c) for c in left)
    if not rival[0].whole:
        return [rival] if explained and len(left) == 1 else [rival, lead]
    # Numbers also meet by chance, as a weight meets an id. Ends seldom meet within one row.
    chance = sum(n * rival[1].counts[cell] for cell, n in rival[0].counts.items())
    apart = not _loops(rival)
    sure = apart and chance >= _CHANCE_LOOPS * len(rival[0].cells)
    clock = all(c.rises and len(c.counts) >= 2 * size for c in left)
    scale, foreign = rival[1].is_scale, not _overlap(lead)
    if overlap >= 0.3 and apart and explained:
        rows = len(left[0].cells)
        plain = overlap >= 0.6 and foreign and rows > 2 * _FEWEST_ROWS
        plain |= overlap >= 0.4 and overlap > 4 * _overlap(lead) and rows >= _MANY_ROWS
        if sure or (plain and not scale) or (clock and (foreign or not left[0].unique)):
            return [rival]
        # A clock ticks in even steps, and row numbers in steps of one.
        ticks = math.gcd(*(n - left[0].numbers[0] for n in left[0].numbers)) > 2
        if clock or ticks or (foreign and not scale) or _counts_rows_or_seconds(left[0]):
            return [rival, lead]
    if scale:
        return [rival, lead] if sure and overlap >= 0.5 else [lead]
    alike = min(len(column.counts) for column in rival) * 2 > max(len(c.counts) for c in rival)
    strong = overlap >= 0.5 or (explained and alike and overlap > 10 * _overlap(lead))
    return [rival, lead] if strong and _overlap(lead) < 0.2 else [lead]


def _counts_rows_or_seconds(column: _Column) -> bool:
    if len(column.cells) < _FEWEST_ROWS or not column.rises or column.heading:
        return False
    top = column.numbers[:_FIRST_ROWS]
    counts = top[0] in (0, 1) and top == list(range(top[0], top[0] + len(top)))
    return counts or column.all_like(r"1\d{9}(\d{3})?")


def _twins(ids: list[_Column]) -> _Pair | None:
    pairs = combinations(ids, 2)
    return next((pair for pair in pairs if names.are_twins(pair[0].heading, pair[1].heading)), None)


def _size(pair: _Pair) -> int:
    return len(pair[0].counts.keys() | pair[1].counts.keys())


def _overlap(pair: _Pair) -> float:
    """The share of two columns' values that both have."""
    shared = len(pair[0].counts.keys() & pair[1].counts.keys())
    return shared and shared / (len(pair[0].counts) + len(pair[1].counts) - shared)


def _loops(pair: _Pair) -> int:
    cells = zip(pair[0].cells, pair[1].cells, strict=True)
    return sum(one == other and one in pair[0].counts for one, other in cells)
