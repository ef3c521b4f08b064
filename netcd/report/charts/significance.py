"""Observed statistics against their null samples, and the triad census."""

import numpy as np
import polars as pl

from netcd.core.palette import MUTED
from netcd.report.blocks import Chart, safe
from netcd.report.charts import specs
from netcd.report.charts.specs import Charts
from netcd.results import Table
from netcd.results.significance import Significance

_BINS = 30


def of_test(result: Significance) -> Charts:
    frame = result.frame
    if frame.height > 1:
        shown = frame.head(specs.settings().bars)
        titles = "z-score", specs.part("Statistic", shown.height, frame.height)
        yield (
            "z-scores",
            Chart(
                "Distance from chance",
                "How many standard deviations each statistic lies above the null samples' mean.",
                specs.ranking(shown["statistic"].to_list(), shown["z"].to_numpy(), titles),
            ),
        )
    row = int(np.abs(frame["z"].to_numpy()).argmax())
    name, observed, values = frame["statistic"][row], frame["observed"][row], result.samples[:, row]
    values = values[np.isfinite(values)]
    places, counts = np.unique(values, return_counts=True)
    if len(places) > _BINS:
        counts, edges = np.histogram(values - places[0], _BINS)
        places = places[0] + (edges[1:] + edges[:-1]) / 2
    width = np.diff(places).min() if len(places) > 1 else 0
    across = (places[:, None] + width * np.array([-0.5, -0.5, 0.5, 0.5])).ravel()
    outline = (counts[:, None] * np.array([0, 1, 1, 0])).ravel()
    null = f"{result.details['null'].capitalize()} samples"
    traces = [
        specs.line(null, across, outline, specs.stroke(0) | {"color": MUTED}, mode="lines"),
        specs.line("Observed", [observed] * 2, [0, counts.max()], specs.stroke(0), mode="lines"),
    ]
    x = specs.axis(safe(name[:1].upper() + name[1:]))
    yield (
        "samples",
        Chart(
            "Observed against chance",
            "The further the line lies from the bars, the less chance explains the observed value."
            + " This is the statistic with the most extreme z-score." * (frame.height > 1),
            specs.lines(traces, x, specs.count_axis("Samples", counts.max())),
        ),
    )


def of_census(result: Table) -> Charts:
    """Triads with an isolated node would dwarf the rest."""
    shown = result.frame.filter(~pl.col("triad").is_in(["003", "012", "102"]))
    yield (
        "triads",
        Chart(
            "Connected triads",
            "The digits count a triad's mutual, one-way and unjoined pairs.",
            specs.ranking(shown["triad"].to_list(), shown["count"].to_numpy(), ("Triads", "Type")),
        ),
    )
