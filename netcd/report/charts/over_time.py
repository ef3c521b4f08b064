"""Leaders, sizes and figures over the windows of a result, and the windows compared."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from netcd.core.palette import MUTED, PALETTE
from netcd.features.trends import UNUSUAL, figures_of
from netcd.report.blocks import SEQUENTIAL, Chart, Note, safe
from netcd.report.charts import specs
from netcd.report.charts.specs import Charts, Spec
from netcd.report.over_time import comparisons_of
from netcd.results import Scores, Windowed
from netcd.results.base import display_names, made_by
from netcd.results.trends import RankChanges, UnusualWindows
from netcd.results.window_lists import score_columns

_LEADERS, _TICKS, _FIGURES_IN_REPORT = 6, 6, 5
_WINDOWS_AS_LINES, _MANY_WINDOWS = 12, 40


def of_leaders(result: Windowed) -> Charts:
    """Those with the most reciprocal rank in all, in which a small window and a tie count less."""
    if (ranks := comparisons_of(result).ranks) is None:
        return
    lead = pl.len().over("window").log1p() / (pl.col("rank") + pl.col("tied") - 1)
    totals = ranks.with_columns(lead=lead).group_by("at").agg(pl.col("lead").sum().round(9))
    windows = result.windows.select("window")
    few = windows.height <= _WINDOWS_AS_LINES
    most = min(_LEADERS, specs.settings().bars) if few else specs.settings().bars
    leaders = totals.sort(-pl.col("lead"), "at")["at"].head(most).to_numpy()
    places = [
        windows.join(ranks.filter(at=at), "window", "left", maintain_order="left")["rank"]
        for at in leaders
    ]
    measure = score_columns(result)[-1] if issubclass(result.shape, Scores) else made_by(result, "")
    names, title = (
        display_names(result.network, leaders).to_list(),
        "Rank" + f" by {measure}" * bool(measure),
    )
    spec = (_rank_lines if few else _rank_cells)(names, places, windows["window"], safe(title))
    reading = "The nodes that stand highest over all windows, with a gap where one is absent."
    yield "leaders", Chart("Leaders over time", reading, spec, wide=True)


def _rank_lines(names: list[str], places: list[pl.Series], starts: pl.Series, title: str) -> Spec:
    traces = [_line(name, starts, places[at], at) for at, name in enumerate(names)]
    lowest = max(2, *(rank for trace in traces for rank in trace["y"] if rank))
    y = specs.log_axis(title, lowest) | {"range": specs.numbers(np.log10([1.3 * lowest, 0.85]))}
    return specs.lines(traces, _time_axis(starts), y)


def _rank_cells(names: list[str], places: list[pl.Series], starts: pl.Series, title: str) -> Spec:
    """For many windows, in which lines would tangle. The early leaders stand on top."""
    ranks = np.array([column.cast(pl.Float64).to_numpy() for column in places])
    lead = np.nan_to_num(1 / ranks)
    order = np.argsort(lead @ np.arange(len(starts)) / lead.sum(axis=1), kind="stable")
    trace = {
        "type": "heatmap",
        "z": [specs.numbers(row) for row in ranks[order] ** -0.5],
        "customdata": [specs.numbers(row) for row in ranks[order]],
        "hovertext": [[safe(f"{names[at]}, {start}") for start in starts] for at in order],
        "hovertemplate": "%{hovertext}: rank %{customdata}<extra></extra>",
        "hoverongaps": False,
        "colorscale": list(map(list, SEQUENTIAL)),
        "zmin": -0.1,
        "zmax": 1,
        "showscale": False,
    }
    x = _time_axis(starts) | {"range": [-0.5, len(starts) - 0.5], "showgrid": False}
    y = specs.named_axis(f"{title} (darkest: 1)", [names[at] for at in order], autorange="reversed")
    return specs.figure([trace], x, y, height=max(340, 130 + 18 * len(names)))


def of_figures(result: Windowed) -> Charts:
    yield from _figures(result, figures_of(result)[:_FIGURES_IN_REPORT])


def of_further_figures(result: Windowed) -> Charts:
    yield from _figures(result, figures_of(result)[_FIGURES_IN_REPORT:])


def of_sizes(result: Windowed) -> Charts:
    table = result.windows
    sizes = [table[name].replace(0, None) for name in ("edges", "nodes")]
    traces = [_line(specs.caption(s.name), table["window"], s, n) for n, s in enumerate(sizes)]
    most = max(size.fill_null(1).to_numpy().max() for size in sizes)
    spec = specs.lines(traces, _time_axis(table["window"]), specs.log_axis("Number", most))
    yield "sizes", Chart("Size of each window", "An empty or skipped window is a gap.", spec)


def of_comparisons(result: Windowed) -> Charts:
    found = comparisons_of(result)
    if found.unusual:
        yield from of_unusual(found.unusual)
    if found.changes:
        yield from of_changes(found.changes)


def of_changes(result: RankChanges) -> Charts:
    in_turn = result.frame.sort(pl.int_range(pl.len()).over("change"), maintain_order=True)
    rows = in_turn.head(specs.settings().bars).sort(pl.col("before") - pl.col("after"))
    if rows.is_empty():
        yield "changes", Note("No node rose or fell.")
        return
    names = [
        f"{row.get('name') or row['node']}, "
        + (f"{row['measure']}, " if "measure" in row else "")
        + _label(row["window"])
        for row in rows.iter_rows(named=True)
    ]
    change = (rows["after"] - rows["before"]).to_numpy()
    colours = [PALETTE[0] if points > 0 else PALETTE[1] for points in change]
    titles = "Change in mean percentile", specs.part("Node, window", rows.height, len(result))
    reading = "The clearest rises and falls, each with the first window at the new level."
    spec = specs.ranking(names, change, titles, colours)
    yield "changes", Chart("Who rose and who fell", reading, spec)


def of_unusual(result: UnusualWindows) -> Charts:
    rows = result.frame.with_columns(pl.col("score").fill_null(0)).sort("window")
    colours = [PALETTE[1] if unusual else MUTED for unusual in rows["unusual"]]
    hover = [safe(f"{start}, {name}") for start, name in rows["window", "figure"].iter_rows()]
    trace = specs.bars(range(rows.height), rows["score"].to_numpy(), colours, hovertext=hover)
    trace["hovertemplate"] = "%{hovertext}: %{y}<extra></extra>"
    y = specs.axis("Robust standard deviations", rangemode="tozero")
    spec = specs.figure([trace], _time_axis(rows["window"]), y, showlegend=False)
    reading = f"A window is unusual, and has a colour, from {UNUSUAL:g} on."
    yield "unusual", Chart("Distance from the neighbouring windows", reading, spec)


def _figures(result: Windowed, columns: Sequence[pl.Series]) -> Charts:
    starts = result.windows["window"]
    for column in columns:
        name = specs.caption(column.name)
        spec = specs.figure(
            [_line(name, starts, column, 0)], _time_axis(starts), specs.axis(name), showlegend=False
        )
        yield column.name, Chart(f"{name} over time", "A window without a value is a gap.", spec)


def _line(name: str, starts: pl.Series, values: pl.Series, number: int) -> Spec:
    """Through every window, since a sample could miss a burst. A lone value needs its marker."""
    return specs.line(name, [], [], specs.stroke(number)) | {
        "mode": "lines+markers",
        "x": list(range(len(starts))),
        "y": specs.numbers(values.cast(pl.Float64).to_numpy()),
        "marker": {"size": 4 if len(starts) > _MANY_WINDOWS else 6},
        "hovertext": [safe(start) for start in starts],
        "hovertemplate": "%{hovertext}: %{y}",
    }


def _time_axis(starts: pl.Series) -> Spec:
    ticks = list(range(0, len(starts), -(-len(starts) // _TICKS)))
    labels = [_label(starts[tick]) for tick in ticks]
    margin = max(0.6, len(starts) / 50)
    limits = [-margin, len(starts) - 1 + margin]
    return specs.axis("Window", tickvals=ticks, ticktext=labels, range=limits, zeroline=False) | {
        "tickangle": -30
    }


def _label(start: str | float) -> str:
    """A time without its offset, and without seconds that are zero."""
    return (
        start[:19].replace("T", " ").removesuffix(":00") if isinstance(start, str) else str(start)
    )
