"""The legends and the colour bar of a drawing, one under another, beside it or below it."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from matplotlib import dates, ticker
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm, PowerNorm
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, ScaledTranslation, Transform

from netcd.core.palette import INK
from netcd.figures.canvas import POINTS_PER_INCH, BeforeDrawing, in_points
from netcd.figures.colors import Coloring
from netcd.figures.fonts import add_fallbacks
from netcd.figures.sizes import Sizing
from netcd.figures.style import number, plain

NO_SIZE = "X"
"""The marker of a node that has no value to be sized by."""
HOLLOW = "#6f7882"
"""The outline of a node that has no value to be coloured by."""

_GAP, _DOT, _BAR = 8.0, 6.0, 7.0
_LONGEST = 28


class Legends:
    """`width` and `height` are the points that they take. `row` is the room for those below."""

    def __init__(self, ax: Axes, row: float | None, clearance: float) -> None:
        self._ax, self._row, self._clearance = ax, row, clearance
        self.width = self.height = 0.0
        self._stack: list[tuple[Artist, Affine2D, float]] = []
        """Each part, its shift in points from the first one's corner, and the room under it."""
        ax.add_artist(BeforeDrawing(self._restack))

    def add_colors(self, colors: Coloring) -> None:
        entries = [(text, _dot(_DOT, color)) for text, color in colors.entries]
        if colors.missing.any():
            entries.append(("no value", _dot(_DOT - 0.6, "white", HOLLOW)))
        if colors.bar:
            self._add_bar(colors)
        self._add(None if colors.bar else colors.title, entries, _DOT)

    def add_sizes(self, sizes: Sizing) -> None:
        entries = [(text, _dot(diameter, "none", INK)) for text, diameter in sizes.entries]
        if sizes.missing.any():
            entries.append(("no value", _dot(_DOT, HOLLOW, marker=NO_SIZE)))
        self._add(sizes.title, entries, max((size for _, size in sizes.entries), default=0))

    def add_widths(self, title: str, widths: Sequence[tuple[str, float, Any]]) -> None:
        lines = [(t, Line2D([], [], lw=w, color=c, solid_capstyle="butt")) for t, w, c in widths]
        self._add(title, lines, 16)

    def _add(self, title: str | None, entries: list[tuple[str, Line2D]], handle: float) -> None:
        if not entries:
            return
        size = Text().get_fontproperties().get_size_in_points()
        round_handles = entries[0][1].get_linestyle() == "None"
        first = self._ax.get_legend() is None
        create: Any = self._ax.legend if first else partial(Legend, self._ax)
        shift = Affine2D()
        for columns in range(len(entries) if self._row else 1, 0, -1):
            legend = create(
                [line for _, line in entries],
                [plain(text, _LONGEST) for text, _ in entries],
                title=title and plain(title, _LONGEST),
                ncols=columns,
                loc="upper left",
                bbox_to_anchor=(0, 0),
                bbox_transform=shift + self._corner(),
                alignment="left",
                borderpad=0,
                borderaxespad=0,
                handlelength=max(handle, _DOT) / size,
                handletextpad=0.6,
                columnspacing=1.4,
                labelspacing=max(0.4, 0.85 * handle / size - 0.8) if round_handles else 0.4,
            )
            legend.get_title().set_fontweight("bold")
            add_fallbacks(legend.findobj(Text))
            if in_points(self._ax, legend.get_window_extent().width) <= (self._row or np.inf):
                break
        if not first:
            self._ax.add_artist(legend).set_clip_on(False)
        self._push(legend, shift, _GAP + max(handle - size, 0) / 2 * round_handles)

    def _add_bar(self, colors: Coloring) -> None:
        assert colors.bar
        ax, norm = self._ax, colors.bar.norm
        title = Text(0, 0, plain(colors.title, _LONGEST), va="top", weight="bold", clip_on=False)
        title.set_transform((shift := Affine2D()) + self._corner())
        ax.add_artist(title)
        add_fallbacks([title])
        self._push(title, shift, _GAP - 2)

        length = min(0.85 * self._row, 190) if self._row else 90
        bounds = (0, -_BAR, length, _BAR) if self._row else (0, -length, _BAR, length)
        inset = ax.inset_axes(bounds, transform=(shift := Affine2D()) + self._corner())
        bar = ax.figure.colorbar(
            colors.bar, cax=inset, orientation="horizontal" if self._row else "vertical"
        )
        bar.outline.set_visible(False)
        assert bar.solids
        bar.solids.set(rasterized=False, edgecolor="face", linewidth=0.3)
        if colors.dates:
            bar.locator = (days := dates.AutoDateLocator(minticks=2, maxticks=5))
            bar.formatter = dates.AutoDateFormatter(days)
        else:
            ticks = _ticks(norm)
            bar.set_ticks(ticks, labels=list(map(number, ticks)))
        bar.minorticks_off()
        inset.tick_params(length=2, pad=2)
        self._push(inset, shift, _GAP)

    def _corner(self) -> Transform:
        """In points, from the upper left corner of the first legend."""
        if self._row:
            corner, offset = (0, 0), (0.0, -self._clearance - _GAP)
        else:
            corner, offset = (1, 1), (_GAP, -2)
        inches = Affine2D().translate(*offset).scale(1 / POINTS_PER_INCH)
        ax: Any = self._ax
        return inches + ax.figure.dpi_scale_trans + ScaledTranslation(*corner, ax.transAxes)

    def _push(self, part: Artist, shift: Affine2D, gap: float) -> None:
        self._stack.append((part, shift, gap))
        self._restack(None)

    def _restack(self, renderer: Any) -> None:
        """For each drawing anew, since the height of text depends on the format and the dpi."""
        self.width = self.height = 0.0
        for part, shift, gap in self._stack:
            shift.clear().translate(0, -self.height)
            if extent := part.get_tightbbox(renderer):
                width, height = in_points(self._ax, extent.size)
                self.width, self.height = max(self.width, width + _GAP), self.height + height + gap


def _ticks(norm: Any) -> list[float]:
    low, high = norm.vmin, norm.vmax
    locator: ticker.Locator = ticker.MaxNLocator(4, steps=[1, 2, 5, 10])
    if isinstance(norm, LogNorm) and high > 10 * low:
        locator = ticker.LogLocator(subs=(1,) if high > 200 * low else (1, 3), numticks=7)
    ticks = locator.tick_values(low, high)
    if isinstance(norm, PowerNorm) and low < 0.05 * high:
        ticks = [float(f"{value:.1g}") for value in norm.inverse(np.array([0, 0.25, 0.55, 0.85]))]
    return [float(tick) for tick in np.unique(ticks) if low <= tick <= high]


def _dot(diameter: float, fill: Any, outline: str = "none", marker: str = "o") -> Line2D:
    """Of several colours to fill it, it shows two."""
    fills = {"fillstyle": "left", "mfc": fill[0], "mfcalt": fill[1]} if np.ndim(fill) == 2 else {}
    look: dict[str, Any] = {"mfc": fill, "mec": outline, "mew": 0.6} | fills
    return Line2D([], [], ls="", marker=marker, ms=diameter, **look)
