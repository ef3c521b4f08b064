"""The parts that Plotly specs are made of: plain values, of a bounded number."""

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from netcd.core.network import Array
from netcd.core.palette import INK, MUTED, PALETTE
from netcd.errors import UsageError
from netcd.report.blocks import DIVERGING, SEQUENTIAL, Chart, Note, safe
from netcd.results.base import Result, made_by

Spec = dict[str, Any]
Charts = Iterator[tuple[str, Chart | Note]]
"""Each under the `kind` by which `Result.plot` picks it. A note says why there is none."""

MOST_POINTS = 300
"""Of one line."""

_ACRONYMS = {"ari", "auc", "mrr", "ndcg", "nmi"}
_DASHES = ("solid", "dashdot", "longdash")
_MARKED_UP_TO = 25
_HEIGHT, _ROW_HEIGHT = 340, 22
_LABEL_LENGTH = 36
_HALF_ROW, _WHOLE_ROW = 400, 860
"""A chart's width on a page of 1280 pixels."""
_LETTER, _AXIS_TITLE, _NARROWEST_CELL = 7, 45, 36
_TINT = 0.6
"""How far along its colour scale a heat map goes, so that dark text is legible on every cell."""


@dataclass(frozen=True)
class Settings:
    """What `Result.plot` may change. The limits here are a page's, which must stay light."""

    bars: int = 20
    dots: int = 3000
    cells: int = 120
    """Along one side of an image."""
    groups: pl.Series | None = None
    """For each node, what colours it on a map in place of the usual groups."""
    on_page: bool = True
    kind: str | None = None
    """The only chart that will be drawn, so that costly others can be passed over."""
    components: tuple[int, ...] | None = None
    """Of a decomposition, counted from 1."""
    angle: float = 30
    """In degrees, by which a view of three components is turned."""


_settings = ContextVar("settings", default=Settings())  # noqa: B039 (it is frozen)
settings = _settings.get


@contextmanager
def within(given: Settings) -> Iterator[None]:
    token = _settings.set(given)
    try:
        yield
    finally:
        _settings.reset(token)


def chosen_components(rank: int, counts: Sequence[int] | None, usual: Iterable[int]) -> list[int]:
    """Counted from 0. `counts` are how many the chart can show, if not any number."""
    if (asked := settings().components) is None:
        return list(usual)
    if max(asked) > rank:
        raise UsageError(f"There is no component {max(asked)}: the last is {rank}.")
    if counts and len(asked) not in counts:
        raise UsageError(f"This chart shows at most {max(counts)} components, not {len(asked)}.")
    return [number - 1 for number in asked]


def part(title: str, shown: int, total: int) -> str:
    """An axis's title that admits what is left out, since a saved figure has no caption."""
    return title + f" ({shown:,} of {total:,})" * (shown < total)


def first_of(count: int) -> str:
    """What a sentence on so many bars must add."""
    return f" (the first {settings().bars} of {count:,})" * (count > settings().bars)


def caption(name: str) -> str:
    """A column's or a method's name as a title."""
    words = name.replace("_", " ").replace("-", " ")
    return safe(words.upper() if words in _ACRONYMS else words[:1].upper() + words[1:], 40)


def measure(result: Result) -> str:
    """What a result's values are, such as "Score (pagerank)"."""
    method = made_by(result, "")
    return caption(getattr(result, "unit", "score")) + f" ({method})" * bool(method)


def numbers(values: ArrayLike) -> list[float | None]:
    """To six digits, with None for what is not finite. Integers stay exact."""
    array = np.asarray(values)
    if array.dtype.kind in "iu":
        return list(array.tolist())
    return [float(f"{x:.6g}") if math.isfinite(x) else None for x in array.astype(float).tolist()]


def rounded(rows: Array) -> list[list[float]]:
    """To four digits, which is finer than a screen."""
    return [[float(f"{cell:.4g}") for cell in row] for row in rows.tolist()]


def thinned(length: int, *, log: bool = False) -> Array:
    """Which points of a line to draw: evenly spread, with both ends."""
    if length <= MOST_POINTS:
        return np.arange(length)
    places = (np.geomspace if log else np.linspace)(1, length, MOST_POINTS)
    return np.unique(places.round().astype(int)) - 1


def thinning(length: int, things: str) -> str:
    """What a sentence on a line of this length must add."""
    return f" (drawn at a sample of the {length:,} {things})" * (length > MOST_POINTS)


def axis(title: str, **options: Any) -> Spec:
    return {"title": {"text": title}, "automargin": True, **options}


def share_axis(title: str, **options: Any) -> Spec:
    return axis(title, tickformat="~%", hoverformat=".1%", rangemode="tozero", **options)


def count_axis(title: str, most: float, **options: Any) -> Spec:
    """Has no tick between whole numbers."""
    return axis(title, tickformat=",d", **({"dtick": 1} if most <= 10 else {}), **options)


def log_axis(title: str, most: float) -> Spec:
    """For counts. Plotly's own ticks would call 20 and 200 alike "2"."""
    steps = (1, 2, 5) if most < 2000 else (1,)
    ticks = [step * 10**power for power in range(len(str(int(most))) + 1) for step in steps]
    return axis(title, type="log", tickvals=ticks, tickformat=",d")


def named_axis(title: str, names: Sequence[object], **options: Any) -> Spec:
    """Names at 0, 1, 2 ... As categories, two that are cut to the same text would merge."""
    labels = [safe(name, _LABEL_LENGTH) for name in names]
    ticks = {"tickvals": list(range(len(names))), "ticktext": labels}
    plain = {"showgrid": False, "zeroline": False, "ticks": "", "ticklabelstandoff": 5}
    return axis(title, **ticks, **plain, **options)


def named_across(title: str, names: Sequence[object], width: int = _HALF_ROW) -> Spec:
    """For an x axis. Long names slant to the left, where the margin has room for them."""
    slant = -40 if len(names) * (_width_of(names) + _LETTER // 2) > width - _AXIS_TITLE else 0
    return named_axis(title, names, tickangle=slant, ticklabeloverflow="allow")


def _width_of(names: Sequence[object]) -> int:
    return _LETTER * min(max(len(str(name)) for name in names), _LABEL_LENGTH)


def figure(traces: Iterable[Spec], x: Spec, y: Spec, **layout: Any) -> Spec:
    return {"data": list(traces), "layout": {"xaxis": x, "yaxis": y, "height": _HEIGHT, **layout}}


def lines(traces: Sequence[Spec], x: Spec, y: Spec) -> Spec:
    """Taller as its legend grows, which would otherwise squeeze the lines."""
    return figure(traces, x, y, showlegend=True, height=_HEIGHT + 20 * (len(traces) // 2))


def _height_of(rows: int) -> int:
    return max(_HEIGHT, 130 + _ROW_HEIGHT * rows)


def stroke(number: int) -> Spec:
    """The look of a series' line. Once the colours run out, they return with dashes."""
    turn, colour = divmod(number, len(PALETTE))
    return {"color": PALETTE[colour], "dash": _DASHES[turn % len(_DASHES)], "width": 2}


def baseline_stroke(number: int = 0) -> Spec:
    return {"color": (MUTED, INK)[number], "dash": ("dash", "dot")[number], "width": 2}


def line(name: object, x: ArrayLike, y: ArrayLike, look: Spec, **options: Any) -> Spec:
    xs, ys = np.asarray(x), np.asarray(y)
    kept = thinned(len(xs))
    return {
        "type": "scatter",
        "mode": "lines+markers" if len(kept) <= _MARKED_UP_TO else "lines",
        "name": safe(name, _LABEL_LENGTH),
        "x": numbers(xs[kept]),
        "y": numbers(ys[kept]),
        "line": look,
        "marker": {"size": 5},
        "hoverlabel": {"namelength": -1},
        **options,
    }


def bars(x: ArrayLike, y: ArrayLike, colour: str | list[str] = PALETTE[0], **options: Any) -> Spec:
    trace = {"type": "bar", "x": numbers(x), "y": numbers(y), "marker": {"color": colour}}
    return trace | {"hovertemplate": "%{x}: %{y}<extra></extra>"} | options


def ranking(
    names: Sequence[object],
    values: ArrayLike,
    titles: tuple[str, str],
    colour: str | list[str] = PALETTE[0],
    **options: Any,
) -> Spec:
    """A bar across for each name, the first on top. `titles` are those of values and names."""
    hover = {
        "hovertext": list(map(safe, names)),
        "hovertemplate": "%{hovertext}: %{x}<extra></extra>",
    }
    trace = bars(values, range(len(names)), colour, orientation="h", **hover, **options)
    rows = named_axis(titles[1], names, autorange="reversed")
    meta = {"tied": len(names) > 1 and len(set(trace["x"])) == 1}
    layout = {"height": _height_of(len(names)), "showlegend": False, "meta": meta}
    return figure([trace], axis(titles[0]), rows, **layout)


def grid(
    cells: Array,
    rows: Sequence[object],
    columns: Sequence[object],
    titles: tuple[str, str],
    form: str = ".2f",
    most: float = 1,
) -> Spec:
    """A heat map with its values written in. `titles` are those of the columns and the rows."""
    signed = bool((cells < 0).any())
    low, high = numbers(np.array([-signed, 1]) * most / _TINT)
    beside = _AXIS_TITLE + _width_of(rows)
    wide = _HALF_ROW - beside < _NARROWEST_CELL * len(columns)
    width = (_WHOLE_ROW if wide else _HALF_ROW) - _width_of(rows)
    roomy = width - _AXIS_TITLE >= 1.3 * _NARROWEST_CELL * len(columns)
    trace = {
        "type": "heatmap",
        "z": list(map(numbers, cells)),
        "colorscale": list(map(list, DIVERGING if signed else SEQUENTIAL)),
        "zmin": low,
        "zmax": high,
        "hovertext": [[f"{safe(row)} · {safe(column)}" for column in columns] for row in rows],
        "hovertemplate": "%{hovertext}: %{z}<extra></extra>",
        "texttemplate": f"%{{z:{form}}}",
        "textfont": {"size": 12 if roomy else 10, "color": INK},
        "hoverongaps": False,
        "showscale": False,
        "xgap": 2,
        "ygap": 2,
    }
    x = named_across(titles[0], columns, width)
    y = named_axis(titles[1], rows, autorange="reversed")
    height = _height_of(len(rows)) + 2 * _width_of(columns) // 3 * bool(x["tickangle"])
    return figure([trace], x, y, height=height, meta={"wide": wide})
