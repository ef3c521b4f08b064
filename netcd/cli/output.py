"""Rows on stdout or in a file: a table on a terminal, CSV in a pipe, JSON on request."""

import logging
import math
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

import click
import polars as pl

from netcd.cli.options import flag
from netcd.cli.terminal import printable
from netcd.exporting.rows import SUFFIXES as SUFFIXES
from netcd.exporting.rows import check_path as check_path
from netcd.exporting.rows import flat, save_rows
from netcd.exporting.rows import to_json as to_json

log = logging.getLogger(__name__)

_TERMINAL_ROWS = 20
TERMINAL_COLUMNS = 12


def output_options() -> list[click.Parameter]:
    return [
        click.Option(
            ["--top"],
            type=click.IntRange(min=0),
            metavar="N",
            help=f"Show the first N rows ({_TERMINAL_ROWS} on a terminal). A write stores all.",
        ),
        click.Option(
            ["-o", "--output"],
            type=click.Path(dir_okay=False, writable=True, path_type=Path),
            help=f"Save the rows, as the extension says: {', '.join(SUFFIXES)}.",
        ),
        flag("--json", "Print one JSON object with run, summary and rows.", to="as_json"),
    ]


@dataclass(frozen=True)
class Output:
    top: int | None = None
    path: Path | None = None
    as_json: bool = False

    @classmethod
    def chosen(cls, values: Mapping[str, Any]) -> "Output":
        """Checked before any work is done."""
        if path := values["output"]:
            check_path(path, "--output")
        return cls(values["top"], path, values["as_json"])

    def show(
        self,
        frame: pl.DataFrame,
        summary: Mapping[str, Any],
        run: Mapping[str, Any] | None = None,
        rows: Sequence[Mapping[str, Any]] | None = None,
        decimals: int | None = None,
    ) -> None:
        """`rows`, if given, are the frame's with their nested values intact, for JSON.

        `decimals` is for a terminal, where by default a column's size decides.
        """
        shown = frame if self.top is None else frame.head(self.top)

        def document() -> str:
            listed = shown.to_dicts() if rows is None else rows[: self.top]
            return to_json({"run": run, "summary": summary, "rows": listed})

        if self.path:
            save_rows(shown, self.path, document)
        if self.as_json:
            click.echo(document().encode())
        elif self.path or not frame.width:
            return
        elif sys.stdout.isatty():
            print_table(frame, _TERMINAL_ROWS if self.top is None else self.top, decimals)
        else:
            click.echo(flat(shown).write_csv().encode(), nl=False)


def print_table(frame: pl.DataFrame, limit: int, decimals: int | None = None) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    names = frame.columns[:TERMINAL_COLUMNS]
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for name in names:
        numeric = frame[name].dtype.is_numeric()
        table.add_column(
            Text(printable(name)), justify="right" if numeric else "left", overflow="fold"
        )
    cells = [_cells(frame[name].head(limit), decimals) for name in names]
    for row in zip(*cells, strict=True):
        table.add_row(*(Text(printable(cell)) for cell in row))
    Console().print(table)
    hidden = {"rows": frame.height - limit, "columns": frame.width - len(names)}
    if more := [f"{count:,} more {unit}" for unit, count in hidden.items() if count > 0]:
        log.info("%s: use --top, -o FILE or a pipe.", " and ".join(more))


def _cells(column: pl.Series, decimals: int | None) -> list[str]:
    if not column.dtype.is_float():
        return list(map(_cell, column.to_list()))
    # One number of decimals for the column, so that the points line up.
    largest = max((abs(value) for value in column if value), default=1)
    magnitude = math.floor(math.log10(largest))
    style = f",.{decimals or max(1, min(5 - magnitude, 9))}f" if -6 < magnitude < 12 else ".4e"
    return ["" if value is None else format(value, style) for value in column]


def _cell(value: Any) -> str:
    if isinstance(value, list):
        more = [f"... {len(value):,} in all"] if len(value) > TERMINAL_COLUMNS else []
        return ", ".join([*map(_cell, value[:TERMINAL_COLUMNS]), *more])
    if isinstance(value, datetime):
        return value.isoformat(" ", "seconds")
    return "" if value is None else f"{value:.6g}" if isinstance(value, float) else str(value)
