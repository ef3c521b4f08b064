"""Tracked communities as an alluvial chart, and their events window by window."""

from collections import defaultdict
from functools import partial

import numpy as np
import polars as pl

from netcd.core.network import Array
from netcd.core.palette import MUTED, PALETTE
from netcd.core.plurals import counted
from netcd.report.blocks import Chart, Note
from netcd.report.charts import specs
from netcd.report.charts.specs import Charts, Spec
from netcd.results import Tracking

_MOST_WINDOWS, _MOST_BARS, _MOST_TICKS = 40, 12, 10
"""Of bars, in one window. The smaller communities share one more."""
_LEVEL_LETTERS = 70
"""Longer ticks than these, in all, are slanted."""
_REST = -1
_HALF_BAR, _GAP, _THINNEST = 0.15, 0.012, 0.004
"""In windows across, as a share of a window's nodes, and of the fullest window's."""
_LEAST_FLOW = 0.15
"""Members who change community get a band if they are this share of the smaller of the two."""
_ALONG = np.linspace(0, 1, 9)
_EASED = _ALONG**2 * (3 - 2 * _ALONG)
_PALE = "77"
"""An opacity, to append to a colour."""

Place = tuple[int, int]
"""A window's number and a community."""
Outline = tuple[list[float], list[float]]


def of_tracking(result: Tracking) -> Charts:
    yield "alluvial", _alluvial(result)
    yield "events", _events(result)


def _alluvial(result: Tracking) -> Chart:
    rows = result.to_frame().select("window", "node", "community")
    names = rows["window"].unique(maintain_order=True)
    rows = rows.with_columns(step=pl.col("window").rle_id().cast(pl.Int64))
    first = _busiest(np.bincount(rows["step"]))
    shown = names[first : first + _MOST_WINDOWS]
    rows = rows.filter(pl.col("window").is_in(shown.implode()))
    rows = _pooled(rows.with_columns(pl.col("step") - first))
    sizes = {(s, c): n for s, c, n in rows.group_by("step", "community").len().iter_rows()}
    fullest = int(np.bincount(rows["step"]).max())
    flows = [
        (step, old, new, number)
        for step, old, new, number in _flows(rows)
        if old == new or number >= max(_LEAST_FLOW * min(sizes[step, old], sizes[step + 1, new]), 2)
        if number >= _THINNEST * fullest
    ]
    tops = _stacked(sizes, flows)

    totals = rows.filter(pl.col("community") != _REST).group_by("community").len()
    largest = totals.sort("len", "community", descending=[True, False])["community"]
    colours = dict(zip(largest.head(len(PALETTE)).sort(), PALETTE, strict=False))
    bands: dict[str, list[Outline]] = defaultdict(list)
    for old, new, outline in _bands(flows, tops):
        bands[colours.get(old) or colours.get(new, MUTED)].append(outline)
    traces = [_filled("", colour + _PALE, outlines) for colour, outlines in bands.items()]
    bars: dict[int, list[Outline]] = defaultdict(list)
    for (step, community), top in sorted(tops.items()):
        left, right, bottom = step - _HALF_BAR, step + _HALF_BAR, top + sizes[step, community]
        bars[community].append(([left, right, right, left], [top, top, bottom, bottom]))
    rest, others = bars.pop(_REST, []), sorted(bars.keys() - colours.keys())
    for community in [*colours, *others]:
        name, colour = f"Community {community}", colours.get(community, MUTED)
        traces.append(_filled(name, colour, bars[community], legend=community in colours))
    if rest:
        traces.append(_filled("Smaller ones", MUTED + _PALE, rest, legend=True))

    title = specs.part("Window", len(shown), len(names))
    x = _window_axis(title, shown.to_list()) | {"range": [-0.5, len(shown) - 0.5]}
    height = max(top + sizes[place] for place, top in tops.items())
    y = specs.count_axis(
        "Nodes, with gaps between communities", height, range=[0, 1.02 * height], showgrid=False
    )
    reading = (
        "Each bar is a community in one window, as tall as it is large, and bands follow its "
        "members to the next. Small flows and empty windows are left out."
    )
    spec = specs.figure(traces, x, y, showlegend=True, height=460)
    return Chart("Communities over time", reading, spec, wide=True)


def _busiest(sizes: Array) -> int:
    """The first of the consecutive windows that hold most nodes."""
    return int(np.convolve(sizes, np.ones(min(len(sizes), _MOST_WINDOWS)), "valid").argmax())


def _pooled(rows: pl.DataFrame) -> pl.DataFrame:
    sizes = rows.group_by("step", "community").len().sort("community")
    small = pl.col("len").rank("ordinal", descending=True).over("step") > _MOST_BARS
    rows = rows.join(sizes.with_columns(small=small), ["step", "community"])
    return rows.with_columns(community=pl.when("small").then(_REST).otherwise("community"))


def _flows(rows: pl.DataFrame) -> list[tuple[int, int, int, int]]:
    """How many nodes go from each community of a window to each of the next."""
    rows = rows.filter(pl.col("community") != _REST)
    later = rows.select("node", pl.col("step") - 1, to="community")
    flows = rows.join(later, ["step", "node"]).group_by("step", "community", "to").len()
    return flows.sort(pl.all()).rows()


def _stacked(sizes: dict[Place, int], flows: list[tuple[int, int, int, int]]) -> dict[Place, float]:
    """Where each bar starts.

    So that few bands cross, sweeps forwards and back sort each window's bars by the mean place of
    their members in the window before, or after.
    """
    ends: dict[tuple[Place, int], list[tuple[Place, int]]] = defaultdict(list)
    for step, old, new, number in flows:
        ends[(step + 1, new), 1].append(((step, old), number))
        ends[(step, old), -1].append(((step + 1, new), number))
    windows = defaultdict(list)
    for place in sorted(sizes):
        windows[place[0]].append(place)
    tops: dict[Place, float] = {}

    def rank(way: int, place: Place) -> tuple[bool, float, int]:
        size, linked = sizes[place], ends[place, way]
        middle = tops.get(place, np.inf) + size / 2
        if linked:
            middle = sum((tops[p] + sizes[p] / 2) * n for p, n in linked)
            middle /= sum(n for _, n in linked)
        return place[1] == _REST, middle, -size

    for way in (1, -1, 1):
        for places in list(windows.values())[::way]:
            top, gap = 0.0, _GAP * sum(sizes[place] for place in places)
            for place in sorted(places, key=partial(rank, way)):
                tops[place] = top
                top += sizes[place] + gap
    return tops


def _bands(
    flows: list[tuple[int, int, int, int]], tops: dict[Place, float]
) -> list[tuple[int, int, Outline]]:
    leaving, arriving, bands = dict(tops), dict(tops), []
    for step, old, new, number in sorted(
        flows, key=lambda flow: (tops[flow[0], flow[1]], tops[flow[0] + 1, flow[2]])
    ):
        start, end = leaving[step, old], arriving[step + 1, new]
        leaving[step, old] += number
        arriving[step + 1, new] += number
        x, y = step + _HALF_BAR + (1 - 2 * _HALF_BAR) * _ALONG, start + (end - start) * _EASED
        bands.append((old, new, ([*x, *x[::-1]], [*y, *(y[::-1] + number)])))
    return bands


def _filled(name: str, colour: str, outlines: list[Outline], *, legend: bool = False) -> Spec:
    x, y = (
        specs.numbers([v for outline in outlines for v in (*outline[i], outline[i][0], np.nan)])
        for i in (0, 1)
    )
    look = {"mode": "lines", "fill": "toself", "fillcolor": colour, "line": {"width": 0}}
    hover = {"hoveron": "fills", "hoverinfo": "text" if name else "skip", "text": name}
    return {"type": "scatter", "name": name, "x": x, "y": y, "showlegend": legend} | look | hover


def _window_axis(title: str, names: list[object]) -> Spec:
    stride = -(-len(names) // _MOST_TICKS)
    axis = specs.named_axis(
        title, names[::stride], tickangle=-40 * (len(str(names)) > _LEVEL_LETTERS)
    )
    return axis | {"tickvals": list(range(0, len(names), stride))}


def _events(result: Tracking) -> Chart | Note:
    kinds = ("birth", "split", "merge", "death")
    events = result.events.filter(pl.col("event").is_in(kinds))
    if events.is_empty():
        return Note("No community was born, split, merged or died.")
    names = result.to_frame()["window"].unique(maintain_order=True)
    steps = events["window"].replace_strict(names, range(len(names))).to_numpy()
    stride = -(-len(names) // specs.MOST_POINTS)
    starts = names.gather_every(stride).to_list()
    counts = [
        np.bincount(steps[(events["event"] == kind).to_numpy()] // stride, minlength=len(starts))
        for kind in kinds
    ]
    traces = [
        specs.bars(range(len(starts)), numbers, colour, name=specs.caption(f"{kind}s"))
        | {"hovertemplate": f"{kind}s: %{{y}}<extra></extra>"}
        for kind, numbers, colour in zip(kinds, counts, PALETTE, strict=False)
    ]
    x, y = _window_axis("Window", starts), specs.count_axis("Events", np.sum(counts, 0).max())
    reading = f"Each bar counts the events of {counted(stride, 'window')}."
    spec = specs.figure(traces, x, y, showlegend=True, barmode="stack")
    return Chart("Events", reading, spec, wide=True)
