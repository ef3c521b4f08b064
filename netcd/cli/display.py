"""How a method's result is shown. A family with needs of its own has a subclass."""

from collections.abc import Callable, Mapping
from operator import attrgetter
from typing import Any

import click
import polars as pl

from netcd.cli.options import flag
from netcd.cli.output import Output, output_options
from netcd.results import CentredPartition, Dendrogram, Hierarchy, Result
from netcd.results.ranking import Rankable, Unit

Show = Callable[[Result, Mapping[str, Any]], None]
"""Prints or saves a result, given its summary."""

UNITS: dict[str, Unit] = {"ranks": "rank", "percentiles": "percentile"}


class Display:
    """By default, a result is shown as its rows."""

    example = "--top 10"

    def options(self) -> list[click.Parameter]:
        return output_options()

    def chosen(self, values: Mapping[str, Any]) -> Show:
        """Checked before any work is done."""
        output = Output.chosen(values)
        if output.on_terminal:
            return lambda result, summary: self.print(result, summary, output)
        return lambda result, summary: output.show(
            result.to_frame(), summary, result.run.to_dict() if result.run else None
        )

    def print(self, result: Result, summary: Mapping[str, Any], output: Output) -> None:
        """For a reader at a terminal. Files, pipes and JSON always get the whole rows."""
        output.show(result.to_frame(), summary)

    def rows(self, values: Mapping[str, Any]) -> Callable[[Result], pl.DataFrame]:
        """The rows to keep of one window's result."""
        return lambda result: result.to_frame()

    def picking(self, values: Mapping[str, Any]) -> Callable[[Result], Result]:
        """From what a method returns to what is shown and written. Checked before any work."""
        unit = unit_of(values)

        def pick(result: Result) -> Result:
            if not isinstance(result, Rankable) or unit == "score":
                return result
            return result.ranks() if unit == "rank" else result.percentiles()

        return pick


class TableDisplay(Display):
    """A result that has a second table, which a flag of the table's name asks for."""

    def __init__(self, table: str, text: str, *, on_terminal: bool = False) -> None:
        """With `on_terminal`, a terminal gets that table unasked."""
        self._table, self._text, self._on_terminal = table, text, on_terminal
        self.example = f"--{table} -o {table}.csv"

    def options(self) -> list[click.Parameter]:
        return [*super().options(), flag(f"--{self._table}", self._text)]

    def chosen(self, values: Mapping[str, Any]) -> Show:
        output = Output.chosen(values)
        if not (values[self._table] or (self._on_terminal and output.on_terminal)):
            return super().chosen(values)
        return lambda result, summary: output.show(
            getattr(result, self._table), summary, result.run.to_dict() if result.run else None
        )

    def rows(self, values: Mapping[str, Any]) -> Callable[[Result], pl.DataFrame]:
        return attrgetter(self._table) if values[self._table] else super().rows(values)


SECOND_TABLES: dict[type, Display] = {
    CentredPartition: TableDisplay("centres", "Give a row for each community, with its mean."),
    Dendrogram: TableDisplay("merges", "Give the tree: a row for each merge."),
    Hierarchy: TableDisplay(
        "communities",
        "Give a row for each community, with its size, members and traits.",
        on_terminal=True,
    ),
}


def unit_of(values: Mapping[str, Any]) -> Unit:
    return UNITS.get(values.get("places", ""), "score")
