"""Who is trusted least and most, and whether predicted weights beat the mean."""

import numpy as np

from netcd.core.plurals import counted
from netcd.report.cells import figure
from netcd.report.wording import nodes_named, share
from netcd.results.trust import FairnessGoodness, PredictedWeights


def of_goodness(result: FairnessGoodness) -> str:
    goodness = result.measures["goodness"]
    rated = np.flatnonzero(np.isfinite(goodness.values) & (result.received > 0))
    if not len(rated):
        return "no node has enough ratings for a goodness"
    trust = goodness.merit(goodness.values)[rated] * (-1 if result.lowest_first else 1)
    if trust.min() == trust.max():
        return f"goodness is the same for the {counted(len(rated), 'rated node')}"

    def end(way: int) -> str:
        node = rated[np.lexsort((-result.received[rated], way * trust))[:1]]
        value = f"{figure(goodness.values[node[0]])} " if result.unit == "score" else ""
        ratings = counted(int(result.received[node[0]]), "rating")
        return f"{nodes_named(result.network, node)} ({value}from {ratings})"

    text = f"none is trusted less than {end(1)}, and none more than {end(-1)}"
    if result.unit != "score":
        return text
    below = int((goodness.values[rated] < 0).sum())
    return f"goodness is negative for {below:,} of {counted(len(rated), 'rated node')}; {text}"


def of_errors(result: PredictedWeights) -> str:
    figures = result.details
    verdict = "better than" if figures["rmse"] < figures["baseline_rmse"] else "no better than"
    text = (
        f"held-out weights are predicted with an RMSE of {figures['rmse']:.3f} of the largest "
        f"magnitude, {verdict} the {figures['baseline_rmse']:.3f} of the mean weight"
    )
    if "auc" not in figures:
        return text
    return (
        f"{text}; signs have a balanced accuracy of {share(figures['balanced_accuracy'])}, "
        f"against {share(figures['baseline_balanced_accuracy'])} for the commoner sign"
    )
