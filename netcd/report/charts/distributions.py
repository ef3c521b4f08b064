"""Distributions of degree, distance, score and group size."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import polars as pl

from netcd import catalog
from netcd.core.network import Array
from netcd.core.palette import MUTED, PALETTE
from netcd.core.plurals import counted
from netcd.report.blocks import Chart
from netcd.report.charts import specs
from netcd.report.charts.specs import Charts, Spec
from netcd.report.community_names import community_names
from netcd.results import EdgeScores, Links, NodeScores, Partition, Profile
from netcd.results.factors import Clusters
from netcd.results.ranking import levels

_MOST_BINS = 40
_LONG_TAIL = 20
"""How many times the median the highest score must be."""
_AT_LEAST = "Nodes with at least this degree"
_HOVER = "%{y:,.0f} with degree %{x:,d} or more"


def of_profile(result: Profile) -> Charts:
    if result.degrees["degree"].max():
        yield "degrees", _degrees(result.degrees, result.details)
    if (paths := result.details.get("path_lengths")) and paths["hops"]:
        yield "distances", _distances(np.array(paths["hops"]), np.array(paths["pairs"]))
    if result.group_degrees is not None and result.group_degrees["degree"].max():
        yield "group-degrees", _group_degrees(result.group_degrees)


def of_partition(result: Partition) -> Charts:
    names = community_names(result.network, result.values)
    yield "sizes", size_chart(pl.Series(result.values), catalog.facts(result).group, names)


def of_clusters(result: Clusters) -> Charts:
    if result.values.count():
        yield "sizes", size_chart(result.values, "cluster", {})


def of_scores(result: NodeScores | EdgeScores | Links) -> Charts:
    """A histogram. Where a long tail would leave one bar, the count from the top on log axes."""
    unit = getattr(result, "unit", "score")
    values = result.values if isinstance(result, NodeScores) else result.to_frame()[unit].to_numpy()
    values = np.sort(values[np.isfinite(values)])
    if unit != "score" or not len(values):
        return
    noun = "nodes" if isinstance(result, NodeScores) else "pairs"
    noun = "edges" if isinstance(result, EdgeScores) else noun
    title, positive = specs.measure(result), values[values > 0]
    if values[0] >= 0 and len(positive) and positive[-1] > _LONG_TAIL * np.median(positive):
        steps, ties = np.unique(positive.astype(float), return_counts=True)
        above = ties[::-1].cumsum()
        kept = specs.thinned(len(steps), log=True)
        dots = {"mode": "markers", "marker": {"size": 6, "color": PALETTE[0]}}
        trace = specs.line(title, steps[::-1][kept], above[kept], {}, **dots)
        x = specs.axis(title, type="log", dtick=1, exponentformat="power")
        y = specs.log_axis(f"{noun.capitalize()} with at least this score", len(positive))
        reading = f"Each point counts the {noun} with at least that score"
        reading += specs.thinning(len(steps), "scores")
        if zeros := len(values) - len(positive):
            reading += f" (not shown: {zeros:,} with a score of 0)"
            x["title"]["text"] += f" (without {counted(zeros, 'zero')})"
    else:
        middles, counts, width = _binned(values)
        trace = specs.bars(middles, counts, width=0.92 * width)
        x, y = specs.axis(title), specs.count_axis(noun.capitalize(), counts.max())
        if width == 1:
            x = specs.count_axis(title, np.ptp(middles))
        reading = f"Each bar counts the {noun} with about that score"
    spec = specs.figure([trace], x, y, showlegend=False)
    yield "distribution", Chart("Distribution of the scores", reading + ".", spec)


def of_links(result: Links) -> Charts:
    """Of the listed pairs alone, which are often the best few."""
    return of_scores(result)


def _binned(ordered: Array) -> tuple[Array, Array, float]:
    """The middles, counts and width of the bins. Each has equally many whole numbers."""
    low, high = float(ordered[0]), float(ordered[-1])
    bins = min(_MOST_BINS, 2 * math.isqrt(len(ordered)))
    if (ordered == np.rint(ordered)).all():
        width = float(math.ceil((high - low + 1) / _MOST_BINS))
        low, bins = low - 0.5, int((high - low) // width) + 1
    elif levels(ordered)[-1]:
        width = (high - low) / bins
    else:
        width, low, bins = abs(low) / 10, low - abs(low) / 20, 1
    counts = np.bincount(((ordered - low) // width).astype(int).clip(0, bins - 1), minlength=bins)
    return low + width * (np.arange(bins) + 0.5), counts, width


def by_size(groups: pl.Series) -> pl.DataFrame:
    """Each `group` and its `count`, the largest first."""
    counts = groups.alias("group").drop_nulls().value_counts()
    return counts.sort("count", "group", descending=[True, False])


def _at_least(degrees: pl.DataFrame) -> tuple[Array, Array]:
    """Summed from the top, since the counts themselves are mere noise in the tail."""
    connected = degrees.filter(pl.col("degree") > 0)
    kept = specs.thinned(connected.height, log=True)
    return connected["degree"].to_numpy()[kept], connected["nodes"].cum_sum(
        reverse=True
    ).to_numpy()[kept]


def _degree_figure(traces: list[Spec]) -> Spec:
    x, y = (max(max(trace[side]) for trace in traces) for side in "xy")
    return specs.lines(traces, specs.log_axis("Degree", x), specs.log_axis(_AT_LEAST, y))


def _degrees(degrees: pl.DataFrame, figures: Mapping[str, Any]) -> Chart:
    from scipy.special import zeta

    x, y = _at_least(degrees)
    dots = {"mode": "markers", "marker": {"size": 6, "color": PALETTE[0]}}
    traces = [specs.line("Observed", x, y, {}, hovertemplate=_HOVER, **dots)]
    reading = "Each point counts the nodes with at least that many edges"
    verdict, least = figures.get("power_law_verdict"), figures.get("power_law_xmin", 0)
    if verdict == "plausible":
        exponent = figures["power_law_exponent"]
        tail = np.unique(np.geomspace(least, x[-1], 40).round().astype(int))
        fitted = figures["power_law_tail"] * zeta(exponent, tail) / zeta(exponent, least)
        name = f"Power law, exponent {exponent:.2f}"
        look = specs.stroke(1)
        traces.append(specs.line(name, tail, fitted, look, mode="lines", hovertemplate=_HOVER))
        reading += (
            f"; from degree {least:,} on, a power law fits better than an exponential, and not "
            "clearly worse than a log-normal"
        )
    elif verdict == "rejected":
        exponential = figures["power_law_vs_exponential"] < figures["power_law_vs_lognormal"]
        rival = "an exponential" if exponential else "a log-normal"
        reading += f"; they follow no power law, since {rival} fits the tail better"
    elif verdict:
        reading += "; nothing speaks for a power law, since an exponential fits the tail as well"
    else:
        reading += "; no power law could be fitted"
    reading += specs.thinning(int((degrees["degree"] > 0).sum()), "degrees")
    if lone := int(degrees.filter(degree=0)["nodes"].sum()):
        reading += f" (not shown: {counted(lone, 'node')} without edges)"
    spec = _degree_figure(traces)
    # A fit that expects far less than one node would squeeze the points into a corner.
    spec["layout"]["yaxis"]["range"] = specs.numbers(np.log10([y[-1] / 1.6, y[0] * 1.6]))
    return Chart("Degree distribution", reading + ".", spec)


def _group_degrees(degrees: pl.DataFrame) -> Chart:
    connected = degrees.filter(pl.col("degree") > 0)
    groups = connected["group"].unique(maintain_order=True)
    traces = [
        specs.line(group, *_at_least(connected.filter(group=group)), specs.stroke(number))
        for number, group in enumerate(groups.head(len(PALETTE)))
    ]
    longest = max(connected.filter(group=group).height for group in groups.head(len(traces)))
    which = "group" if len(traces) == len(groups) else f"of the {len(traces)} largest groups"
    return Chart(
        "Degrees within groups",
        f"Each {which} has a line, which reaches further right the more edges its hubs have"
        f"{specs.thinning(longest, 'degrees')}.",
        _degree_figure(traces),
    )


def _distances(hops: Array, pairs: Array) -> Chart:
    shares = pairs / pairs.sum()
    few = len(hops) <= specs.MOST_POINTS
    trace = specs.bars(hops, shares) if few else specs.line("Pairs", hops, shares, specs.stroke(0))
    x, y = specs.count_axis("Hops", hops[-1]), specs.share_axis("Share of joined pairs")
    return Chart(
        "Distances",
        "Of the pairs of nodes that a path joins, this share lies so many hops apart"
        f"{specs.thinning(len(hops), 'distances')}.",
        specs.figure([trace], x, y),
    )


def size_chart(groups: pl.Series, noun: str, names: Mapping[Any, str]) -> Chart:
    sizes = by_size(groups)
    most = specs.settings().bars
    shown, rest = sizes.head(most), sizes.slice(most)
    colours = [*PALETTE, *[MUTED] * most][: shown.height]
    reading = f"Each bar counts the nodes of one {noun}, the largest first"
    if rest.height:
        nodes = counted(int(rest["count"].sum()), "node")
        reading += f" (not shown: {rest.height:,} more, with {nodes})"
    title = specs.part(noun.capitalize(), shown.height, sizes.height)
    rows = [names.get(group, group) for group in shown["group"]]
    spec = specs.ranking(rows, shown["count"], ("Nodes", title), colours)
    spec["layout"] |= {"xaxis": specs.count_axis("Nodes", shown["count"][0]), "meta": {}}
    return Chart(f"{noun.capitalize()} sizes", reading + ".", spec)
