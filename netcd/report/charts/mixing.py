"""The mixing matrix, and each group's E-I index."""

import numpy as np

from netcd.core.network import Array
from netcd.report.blocks import Chart
from netcd.report.charts import specs
from netcd.report.charts.specs import Charts
from netcd.results.mixing import Mixing


def of_matrix(result: Mixing) -> Charts:
    shown, totals = _busiest(result), result.matrix.sum(axis=1)
    with np.errstate(invalid="ignore"):  # a group that no edge leaves has an empty row
        cells = result.matrix[shown][:, shown].toarray() / totals[shown, None]
    names, title = result.names.gather(shown).to_list(), _title(result, shown)
    titles = f"To: {title}", f"From: {title}"
    spec = specs.grid(cells, names, names, titles, ".0%", np.nanmax(cells, initial=0.01))
    reading = (
        "Each row shows where the edges of its nodes lead. Where like joins like, the diagonal "
        "stands out; without any preference, all rows are alike."
    )
    yield "matrix", Chart("Mixing matrix", reading, spec)


def of_groups(result: Mixing) -> Charts:
    if result.groups is None:
        return
    shown = _busiest(result)
    rows = result.groups[shown].sort("ei_index", maintain_order=True)
    titles = "E-I index", _title(result, shown)
    spec = specs.ranking(rows["group"].to_list(), rows["ei_index"].to_numpy(), titles)
    reading = (
        "At -1 all of a group's edges stay within it, and at 1 all lead to others. A small group "
        "has few partners within, so it scores higher by chance alone."
    )
    yield "ei-index", Chart("E-I index of each group", reading, spec)


def _busiest(result: Mixing) -> Array:
    """The groups with most edges, in their own order."""
    ends = result.matrix.sum(axis=0) + result.matrix.sum(axis=1)
    most = min(specs.settings().bars, np.count_nonzero(ends))
    return np.sort(np.argsort(-ends, kind="stable")[:most])


def _title(result: Mixing, shown: Array) -> str:
    return specs.part(specs.caption(result.details["by"]), len(shown), len(result.names))
