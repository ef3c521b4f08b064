"""Who is trusted least and most, and how well weights are predicted."""

import numpy as np

from netcd.core.palette import MUTED, PALETTE
from netcd.report.blocks import Chart
from netcd.report.charts import specs
from netcd.report.charts.specs import Charts
from netcd.results.base import display_names
from netcd.results.trust import FairnessGoodness, PredictedWeights


def of_goodness(result: FairnessGoodness) -> Charts:
    goodness = result.measures["goodness"]
    rated = np.flatnonzero(np.isfinite(goodness.values) & (result.received > 0))
    if not len(rated):
        return
    trust = goodness.merit(goodness.values)[rated] * (-1 if result.lowest_first else 1)
    ends = [("least", 1), ("most", -1)]
    for end, way in ends if result.lowest_first else reversed(ends):
        first = rated[np.lexsort((-result.received[rated], way * trust))[: specs.settings().bars]]
        named = zip(display_names(result.network, first), result.received[first], strict=True)
        names = [f"{name} ({received:,})" for name, received in named]
        measure = "Goodness" if result.unit == "score" else f"Goodness ({result.unit})"
        titles = measure, specs.part("Node and its ratings", len(first), len(rated))
        spec = specs.ranking(names, goodness.values[first], titles, PALETTE[way > 0])
        reading = "Each bar is a node's goodness, with the number of its ratings in brackets."
        yield f"{end}-trusted", Chart(f"The {end} trusted", reading, spec)


def of_errors(result: PredictedWeights) -> Charts:
    figures, colours = result.details, [PALETTE[0], MUTED]
    names = ["Fairness and goodness", "The mean weight"]
    values = [figures["rmse"], figures["baseline_rmse"]]
    spec = specs.ranking(names, values, ("RMSE / largest magnitude", "Predictor"), colours)
    yield "error", Chart("Error on held-out weights", "A shorter bar is better.", spec)
    if "balanced_accuracy" in figures:
        names = ["Fairness and goodness", "The commoner sign"]
        values = [figures["balanced_accuracy"], figures["baseline_balanced_accuracy"]]
        spec = specs.ranking(names, values, ("Balanced accuracy", "Predictor"), colours)
        reading = "Each bar averages the shares of positive and of negative edges that were right."
        yield "signs", Chart("Held-out signs", reading, spec)
