"""Unusual substructures: where they lie in the spectrum, and what they look like."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from netcd.core.network import Array, Network
from netcd.core.palette import INK, MUTED, PALETTE
from netcd.core.plurals import counted
from netcd.report.blocks import Chart, safe
from netcd.report.charts import specs
from netcd.report.charts.specs import Charts, Spec
from netcd.results.base import display_names
from netcd.results.structures import Structures

_COLOURS = dict(zip(("low", "high", "middle", "detached"), PALETTE, strict=False))
_MOST_MEMBERS, _MOST_NEIGHBOURS = 24, 16
_ACROSS, _ROW_HEIGHT = 4, 150
_ROOM_FOR_NAMES = 2
"""How far members are pushed apart, or they would huddle amid their neighbours."""
_FARTHEST = 6
"""In edges. Nodes that no drawn path joins are this far apart."""
_READING = (
    f"Coloured dots are a structure's nodes ({_MOST_MEMBERS} at most), and grey ones the "
    f"neighbours that have most edges to them ({_MOST_NEIGHBOURS} at most)."
)


class _Drawing(NamedTuple):
    nodes: Array
    """The members, then some of their neighbours."""
    members: int
    edges: Array
    """Pairs of places in `nodes`, the lesser first."""
    points: Array
    """Within the square from -1 to 1."""


def of_spectrum(result: Structures) -> Charts:
    spectrum, figures = result.spectrum, result.figures.with_row_index("rank", 1)
    traces = []
    if spectrum.height:
        name = "Eigenvectors" if result.whole_spectrum else "Local eigenvectors"
        traces.append(_dots(name, spectrum["eigenvalue", "spread"].to_numpy(), MUTED, 4))
    for (region,), rows in figures.group_by("region", maintain_order=True):
        labels = [f"{rank}. {kind}" for rank, kind in rows["rank", "kind"].iter_rows()]
        points = rows["eigenvalue", "spread"].to_numpy()
        traces.append(_dots(specs.caption(region), points, _COLOURS[region], 8, labels))
    if not traces:
        return
    x = specs.axis("Eigenvalue of the walk Laplacian", range=[-0.05, 2.05], zeroline=False)
    y = specs.log_axis("Spread (nodes)", max(max(trace["y"]) for trace in traces))
    reading = (
        "The lower a dot, the fewer nodes its eigenvector lies on; coloured dots are those of the "
        "structures found."
    )
    spec = specs.figure(traces, x, y, showlegend=True)
    yield "spectrum", Chart("Localisation along the spectrum", reading, spec, wide=True)


def of_all_drawn(result: Structures) -> Charts:
    """Side by side, each above its rank, kind and size."""
    count = min(len(result.positions), 2 * specs.settings().bars)
    if not count:
        return
    across, drawings, captions = min(count, _ACROSS), [], []
    for index in range(count):
        row, column = divmod(index, across)
        drawing = _drawn(result.network, result.positions[index])
        points = drawing.points * (0.36, 0.34) + (column, -row)
        drawings.append((result.figures["region"][index], drawing._replace(points=points)))
        kind, size = result.figures["kind", "size"].row(index)
        captions.append(_label(f"{index + 1}. {kind} ({size:,})", column, -row - 0.51))
    rows = -(-count // across)
    spec = _figure(result.network, drawings, 6, (-0.5, across - 0.5), (0.4 - rows, 0.42))
    spec["layout"] |= {"annotations": captions, "height": 70 + _ROW_HEIGHT * rows}
    title = specs.part("The structures", count, len(result.positions))
    yield "structures", Chart(title, _READING, spec, wide=True)


def of_each_drawn(result: Structures) -> Charts:
    """One at a time, with the names of its nodes."""
    for index, (region, kind, size) in enumerate(result.figures["region", "kind", "size"].rows()):
        drawing = _drawn(result.network, result.positions[index], _ROOM_FOR_NAMES)
        names = display_names(result.network, drawing.nodes[: drawing.members]).to_list()
        labels = [_label(n, x, y + 0.05) for n, (x, y) in zip(names, drawing.points, strict=False)]
        spec = _figure(result.network, [(region, drawing)], 10, (-1.3, 1.3), (-1.1, 1.2))
        spec["layout"] |= {"annotations": labels, "height": 460}
        title = f"{index + 1}. {specs.caption(kind)}, {counted(size, 'node')}"
        title += f" ({drawing.members} drawn)" * (drawing.members < size)
        yield f"structure-{index + 1}", Chart(title, _READING, spec)


def _drawn(network: Network, members: Array, stretch: float = 1) -> _Drawing:
    """Its most connected members, and the edges that have a member at either end."""
    import networkx as nx
    from scipy.sparse.csgraph import shortest_path

    adjacency = network.undirected.adjacency
    inner = np.diff(adjacency[members][:, members].indptr)
    shown = members[np.argsort(-inner, kind="stable")[:_MOST_MEMBERS]]
    ends = adjacency[shown].indices
    outside, ties = np.unique(ends[~np.isin(ends, members)], return_counts=True)
    nodes = np.r_[shown, outside[np.argsort(-ties, kind="stable")[:_MOST_NEIGHBOURS]]]
    adjacent = np.triu(adjacency[nodes][:, nodes].toarray() > 0, 1)
    adjacent[len(shown) :] = False
    apart = shortest_path(adjacent, directed=False, unweighted=True).clip(max=_FARTHEST)
    apart[: len(shown), : len(shown)] *= stretch
    apart[len(shown) :, len(shown) :] /= stretch
    distances = {node: dict(enumerate(row)) for node, row in enumerate(apart)}
    places = nx.kamada_kawai_layout(nx.empty_graph(len(nodes)), distances)
    return _Drawing(nodes, len(shown), np.argwhere(adjacent), np.array(list(places.values())))


def _figure(
    network: Network,
    drawings: Sequence[tuple[str, _Drawing]],
    size: int,
    *ranges: tuple[float, float],
) -> Spec:
    lines, dots = [], []
    for region, (nodes, members, edges, exact) in drawings:
        points, colour = exact.round(3), _COLOURS[region]
        names = display_names(network, nodes).to_list()
        inner = edges[:, 1] < members
        lines += [*_lines(points[edges[~inner]], MUTED), *_lines(points[edges[inner]], colour)]
        if len(nodes) > members:
            dots.append(_dots("Neighbours", points[members:], MUTED, size - 1, names[members:]))
        dots.append(_dots("Members", points[:members], colour, size, names[:members]))
    x, y = (specs.axis("Layout", range=list(ends), visible=False) for ends in ranges)
    return specs.figure([*lines, *dots], x, y, showlegend=False)


def _lines(segments: Array, colour: str) -> Iterator[Spec]:
    if len(segments):
        gapped = np.pad(segments, ((0, 0), (0, 1), (0, 0)), constant_values=np.nan).reshape(-1, 2)
        look = {"mode": "lines", "line": {"color": colour, "dash": "solid", "width": 0.6}}
        yield _dots("Edges", gapped, colour, 0) | look | {"hoverinfo": "skip"}


def _dots(name: str, points: Array, colour: str, size: int, labels: Sequence[str] = ()) -> Spec:
    hover = {"hovertext": list(map(safe, labels)), "hoverinfo": "text"} if labels else {}
    return {
        "type": "scatter",
        "mode": "markers",
        "name": name,
        "x": specs.numbers(points[:, 0]),
        "y": specs.numbers(points[:, 1]),
        "marker": {"color": colour, "size": size},
        **hover,
    }


def _label(text: str, x: float, y: float) -> Spec:
    place = dict(zip("xy", specs.numbers([x, y]), strict=True))
    look = {"ax": 0, "ay": 0, "showarrow": False, "font": {"size": 11, "color": INK}}
    return place | look | {"text": safe(text, 32), "xanchor": "center", "yanchor": "bottom"}
