"""The ternary trees of an SDD, of its nodes and of its columns."""

from collections import defaultdict

import numpy as np
import polars as pl

from netcd.core.palette import MUTED, PALETTE
from netcd.report.blocks import Chart
from netcd.report.charts import specs
from netcd.report.charts.specs import Charts
from netcd.results.bumps import BumpFactors

_MOST_LEAVES = 30
_ROW_HEIGHT = 18
_BRANCHES = {
    "P": ("P, above", PALETTE[0]),
    "0": ("0, outside", MUTED),
    "N": ("N, below", PALETTE[1]),
}


def of_bumps(result: BumpFactors) -> Charts:
    if result.labels is None or result.labels[0] == "root":
        return
    yield "tree", _tree("nodes", result.labels)
    if result.column_labels is not None:
        [name] = result.loadings
        yield "column-tree", _tree(name, result.column_labels)


def _tree(things: str, labels: pl.Series) -> Chart:
    """The root is on the left, and the largest leaves are rows."""
    counts = labels.alias("path").value_counts().sort("count", "path", descending=True)
    sizes = dict(counts.head(_MOST_LEAVES).iter_rows())
    leaves = sorted(sizes, key=lambda path: [list(_BRANCHES).index(step) for step in path])
    under = defaultdict(list)
    for row, leaf in enumerate(leaves):
        for level in range(len(leaf) + 1):
            under[leaf[:level]].append(row)
    places = {path: (rows[0] + rows[-1]) / 2 for path, rows in under.items()}

    traces = []
    for letter, (name, colour) in _BRANCHES.items():
        if ends := [path for path in places if path.endswith(letter)]:
            x = [(len(path) - 1, len(path) - 1, len(path), np.nan) for path in ends]
            y = [(places[path[:-1]], places[path], places[path], np.nan) for path in ends]
            look = {"color": colour, "dash": "solid", "width": 2}
            whole = {"x": specs.numbers(np.ravel(x)), "y": specs.numbers(np.ravel(y))}
            traces.append(specs.line(name, [], [], look, mode="lines", hoverinfo="skip") | whole)

    depth = max(map(len, leaves))
    names = [f"{_short(leaf)} ({sizes[leaf]:,})" for leaf in leaves]
    heading = specs.part("Cluster and size", len(leaves), counts.height)
    spec = specs.figure(
        traces,
        specs.count_axis("Bump", depth, range=[-0.2, depth + 0.2]),
        specs.named_axis(heading, names, autorange="reversed"),
        showlegend=True,
        height=max(340, 150 + _ROW_HEIGHT * len(leaves)),
    )
    reading = f"At each bump the {things} part into those above zero, outside it and below zero"
    if len(leaves) < counts.height:
        reading += f"; these are the largest {len(leaves)} of {counts.height:,} clusters"
    return Chart(f"SDD tree of the {things}", reading + ".", spec)


def _short(path: str) -> str:
    """Long paths differ at their ends, which an axis would cut off."""
    return path if len(path) <= 20 else f"{path[:6]}…{path[-13:]}"
