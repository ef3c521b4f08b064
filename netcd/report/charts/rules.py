"""Association rules, each beside what chance would give."""

from netcd.core.palette import MUTED
from netcd.report.blocks import Chart, safe
from netcd.report.charts import specs
from netcd.report.charts.specs import Charts
from netcd.results import Table

_LETTERS = 68


def of_rules(result: Table) -> Charts:
    first = result.frame.head(specs.settings().bars)
    if first.is_empty():
        return
    sides = first["antecedent", "consequent"].rows()
    names = [f"{' + '.join(given)} → {then}" for given, then in sides]
    titles = "Confidence (grey: by chance)", specs.part("Rule", first.height, result.frame.height)
    spec = specs.ranking(names, first["confidence"], titles, name="With the antecedent")
    usual = first["confidence"] / first["lift"]
    spec["data"] += specs.ranking(names, usual, titles, MUTED, name="Of all")["data"]
    spec["layout"]["xaxis"] = specs.share_axis(titles[0])
    spec["layout"]["yaxis"]["ticktext"] = [_label([*given, then]) for given, then in sides]
    reading = (
        "The coloured bar is a rule's confidence, and its ratio to the grey bar is the lift"
        f"{specs.first_of(result.frame.height)}."
    )
    yield "rules", Chart("Leading rules", reading, spec, wide=True)


def _label(items: list[str]) -> str:
    """Long names lose their middle, since those of a series differ at the end."""
    half = _LETTERS // len(items) // 2 - 1
    short = [safe(i if len(i) <= 2 * half + 1 else f"{i[:half]}…{i[-half:]}") for i in items]
    return f"{' + '.join(short[:-1])} → {short[-1]}"
