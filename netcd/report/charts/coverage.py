"""How much of the network a list of nodes reaches, beside plain top-k."""

from collections.abc import Mapping
from contextlib import suppress

import numpy as np
import polars as pl

from netcd.core.network import Array
from netcd.core.palette import MUTED, PALETTE
from netcd.core.plurals import counted
from netcd.errors import NetcdError
from netcd.report.baselines import top_like
from netcd.report.blocks import Chart
from netcd.report.charts import specs
from netcd.report.charts.specs import Charts
from netcd.results import Result, Selection, Table
from netcd.results.base import made_by
from netcd.selection._metrics import coverage_curve

_BASELINES = {"top degree": "degree", "top pagerank": "pagerank"}
_MOST_HOPS = 8
_WAYS = {"with": " along the edges", "against": " against the edges", "both": " either way"}


def of_selection(result: Selection) -> Charts:
    if not len(result.positions):
        return
    asked = result.run.parameters if result.run else {}
    name = made_by(result, "selection")
    lists = {name: result.positions}
    for baseline, measure in _BASELINES.items():
        with suppress(NetcdError):  # as PageRank is undefined for negative weights
            lists[baseline] = top_like(result, measure)
    yield "coverage", _curves(result, lists, 1)
    hops = min(max(asked.get("within", 2), 2), _MOST_HOPS)
    yield f"coverage-{hops}", _curves(result, lists, hops)


def of_comparison(result: Table) -> Charts:
    ids, chosen = result.network.ids, result.details["chosen"]
    everyone = pl.int_range(len(ids), eager=True)
    lists = {
        name: pl.Series(nodes).replace_strict(ids, everyone).to_numpy()
        for name, nodes in chosen.items()
    }
    yield "coverage", _curves(result, lists, 1)
    yield "coverage-2", _curves(result, lists, 2)
    yield "spread", _spread(result.frame)


def _curves(result: Result, lists: Mapping[str, Array], hops: int) -> Chart:
    network = result.network
    flow = (result.run and result.run.parameters.get("flow")) or "with"
    looks = {name: specs.baseline_stroke(number) for number, name in enumerate(_BASELINES)}
    methods = [name for name in lists if name not in looks]
    looks = {name: specs.stroke(number) for number, name in enumerate(methods)} | looks
    traces = []
    for name in filter(lists.__contains__, looks):
        shares = coverage_curve(network, lists[name], hops, flow)
        traces.append(specs.line(name, np.arange(1, len(shares) + 1), shares, looks[name]))
    reach = counted(hops, "hop")
    longest = max(map(len, lists.values()))
    x = specs.count_axis("Nodes chosen (k)", longest)
    return Chart(
        f"Coverage within {reach}",
        f"The higher a line, the more of the network lies within {reach}"
        f"{_WAYS[flow] * network.directed} of its first k nodes; the grey and black lines simply "
        f"take the highest scores{specs.thinning(longest, 'values of k')}.",
        specs.lines(traces, x, specs.share_axis("Share of nodes covered")),
    )


def _spread(frame: pl.DataFrame) -> Chart:
    frame = frame.sort("spread", descending=True, maintain_order=True)
    error = {
        "array": specs.numbers(frame["spread_high"] - frame["spread"]),
        "arrayminus": specs.numbers(frame["spread"] - frame["spread_low"]),
        "thickness": 1,
    }
    names = frame["method"].to_list()
    colours = [MUTED if name in _BASELINES else PALETTE[0] for name in names]
    return Chart(
        "Spread of a cascade",
        "Each bar is the mean number of nodes that a simulated cascade reaches from a method's "
        "choice, with its 95% interval.",
        specs.ranking(names, frame["spread"], ("Nodes reached", "Method"), colours, error_x=error),
    )
