"""A chart on Matplotlib axes. It follows as much of Plotly's layout as netcd's charts use."""

from functools import partial
from itertools import compress
from typing import Any

from matplotlib import ticker
from matplotlib.axes import Axes
from matplotlib.text import Text

from netcd.figures.fonts import add_fallbacks, warn_of
from netcd.figures.style import plain
from netcd.plotting import traces
from netcd.plotting.traces import POINTS, text
from netcd.report.blocks import Chart
from netcd.report.charts.specs import Spec

_WIDTH, _WIDE, _PIXELS_PER_INCH = 5.0, 6.5, 110
_BAR = 0.18
_MOST_INSIDE = 4
"""A legend with more entries stands beside the axes."""


def size_of(chart: Chart) -> tuple[float, float]:
    """In inches."""
    layout = chart.spec["layout"]
    wide = chart.wide or layout.get("meta", {}).get("wide") or _legend_beside(chart)
    height = layout["height"] / _PIXELS_PER_INCH + 0.3
    if chart.spec["data"][0].get("orientation") == "h":
        height = 1.1 + _BAR * len(layout["yaxis"]["tickvals"])
    return _WIDE if wide else _WIDTH, height


def render(chart: Chart, ax: Axes) -> None:
    layout = chart.spec["layout"]
    ax.spines[["top", "right"]].set_visible(False)
    series = traces.add(ax, chart.spec["data"], layout)
    for shape in layout.get("shapes", ()):
        ends = ([shape[f"{side}0"], shape[f"{side}1"]] for side in "xy")
        ax.plot(*ends, color=shape["line"]["color"], linewidth=POINTS * shape["line"]["width"])
    for side in "xy":
        _axis(ax, side, layout[f"{side}axis"])
    for note in layout.get("annotations", ()):
        (_annotate if note.get("showarrow", True) else _label)(ax, note)
    if layout.get("showlegend", len(chart.spec["data"]) > 1):
        _legend(ax, chart, series)
    ax.set_title(plain(chart.title, 80), loc="left")
    names = [*ax.get_xticklabels(), *ax.get_yticklabels()]  # which have no text until asked for
    warn_of(add_fallbacks({*names, *ax.findobj(Text)}))


def _axis(ax: Axes, side: str, spec: Spec) -> None:
    axis, log = getattr(ax, f"{side}axis"), spec.get("type") == "log"
    if not spec.get("visible", True):
        axis.set_visible(False)
        ax.spines["bottom" if side == "x" else "left"].set_visible(False)
    axis.set_label_text(text(spec["title"]["text"]))
    if log:
        ax.set(**{f"{side}scale": "log"})
        axis.set_minor_formatter(ticker.NullFormatter())
    if form := spec.get("tickformat"):
        axis.set_major_formatter(partial(_tick, form))
    if "tickvals" in spec:
        axis.set_major_locator(ticker.FixedLocator(spec["tickvals"]))
    elif form == ",d":
        steps = [1, 2, 5, 10]
        axis.set_major_locator(ticker.MaxNLocator(6, integer=True, steps=steps, min_n_ticks=1))
    if "ticktext" in spec:
        axis.set_major_formatter(ticker.FixedFormatter(list(map(text, spec["ticktext"]))))
    if spec.get("ticks") == "":
        axis.set_tick_params(length=0)
    if "tickfont" in spec:
        axis.set_tick_params(labelsize=POINTS * spec["tickfont"]["size"])
    if angle := spec.get("tickangle"):
        for label in axis.get_ticklabels():
            label.set(rotation=-angle, ha="right", va="center", rotation_mode="anchor")
    limits = getattr(ax, f"set_{side}lim")
    if "range" in spec:
        limits([10**end if log else end for end in spec["range"]])
    elif spec.get("autorange") == "reversed":
        limits(len(spec["tickvals"]) - 0.5, -0.5)
    elif spec.get("rangemode") == "tozero":
        limits(0, 1.05 * axis.get_data_interval()[1] or 1)


def _tick(form: str, value: float, _position: int) -> str:
    return traces.formatted(value, form)


def _annotate(ax: Axes, note: Spec) -> None:
    foot, align = (0, "left") if note["ax"] > 0 else (1, "right") if note["ax"] else (0.5, "center")
    ax.annotate(
        text(note["text"]),
        (note["x"], note["y"]),
        (POINTS * note["ax"] / 4, -POINTS * note["ay"] / 2),
        textcoords="offset points",
        ha=align,
        size=POINTS * note["font"]["size"],
        bbox={"facecolor": "white", "alpha": 0.6, "linewidth": 0, "pad": 0.5},
        arrowprops={"arrowstyle": "-", "linewidth": 0.4, "shrinkA": 0, "relpos": (foot, 0)},
    )
    ax.margins(y=0.08)


def _label(ax: Axes, note: Spec) -> None:
    ax.text(
        note["x"],
        note["y"],
        text(note["text"]),
        ha=note["xanchor"],
        va=note["yanchor"],
        color=note["font"]["color"],
        size=POINTS * note["font"]["size"],
        bbox={"facecolor": "white", "alpha": 0.6, "linewidth": 0, "pad": 0.5},
    )


def _legend_beside(chart: Chart) -> bool:
    data = chart.spec["data"]
    crowded = len(data) > _MOST_INSIDE or chart.wide or data[0]["type"] == "bar"
    return crowded and bool(chart.spec["layout"].get("showlegend", len(data) > 1))


def _legend(ax: Axes, chart: Chart, series: list[Any]) -> None:
    """With the entries named, since Matplotlib would skip a name that starts with `_`."""
    listed = [trace.get("showlegend", True) for trace in chart.spec["data"]]
    names = [text(trace["name"]) for trace in compress(chart.spec["data"], listed)]
    options = chart.spec["layout"].get("legend", {})
    place: Spec = {"loc": "upper left", "bbox_to_anchor": (1, 1)} if _legend_beside(chart) else {}
    title = text(options.get("title", {}).get("text", ""))
    legend = ax.legend([*compress(series, listed)], names, title=title, alignment="left", **place)
    if options.get("itemsizing") == "constant":
        for dot in legend.get_lines():
            dot.set(markersize=6, alpha=1)
