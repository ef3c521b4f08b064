"""Paths and distances."""

import numpy as np

from netcd.report.blocks import Chart
from netcd.report.charts import specs
from netcd.report.charts.specs import Charts
from netcd.results.base import display_names
from netcd.results.paths import Distances, Paths

_MOST_LINES, _MOST_BARS = 8, 40


def of_paths(result: Paths) -> Charts:
    """A bar for each node of a short path. A long one, or several, are lines."""
    column = result.columns[0] if result.columns else result.to_frame()["distance"]
    title, values, paths = specs.caption(column.name), column.to_numpy(), result.rows
    if len(paths) == 1 and len(values) <= specs.settings().bars:
        names = display_names(result.network, result.positions).to_list()
        spec = specs.ranking(names, values, (title, "Node"))
        reading = "Each bar is one node of the path, from its start down."
    else:
        traces = [
            specs.line(f"Path {i + 1}", result.steps[rows], values[rows], specs.stroke(i))
            for i, rows in enumerate(paths[:_MOST_LINES])
        ]
        x = specs.count_axis("Step", result.steps.max())
        y = specs.axis(specs.part(title, len(traces), len(paths)))
        spec = specs.lines(traces, x, y) if paths[1:] else specs.figure(traces, x, y)
        reading = "Each line follows one path from its start."
    yield "steps", Chart(f"{title} along the way", reading, spec)


def of_distances(result: Distances) -> Charts:
    values = result.values[np.isfinite(result.values)]
    title = specs.part("Nodes", len(values), len(result.values))
    if result.network.weighted or values.max() > _MOST_BARS:
        steps, counts = np.unique(values, return_counts=True)
        trace = specs.line("Nodes", steps, counts.cumsum(), specs.stroke(0))
        x, y = specs.axis("Within this distance"), specs.count_axis(title, len(values))
        reading = "The line counts the nodes within each distance of a start."
    else:
        counts = np.bincount(values.astype(np.int64))
        trace = specs.bars(np.arange(len(counts)), counts)
        x, y = specs.count_axis("Distance", len(counts)), specs.count_axis(title, counts.max())
        reading = "Each bar counts the nodes at that distance from the nearest start."
    spec = specs.figure([trace], x, y, showlegend=False)
    yield "distribution", Chart("Nodes by distance", reading, spec)
