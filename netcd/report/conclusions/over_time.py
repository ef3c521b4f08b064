"""Who leads over time, who rose and fell, and which windows stand out."""

import polars as pl

from netcd.core.plurals import counted
from netcd.features.trends import figures_of
from netcd.report.cells import figure
from netcd.report.over_time import comparisons_of
from netcd.report.wording import nodes_named, quoted
from netcd.results import Windowed
from netcd.results.trends import RankChanges, UnusualWindows


def of_windows(result: Windowed) -> str:
    found = comparisons_of(result)
    parts = [_range(result) if found.ranks is None else _leader(result, found.ranks)]
    parts += [of_changes(found.changes)] if found.changes else []
    parts += [of_unusual(found.unusual)] if found.unusual else []
    return "; ".join(parts)


def of_changes(result: RankChanges) -> str:
    parts = []
    for row in result.frame.unique("change", keep="first", maintain_order=True).to_dicts():
        node = nodes_named(
            result.network, (result.network.ids == row["node"]).arg_true().to_numpy()
        )
        measure = f" in {row['measure']}" if "measure" in row else ""
        parts.append(
            f"{node} {row['change']} most clearly{measure}, from percentile {row['before']:.0f} "
            f"to {row['after']:.0f} at {row['window']}"
        )
    return ", and ".join(parts) or "no node rose or fell"


def of_unusual(result: UnusualWindows) -> str:
    if not (number := result.details["unusual"]):
        return "no window stands out from its neighbours"
    row = result.frame.row(0, named=True)
    value, expected = (figure(row[name]) for name in ("value", "expected"))
    why = f"({row['figure'].replace('_', ' ')}: {value}, against {expected} around it)"
    if number == 1:
        return f"the window {row['window']} is unlike its neighbours {why}"
    return f"{number:,} windows are unlike their neighbours, most of all {row['window']} {why}"


def _leader(result: Windowed, ranks: pl.DataFrame) -> str:
    wins = ranks.filter(rank=1, tied=1)["at"].value_counts().sort("at")
    windows = counted(result.details["windows"], "window")
    if wins.is_empty():
        return f"no node leads alone in any of {windows}"
    most = wins["count"].to_numpy().max()
    leaders = wins.filter(count=most)["at"].to_numpy()
    verb = "leads" if len(leaders) == 1 else "each lead"
    return f"{nodes_named(result.network, leaders)} {verb} in {most:,} of {windows}"


def _range(result: Windowed) -> str:
    column = next(iter(figures_of(result)), result.windows["edges"]).fill_nan(None)
    name = column.name.replace("_", " ")
    over = f"over {counted(result.details['windows'], 'window')}, the figure {quoted(name)}"
    low, high = column.arg_min() or 0, column.arg_max() or 0
    if low == high:
        return f"{over} is {figure(column[low])}"
    ends = (f"{figure(column[at])} ({result.windows['window'][at]})" for at in (low, high))
    return f"{over} ranges from " + " to ".join(ends)
