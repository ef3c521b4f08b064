"""The windows of a result, compared: who rose and fell, and which are unlike their neighbours."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal

import numpy as np
import polars as pl

from netcd.construct.windows import Window, Windows
from netcd.core.logs import muted
from netcd.core.network import Array
from netcd.core.parameters import Help
from netcd.errors import InputError, UndefinedError, UsageError
from netcd.mentions import arg
from netcd.results import NodeScores, Scores, Windowed
from netcd.results.base import finite
from netcd.results.change_points import change_points, standings
from netcd.results.trends import RankChanges, UnusualWindows
from netcd.results.window_lists import merits_of, positions_of_rows, score_columns
from netcd.results.window_outliers import FEWEST_WINDOWS, Novelty, Scale, deviations

Trend = Annotated[
    Literal["changes", "unusual"] | None,
    Help("Compare the windows: who rose and fell, or which are unlike their neighbours."),
]

UNUSUAL = 4.0
"""The score from which a window is called unusual."""
_NO_FIGURES = ("window", "end", "nodes", "edges", "distinct_edges", "timed_edges")
_FIRST = ("modularity", "mean_degree", "density", "mean_clustering", "components")


@dataclass(frozen=True)
class Comparing:
    """What a command takes to show a comparison of the windows in place of their rows."""

    trend: Trend = None


def check_trend(trend: str | None, shape: type, *, windowed: bool, writes: bool = False) -> None:
    """Before the work. `shape` is that of one window's result."""
    if trend and not windowed:
        raise UsageError(f"{arg('trend')} needs {arg('every')}.")
    if trend and writes:
        raise UsageError(
            f"{arg('trend')} gives a table, which has no place in the database.",
            f"Save it with {arg('output')}.",
        )
    if trend == "changes" and not issubclass(shape, NodeScores | Scores):
        raise UsageError(
            "Only nodes with scores can rise and fall, and this method gives none.",
            "Use a centrality.",
        )


def compared(result: Windowed, trend: str) -> RankChanges | UnusualWindows:
    return rank_changes(result) if trend == "changes" else unusual_windows(result)


def rank_changes(result: Windowed) -> RankChanges:
    """Who rose and who fell in a ranking over time, the strongest change first.

    A node's windows are split where its mean percentile `before` and `after` differ most. Windows
    without it do not count. `score` is less for few windows, small ones and few neighbours.

    >>> monthly = netcd.over_time(mail, netcd.centrality.pagerank, every="month")  # doctest: +SKIP
    >>> netcd.rank_changes(monthly).to_frame().head()  # doctest: +SKIP
    """
    _require_windows(result, 2)
    check_trend("changes", result.shape, windowed=True)
    by_measure, network = _standings_of(result), result.network
    found = pl.concat(
        change_points(rows).with_columns(measure=pl.lit(measure))
        for measure, rows in by_measure.items()
    ).sort(pl.col("score").abs(), descending=True, maintain_order=True)
    frame = found.select(
        network.ids.gather(found["at"]),
        *["measure"] * issubclass(result.shape, Scores),
        pl.when(pl.col("score") > 0).then(pl.lit("rose")).otherwise(pl.lit("fell")).alias("change"),
        result.windows["window"].gather(found["window"]),
        *("before", "after", "score", "windows"),
        *([] if network.names is None else [network.names.gather(found["at"]).alias("name")]),
    )
    rose = int((frame["score"] > 0).sum())
    once = (result.frame["node"].unique_counts() == 1).sum()
    counts = {"rose": rose, "fell": frame.height - rose, "in_one_window": once}
    return RankChanges(network, frame, **_origin(result, "changes", counts))


def unusual_windows(result: Windowed) -> UnusualWindows:
    """Every window, with the one that is least like its neighbours first.

    Windows are compared by their nodes and edges, by the shares of both that the four windows
    before lacked, and by the method's figures. `score` is the largest deviation, in robust
    standard deviations, and `figure` says in what. From 4 on, a window is `unusual`.

    >>> netcd.unusual_windows(monthly).to_frame().head()  # doctest: +SKIP
    """
    _require_windows(result, FEWEST_WINDOWS)
    table, shares = result.windows, np.full((2, result.windows.height), np.nan)
    counts, of_edges, of_nodes = np.zeros((2, table.height)), Novelty(), Novelty()
    for at, window in _rebuilt(result):
        ends, positions = window.network.merged.tocoo(), window.positions.astype(np.int64)
        pairs = positions[ends.row] * result.network.node_count + positions[ends.col]
        shares[:, at] = of_edges.of(pairs), of_nodes.of(positions)
        counts[:, at] = window.network.distinct_edge_count, len(positions)
    pairs, nodes = np.maximum(counts, 1)
    series: list[tuple[pl.Series, Scale, Array]] = [
        (table["edges"], "count", nodes),
        (table["nodes"], "count", nodes),
        (finite("new_edges", shares[0]), "share", pairs),
        (finite("new_nodes", shares[1]), "share", nodes),
    ]
    shown = [column for column, _, _ in series]
    series += [(column, _scale_of(column), nodes) for column in figures_of(result)]
    values = np.array([column.cast(pl.Float64).to_numpy() for column, _, _ in series])
    found = [deviations(values[at], scale, sizes) for at, (_, scale, sizes) in enumerate(series)]
    expected, distances = np.array(found).transpose(1, 0, 2)
    worst = np.nan_to_num(distances, nan=-1).argmax(axis=0), np.arange(table.height)
    frame = pl.DataFrame(
        [
            table["window"],
            finite("score", distances[worst]),
            pl.Series("unusual", distances[worst] >= UNUSUAL),
            pl.Series("figure", [column.name for column, _, _ in series]).gather(worst[0]),
            finite("value", values[worst]),
            finite("expected", expected[worst]),
            *shown,
        ]
    ).sort("score", descending=True, nulls_last=True, maintain_order=True)
    about = _origin(result, "unusual", {"unusual": int(frame["unusual"].sum())})
    return UnusualWindows(result.network, frame, **about)


def figures_of(result: Windowed) -> list[pl.Series]:
    """The numbers of the method's own summary that differ between the windows."""
    numbers = result.windows.drop(_NO_FIGURES, strict=False).select(pl.selectors.numeric())
    names = dict.fromkeys([*filter(numbers.columns.__contains__, _FIRST), *numbers.columns])
    return [numbers[name] for name in names if numbers[name].drop_nulls().n_unique() > 1]


def _scale_of(figure: pl.Series) -> Scale:
    """A median of counts may end in a half. A correlation is about as noisy as a share."""
    values = figure.cast(pl.Float64).drop_nulls().drop_nans()
    if ((values >= 0) & (values % 0.5 == 0)).all():
        return "count"
    return "share" if (values.abs() <= 1).all() else "number"


def _standings_of(result: Windowed) -> dict[str, pl.DataFrame]:
    """For each column of scores, the `standings` of all windows, which go by their numbers."""
    rows = pl.DataFrame({"window": result.frame["window"], "at": positions_of_rows(result)})
    by_window = rows.with_row_index().partition_by("window", as_dict=True)
    merits = {name: merits_of(result, name) for name in score_columns(result)}
    none = np.empty(0, np.int64)
    parts = {name: [standings(0, none, none, none)] for name in merits}
    for number, window in _rebuilt(result):
        if (own := by_window.get((window.start,))) is not None:
            nodes, degrees = own["at"].to_numpy(), np.diff(window.network.undirected.merged.indptr)
            neighbours = degrees[np.searchsorted(window.positions, nodes)]
            for name, values in merits.items():
                parts[name].append(standings(number, nodes, values[own["index"]], neighbours))
    return {name: pl.concat(frames) for name, frames in parts.items()}


def _rebuilt(result: Windowed) -> Iterator[tuple[int, Window]]:
    """The windows' networks once more, one at a time, each with its row in `windows`."""
    numbers = {start: number for number, start in enumerate(result.windows["window"])}
    with muted():
        windows = Windows(result.network, result.windowing)
    for index in range(len(windows)):
        window = None
        with muted(), suppress(InputError, UndefinedError):  # the result lists it as skipped
            window = windows[index]
        if window:
            yield numbers[window.start], window


def _require_windows(result: Windowed, fewest: int) -> None:
    if not isinstance(result, Windowed):
        raise UsageError("Only a result with windows can be compared.", "Use netcd.over_time.")
    if (count := result.details["windows"]) < fewest:
        raise UndefinedError(
            f"This comparison takes at least {fewest} windows with a result, not {count}.",
            f"Give {arg('every')} a shorter step.",
        )


def _origin(result: Windowed, trend: str, counts: dict[str, Any]) -> dict[str, Any]:
    run = result.run and replace(result.run, parameters={**result.run.parameters, "trend": trend})
    details = counts | dict(result.details)
    return {"run": run, "details": details, "method_inputs": result.method_inputs}
