"""`--every`: a command's method, run on each window of time."""

import logging
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from netcd.cli.display import Show
from netcd.cli.options import given
from netcd.cli.output import Output
from netcd.cli.tables import TERMINAL_ROWS
from netcd.core.windowing import Windowing, require_time
from netcd.errors import UsageError
from netcd.results import Profile, Result, Windowed

log = logging.getLogger(__name__)

_OF_ONE_RESULT = ("write", "loadings", "denoised", "save_model", "layout")
_FIGURES = ("nodes", "distinct_edges", "density", "mean_degree", "mean_clustering", "components")
_LEAST_ROWS = 3


def requested_windows(values: Mapping[str, Any]) -> Windowing | None:
    """Checked before any work is done."""
    windowing = Windowing(**given(Windowing, values))
    if windowing.every is None:
        return None
    require_time(values["time"])
    for name in _OF_ONE_RESULT:
        if values.get(name):
            raise UsageError(
                f"--{name.replace('_', '-')} is for one result, and --every gives one for each "
                "window.",
                "Save the rows with -o, or choose one window with --since and --until.",
            )
    return windowing


def showing_windows(values: Mapping[str, Any]) -> Show:
    """`--top` counts in each window. Without it, a terminal gets the first few rows of each."""
    output = Output.chosen(values)

    def show(result: Result, summary: Mapping[str, Any]) -> None:
        assert isinstance(result, Windowed)
        top = output.top
        if output.on_terminal and top is None:
            top = max(_LEAST_ROWS, TERMINAL_ROWS // result.details["windows"])
        rows = result.frame if top is None else result.top(top)
        if output.on_terminal and result.shape is Profile and "density" in rows.columns:
            rows = rows.select(c for c in rows.columns if c in ("window", "group", *_FIGURES))
        run = result.run.to_dict() if result.run else None
        replace(output, top=rows.height).show(rows, summary, run)
        if output.on_terminal and output.top is None and rows.height < len(result):
            log.info(
                "These are the first %d rows of each window: use --top, -o FILE or a pipe.", top
            )

    return show
