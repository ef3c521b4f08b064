"""The charts of block models, consensus partitions and overlapping communities."""

import numpy as np
import polars as pl

from netcd.core.network import Array
from netcd.report.blocks import Chart
from netcd.report.charts import specs
from netcd.report.charts.distributions import size_chart
from netcd.report.charts.images import MOST_NAMED, MOST_WRITTEN, heat_map, heat_map_axis
from netcd.report.charts.specs import Charts
from netcd.results import BlockModel, Consensus, Cover

_BINS = 20


def of_block_model(result: BlockModel) -> Charts:
    cells, numbers = result.matrix, np.unique(result.values).tolist()
    if not cells.any():
        return
    directed = result.network.directed
    if not directed:
        cells -= np.diag(cells.diagonal() // 2)
    titles = ("To block", "From block") if directed else ("Block", "Block")
    if len(numbers) <= MOST_WRITTEN:
        spec = specs.grid(cells, numbers, numbers, titles, ",.0f", cells.max())
    else:
        x, y = (
            heat_map_axis(t, len(numbers), numbers if len(numbers) <= MOST_NAMED else None)
            for t in titles
        )
        spec = heat_map(cells, x, y, "Edges")
    reading = "Each cell counts the edges between two blocks. Communities show on the diagonal."
    yield "matrix", Chart("Block matrix", reading, spec)


def of_consensus(result: Consensus) -> Charts:
    reading = "Each bar counts the nodes with about that confidence. At 1, all runs agree."
    spec = _histogram(result.confidence, "Confidence", "Nodes")
    yield "confidence", Chart("Confidence", reading, spec)


def of_cover(result: Cover) -> Charts:
    if len(np.unique(result.values)) > 1:
        yield "sizes", size_chart(pl.Series(result.values), "community", {})
    reading = "Each bar counts the memberships of about that strength. Those at 1 are undivided."
    spec = _histogram(result.strengths, "Strength", "Memberships")
    yield "strengths", Chart("Strength of the memberships", reading, spec)


def _histogram(shares: Array, title: str, counted: str) -> specs.Spec:
    counts = np.bincount(np.rint(shares * _BINS).astype(int), minlength=_BINS + 1)
    trace = specs.bars(np.arange(_BINS + 1) / _BINS, counts, width=0.92 / _BINS)
    y = specs.count_axis(counted, counts.max())
    return specs.figure([trace], specs.axis(title), y, showlegend=False)
