"""How a method's result is shown. A family with needs of its own has a subclass."""

from collections.abc import Callable, Mapping
from operator import attrgetter
from typing import Any

import click
import polars as pl

from netcd.cli.options import flag
from netcd.cli.output import Output, output_options
from netcd.results import Hierarchy, Result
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


class HierarchyDisplay(Display):
    """A terminal gets a row for each community. Elsewhere, that is on request."""

    example = "--communities -o communities.csv"

    def options(self) -> list[click.Parameter]:
        text = "Give a row for each community, with its size, members and traits."
        return [*super().options(), flag("--communities", text)]

    def chosen(self, values: Mapping[str, Any]) -> Show:
        output = Output.chosen(values)
        if not (output.on_terminal or values["communities"]):
            return super().chosen(values)

        def show(result: Result, summary: Mapping[str, Any]) -> None:
            assert isinstance(result, Hierarchy)
            output.show(result.communities, summary, result.run.to_dict() if result.run else None)

        return show

    def rows(self, values: Mapping[str, Any]) -> Callable[[Result], pl.DataFrame]:
        return attrgetter("communities") if values["communities"] else super().rows(values)


def unit_of(values: Mapping[str, Any]) -> Unit:
    return UNITS.get(values.get("places", ""), "score")
