"""The centres of k-means, and the tree of an agglomerative clustering."""

import numpy as np

from netcd.report.blocks import Chart
from netcd.report.charts import specs
from netcd.report.charts.dendrograms import dendrogram
from netcd.report.charts.specs import Charts
from netcd.results import CentredPartition, Dendrogram
from netcd.results.base import display_names

_MOST = 12
"""Communities, and features, in the table of centres."""


def of_centres(result: CentredPartition) -> Charts:
    """Only of attributes: the axes of an embedding mean nothing by themselves."""
    if "centres" not in result.details:
        return
    means = result.means[:_MOST]
    shown = np.sort(np.argsort(-np.ptp(means, axis=0), kind="stable")[:_MOST])
    cells, numbers = means[:, shown], result.values[result.nearest[:_MOST]].tolist()
    titles = (
        specs.part("Attribute", len(shown), len(result.features)),
        specs.part("Community", len(means), len(result.means)),
    )
    names, most = result.features.gather(shown).to_list(), float(np.abs(cells).max()) or 1.0
    spec = specs.grid(cells, numbers, names, titles, ".2g", most)
    reading = "Each row is a community's mean, on the attributes in which the means differ most."
    yield "centres", Chart("Centres", reading, spec)


def of_dendrogram(result: Dendrogram) -> Charts:
    if not len(result.linkage):
        return
    heights, joins = np.maximum.accumulate(result.linkage[:, 2]), -result.details["k"]
    around = np.r_[0, heights][joins : joins + 2 or None]
    cut = float(around.mean()) if result.details["k"] > 1 else None
    names = display_names(result.network, result.leaves).to_list()
    yield "dendrogram", dendrogram(result.linkage, names, cut=cut)
