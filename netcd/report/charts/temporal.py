"""Earliest arrivals and temporal motifs."""

import numpy as np

from netcd.report.blocks import Chart
from netcd.report.charts import specs
from netcd.report.charts.specs import Charts
from netcd.results import Arrivals, Table


def of_arrivals(result: Arrivals) -> Charts:
    steps = result.steps[result.steps >= 0]
    title = specs.part("Nodes", len(steps), len(result.steps))
    elapsed = np.sort(result.values[np.isfinite(result.values)])
    trace = specs.line("Nodes", elapsed, np.arange(len(elapsed)) + 1, specs.stroke(0))
    x = specs.axis(f"Time since the first edge taken ({result.time_unit})")
    spec = specs.figure([trace], x, specs.count_axis(title, len(steps)), showlegend=False)
    reading = "The line counts the nodes that can have been reached by each time."
    yield "arrivals", Chart("Nodes reached over time", reading, spec)

    counts = np.bincount(steps)
    x, y = specs.count_axis("Steps", len(counts)), specs.count_axis(title, counts.max())
    spec = specs.figure([specs.bars(np.arange(len(counts)), counts)], x, y, showlegend=False)
    reading = "Each bar counts the nodes whose earliest path has so many edges."
    yield "steps", Chart("Nodes by steps", reading, spec)


def of_motifs(result: Table) -> Charts:
    frame = result.frame
    counts = frame["count"].to_numpy()
    if result.network.directed:
        edges = [text.split() for text in frame["edges"]]
        rows, columns = [" ".join(e[:2]) for e in edges[::6]], [e[2] for e in edges[:6]]
        titles = "Third edge", "First two edges"
        style = ",d" if counts.dtype.kind == "i" else ",.1f" if counts.max() < 100 else ",.0f"
        spec = specs.grid(counts.reshape(6, 6), rows, columns, titles, style, max(counts.max(), 1))
        reading = (
            "Each cell counts the triples of edges that follow each other in this way. The four "
            "at the bottom left have two nodes."
        )
        yield "grid", Chart("Temporal motifs", reading, spec, wide=True)
    best = frame.sort("count", descending=True, maintain_order=True).head(specs.settings().bars)
    titles = "Count", specs.part("Motif", best.height, frame.height)
    spec = specs.ranking(best["name"].to_list(), best["count"].to_numpy(), titles)
    reading = "A name tells how the second edge follows the first, and the third the second."
    yield "ranking", Chart("Commonest motifs", reading, spec)
