"""Where the edges of a list, such as bridges or a backbone, meet."""

import numpy as np

from netcd.report.blocks import Chart
from netcd.report.charts import specs
from netcd.report.charts.specs import Charts
from netcd.results import EdgeList
from netcd.results.base import display_names


def of_edge_list(result: EdgeList) -> Charts:
    counts = np.bincount(np.r_[result.sources, result.targets])
    if touched := int(np.count_nonzero(counts)):
        first = np.argsort(-counts, kind="stable")[: min(touched, specs.settings().bars)]
        titles = "Listed edges", specs.part("Node", len(first), touched)
        spec = specs.ranking(display_names(result.network, first).to_list(), counts[first], titles)
        reading = "Each bar counts the listed edges that touch one node."
        yield "ranking", Chart("Where these edges meet", reading, spec)
