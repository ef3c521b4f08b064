"""The picture of a network: a dot for each node, or for each community where nodes are too many."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from scipy.sparse import coo_array, csr_array, triu

from netcd.network import Array, Network
from netcd.report.blocks import INK, MUTED, PALETTE, Block, Chart, Note, Section, safe
from netcd.report.cells import figure
from netcd.report.layout import places
from netcd.report.marks import Marks, marks_of
from netcd.results import Result
from netcd.tables import LABEL

MOST_NODES = 3000
MOST_LINES = 15_000
MOST_COMMUNITIES = 60

_LABELS = 14
_NAMED = 3
_PULL_ACROSS = 0.15
"""How much an edge between two communities pulls, beside one within."""
_SHAPES = ("circle", "square", "diamond", "triangle-up", "hexagon")


@dataclass(frozen=True)
class _Dots:
    xy: Array
    diameters: Array
    colours: Array
    """Each dot's community by size, from 0 for the largest."""
    shapes: Array
    labels: Sequence[str]
    hovers: Sequence[str]
    ringed: Array


def drawing_of(network: Network, results: Mapping[str, Result]) -> Section:
    marks = marks_of(network, results)
    numbers, inverse, sizes = np.unique(marks.communities, return_inverse=True, return_counts=True)
    order = np.argsort(-sizes, kind="stable")
    groups = np.argsort(order)[inverse]
    draw = _nodes if network.node_count <= MOST_NODES else _communities
    blocks = draw(network, marks, groups, [f"Community {number}" for number in numbers[order]])
    record = {**marks.record, "Layout": "Fruchterman and Reingold's, with a fixed seed"}
    return Section("Drawing", marks.sources, blocks, record)


def _nodes(network: Network, marks: Marks, groups: Array, titles: Sequence[str]) -> list[Block]:
    count, ties = network.node_count, _between(network, np.arange(network.node_count)).tocoo()
    pulls = np.where(groups[ties.row] == groups[ties.col], 1, _PULL_ACROSS)
    # Hubs would draw everything into one knot, unless their ties pull less.
    degrees = np.bincount(ties.row, minlength=count)
    pulls = pulls / np.sqrt(np.minimum(degrees[ties.row], degrees[ties.col]))
    xy = places(csr_array((pulls, (ties.row, ties.col)), shape=ties.shape))

    names, ranks = _names(network), {node: rank for rank, node in enumerate(marks.chosen, start=1)}
    hovers = [
        f"<b>{safe(name)}</b>{'' if name == key else f' ({safe(key)})'}<br>{titles[groups[node]]}"
        f"<br>{marks.measure} {figure(marks.scores[node])}"
        + (f"<br>Choice {ranks[node]}" if node in ranks else "")
        for node, (name, key) in enumerate(zip(names, network.ids, strict=True))
    ]
    least = float(np.clip(130 / np.sqrt(count), 4, 9))
    diameters = _diameters(marks.scores, least, 16 + 2 * least)
    shapes = np.take(_SHAPES, network.nodes[LABEL].rle_id().to_numpy() % len(_SHAPES))
    dots = _Dots(xy, diameters, groups, shapes, names.to_list(), hovers, marks.chosen)

    edges = triu(ties, 1).tocoo()
    shown = np.sort(np.random.default_rng(0).permutation(edges.nnz)[:MOST_LINES])
    opacity = float(np.clip(9 / np.sqrt(len(shown) + 1), 0.12, 0.45))
    lines = [_lines(xy, edges.row[shown], edges.col[shown], 0.8, opacity)]
    reading = f"Each dot is a node, coloured by its community and sized by {marks.measure}"
    if len(network.labels) > 1:
        reading += ", with a shape for each label"
    reading += "; a ring marks a chosen node" * bool(ranks) + "; hover for names."
    blocks: list[Block] = [Chart("The network", reading, _spec(dots, lines, titles), wide=True)]
    if len(shown) < edges.nnz:
        blocks.append(Note(f"A random {len(shown):,} of the {edges.nnz:,} ties are drawn."))
    return blocks


def _communities(
    network: Network, marks: Marks, groups: Array, titles: Sequence[str]
) -> list[Block]:
    count = min(len(titles), MOST_COMMUNITIES)
    sizes, ties = np.bincount(groups)[:count], _between(network, groups)[:count, :count]
    # With all their ties, nearly all communities touch. Each keeps its two strongest.
    dense = ties.toarray()
    kept = (dense > 0) & (dense >= np.sort(dense, axis=1)[:, -min(2, count), None])
    strongest = csr_array(dense * (kept | kept.T))
    xy = places((strongest > 0).astype(np.float64))

    names, by_score = _names(network), np.argsort(-marks.scores, kind="stable")
    labels, hovers = [], []
    for group in range(count):
        central = names.gather(by_score[groups[by_score] == group][:_NAMED])
        chosen = names.gather(marks.chosen[groups[marks.chosen] == group])
        labels.append(central[0])
        hovers.append(
            f"<b>{titles[group]}</b>, {sizes[group]:,} nodes<br>Most central:{_listed(central)}"
            + (f"<br>{len(chosen):,} chosen:{_listed(chosen)}" if len(chosen) else "")
        )
    ringed = np.unique(groups[marks.chosen])
    diameters, shapes = _diameters(sizes, 8, 56), np.full(count, _SHAPES[0])
    dots = _Dots(xy, diameters, np.arange(count), shapes, labels, hovers, ringed[ringed < count])

    edges = triu(strongest, 1).tocoo()
    widths = np.ceil(5 * np.sqrt(edges.data / edges.data.max(initial=1)))
    lines = [
        _lines(xy, edges.row[widths == width], edges.col[widths == width], width, 0.4)
        for width in np.unique(widths)
    ]
    reading = (
        "Each circle is a community, sized by its nodes, named for its most central one and joined "
        "to the two it shares most edges with"
        f"{'; a ring marks one that holds a chosen node' * bool(len(ringed))}."
    )
    note = f"{network.node_count:,} nodes are too many to draw one by one."
    if count < len(titles):
        note += (
            f" These are the {count} largest of {len(titles):,} communities, with "
            f"{sizes.sum() / network.node_count:.0%} of the nodes."
        )
    spec = _spec(dots, lines, titles)
    return [Chart("The network, by community", reading, spec, wide=True), Note(note)]


def _between(network: Network, groups: Array) -> csr_array:
    """How many edges join each two different groups, in either direction."""
    edges, count = network.merged.tocoo(), groups.max() + 1
    rows, columns = groups[edges.row], groups[edges.col]
    apart = rows != columns
    counts = coo_array((np.ones(apart.sum()), (rows[apart], columns[apart])), shape=(count, count))
    return csr_array(counts + counts.T if network.directed else counts)


def _names(network: Network) -> pl.Series:
    names = network.names
    return network.ids if names is None else names.cast(pl.String).fill_null(network.ids)


def _listed(names: pl.Series) -> str:
    return "".join(f"<br>  {safe(name, 50)}" for name in names.head(_NAMED))


def _diameters(values: Array, least: float, most: float) -> Array:
    """Areas grow evenly with the values."""
    span = np.ptp(values)
    shares = (values - values.min()) / span if span else np.full(len(values), 0.1)
    return np.sqrt(least**2 + shares * (most**2 - least**2)).round(1)


def _lines(xy: Array, starts: Array, ends: Array, width: float, opacity: float) -> dict[str, Any]:
    """One trace, whose segments are parted by gaps."""
    x, y = np.stack([xy[starts], xy[ends], np.full((len(ends), 2), np.nan)], 1).reshape(-1, 2).T
    line = {"width": width, "color": f"rgba(105,119,138,{opacity:.2f})", "simplify": False}
    quiet = {"hoverinfo": "skip", "showlegend": False}
    return {"mode": "lines", "x": x.round(2), "y": y.round(2), "line": line, **quiet}


def _spec(dots: _Dots, lines: list[dict[str, Any]], titles: Sequence[str]) -> dict[str, Any]:
    def markers(which: Array, name: str, **marker: Any) -> dict[str, Any]:
        x, y = dots.xy[which].round(2).T
        marker = {"size": dots.diameters[which], "symbol": dots.shapes[which]} | marker
        return {"mode": "markers", "name": name, "x": x, "y": y, "marker": marker}

    largest_first = np.argsort(-dots.diameters, kind="stable")
    colours = np.minimum(dots.colours, len(PALETTE))[largest_first]
    traces = []
    for colour in np.unique(colours)[::-1]:
        which, own = largest_first[colours == colour], colour < len(PALETTE)
        name, fill = (titles[colour], PALETTE[colour]) if own else ("Others", MUTED)
        look = {"color": fill, "opacity": 0.92, "line": {"color": "white", "width": 0.6}}
        hover = {"hoverinfo": "text", "hovertext": [dots.hovers[dot] for dot in which]}
        traces.append(markers(which, name, **look) | hover | {"legendrank": colour})
    if len(ringed := dots.ringed):
        look = {"color": "rgba(0,0,0,0)", "opacity": 1, "line": {"color": INK, "width": 2}}
        rings = markers(ringed, "Chosen", size=dots.diameters[ringed] + 7, **look)
        traces.append(rings | {"hoverinfo": "skip"})
    hidden = {"visible": False}
    layout = {
        "height": 620 if len(dots.xy) > 40 else 460,
        "xaxis": hidden,
        "yaxis": hidden,
        "legend": {"y": 0, "yanchor": "top", "itemsizing": "constant"},
        "annotations": _labels(dots, np.r_[ringed, largest_first]),
    }
    return {"data": [*lines, *traces], "layout": layout}


def _labels(dots: _Dots, candidates: Array) -> list[dict[str, Any]]:
    """Names for the first of these dots, but for those that would cover an earlier name."""
    spots = dots.xy / np.maximum(np.ptp(dots.xy, axis=0), 1)
    named: list[int] = []
    for dot in candidates[: 5 * _LABELS]:
        if len(named) < _LABELS and (np.abs(spots[named] - spots[dot]) > (0.13, 0.05)).any(1).all():
            named.append(dot)
    style = {"showarrow": False, "yanchor": "bottom", "bgcolor": "rgba(255,255,255,0.75)"}
    return [
        {"x": dots.xy[dot, 0], "y": dots.xy[dot, 1], "text": safe(dots.labels[dot], 22)}
        | {"yshift": dots.diameters[dot] / 2 + 4, "borderpad": 0, "font": {"size": 11}, **style}
        for dot in named
    ]
