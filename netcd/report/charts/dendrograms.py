"""A tree of merges as a dendrogram."""

from collections.abc import Sequence

import numpy as np

from netcd.core.network import Array
from netcd.core.palette import PALETTE
from netcd.report.blocks import Chart
from netcd.report.charts import specs

_MOST_LEAVES = 40
_ROW_HEIGHT = 16


def dendrogram(
    linkage: Array,
    names: Sequence[object],
    *,
    title: str = "Dendrogram",
    height: str = "Distance",
    leaves: str = "Nodes",
    cut: float | None = None,
) -> Chart:
    """From a SciPy linkage matrix with at least one merge, and a name for each leaf.

    Of a large tree only the last merges are drawn, and a branch goes by its first leaf and the
    number of the others. `height` and `leaves` are the titles of the axes. A line marks `cut`.
    """
    from scipy.cluster import hierarchy

    size = len(names)
    tree = hierarchy.dendrogram(linkage, _MOST_LEAVES, "lastp", no_plot=True)
    rows = [_name(linkage, names, branch) for branch in tree["leaves"]]
    gaps = np.full((len(tree["icoord"]), 1), np.nan)
    places = (np.array(tree["icoord"]) - 5) / 10  # SciPy puts leaves at 5, 15, 25 ...
    look = {"color": PALETTE[0], "dash": "solid", "width": 1.5}
    traces = [_line("Merges", np.c_[tree["dcoord"], gaps], np.c_[places, gaps], look)]
    reading = "Two branches join at the height at which they merge"
    if cut is not None:
        ends = np.array([-0.5, len(rows) - 0.5])
        traces.append(_line("Cut", np.full(2, cut), ends, specs.baseline_stroke()))
        reading += ", and the dashed line cuts the tree into groups"
    reading += f"; only the last {len(rows) - 1} merges are drawn" * (len(rows) < size)
    x = specs.axis(height, rangemode="tozero")
    y = specs.named_axis(leaves, rows, autorange="reversed", tickfont={"size": 11})
    tall = max(340, 110 + _ROW_HEIGHT * len(rows))
    return Chart(title, reading + ".", specs.figure(traces, x, y, showlegend=False, height=tall))


def _name(linkage: Array, names: Sequence[object], branch: int) -> str:
    size = len(names)
    if branch < size:
        return str(names[branch])
    others = int(linkage[branch - size, 3]) - 1
    while branch >= size:
        branch = int(linkage[branch - size, 0])
    return f"{str(names[branch])[:22]} + {others:,}"


def _line(name: str, x: Array, y: Array, look: specs.Spec) -> specs.Spec:
    whole = {"x": specs.numbers(x.ravel()), "y": specs.numbers(y.ravel()), "mode": "lines"}
    return specs.line(name, [], [], look, hovertemplate="%{x}<extra></extra>") | whole
