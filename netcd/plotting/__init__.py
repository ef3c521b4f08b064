"""What `Result.plot` does: a chart of the report, or the network, on Matplotlib axes."""

import math
from collections.abc import Iterable, Mapping
from contextlib import nullcontext
from numbers import Integral, Real
from typing import Any

from matplotlib.axes import Axes

from netcd.communities._grouping import groups_of
from netcd.core.logs import muted
from netcd.errors import UsageError
from netcd.features.references import PROPERTY
from netcd.figures import style
from netcd.figures.canvas import PrintFigure
from netcd.plotting import on_network
from netcd.plotting.rendering import render, size_of
from netcd.report.blocks import Chart, Note
from netcd.report.charts import charts_of, specs
from netcd.report.charts.components import MAPS, OF_CHOSEN
from netcd.results import Embedding, Factors, Result

NETWORK, MAP = "network", "map"

_MOST_DOTS, _MOST_CELLS = 200_000, 300


def plot(
    result: Result, ax: Axes | None, kind: str | None, top: int, drawing: Mapping[str, Any]
) -> Axes:
    if not isinstance(ax, Axes | None):
        hint = f"Use kind={ax!r}." if isinstance(ax, str) else "Pass one of a figure's axes."
        raise UsageError(f"ax must be Matplotlib axes, not {type(ax).__name__}.", hint)
    if isinstance(top, bool) or not isinstance(top, Integral) or top < 1:
        raise UsageError(f"top must be a whole number of at least 1, not {top!r}.")
    groups, drawing = None, dict(drawing)
    view: dict[str, Any] = {}
    if isinstance(result, Factors) and drawing.keys() & {"components", "angle"}:
        kind = kind or MAP
        view = _view(kind, drawing.pop("components", None), drawing.pop("angle", None))
    if "color" in drawing and (kind or _usual_with_color(result)) == MAP:
        kind = MAP
        groups = groups_of(result.network, drawing.pop("color"))
        groups = groups.alias(groups.name.removeprefix(PROPERTY))
    settings = specs.Settings(top, _MOST_DOTS, _MOST_CELLS, groups, False, kind, **view)
    with specs.within(settings), muted():
        chart = _chosen(result, kind)
    if chart is None:
        return on_network.draw(result, ax, drawing)
    if drawing:
        raise UsageError(
            f"This chart takes no {' or '.join(drawing)}.",
            f"Set titles and the like on the axes that it returns. Only kind={NETWORK!r} takes "
            "the arguments of netcd.draw.",
        )
    with nullcontext() if ax else style.styled():  # given axes keep their owner's style
        if isinstance(chart, Note):
            ax = ax or style.new_axes(4, 1)
            ax.text(0.5, 0.5, chart.text, ha="center", va="center", transform=ax.transAxes)
            ax.set_axis_off()
        else:
            ax = ax or style.new_axes(*size_of(chart))
            render(chart, ax)
    if isinstance(ax.figure, PrintFigure):
        ax.figure.inputs |= result.inputs
    return ax


def _view(kind: str, components: Any, angle: Any) -> dict[str, Any]:
    """The settings for a picture of chosen components."""
    if kind not in OF_CHOSEN:
        raise UsageError(
            f"A plot of kind {kind!r} takes no components.", f"These do: {', '.join(OF_CHOSEN)}."
        )
    view: dict[str, Any] = {}
    if components is not None:
        numbers = tuple(components) if isinstance(components, Iterable) else (components,)
        whole = all(isinstance(k, Integral) and not isinstance(k, bool) for k in numbers)
        if not (numbers and whole and min(numbers) >= 1 and len(set(numbers)) == len(numbers)):
            raise UsageError(
                f"components must be different whole numbers from 1, not {components!r}.",
                "For example, components=(2, 3).",
            )
        view["components"] = tuple(map(int, numbers))
    if angle is not None:
        if not (isinstance(angle, Real) and math.isfinite(angle)):
            raise UsageError(f"angle must be a number of degrees, not {angle!r}.")
        if kind not in MAPS or len(view.get("components", ())) != 3:
            raise UsageError("angle turns a map of three components.", "Add components=(1, 2, 3).")
        view["angle"] = float(angle)
    return view


def _chosen(result: Result, kind: str | None) -> Chart | Note | None:
    """None stands for the network, which is the usual picture of a result without charts."""
    drawable = on_network.shows(result)
    if drawable and (kind == NETWORK or (kind is None and on_network.is_usual(result))):
        return None
    passed: dict[str, Chart | Note] = {}
    for name, chart in charts_of(result):
        if name == kind or (kind is None and not _tied(chart)):
            return chart
        passed.setdefault(name, chart)
    if kind is None:
        return next(iter(passed.values()), None if drawable else Note("There is nothing to plot."))
    known = ", ".join([*passed, *[NETWORK] * drawable]) or "none"
    raise UsageError(f"This result has no plot of kind {kind!r}.", f"Its kinds: {known}.")


def _usual_with_color(result: Result) -> str | None:
    return MAP if isinstance(result, Embedding) and not on_network.is_usual(result) else None


def _tied(chart: Chart | Note) -> bool:
    """Bars of one length, such as the highest core numbers, tell less than the next chart."""
    return isinstance(chart, Chart) and chart.spec["layout"].get("meta", {}).get("tied", False)
