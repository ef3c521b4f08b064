"""Labels beside nodes, placed so that none covers another."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from netcd.core.network import Array
from netcd.core.palette import INK
from netcd.figures.canvas import BeforeDrawing, in_points, to_data, to_page
from netcd.figures.fonts import add_fallbacks

_PAD = 0.9
_GAPS = np.array([0.3, 6, 12, 20, 30, 42, 56])
"""In points from a node's rim. Beyond the first, a line leads to the label."""
_ANGLES = np.radians([0, 180, 90, 270, 45, 135, 315, 225, 20, 160, 340, 200, 70, 110, 290, 250])
_DIRECTIONS = np.tile(np.c_[np.cos(_ANGLES), np.sin(_ANGLES)], (len(_GAPS), 1))
_DISTANCES = np.repeat(_GAPS, len(_ANGLES))
_ALWAYS, _APART, _LABELLED = 5, 14, 0.12
_MOST_AVOIDED = 1000
"""The largest nodes, which labels try not to cover."""


class Labels:
    """Earlier nodes choose first, and one that finds no room goes without.

    Where only some nodes are labelled, those are outlined.
    """

    def __init__(
        self, ax: Axes, nodes: Array, texts: Sequence[str], points: Array, diameters: Array
    ) -> None:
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
        self._leaders = LineCollection([], colors=INK, linewidths=0.4, zorder=4, gid="leaders")
        ax.add_collection(self._leaders, autolim=False)
        self._outlines = None
        if len(nodes) < len(known):
            style: dict[str, Any] = {"fc": "none", "ec": INK, "lw": 0.6, "gid": "labelled-nodes"}
            self._outlines = ax.scatter(*points[nodes].T, diameters[nodes] ** 2, zorder=3, **style)
        ax.add_artist(BeforeDrawing(self._arrange))

    def _arrange(self, renderer: Any) -> None:
        ax, radii = self._ax, self._radii
        page, (low, high) = to_page(ax, self._points), in_points(ax, ax.bbox.get_points())
        weights = np.where(np.arange(len(page)) < len(self._texts), 4.0, 0.6)
        boxes, leaders = np.empty((0, 2, 2)), np.empty((0, 2, 2))
        for node, text in enumerate(self._texts):
            text.set_visible(bool(((low <= page[node]) & (page[node] <= high)).all()))
            if not text.get_visible():
                continue
            half = in_points(ax, text.get_window_extent(renderer).size) / 2 + _PAD
            anchors = page[node] + _DIRECTIONS * (radii[node] + _DISTANCES[:, None])
            centers = anchors + half * np.clip(2.5 * _DIRECTIONS, -1, 1)
            lines = np.stack([page[node] + _DIRECTIONS * radii[node], anchors], axis=1)

            near = (np.abs(page - page[node]) < 2 * half + _GAPS[-1] + 2 * radii.max()).all(axis=1)
            costs = _overlaps(centers, half, page[near], 0.9 * radii[near, None]) @ weights[near]
            # A label with no line must not seem to belong to a node that it touches.
            touched = _overlaps(centers, half + 2, page[near], 0.9 * radii[near, None]) > 0
            costs += 12 * (touched @ (weights[near] > 1) - 1).clip(0) * (_DISTANCES == _GAPS[0])
            costs += 2.5 * _DISTANCES + 8 * (_DISTANCES > _GAPS[0]) + 0.01 * np.arange(len(costs))
            costs += 150 * _inside(_along(lines), boxes[:, 0], boxes[:, 1]).any(axis=(0, 2))
            costs += 150 * _inside(_along(leaders), centers, half).any(axis=(0, 1))
            free = ((centers - half >= low) & (centers + half <= high)).all(axis=1)
            free &= ~_overlaps(centers, half, boxes[:, 0], boxes[:, 1]).any(axis=1)
            text.set_visible(bool(free.any()))
            if free.any():
                best = np.where(free, costs, np.inf).argmin()
                text.set_position(tuple((centers[best] - page[node]).round(2)))
                boxes = np.r_[boxes, [[centers[best], half]]]
                if _DISTANCES[best] > _GAPS[0]:
                    leaders = np.r_[leaders, [lines[best]]]
        self._leaders.set_segments(list(to_data(ax, leaders)))
        if self._outlines:
            self._outlines.set_linewidth([0.6 * text.get_visible() for text in self._texts])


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
