"""The stability and the number of communities over a scan of resolutions."""

from netcd.report.blocks import Chart
from netcd.report.charts import specs
from netcd.report.charts.specs import Charts
from netcd.results import Table


def of_scan(result: Table) -> Charts:
    frame = result.frame
    values = frame["resolution"].to_numpy()
    ticks = specs.numbers(values[:: -(-len(values) // 7)])
    x = specs.axis(
        "Resolution", type="log", tickvals=ticks, ticktext=[f"{tick:.2g}" for tick in ticks]
    )
    names = {"stability": "With the next resolutions", "agreement": "Between seeds"}
    traces = [
        specs.line(name, values, frame[column].to_numpy(), specs.stroke(number))
        for number, (column, name) in enumerate(names.items())
    ]
    yield (
        "stability",
        Chart(
            "Stability by resolution",
            "Where both lines are near 1, the communities depend on neither the seed nor the "
            "exact resolution.",
            specs.lines(traces, x, specs.axis("Adjusted Rand index", rangemode="tozero")),
        ),
    )
    counts = frame["communities"].to_numpy()
    trace = specs.line("Communities", values, counts, specs.stroke(0))
    yield (
        "communities",
        Chart(
            "Communities by resolution",
            "A flat stretch is a number of communities that holds over a range of resolutions.",
            specs.figure([trace], x, specs.count_axis("Communities", counts.max())),
        ),
    )
