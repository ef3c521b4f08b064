"""The room that a drawing has, on a new figure or on the user's axes."""

import re
from functools import partial

import numpy as np
from matplotlib.axes import Axes

from netcd.core.network import Array
from netcd.errors import UsageError
from netcd.figures.canvas import POINTS_PER_INCH, BeforeDrawing, in_points
from netcd.figures.legends import Legends
from netcd.figures.style import new_axes

_PER_INCH = {"": 1.0, "in": 1.0, "cm": 2.54, "mm": 25.4, "pt": 72.0}
_LENGTHS = 1.5, 50.0
_TALLEST = 1.25
"""The most height to a unit of width that a drawing gets unasked."""
_BESIDE_FROM, _LEGEND_WIDTH, _TICKS, _TITLE = 320, 85, 32, 18
"""In points."""


def inches(length: str | float, option: str) -> float:
    found = re.fullmatch(r"(\d+\.?\d*) ?(|in|cm|mm|pt)", str(length).strip().lower())
    value = float(found[1]) / _PER_INCH[found[2]] if found else 0
    if not _LENGTHS[0] <= value <= _LENGTHS[1]:
        raise UsageError(
            f"{option} must be from {_LENGTHS[0]:g} to {_LENGTHS[1]:g} inches, not {length!r}.",
            "Give inches, or a unit, as in 89mm or 12cm.",
        )
    return value


class Page:
    """Axes for some points. `area` and `scale` are estimates in points, made before the legends."""

    def __init__(
        self,
        ax: Axes | None,
        points: Array,
        size: tuple[float, float | None, float],
        *,
        legend: bool,
        ticks: bool,
    ) -> None:
        width, height, dpi = size
        self._own, self._grows = ax is None, ax is None and height is None
        self.ax = ax or new_axes(width, height or width, dpi)
        self._points, self._ticks = points, _TICKS * ticks
        spans = np.ptp(points, axis=0)
        # Two coordinates in one unit, as on a map, keep their proportions.
        self._equal = not ticks or bool(spans.max() <= 10 * spans.min())
        spans = np.maximum(spans, spans.max() / 5 if self._equal else 0)
        spans[spans == 0] = 1
        self._shape = min(spans[1] / spans[0], _TALLEST) if self._equal else 0.65

        box = self.ax.figure.bbox if self._own else self.ax.bbox
        across, down = in_points(self.ax, box.size) - self._ticks
        wide = across > 1.4 * down or (across >= _BESIDE_FROM and self._shape > 0.55)
        self._beside = legend and (wide or (not self._grows and across >= _BESIDE_FROM))
        self.legends = Legends(self.ax, None if self._beside else across - 10, self._ticks)
        across = max(across - _LEGEND_WIDTH * self._beside, 20)
        down = across * self._shape if self._grows else max(down, 20)
        self.scale = float(min(across / spans[0], down / spans[1]))
        self.area = float(spans.prod() * self.scale**2 if self._equal else across * down)
        self._sides = np.array([across, down])

    def finish(self, margin: float, *, titled: bool) -> None:
        """Set the limits, with so many points around the nodes, and make room for the legends."""
        ax, legends = self.ax, self.legends
        ax.update_datalim([self._points.min(axis=0), self._points.max(axis=0)])
        ax.margins(*np.minimum(margin / self._sides, 0.3))
        if self._equal:
            ax.set_aspect("equal", adjustable="datalim")
            ax.add_artist(BeforeDrawing(partial(_refit, ax), zorder=-2))
        if not self._ticks:
            ax.set_axis_off()
        right, below = (legends.width, 0.0) if self._beside else (0.0, legends.height)
        figure = ax.figure.figure
        if self._grows:
            across = figure.get_figwidth() * POINTS_PER_INCH - right - self._ticks
            down = max(across * self._shape + below + self._ticks, legends.height + self._ticks)
            pixels = round((down + _TITLE * titled) / POINTS_PER_INCH * figure.dpi)
            figure.set_figheight(pixels / figure.dpi)
        elif figure.get_layout_engine() is None and legends.height:
            box = ax.get_position(original=True)
            wanted = np.array([right, below]) / in_points(ax, ax.figure.bbox.size)
            right, below = np.minimum(wanted, 0.6 * box.size)
            ax.set_position((box.x0, box.y0 + below, box.width - right, box.height - below))
            ax.set_in_layout(True)


def _refit(ax: Axes, renderer: object) -> None:
    """Each trial of a layout widens the limits to suit its shape, and none narrows them again."""
    ax.autoscale_view()
    ax.apply_aspect()
