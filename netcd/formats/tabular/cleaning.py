"""Rows that cannot be read as they are: those without an id, and those that repeat one."""

from collections.abc import Sequence

import polars as pl

from netcd.core.plurals import counted
from netcd.errors import InputError
from netcd.formats.inferred import left_out
from netcd.formats.options import Reading
from netcd.formats.tabular.grid import Grid, first
from netcd.mentions import arg

NULLS = ["", r"\N", "NULL", "null", "#N/A", "<NA>"]
NULLS_AMONG_NUMBERS = ["NA", "N/A", "n/a", "NaN", "nan", "None"]


def are_absent(ids: pl.Series, reading: Reading) -> pl.Series:
    """Which cells stand for no node. The user's `missing` replaces the usual marks."""
    if reading.missing:
        return ids.is_in(["", *reading.missing])
    if len(ids) and str(ids.min()) >= "0" and str(ids.max()) < ":":  # All start with a digit.
        return pl.repeat(False, len(ids), eager=True)
    absent, doubtful = ids.is_in(NULLS), ids.is_in(NULLS_AMONG_NUMBERS)
    if doubtful.any():
        others = ids.filter(~absent & ~doubtful)
        if len(others) > 2 and others.str.contains(r"^-?(0|[1-9]\d*)(\.0)?$").all():
            return absent | doubtful
    return absent


def with_ids(grid: Grid, columns: Sequence[str], reading: Reading) -> Grid:
    """The rows that have an id in each column. Others are refused, unless the user skips them."""
    for column in columns:
        ids = grid.cells[column]
        absent = are_absent(ids, reading)
        if (row := first(absent)) is None:
            continue
        refused = None if reading.skip_blank else first(absent & ~ids.is_in(reading.missing))
        if refused is not None:
            text = ids[refused]
            raise InputError(
                f"{grid.place(refused, column)}: the id is "
                f"{f'{text}, which stands for none' if text else 'blank'}.",
                f"Pass {arg('skip_blank', True)} to leave out such rows (there are "
                f"{absent.sum():,}), "
                + (
                    f"or {arg('missing', '', repr(''))} if it is a real id."
                    if text
                    else "or fill it in."
                )
                + f" Choose other columns with {arg('source')}, {arg('target')} or {arg('id')}.",
            )
        _report(grid, absent, f"with a missing id in {column!r}", row)
        grid = grid.rows((~absent).arg_true())
    return grid


def first_rows(grid: Grid, key: str) -> Grid:
    """The first row of each id."""
    again = ~grid.cells[key].is_first_distinct()
    if (row := first(again)) is not None:
        _report(grid, again, "with a repeated id", row)
    return grid.rows((~again).arg_true())


def _report(grid: Grid, gone: pl.Series, why: str, row: int) -> None:
    count = counted(int(gone.sum()), "row")
    left_out(grid.file, f"{count} {why}, from {grid.unit} {grid.lines[row]}")
