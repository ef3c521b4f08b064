"""The charts of articulation points, biconnected components and robustness."""

import polars as pl

from netcd.report.blocks import Chart
from netcd.report.charts import rankings, specs
from netcd.report.charts.distributions import size_chart
from netcd.report.charts.specs import Charts
from netcd.results import ArticulationPoints, Cover, Table
from netcd.results.base import display_names


def of_articulation_points(result: ArticulationPoints) -> Charts:
    if result.unit != "score":
        yield from rankings.of_nodes(result)
    elif total := len(result):
        first = result.positions[: specs.settings().bars]
        titles = "Nodes cut off", specs.part("Articulation point", len(first), total)
        spec = specs.ranking(
            display_names(result.network, first).to_list(), result.values[first], titles
        )
        spec["layout"]["xaxis"] = specs.count_axis(titles[0], result.values[first[0]])
        reading = f"Each bar counts the nodes that one node's loss cuts off{specs.first_of(total)}."
        yield "ranking", Chart("Nodes cut off", reading, spec)


def of_biconnected(result: Cover) -> Charts:
    if len(result.values):
        yield "sizes", size_chart(pl.Series(result.values), "component", {})


def of_robustness(result: Table) -> Charts:
    frame = result.frame
    attack = result.run.parameters["attack"] if result.run else None
    by = f" by {attack.removeprefix('property:')}" if isinstance(attack, str) else ""
    traces = [
        specs.line(f"Attack{by}", frame["share_removed"], frame["attack"], specs.stroke(0)),
        specs.line(
            "Random failure", frame["share_removed"], frame["failure"], specs.baseline_stroke()
        ),
    ]
    x = specs.share_axis("Share of nodes removed")
    y = specs.share_axis("Share in the largest component")
    reading = "The sooner a line falls, the fewer removals it takes to break the network up."
    yield "curves", Chart("Robustness", reading, specs.lines(traces, x, y))
