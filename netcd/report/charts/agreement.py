"""Pairwise agreement between measures or partitions."""

import numpy as np
import polars as pl

from netcd.centrality._compare import compare
from netcd.report.blocks import Chart
from netcd.report.charts import specs
from netcd.report.charts.specs import Charts, Spec
from netcd.results import NodeScores, Scores, Table


def of_scores(result: Scores) -> Charts:
    network = result.network
    if len(result.measures) < 2 or network.node_count < 2:
        return
    sign = -1 if result.unit == "rank" else 1  # the best has the lowest rank
    scores = {name: NodeScores(network, sign * s.values) for name, s in result.measures.items()}
    yield from of_measures(compare(network, measures=[Scores(network, scores)]))


def of_measures(result: Table) -> Charts:
    if result.frame.is_empty():
        return
    assert result.run
    k = min(result.run.parameters["k"], result.network.node_count)
    chart = Chart(
        "Agreement on the order of all nodes",
        "Each cell is the rank correlation (Spearman) of two measures: 1 for the same order, "
        "0 for unrelated orders and -1 for opposite ones.",
        _pairs(result.frame, "spearman", "Measure"),
    )
    yield "correlation", chart
    spec = _pairs(result.frame, "overlap", "Measure", ".0%")
    reading = f"Each cell is the share of one measure's best {k:,} that the other names too."
    yield "overlap", Chart(f"Agreement on the best {k:,}", reading, spec)


def of_groupings(result: Table) -> Charts:
    if result.frame.height > 1:
        chart = Chart(
            "Agreement of the groupings",
            "Each cell is the adjusted Rand index of two groupings: 1 for the same groups, and 0 "
            "for no more agreement than chance gives.",
            _pairs(result.frame, "ari", "Grouping"),
        )
        yield "agreement", chart


def _pairs(frame: pl.DataFrame, figure: str, title: str, form: str = ".2f") -> Spec:
    names = list(dict.fromkeys([*frame["first"], *frame["second"]]))
    first, second = (list(map(names.index, frame[side])) for side in ("first", "second"))
    cells = np.eye(len(names))
    cells[first, second] = cells[second, first] = frame[figure].to_numpy()
    return specs.grid(cells, names, names, (title, title), form)
