"""Who comes first."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np
import polars as pl

from netcd.core.network import Array
from netcd.core.plurals import counted
from netcd.report.cells import figure, listed
from netcd.report.conclusions.comparisons import agreement
from netcd.report.wording import nodes_named, quoted
from netcd.results import EdgeScores, Links, NodeScores, Scores, Selection, Table
from netcd.results.query_links import QueryLinks
from netcd.results.ranking import Rankable, levels

R = TypeVar("R", bound=Rankable)

_MOST_LISTED = 6
_MOST_LEADERS = 3


def _naming_limit(conclude: Callable[[R], str]) -> Callable[[R], str]:
    return lambda result: (
        "among the chosen nodes, " * (result.chosen is not None) + conclude(result)
    )


@_naming_limit
def of_node_scores(result: NodeScores) -> str:
    values, end = result.merit(result.values), "lowest" if result.lowest_first else "highest"
    first, known = _highest(values), values[np.isfinite(values)]
    if not len(known):
        return "no node has a score"
    if len(first) == len(known) > 1:
        which = "nodes" if len(known) == len(values) else "nodes that are listed"
        return f"all {len(known):,} {which} have the same score, so none leads"
    names = nodes_named(result.network, first)
    if result.unit != "score":
        return f"{names} {'ranks first' if len(first) == 1 else 'share the first rank'}"
    best = figure(result.values[first[0]])
    if len(first) > 1:
        return f"{names} share the {end} score, {best}"
    if len(known) == 1:
        return f"{names} is the only node listed, with a score of {best}"
    others = np.where(np.arange(len(values)) == first[0], np.nan, values)
    second = _highest(others)
    near = figure(result.values[second[0]])
    ahead = "just ahead of {}" if near == best else f"ahead of {{}} with {near}"
    return f"{names} has the {end} score, {best}, " + ahead.format(
        nodes_named(result.network, second)
    )


@_naming_limit
def of_scores(result: Scores) -> str:
    merits = {name: one.merit(one.values) for name, one in result.measures.items()}
    leaders = {name: _highest(values) for name, values in merits.items()}
    telling = [name for name in merits if len(leaders[name]) < np.isfinite(merits[name]).sum()]
    if not telling:
        return "no measure tells the nodes apart"
    led: dict[str, list[str]] = {}
    for name in telling:
        who = nodes_named(result.network, leaders[name])
        verb = "leads" if len(leaders[name]) == 1 else "tie for first"
        led.setdefault(f"{who} {verb}", []).append(name)
    ordered = sorted(led.items(), key=lambda item: -len(item[1]))
    if len(ordered[0][1]) == len(merits) > 2:
        text = f"{ordered[0][0]} on all {len(merits)} measures"
    elif len(telling) > _MOST_LISTED:
        text = f"{ordered[0][0]} on {len(ordered[0][1])} of {len(merits)} measures"
    elif len(ordered) > _MOST_LEADERS:
        who, names = ordered[0]
        text = f"{who} on {listed(names)}, but the lead changes with the measure"
    else:
        parts = [f"{who} on {listed(names)}" for who, names in ordered]
        text = ", and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))
    if len(telling) == 1:
        return text
    frame = pl.DataFrame({name: _levels(merits[name]) for name in telling})
    pairs = [
        (a, b, frame.select(a, b).drop_nulls().select(pl.corr(a, b, method="spearman")).item())
        for number, a in enumerate(telling)
        for b in telling[number + 1 :]
    ]
    return f"{text}; {agreement(pairs)}"


@_naming_limit
def of_edge_scores(result: EdgeScores) -> str:
    frame = result.to_frame().drop_nulls(result.unit)
    if frame.is_empty():
        return "no edge has a score"
    values = frame[result.unit].to_numpy()
    tied = len(_highest(result.merit(values)))
    if tied == frame.height > 1:
        return f"all {tied:,} edges have the same score, so none leads"
    source, target = (
        nodes_named(result.network, (result.network.ids == frame[end][0]).arg_true().to_numpy())
        for end in ("source", "target")
    )
    way = "from {} to {}" if result.network.directed else "between {} and {}"
    edge = f"the edge {way.format(source, target)}"
    place = (
        f"the highest score, {figure(values[0])}" if result.unit == "score" else "the first rank"
    )
    if tied > 1:
        return f"{tied:,} edges, such as {edge}, share {place}"
    return f"{edge} has {place}"


def of_links(result: Links) -> str:
    if not len(result.values):
        return "no pair of nodes was found"
    first, pairs = _highest(result.values), counted(len(result.values), "pair")
    if not len(first):
        return f"{pairs} found, without a finite score"
    if isinstance(result, QueryLinks):
        names = nodes_named(result.network, result.targets[first])
        return f"{names} {'is' if len(first) == 1 else 'are'} nearest to the query"
    ends = result.sources[first], result.targets[first]
    tied = len(np.unique(np.sort(np.column_stack(ends), axis=1), axis=0))
    pair = " and ".join(nodes_named(result.network, end[:1]) for end in ends)
    best = figure(result.values[first[0]])
    if tied > 1:
        return f"of {pairs} listed, several share the highest score, {best}, such as {pair}"
    return f"of {pairs} listed, {pair} have the highest score, {best}"


def of_matches(result: Selection) -> str:
    if not len(first := _highest(result.values)):
        return "no node matches"
    names = nodes_named(result.network, result.positions[first])
    verb = "matches best" if len(first) == 1 else "match equally well and best"
    return f"of {counted(len(result.positions), 'node')} listed, {names} {verb}"


def of_attributes(result: Table) -> str:
    if result.frame.is_empty():
        return "no attribute was ranked"
    row = result.frame.row(0, named=True)
    which = f", for the class {quoted(row['class'])}" if "class" in row else ""
    return f"{quoted(row.get('name') or row['attribute'])} heads the ranking of attributes{which}"


def _levels(values: Array) -> pl.Series:
    known = np.flatnonzero(np.isfinite(values))
    return pl.Series(dtype=pl.Int64).clear(len(values)).scatter(known, levels(values[known]))


def _highest(values: Array) -> Array:
    """The positions that tie for the highest finite value, but for rounding."""
    known = np.flatnonzero(np.isfinite(values))
    order = levels(values[known])
    return known[order == order.max(initial=0)]
