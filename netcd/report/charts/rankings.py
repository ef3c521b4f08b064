"""The first rows of a result's table, as bars."""

import numpy as np
import polars as pl

from netcd.report.blocks import Chart
from netcd.report.charts import specs
from netcd.report.charts.specs import Charts
from netcd.results import EdgeScores, Links, NodeScores, Scores, Selection, Table
from netcd.results.base import display_names
from netcd.results.brokers import Brokerage
from netcd.results.ranking import places

_NO_MEASURES = ("rank", "_sd", "_low", "_high")
_END_LENGTH = 16
"""Of a name in a pair, so that the second is not cut off."""


def of_nodes(result: NodeScores | Selection) -> Charts:
    frame = result.to_frame()
    yield from _ranking(result, frame.with_columns(shown=_name(frame, "node", "name")), "Node")


def of_roles(result: Brokerage) -> Charts:
    frame = result.to_frame().drop_nulls(result.unit)
    first = frame.filter(pl.sum_horizontal(result.roles) > 0).head(specs.settings().bars)
    if first.height:
        counts = first.select(result.roles).to_numpy()
        names = first.select(_name(first, "node", "name")).to_series().to_list()
        titles = "Role", specs.part("Node", first.height, frame.height)
        shares = counts / counts.sum(axis=1, keepdims=True)
        spec = specs.grid(shares, names, list(result.roles), titles, ".0%")
        reading = "Each row shares out the pairs that one leading broker stands between."
        yield "roles", Chart("Roles of the leading brokers", reading, spec)


def of_pairs(result: EdgeScores | Links) -> Charts:
    frame = result.to_frame()
    ends = [_name(frame, end, f"{end}_name") for end in ("source", "target")]
    ends = [end.str.replace(f"(?s)^(.{{{_END_LENGTH - 1}}}).{{2,}}", "${1}…") for end in ends]
    joined = pl.concat_str(ends, separator=" \N{EN DASH} " if result._symmetric else " → ")
    if isinstance(result, Links):  # which may come source by source
        frame = frame.sort("score", descending=True, maintain_order=True)
    noun = "Pair" if isinstance(result, Links) else "Edge"
    yield from _ranking(result, frame.with_columns(shown=joined), noun)


def of_scores(result: Scores) -> Charts:
    """The nodes that any measure puts high, by all measures."""
    values = result.values * (-1.0 if result.unit == "rank" else 1.0)
    ranks = np.nan_to_num(np.column_stack([places(c, "rank") for c in values.T]), nan=np.inf)
    order = np.lexsort((ranks.sum(axis=1), ranks.min(axis=1)))
    order = order if result.chosen is None else order[result.chosen[order]]
    first = order[: specs.settings().bars]
    if result.unit == "score":
        most = np.nan_to_num(np.abs(values)).max(axis=0)
        cells, title = values / np.where(most, most, 1), "Share of the highest score"
    else:
        cells = np.column_stack([places(c, "percentile") for c in values.T]) / 100
        title = "Percentile"
    names = display_names(result.network, first).to_list()
    titles = "Measure", specs.part("Node", len(first), len(order))
    spec = specs.grid(cells[first], names, list(result.measures), titles, ".0%")
    yield "ranking", Chart(title, "These are the nodes that some measure puts highest.", spec)


def of_columns(result: Table) -> Charts:
    """A chart for each column of numbers: a line along a rising first column, or else bars."""
    frame = result.frame
    if frame.height < 2:
        return
    key = frame.to_series()
    along = key.dtype.is_numeric() and key.name not in ("community", "cluster", "group")
    along = along and key.is_sorted() and key.n_unique() == len(key)
    names, first = _row_names(frame), frame.head(specs.settings().bars)
    for column in _measures(frame.drop(key.name)):
        title = specs.caption(column)
        if along:
            trace = specs.line(column, key, frame[column], specs.stroke(0))
            spec = specs.figure([trace], specs.axis(specs.caption(key.name)), specs.axis(title))
        else:
            rows = specs.part(specs.caption(names.name), first.height, frame.height)
            spec = specs.ranking(names.head(first.height).to_list(), first[column], (title, rows))
            if (spread := first.get_column(f"{column}_sd", default=None)) is not None:
                spec["data"][0]["error_x"] = {"array": specs.numbers(spread), "thickness": 1}
        yield column, Chart(title, "These are the values of one column of the table.", spec)


def of_row(result: Table) -> Charts:
    """A table of one row, with a bar for each number. Counts would dwarf any fractions."""
    frame = result.frame
    fractions = frame.select(pl.selectors.float())
    if frame.height == 1 and (columns := _measures(fractions) or _measures(frame)):
        names = [column.replace("_", " ") for column in columns]
        spec = specs.ranking(names, frame[columns].to_numpy()[0], ("Value", "Figure"))
        yield "figures", Chart("Figures", "Each bar is one number of the table.", spec)


def _ranking(
    result: NodeScores | Selection | EdgeScores | Links, frame: pl.DataFrame, noun: str
) -> Charts:
    unit = getattr(result, "unit", "score")
    frame = frame.drop_nulls(unit)
    if (first := frame.head(specs.settings().bars)).height:
        titles = specs.measure(result), specs.part(noun, first.height, frame.height)
        reading = f"Each bar is the {unit} of one {noun.lower()}{specs.first_of(frame.height)}."
        if unit == "score" and isinstance(result, NodeScores) and result.lowest_first:
            reading += " The lowest score leads."
        spec = specs.ranking(first["shown"].to_list(), first[unit], titles)
        yield "ranking", Chart(f"Leading {noun.lower()}s", reading, spec)


def _name(frame: pl.DataFrame, key: str, name: str) -> pl.Expr:
    return pl.coalesce(column for column in (name, key) if column in frame.columns)


def _measures(frame: pl.DataFrame) -> list[str]:
    numbers = frame.select(pl.selectors.numeric())
    return [c.name for c in numbers if c.count() and not c.name.endswith(_NO_MEASURES)]


def _row_names(frame: pl.DataFrame) -> pl.Series:
    """The first column, or the names of its nodes. Other text joins it until all rows differ."""
    key = frame.columns[0]
    names = frame.select(_name(frame, key, "name" if key == "node" else key).cast(pl.String))
    found = names.to_series().fill_null("")
    for text in frame.drop(key, "name", strict=False).select(pl.selectors.string()):
        if found.n_unique() < len(found):
            found += " · " + text.fill_null("")
    return found.alias(key)
