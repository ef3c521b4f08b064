"""How tracked communities are shown: their members, or their events."""

from collections.abc import Mapping
from typing import Any

import click

from netcd.cli.display import Display, Show
from netcd.cli.options import flag
from netcd.cli.output import Output
from netcd.cli.windows import showing_windows
from netcd.results import Result, Tracking


class TrackingDisplay(Display):
    example = "--events"

    def options(self) -> list[click.Parameter]:
        text = "Give a row for each birth, death, merge, split, return and change of size."
        return [*super().options(), flag("--events", text)]

    def chosen(self, values: Mapping[str, Any]) -> Show:
        if not values["events"]:
            return showing_windows(values)
        output = Output.chosen(values)

        def show(result: Result, summary: Mapping[str, Any]) -> None:
            assert isinstance(result, Tracking)
            output.show(result.events, summary, result.run.to_dict() if result.run else None)

        return show
