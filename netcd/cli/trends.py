"""`--trend`: a comparison of the windows, shown in place of their rows."""

from collections.abc import Mapping
from typing import Any

import click

from netcd.cli.display import Display, Show
from netcd.cli.options import options_of
from netcd.cli.write import picked_shape, writes
from netcd.core.windowing import Windowing
from netcd.features.trends import Comparing, check_trend, compared
from netcd.results import Result, Windowed


def window_options() -> list[click.Parameter]:
    return [*options_of(Windowing), *options_of(Comparing)]


def requested_trend(shape: type, values: Mapping[str, Any]) -> Show | None:
    """Checked before any work is done."""
    if not (trend := values.get("trend")):
        return None
    windowed = values["every"] is not None
    check_trend(trend, picked_shape(shape, values), windowed=windowed, writes=writes(values))
    show_table = Display().chosen(values)

    def show(result: Result, _summary: Mapping[str, Any]) -> None:
        assert isinstance(result, Windowed)
        table = compared(result, trend)
        show_table(table, table.summary)

    return show
