"""The edges of a drawing: widths, arrows and loops while they can be read, and then a haze."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import to_rgba

from netcd.core.network import Array, Network
from netcd.core.palette import INK, PALETTE
from netcd.figures.canvas import BeforeDrawing, to_data, to_page
from netcd.figures.colors import Coloring
from netcd.figures.sizes import round_values
from netcd.figures.style import number

_GREY, _NEGATIVE = "#7f8892", PALETTE[3]
_AREA_PER_ARROW, _AREA_PER_WIDTH = 120, 25
"""In square points: the room that an edge needs for its arrow, or its width, to be read."""
_MOST_PATHS = 20_000
"""Further edges share paths, since each costs Matplotlib far more than its line does."""
_CIRCLE = np.exp(np.linspace(0, 2j * np.pi, 25)).view(np.float64).reshape(-1, 2)


@dataclass(frozen=True)
class Edges:
    """One for each pair of nodes, and in a directed network for each way."""

    sources: Array
    targets: Array
    weights: Array | None
    directed: bool
    weight_name: str

    @classmethod
    def of(cls, network: Network, shown: Array) -> "Edges":
        pairs = network.merged.tocoo()
        kept = shown[pairs.row] & shown[pairs.col] & (network.directed | (pairs.row <= pairs.col))
        weights = pairs.data[kept] if network.weighted else None
        name = network.projection.weight if network.parallel != "count" else None
        name = name or ("weight" if network.weight_column else "edges")
        return cls(pairs.row[kept], pairs.col[kept], weights, network.directed, name)

    def __len__(self) -> int:
        return len(self.sources)

    def neighbors(self, count: int) -> Array:
        """How many other nodes each is joined to, either way."""
        apart = self.sources != self.targets
        once = apart & ~(self.mutual() & (self.sources > self.targets))
        return np.bincount(np.r_[self.sources[once], self.targets[once]], minlength=count)

    def mutual(self) -> Array:
        if not self.directed:
            return np.zeros(len(self), bool)
        sources, targets = self.sources.astype(np.int64), self.targets.astype(np.int64)
        ordered, back = np.sort(sources << 32 | targets), targets << 32 | sources
        return ordered[np.searchsorted(ordered, back).clip(max=len(self) - 1)] == back


def draw_edges(
    ax: Axes,
    edges: Edges,
    points: Array,
    diameters: Array,
    coloring: Coloring,
    *,
    area: float,
    scale: float,
    arrows: bool | None,
    rasterized: bool,
) -> Sequence[tuple[str, float, Any]]:
    """Draw them, and return a legend's values with their widths and colours.

    `scale` is the points to a unit of `points`.
    """
    if not len(edges):
        return ()
    room = area / len(edges)
    width = float(np.clip(0.16 * room**0.25, 0.12, 0.8))
    length = scale * np.hypot(*(points[edges.sources] - points[edges.targets]).T).sum()
    opacity = float(np.clip(0.17 * (area / max(length * width, 1)) ** 0.75, 0.03, 0.6))
    colors = np.tile(np.array(to_rgba(_GREY, opacity), np.float32), (len(edges), 1))
    widths, entries = np.full(len(edges), width), []

    weights = edges.weights
    if weights is not None and room >= _AREA_PER_WIDTH and np.ptp(np.abs(weights)) > 0:
        sizes = np.abs(weights)
        thinnest, gain = 0.55 * width, 4.5 * width / sizes.max()
        widths = thinnest + gain * sizes
        entries = [(number(v), thinnest + gain * v, _GREY) for v in round_values(sizes)]
    if weights is not None and (weights < 0).any():
        colors[weights < 0] = to_rgba(_NEGATIVE, min(1.5 * opacity, 1))
        entries.append(("negative", 1.0, _NEGATIVE))
    elif coloring.title and (groups := coloring.categories) is not None and room < _AREA_PER_ARROW:
        own = coloring.rgba[:, :3].astype(np.float32)[edges.sources]
        inner = (groups[edges.sources] == groups[edges.targets]) & ~coloring.muted[edges.sources]
        colors[inner, :3] = 0.3 + 0.7 * own[inner]  # lighter, so that nodes stand out

    arrows = edges.directed and (room >= _AREA_PER_ARROW if arrows is None else arrows)
    style: dict[str, Any] = {"zorder": 1, "rasterized": rasterized, "snap": False}
    if arrows or room >= _AREA_PER_WIDTH:
        lines = LineCollection([], colors=colors, linewidths=widths, gid="edges", **style)
        heads = PolyCollection([], linewidths=0, gid="arrows", **style) if arrows else None
        outlines = _Outlines(ax, edges, points, diameters / 2, widths, lines, heads)
        if heads:
            darker = (2 * colors[:, :3] + to_rgba(INK)[:3]) / 3
            heads.set_facecolor(np.c_[darker, np.minimum(colors[:, 3] + 0.3, 1)][~outlines.loops])
            ax.add_collection(heads, autolim=False)
        ax.add_artist(BeforeDrawing(outlines.arrange))
    else:
        paths, colors = _shared_paths(edges, points, colors)
        lines = LineCollection(paths, colors=colors, linewidths=width, gid="edges", **style)
    ax.add_collection(lines, autolim=False)
    return entries


@dataclass
class _Outlines:
    """What depends on the page: arrows end at a node's rim, and loops stand beside it."""

    ax: Axes
    edges: Edges
    points: Array
    radii: Array
    widths: Array
    lines: LineCollection
    heads: PolyCollection | None

    @property
    def loops(self) -> Array:
        return self.edges.sources == self.edges.targets

    def arrange(self, renderer: Any) -> None:
        edges, page = self.edges, to_page(self.ax, self.points)
        starts, ends = page[edges.sources], page[edges.targets]
        if self.heads:
            lengths = np.maximum(np.hypot(*(ends - starts).T), 1e-9)[:, None]
            along = (ends - starts) / lengths
            across = along[:, ::-1] * [1, -1]
            widths = self.widths[:, None]
            aside = across * edges.mutual()[:, None] * (0.5 * widths + 0.4)
            rims = self.radii[edges.targets, None]
            free = np.maximum(lengths - rims - self.radii[edges.sources, None], 0)
            size = np.minimum(1.8 + 2.6 * widths, 0.6 * free)
            tips = ends + aside - along * np.minimum(rims, lengths)
            starts, ends = starts + aside, tips - along * size
            corners = [tips, ends + 0.36 * size * across, ends - 0.36 * size * across]
            self.heads.set_verts(list(to_data(self.ax, np.stack(corners, axis=1)[~self.loops])))
        paths = list(to_data(self.ax, np.stack([starts, ends], axis=1)))
        for edge in np.flatnonzero(self.loops):
            node = edges.sources[edge]
            radius = 0.8 + 0.5 * self.radii[node]
            paths[edge] = to_data(self.ax, page[node] + 0.8 * self.radii[node] + radius * _CIRCLE)
        self.lines.set_segments(paths)


def _shared_paths(edges: Edges, points: Array, colors: Array) -> tuple[list[Array], Array]:
    """Paths of edges of one colour, and those colours.

    Edges are dealt at random, since those of one path do not darken each other where they cross.
    """
    random = np.random.default_rng(0)
    order = random.permutation(len(edges))
    kinds = (colors * 255).round().astype(np.uint8).view(np.uint32).ravel()[order]
    each = -(-len(edges) // _MOST_PATHS)
    paths, firsts = [], []
    for kind in np.unique(kinds):
        own = order[kinds == kind]
        corners = np.full((len(own), 3, 2), np.nan)
        corners[:, 0], corners[:, 1] = points[edges.sources[own]], points[edges.targets[own]]
        paths += [corners[i : i + each].reshape(-1, 2)[:-1] for i in range(0, len(own), each)]
        firsts += own[::each].tolist()
    mixed = random.permutation(len(paths))
    return [paths[i] for i in mixed], colors[firsts][mixed]
