"""Signed triangles beside those of shuffled signs."""

from dataclasses import replace

from netcd.core.palette import MUTED, PALETTE
from netcd.report.blocks import Chart
from netcd.report.charts import significance, specs
from netcd.report.charts.specs import Charts
from netcd.results.balance import Balance


def of_balance(result: Balance) -> Charts:
    kinds = result.frame.tail(4)
    names = [f"{kind}, {who}" for kind in kinds["statistic"] for who in ("observed", "shuffled")]
    counts = kinds.select("observed", "mean").to_numpy().ravel()
    yield (
        "triangles",
        Chart(
            "Triangles by their negative edges",
            "Those with 0 or 2 are balanced. Grey bars are the means under shuffled signs.",
            specs.ranking(names, counts, ("Triangles", "Kind"), [PALETTE[0], MUTED] * 4),
        ),
    )
    if result.details["triangles"] and result.details["negative_pairs"]:
        yield from significance.of_test(replace(result, frame=result.frame.head(1)))
