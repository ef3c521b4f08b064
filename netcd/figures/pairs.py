"""Pairs of nodes, marked in colour on a drawing."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from netcd.core.network import Array
from netcd.core.palette import PALETTE
from netcd.figures.sizes import round_values
from netcd.figures.style import number

_COLOR = PALETTE[3]
_WIDEST, _THINNEST = 3.5, 0.2
_ROOMY = 30
"""Beyond its square in nodes, lines get thinner."""
_UNDER_NODES, _OVER_NODES = 1.5, 2.5


@dataclass(frozen=True)
class Pairs:
    ends: Array
    """A row of two nodes for each."""
    values: Array
    unit: str
    """It heads the legend. Of ranks, the first is the widest."""
    dashed: bool

    def draw(self, ax: Axes, points: Array) -> Sequence[tuple[str, float, Any]]:
        """Draw them, and return a legend's values with their widths and colours."""
        values, widest = self.values, _WIDEST * np.clip(_ROOMY / np.sqrt(len(points)), 0.1, 1)
        if not len(values):
            return ()
        varied = np.ptp(values) > 0
        widest /= 1 if varied and not self.dashed else 2
        low, high = values.min(), values.max()
        zero, full = (high + 1, low) if self.unit == "rank" else (min(low, 0), high)

        def widths(of: Array) -> Array:
            shares = (of - zero) / (full - zero) if varied else np.ones(len(of))
            return np.maximum(widest * shares, _THINNEST)

        placed = np.isfinite(points[self.ends]).all(axis=(1, 2))
        lines = LineCollection(
            list(points[self.ends[placed]]),
            colors=_COLOR,
            linewidths=widths(values[placed]).tolist() or _THINNEST,
            linestyles=(0, (2, 1)) if self.dashed else "solid",
            zorder=_OVER_NODES if self.dashed else _UNDER_NODES,
            gid="pairs",
        )
        ax.add_collection(lines, autolim=False)
        samples = round_values(values) if varied else values[:0]
        return [(number(v), w, _COLOR) for v, w in zip(samples, widths(samples), strict=True)]
