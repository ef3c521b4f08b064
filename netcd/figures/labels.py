"""Labels beside nodes, placed so that none covers another."""

import logging
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from netcd.core.network import Array
from netcd.core.palette import INK
from netcd.figures.canvas import BeforeDrawing, in_points, to_data, to_page
from netcd.figures.edges import Edges
from netcd.figures.fonts import add_fallbacks
from netcd.mentions import arg

log = logging.getLogger(__name__)

_PAD = 0.9
_GAPS = np.array([0.3, 6, 12, 20, 30, 42, 56, 72, 90, 110, 135, 165])
"""In points from a node's rim. Beyond the first, a line leads to the label."""
_USUAL_GAP = 56
"""Only required labels go further."""
_ANGLES = np.radians([0, 180, 90, 270, 45, 135, 315, 225, 20, 160, 340, 200, 70, 110, 290, 250])
_DIRECTIONS = np.tile(np.c_[np.cos(_ANGLES), np.sin(_ANGLES)], (len(_GAPS), 1))
_DISTANCES = np.repeat(_GAPS, len(_ANGLES))
_ALWAYS, _APART, _LABELLED = 5, 14, 0.12
_MOST_AVOIDED = 1000
"""So many nodes, the largest first, or edges, do labels try not to cover."""


class Labels:
    """Earlier nodes choose first, and one that finds no room goes without.

    The first `required` were asked for by name, so a warning tells of those.
    Where only some nodes are labelled, those are outlined.
    """

    def __init__(
        self,
        ax: Axes,
        nodes: Array,
        texts: Sequence[str],
        required: int,
        points: Array,
        diameters: Array,
        edges: Edges,
    ) -> None:
        ends = np.c_[edges.sources, edges.targets][: len(edges) * (len(edges) <= _MOST_AVOIDED)]
        self._neighbors = [points[ends[:, ::-1][ends == node]] for node in nodes]
        largest = np.argsort(-diameters, kind="stable")[:_MOST_AVOIDED]
        known = np.r_[nodes, np.setdiff1d(largest[np.isfinite(points[largest, 0])], nodes)]
        self._ax, self._points, self._radii = ax, points[known], diameters[known] / 2
        # An outline around the letters would turn them into paths in SVG and PDF.
        backing = {"boxstyle": "round,pad=0.1,rounding_size=0.3", "fc": "#ffffffc0", "lw": 0}
        self._texts = [
            ax.annotate(
                text,
                point,
                (0, 0),
                textcoords="offset points",
                ha="center",
                va="center",
                bbox=backing,
                zorder=5,
                in_layout=False,
            )
            for text, point in zip(texts, self._points, strict=False)
        ]
        add_fallbacks(self._texts)
        self._required = required
        self._reported: set[int] = set()
        self._leaders = LineCollection([], colors=INK, linewidths=0.4, zorder=4, gid="leaders")
        ax.add_collection(self._leaders, autolim=False)
        self._outlines = None
        if len(nodes) < len(known):
            style: dict[str, Any] = {"fc": "none", "ec": INK, "lw": 0.6, "gid": "labelled-nodes"}
            x, y = points[nodes].T
            self._outlines = ax.scatter(x, y, diameters[nodes] ** 2, zorder=3, **style)
        ax.add_artist(BeforeDrawing(self._arrange))

    def _arrange(self, renderer: Any) -> None:
        ax, radii = self._ax, self._radii
        page, (low, high) = to_page(ax, self._points), in_points(ax, ax.bbox.get_points())
        weights = np.where(np.arange(len(page)) < len(self._texts), 4.0, 0.6)
        boxes, leaders = np.empty((0, 2, 2)), np.empty((0, 2, 2))
        dropped = []
        for node, text in enumerate(self._texts):
            text.set_visible(bool(((low <= page[node]) & (page[node] <= high)).all()))
            if not text.get_visible():
                continue
            half = in_points(ax, text.get_window_extent(renderer).size) / 2 + _PAD
            reach = _GAPS[-1] if node < self._required else _USUAL_GAP
            directions, gaps = _DIRECTIONS[reach >= _DISTANCES], _DISTANCES[reach >= _DISTANCES]
            anchors = page[node] + directions * (radii[node] + gaps[:, None])
            centers = anchors + half * np.clip(2.5 * directions, -1, 1)
            lines = np.stack([page[node] + directions * radii[node], anchors], axis=1)

            near = (np.abs(page - page[node]) < 2 * half + reach + 2 * radii.max()).all(axis=1)
            costs = _overlaps(centers, half, page[near], 0.9 * radii[near, None]) @ weights[near]
            # A label with no line must not seem to belong to a node that it touches.
            touched = _overlaps(centers, half + 2, page[near], 0.9 * radii[near, None]) > 0
            costs += 25 * touched[:, np.flatnonzero(near) != node].any(axis=1) * (_GAPS[0] == gaps)
            ways = to_page(ax, self._neighbors[node]) - page[node]
            arrows = page[node] + ways * (radii[node] + 4) / np.hypot(*ways.T).clip(1)[:, None]
            costs += 6 * _inside(arrows, centers, half + 1).sum(axis=0).clip(max=3)
            costs += 2.5 * gaps + 8 * (_GAPS[0] < gaps) + 0.01 * np.arange(len(costs))
            costs += 150 * _inside(_along(lines), boxes[:, 0], boxes[:, 1]).any(axis=(0, 2))
            costs += 150 * _inside(_along(leaders), centers, half).any(axis=(0, 1))
            free = ((centers - half >= low) & (centers + half <= high)).all(axis=1)
            free &= ~_overlaps(centers, half, boxes[:, 0], boxes[:, 1]).any(axis=1)
            text.set_visible(bool(free.any()))
            if free.any():
                best = np.where(free, costs, np.inf).argmin()
                text.set_position(tuple((centers[best] - page[node]).round(2)))
                boxes = np.r_[boxes, [[centers[best], half]]]
                if gaps[best] > _GAPS[0]:
                    leaders = np.r_[leaders, [lines[best]]]
            elif node < self._required:
                dropped.append(node)
        self._report(dropped)
        self._leaders.set_segments(list(to_data(ax, leaders)))
        if self._outlines:
            self._outlines.set_linewidth([0.6 * text.get_visible() for text in self._texts])

    def _report(self, dropped: list[int]) -> None:
        """Once, though a figure is drawn several times."""
        if not self._reported.issuperset(dropped):
            self._reported.update(dropped)
            log.warning(
                "No room for %d of the labels asked for: %s. Widen the figure, or lower %s.",
                len(dropped),
                ", ".join(self._texts[n].get_text() for n in dropped[:5])
                + " …" * (len(dropped) > 5),
                arg("font_size"),
            )


def spread(nodes: Array, page: Array, lengths: Array, count: int, area: float) -> Array:
    """The first few nodes, and then those whose labels leave room around the earlier ones."""
    chosen: list[int] = []
    for candidate, point in enumerate(page):
        reach = np.c_[(lengths[chosen] + lengths[candidate]) / 2, np.zeros(len(chosen))]
        crowded = (np.abs(page[chosen] - point) < 0.6 * reach + _APART).all(axis=1).any()
        if candidate < _ALWAYS or not crowded:
            chosen.append(candidate)
        if len(chosen) == count or lengths[chosen].sum() * _APART > _LABELLED * area:
            break
    return nodes[chosen]


def _overlaps(centers: Array, half: Array, others: Array, halves: Array) -> Array:
    """The area that each box of one size shares with each of the others."""
    sides = np.minimum(
        half + halves - np.abs(centers[:, None] - others), 2 * np.minimum(half, halves)
    )
    return sides.clip(0).prod(axis=2)


def _along(lines: Array) -> Array:
    """Some points of each line, but for its start: an array of step, line and coordinate."""
    return lines[:, 0] + np.linspace(0.1, 0.95, 8)[:, None, None] * (lines[:, 1] - lines[:, 0])


def _inside(points: Array, centers: Array, halves: Array) -> Array:
    return (np.abs(points[..., None, :] - centers) < halves).all(axis=-1)
