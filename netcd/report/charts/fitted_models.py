"""What a classifier learned: its weights, or its tree."""

import numpy as np
import polars as pl

from netcd.core.palette import MUTED, PALETTE
from netcd.report.blocks import Chart
from netcd.report.charts import specs
from netcd.report.charts.specs import Charts
from netcd.results import Predictions
from netcd.results.fitted_models import main_branches, strongest


def of_model(result: Predictions) -> Charts:
    if result.weights is not None:
        yield "weights", _weights(result.weights)
    if result.tree is not None:
        yield "tree", _tree(result.tree)


def _weights(weights: pl.DataFrame) -> Chart:
    shown = strongest(weights, specs.settings().bars)
    names, colours = [], []
    classes = shown.get_column("class", default=pl.Series([None])).unique(maintain_order=True)
    for row in shown.iter_rows(named=True):
        towards = f" → {row['class']}" if "class" in row else ""
        names.append(f"{row['feature']} ({row['weight']:+.3g}){towards}")
        colours.append(PALETTE[classes.to_list().index(row.get("class")) % len(PALETTE)])
    features = specs.part("Feature and weight", shown.height, weights["effect"].count())
    return Chart(
        "The strongest weights",
        "Beside a feature is its weight for one of its own units, and its bar is the weight for "
        "one standard deviation, by which features can be compared.",
        specs.ranking(
            names, shown["effect"], ("Effect of one standard deviation", features), colours
        ),
        wide=True,
    )


def _tree(tree: pl.DataFrame) -> Chart:
    shown = main_branches(tree, specs.settings().bars)
    names, places, elbows = [], {}, []
    for place, row in enumerate(shown.iter_rows(named=True)):
        places[row["branch"]], depth = place, row["depth"]
        answer = "" if "share" in row else f" → {row['prediction']:.4g}"
        name = row["condition"] if depth else row.get("class", "all")
        names.append(f"{name} ({row['nodes']:,}){answer}")
        if depth:
            corner = (depth - 1, places[row["parent"]]), (depth - 1, place), (depth, place)
            elbows += [*corner, (np.nan, np.nan)]
    x, y = np.reshape(elbows, (-1, 2)).T
    lines = specs.line("Splits", (), (), specs.stroke(0) | {"color": MUTED}, mode="lines")
    traces = [lines | {"x": specs.numbers(x), "y": specs.numbers(y)}]
    shown = shown.with_row_index("place")
    by_class = "share" in shown.columns
    for number, part in enumerate(shown.partition_by("prediction") if by_class else [shown]):
        name = part["prediction"][0] if by_class else "Branches"
        dots = {"mode": "markers", "marker": {"size": 11, "color": PALETTE[number % len(PALETTE)]}}
        traces.append(specs.line(name, part["depth"], part["place"], specs.stroke(number), **dots))
    rows = specs.part("Branch and its known nodes", shown.height, tree.height)
    return Chart(
        "The decision tree",
        "A node starts at the top and takes each branch whose condition it meets, and the last "
        "one gives its prediction.",
        specs.figure(
            traces,
            specs.count_axis("Depth", shown["depth"].to_numpy().max()),
            specs.named_axis(rows, names, autorange="reversed"),
            height=200 + 22 * len(names),
            showlegend=by_class,
        ),
        wide=True,
    )
