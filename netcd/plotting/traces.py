"""The traces of a Plotly spec, on Matplotlib axes."""

import html
import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.container import BarContainer
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from netcd.core.network import Array
from netcd.core.palette import INK
from netcd.figures.style import plain
from netcd.report.charts.specs import Spec

POINTS = 0.7
"""For each pixel of a spec."""

_DASHES = {"solid": "-", "dash": "--", "dot": ":", "dashdot": "-.", "longdash": (0, (8, 3))}
_MOST_VECTOR_DOTS = 5000
_FORMAT = re.compile(r"(,?)(\.\d+)?(~?)([dfg%])")


def text(label: str) -> str:
    """What `safe` made for Plotly, as Matplotlib shows it to the letter."""
    return plain(html.unescape(label), len(label))


def formatted(value: float, form: str) -> str:
    """A number in a format of D3, in which `~` drops trailing zeros."""
    [(comma, digits, trim, kind)] = _FORMAT.findall(form)
    if kind == "%" and trim:
        return f"{100 * value:g}%"
    if kind == "g":  # without an exponent for hundreds
        return f"{float(format(value, f'{digits}g')):g}"
    return format(value, f"z{comma}.0f" if kind == "d" else f"z{comma}{digits}{kind}")


def add(ax: Axes, traces: Sequence[Spec], layout: Spec) -> list[Any]:
    """What stands for each trace in a legend. All the traces of a chart are of one type."""
    [kind] = {trace["type"] for trace in traces}
    if kind == "bar":
        return list(_bars(ax, traces, layout.get("barmode", "group")))
    if kind == "heatmap":
        _heatmap(ax, *traces)
        return []
    many = sum(len(trace["x"]) for trace in traces) > _MOST_VECTOR_DOTS
    return [
        _filled(ax, trace) if trace.get("fill") == "toself" else _scatter(ax, trace, many)
        for trace in traces
    ]


def _floats(values: Sequence[object]) -> Array:
    return np.array(values, float)


def _errors(trace: Spec, side: str) -> Array | None:
    if (error := trace.get(f"error_{side}")) is None:
        return None
    return _floats([error.get("arrayminus", error["array"]), error["array"]]).clip(min=0)


def _written(value: float, template: str) -> str:
    return formatted(value, template.partition(":")[2]) if np.isfinite(value) else ""


def _scatter(ax: Axes, trace: Spec, rasterized: bool) -> Line2D:
    line, marker = trace.get("line", {}), trace["marker"]
    x, y, colour = _floats(trace["x"]), _floats(trace["y"]), (line | marker)["color"]
    [drawn] = ax.plot(
        x,
        y,
        label=text(trace["name"]),
        color=colour,
        linestyle=_DASHES[line["dash"]] if "lines" in trace["mode"] else "none",
        linewidth=POINTS * line.get("width", 0),
        marker="o" if "markers" in trace["mode"] else "none",
        markersize=POINTS * marker["size"],
        markeredgewidth=0,
        alpha=marker.get("opacity"),
        rasterized=rasterized,
    )
    if (errors := _errors(trace, "y")) is not None:
        ax.errorbar(x, y, errors, fmt="none", ecolor=colour, elinewidth=POINTS, capsize=2)
    return drawn


def _filled(ax: Axes, trace: Spec) -> PathPatch:
    """Closed outlines, each followed by a gap."""
    points = _floats([trace["x"], trace["y"]]).T
    gaps = np.flatnonzero(np.isnan(points[:, 0]))
    outlines = [Path(part[:-1], closed=True) for part in np.split(points, gaps[:-1] + 1)]
    patch = PathPatch(Path.make_compound_path(*outlines), color=trace["fillcolor"], linewidth=0)
    ax.add_patch(patch)
    return patch


def _bars(ax: Axes, traces: Sequence[Spec], mode: str) -> Iterator[BarContainer]:
    base: Array | float = 0
    for number, trace in enumerate(traces):
        across = trace.get("orientation") == "h"
        places, lengths = (_floats(trace[side]) for side in ("yx" if across else "xy"))
        width = trace.get("width", 0.8 / (len(traces) if mode == "group" else 1))
        if mode == "group":
            places += width * (number - (len(traces) - 1) / 2)
        bars = (ax.barh if across else ax.bar)(
            places,
            lengths,
            width,
            trace.get("base", base),
            color=trace["marker"]["color"],
            label=text(trace.get("name", "")),
            xerr=_errors(trace, "x"),
            yerr=_errors(trace, "y"),
            error_kw={"ecolor": INK, "elinewidth": POINTS, "capsize": 2},
        )
        if template := trace.get("texttemplate"):
            ax.bar_label(bars, [_written(length, template) for length in lengths], padding=2)
        if mode == "stack":
            base = base + lengths
        yield bars


def _heatmap(ax: Axes, trace: Spec) -> None:
    cells = _floats(trace["z"])
    colours = LinearSegmentedColormap.from_list("netcd", trace["colorscale"])
    look = {"cmap": colours, "vmin": trace["zmin"], "vmax": trace["zmax"]}
    x, y = (
        trace.get(f"{side}0", 0) + trace.get(f"d{side}", 1) * (np.arange(count + 1) - 0.5)
        for side, count in zip("xy", cells.shape[::-1], strict=True)
    )
    if template := trace.get("texttemplate"):
        ax.pcolormesh(x, y, cells, edgecolor="white", linewidth=POINTS * trace["xgap"], **look)
        size = POINTS * trace["textfont"]["size"]
        for (row, column), value in np.ndenumerate(cells):
            shown = _written(value, template)
            ax.text(column, row, shown, ha="center", va="center", size=size, in_layout=False)
        ax.spines[:].set_visible(False)
        return
    extent = x[0], x[-1], y[-1], y[0]
    image = ax.imshow(cells, extent=extent, aspect="auto", interpolation="none", **look)
    if len(x) == len(y):
        ax.set_box_aspect(1)
    ax.spines[:].set_visible(True)
    if trace["showscale"]:
        key = ax.inset_axes((1.03, 0.2, 0.03, 0.6))
        ax.figure.colorbar(image, cax=key, label=text(trace["colorbar"]["title"]["text"]))
