"""Points in two or three components, with the data's original axes drawn in.

Three components are drawn in parallel projection, since a page may use no WebGL.
`assets/page-components.js` draws the views that a reader of the page chooses, by the same rules.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import polars as pl

from netcd.core.network import Array
from netcd.core.palette import INK, MUTED
from netcd.report.blocks import Chart, safe
from netcd.report.charts import maps, specs
from netcd.report.charts.specs import Spec
from netcd.results.factors import largest

OFFERED = 10
"""The page lets a reader choose among so many components."""

_AXES, _CANDIDATES = 8, 15
_ALIKE = 0.85
"""The cosine above which two axes point the same way."""
_AXIS_COLOUR = "#8c2d3c"
_REACH = 0.85
"""Of the way from the origin to the edge of the dots, for the axis that goes farthest."""
_TILT = np.radians(20)
_STEMS_UP_TO = 60


class Points(NamedTuple):
    """A row of `values` for each, and a column for each component."""

    values: Array
    names: maps.Names
    noun: str


def chart(
    title: str,
    reading: str,
    points: Points,
    titles: Sequence[str],
    groups: pl.Series | None = None,
    axes: Points | None = None,
) -> Chart:
    """`titles` name all the components. `axes` has the direction of each original axis."""
    chosen = specs.chosen_components(len(titles), (1, 2, 3), range(min(2, len(titles))))
    values, shown = points.values[:, chosen], [titles[k] for k in chosen]
    if len(chosen) == 1:
        return maps.named_chart(title, reading, points.names, values, shown, groups, points.noun)
    low, high = values.min(axis=0, initial=0), values.max(axis=0, initial=0)
    extent = np.where(high > low, high - low, 1)
    view = np.eye(2) if len(chosen) == 2 else _camera(specs.settings().angle) / extent[:, None]
    lines, labels = ([], []) if len(chosen) == 2 else _frame(values, low, high, view, shown)
    if axes is not None:
        directions = axes.values[:, chosen]
        longest = _spread(directions / extent)
        ends = _stretched(directions[longest], low, high) @ view
        lines += [_line(0 * end, end, _AXIS_COLOUR) for end in ends]
        labels += _clear_labels(ends, axes.names(longest), np.ptp(values @ view, axis=0))
        some = "the longest of " * (len(ends) < len(directions))
        reading += f"; red lines are {some}the original axes, all stretched alike"
    offered = len(chosen) == 2 and specs.settings().on_page and len(titles) > 2
    kept = maps.sample(points.values[:, :OFFERED] if offered else values)
    flat = maps.named_chart(
        title, reading, points.names, values @ view, shown, groups, points.noun, kept
    )
    layout = flat.spec["layout"]
    layout |= {"shapes": lines, "annotations": layout["annotations"] + labels}
    if len(chosen) == 3:
        layout["xaxis"]["visible"] = layout["yaxis"]["visible"] = False
        flat = replace(flat, title=specs.part(title, len(kept), len(values)))
    if offered:
        layout["meta"] = {"components": _offer(points, kept, titles, groups, axes)}
    return flat


def _camera(degrees: float) -> Array:
    """From three coordinates to the page: turned about the third, and seen from a little above."""
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.array([[cos, -sin * np.sin(_TILT)], [sin, cos * np.sin(_TILT)], [0, np.cos(_TILT)]])


def _frame(
    values: Array, low: Array, high: Array, view: Array, titles: Sequence[str]
) -> tuple[list[Spec], list[Spec]]:
    """Three axes through the origin and, for a few dots, stems to the plane of the first two."""
    starts, ends = np.diag(low) @ view, np.diag(high + 0.1 * (high - low)) @ view
    lines = [_line(start, end, INK) for start, end in zip(starts, ends, strict=True)]
    if len(values) <= _STEMS_UP_TO:
        lines += [_line((dot * [1, 1, 0]) @ view, dot @ view, MUTED) for dot in values]
    return lines, [_label(end, title, INK) for end, title in zip(ends, titles, strict=True)]


def _spread(directions: Array) -> Array:
    """A few axes, the longest first. Of many, only one is taken in each direction."""
    lengths = np.linalg.norm(directions, axis=1)
    if len(lengths) <= _AXES:
        return largest(lengths, _AXES)
    left, taken = lengths.copy(), list[int]()
    while len(taken) < _AXES and left.any():
        taken.append(axis := int(largest(left, 1)[0]))
        left[directions @ (directions[axis] / lengths[axis]) >= _ALIKE * lengths] = 0
    return np.array(taken, int)


def _stretched(directions: Array, low: Array, high: Array) -> Array:
    room = np.maximum(np.where(directions < 0, -low, high), (high - low) / 4)
    fullest = (np.abs(directions) / np.where(room, room, np.inf)).max(initial=0)
    return directions * (_REACH / (fullest or 1))


def _line(start: Array, end: Array, colour: str) -> Spec:
    place = dict(zip(("x0", "y0", "x1", "y1"), specs.numbers(np.r_[start, end]), strict=True))
    return {"type": "line", **place, "line": {"color": colour, "width": 1}}


def _label(end: Array, text: str, colour: str) -> Spec:
    x, y = specs.numbers(end)
    return {
        "x": x,
        "y": y,
        "text": text,
        "showarrow": False,
        "xanchor": "center",
        "yanchor": "top" if end[1] < 0 else "bottom",
        "bgcolor": "rgba(255,255,255,0.75)",
        "font": {"size": 11, "color": colour},
    }


def _clear_labels(ends: Array, names: Sequence[str], extent: Array) -> list[Spec]:
    """Of names that would cover each other, the longer axis keeps its own."""
    texts = [safe(name, 28) for name in names]
    kept: list[int] = []
    for axis, end in enumerate(ends):
        widths = np.array([0.006 * (len(texts[axis]) + len(texts[other])) for other in kept])
        across, up = (np.abs(ends[kept] - end) / np.where(extent, extent, 1)).T
        if ((across > widths) | (up > 0.03)).all():
            kept.append(axis)
    return [_label(ends[axis], texts[axis], _AXIS_COLOUR) for axis in kept]


def _offer(
    points: Points,
    kept: Array,
    titles: Sequence[str],
    groups: pl.Series | None,
    axes: Points | None,
) -> Spec:
    """The leading components of each trace's dots, and of the axes that may be the longest."""
    values = points.values[kept, :OFFERED]
    offer = {
        "titles": list(titles[:OFFERED]),
        "dots": [specs.rounded(values[members]) for *_, members in maps.series(groups, kept)],
        "axes": [],
    }
    if axes is not None:
        directions = axes.values[:, :OFFERED]
        halves = (np.maximum(sign * each, 0) for each in directions.T for sign in (1, -1))
        found = np.unique(np.concatenate([largest(half, _CANDIDATES) for half in halves]))
        pairs = zip(axes.names(found), specs.rounded(directions[found]), strict=True)
        offer["axes"] = [{"name": safe(name, 28), "direction": row} for name, row in pairs]
    return offer
