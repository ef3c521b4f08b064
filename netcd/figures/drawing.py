"""A network as a figure."""

import logging
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import matplotlib
import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array

from netcd import communities
from netcd.core.file_guard import guarding
from netcd.core.logs import muted
from netcd.core.network import Array, Network
from netcd.core.palette import PALETTE
from netcd.core.parameters import Seed
from netcd.core.tables import LABEL
from netcd.errors import InputError, UsageError
from netcd.features.node_sets import nodes_in_any
from netcd.figures import colors, options, sizes
from netcd.figures.canvas import PrintFigure
from netcd.figures.edges import Edges, draw_edges
from netcd.figures.fonts import add_fallbacks
from netcd.figures.labels import Labels, spread
from netcd.figures.legends import HOLLOW, NO_SIZE
from netcd.figures.page import Page
from netcd.figures.pairs import Pairs
from netcd.figures.positions import locator
from netcd.figures.style import DPI, WIDTH, plain, styled
from netcd.figures.values import Variable, variable
from netcd.method import check_network, checked_arguments
from netcd.report.community_names import community_names
from netcd.results import Selection
from netcd.results.base import display_names

log = logging.getLogger(__name__)

_MOST_AS_VECTORS, _FEW_NODES = 10_000, 300
_ALL_LABELLED, _USUAL_LABELS, _CANDIDATES, _MOST_LABELS = 50, 20, 100, 500


def draw(
    network: Network,
    *,
    color: options.Color = None,
    size: options.Size = None,
    palette: options.Colors = (),
    color_scale: options.ColorScale = None,
    label_top: options.LabelTop = None,
    label_nodes: options.LabelNodes = (),
    label_by: options.LabelBy = None,
    positions: options.Positions = None,
    x: options.Across = None,
    y: options.Up = None,
    arrows: options.Arrows = None,
    legend: options.ShowLegend = True,
    title: options.Title = None,
    width: options.Width = WIDTH,
    height: options.Height = None,
    dpi: options.Dpi = DPI,
    font_size: options.FontSize = 7,
    rasterize: options.Rasterize = None,
    seed: Seed = 0,
    ax: Axes | None = None,
) -> Axes:
    """Draw a network for print, on new Matplotlib axes or on `ax`, and return them.

    `color`, `size`, `label_by`, `x` and `y` also take a result, a dict by node, or values in the
    order of `network.ids`. `positions` takes a layout, or pairs given in those ways. `width`,
    `height` and `dpi` are those of a new figure. `netcd.save_figure` saves it.

    >>> network = netcd.from_networkx(nx.karate_club_graph())
    >>> ax = netcd.draw(network, color="property:club", size="betweenness", width="89mm")
    >>> [text.get_text() for text in ax.get_legend().get_texts()]
    ['Mr. Hi', 'Officer']
    """
    return _draw(locals())


def draw_with_pairs(network: Network, pairs: Pairs, **arguments: Any) -> Axes:
    """What `draw` gives for these arguments, with some pairs of nodes marked."""
    return _draw({"network": network, **arguments}, pairs)


def _draw(arguments: dict[str, Any], pairs: Pairs | None = None) -> Axes:
    network, given = checked_arguments(draw, (), arguments)
    ax = given["ax"]
    check_network(network, "draw", "ignored")
    if not isinstance(ax, Axes | None):
        raise UsageError(f"ax takes one Matplotlib Axes, not a {type(ax).__name__}.")
    options.check(given)
    with guarding(network.inputs) as guard:
        drawing = _Drawing(network, given)
    family: dict[Any, Any] = {"font.family": matplotlib.rcParams["font.family"]} if ax else {}
    with styled(), matplotlib.rc_context({"font.size": given["font_size"], **family}):
        drawn = drawing.onto(ax, pairs)
    if isinstance(drawn.figure, PrintFigure):
        drawn.figure.inputs |= guard.inputs
    return drawn


class _Drawing:
    """Names are checked first, then values are computed, and the layout comes last."""

    def __init__(self, network: Network, given: Mapping[str, Any]) -> None:
        self._network, self._given = network, given
        self._palette = colors.checked_palette(given["palette"])
        self._diameter = options.one_size(given["size"])
        asked = {name: given[name] for name in ("color", "size", "label_by", "x", "y")}
        asked["color"] = None if options.one_color(given["color"]) else given["color"]
        asked["size"] = None if self._diameter else given["size"]
        asked["palette"] = self._palette if isinstance(self._palette, str) else None
        pending: dict[str, Callable[[], Variable]] = {
            name: variable(network, value, name)
            for name, value in asked.items()
            if value is not None
        }
        self._named = nodes_in_any(network, given["label_nodes"])
        locate = locator(network, given["positions"], given["seed"])

        self._values = values = {name: compute() for name, compute in pending.items()}
        if "size" in values:
            values["size"].numbers("A size")
        self._texts = values["label_by"].column if "label_by" in values else display_names(network)
        unasked = given["color"] is None and "palette" not in values
        self._usual = self._usual_groups() if unasked else None
        self._coloring = self._colored()
        if "x" in values:
            points = np.column_stack([values[name].numbers("A position") for name in "xy"])
        else:
            points = locate()
        self._shown = np.isfinite(points).all(axis=1)
        self._points = np.where(self._shown[:, None], points, np.nan)
        if not self._shown.any():
            raise InputError("No node has a position.")
        if hidden := int((~self._shown).sum()):
            log.warning("Left out for want of a position: %s of the nodes.", f"{hidden:,}")

    def onto(self, ax: Axes | None, pairs: Pairs | None) -> Axes:
        given, coloring, points = self._given, self._coloring, self._points
        edges = Edges.of(self._network, self._shown)
        ticks = "x" in self._values
        size = options.page_size(given)
        page = Page(ax, points[self._shown], size, legend=given["legend"], ticks=ticks)
        ax = page.ax
        neighbors = Variable(pl.Series("neighbours", edges.neighbors(len(points))))
        measure = self._values.get("size", neighbors)
        if self._diameter:
            sizing = sizes.uniform(self._diameter, len(points))
        else:
            sizing = sizes.sizing(measure, page.area)

        widths = draw_edges(
            ax,
            edges,
            points,
            sizing.diameters,
            coloring,
            area=page.area,
            scale=page.scale,
            arrows=given["arrows"],
            rasterized=self._rasterized(len(edges)),
        )
        marks = pairs.draw(ax, points) if pairs else ()
        self._draw_nodes(ax, sizing)
        merit = measure.numbers("A size") * (-1 if measure.lowest_first else 1)
        order = np.argsort(-merit, kind="stable")
        self._draw_labels(page, edges, order, sizing.diameters)
        if given["legend"]:
            page.legends.add_colors(self._with_names(coloring))
            page.legends.add_sizes(sizing)
            page.legends.add_widths(edges.weight_name, widths)
            page.legends.add_widths(pairs.unit if pairs else "", marks)
        headings = []
        if given["title"]:
            larger = 1.3 * given["font_size"]
            headings.append(ax.set_title(plain(given["title"], 200), size=larger, wrap=True))
        if ticks:
            headings.append(ax.set_xlabel(plain(self._values["x"].name)))
            headings.append(ax.set_ylabel(plain(self._values["y"].name)))
        add_fallbacks(headings)
        page.finish(sizing.diameters.max() / 2 + given["font_size"], titled=bool(given["title"]))
        return ax

    def _colored(self) -> colors.Coloring:
        network, color, palette = self._network, self._given["color"], self._palette
        values = self._values.get("color") or self._values.get("palette") or self._usual
        if values is None:
            return colors.uniform(color or PALETTE[0], network.node_count)
        if isinstance(palette, str):
            palette = colors.palette_in(values, self._values["palette"])
        elif isinstance(color, Selection) and not self._given["color_scale"]:
            chosen = np.where(values.column.is_null(), "others", "chosen")
            values = Variable(pl.Series(values.name, chosen))
            palette = palette or {"chosen": PALETTE[3]}
        coloring = colors.coloring(values, palette, self._given["color_scale"])
        numbered = palette is None and values.column.dtype.is_integer()
        return colors.with_pale_rest(coloring, network) if numbered else coloring

    def _usual_groups(self) -> Variable | None:
        network, seed = self._network, self._given["seed"]
        if len(network.labels) > 1:
            return Variable(network.nodes[LABEL].alias("label"), groups=True)
        if not network.edge_count:
            return None
        with muted():
            found = communities.leiden(network, seed=seed)
        return variable(network, found, "color")()

    def _rasterized(self, count: int) -> bool:
        asked = self._given["rasterize"]
        return count > _MOST_AS_VECTORS if asked is None else asked

    def _draw_nodes(self, ax: Axes, sizing: sizes.Sizing) -> None:
        """Of a few, small ones lie on top, to be seen. Of many, the coloured and large ones do."""
        coloring, diameters = self._coloring, sizing.diameters
        order = np.flatnonzero(self._shown)
        order = np.random.default_rng(0).permutation(order)  # so that no group lies on top
        keys = [-diameters] if len(order) <= _FEW_NODES else [diameters, ~coloring.muted]
        order = order[np.lexsort([key[order] for key in keys])]
        rims = np.where(coloring.missing, 0.15 * diameters, 0.12 * (diameters - 1.5)).clip(0, 0.6)
        for marker, nodes in (
            (NO_SIZE, order[sizing.missing[order]]),
            ("o", order[~sizing.missing[order]]),
        ):
            if len(nodes):
                hollow = coloring.missing[nodes].astype(int)
                ax.scatter(
                    self._points[nodes, 0],
                    self._points[nodes, 1],
                    s=diameters[nodes] ** 2,
                    marker=marker,
                    facecolors=coloring.rgba[nodes],
                    edgecolors=to_rgba_array(["white", HOLLOW])[hollow],
                    linewidths=rims[nodes].tolist(),
                    zorder=2,
                    rasterized=self._rasterized(len(order)),
                    gid="nodes" if marker == "o" else "unsized-nodes",
                )

    def _draw_labels(self, page: Page, edges: Edges, order: Array, diameters: Array) -> None:
        named, top, texts = self._named, self._given["label_top"], self._texts
        if blank := int((named & texts.is_null().to_numpy()).sum()):
            log.warning("No label for %s of the named nodes, which lack a value.", f"{blank:,}")
        order = order[(self._shown & texts.is_not_null().to_numpy())[order]]
        if isinstance(self._given["color"], Selection) and top is None and not named.any():
            named = self._values["color"].column.is_not_null().to_numpy()
        if top is not None or named.any():
            best = order[: top or 0]
            nodes = np.r_[order[named[order]], best[~named[best]]]
        elif len(nodes := order[:_CANDIDATES]) > _ALL_LABELLED:
            nodes = nodes[: len(order) // 3]
            lengths = np.array([len(_label(text)) for text in texts[nodes]])
            lengths = 0.6 * self._given["font_size"] * lengths
            nodes = spread(
                nodes, page.scale * self._points[nodes], lengths, _USUAL_LABELS, page.area
            )
        if len(nodes) > _MOST_LABELS:
            log.warning(
                "Only the first %d of %s labels are tried.", _MOST_LABELS, f"{len(nodes):,}"
            )
        if len(nodes := nodes[:_MOST_LABELS]):
            labels, required = list(map(_label, texts[nodes])), int(named[nodes].sum())
            Labels(page.ax, nodes, labels, required, self._points, diameters, edges)

    def _with_names(self, coloring: colors.Coloring) -> colors.Coloring:
        """Communities that nobody asked for mean nothing by number, so each names its leaders.

        Not where other text stands in for the names, which may be meant to stay out of sight.
        """
        usual = self._usual
        if usual is None or usual.column.dtype == pl.String or "label_by" in self._values:
            return coloring
        names = community_names(self._network, usual.column.to_numpy())
        leaders = {str(n): f"{n}: {name.partition(' · ')[0]}" for n, name in names.items()}
        return replace(coloring, entries=[(leaders.get(t, t), c) for t, c in coloring.entries])


def _label(value: object) -> str:
    return plain(f"{value:.3g}" if isinstance(value, float) else value, 32)
