"""Where a path leads, and how far nodes lie."""

import numpy as np

from netcd.core.plurals import counted
from netcd.report.cells import figure
from netcd.report.wording import nodes_named
from netcd.results.paths import Distances, Paths


def of_paths(result: Paths) -> str:
    paths = result.rows
    last = paths[0][-1]
    start, end = (nodes_named(result.network, result.positions[[row]]) for row in (0, last))
    which = f"the first of {len(paths):,} paths" if paths[1:] else "the path"
    text = f"{which} leads from {start} to {end} in {counted(int(result.steps[last]), 'step')}"
    if result.values[last] != result.steps[last]:
        text += f", over a distance of {figure(result.values[last])}"
    return text


def of_distances(result: Distances) -> str:
    others = result.values[result.values > 0]
    reached = others[np.isfinite(others)]
    if not len(reached):
        return "no other node is in reach"
    return (
        f"the paths reach {len(reached):,} of {counted(len(others), 'other node')}, at a median "
        f"distance of {figure(np.median(reached))} and at most {figure(reached.max())}"
    )
