"""Nodes as points on two axes."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
import polars as pl

from netcd.communities._leiden import leiden
from netcd.core.network import Array, Network
from netcd.core.palette import INK, MUTED, PALETTE
from netcd.core.plurals import counted
from netcd.core.tables import LABEL
from netcd.linalg.blas import one_blas_thread
from netcd.linalg.svd import singular_triplets
from netcd.report.blocks import Chart, Note, safe
from netcd.report.charts import specs
from netcd.report.charts.distributions import by_size
from netcd.report.charts.specs import Charts, Spec
from netcd.report.community_names import community_names
from netcd.results import Embedding
from netcd.results.base import display_names

Names = Callable[[Array], Sequence[str]]
"""Gives the names of the points at some positions."""

_OUTERMOST = 200
_FITTED_ROWS = 20_000
_AS_WIDE = 0.9
_NAMED = 8
_NAME_ROOM = (0.3, 0.08)
"""The shares of the width and the height that a written name takes."""
_ALL_NAMED_UP_TO, _LEAST_ROOM = 20, (0.06, 0.03)


def of_embedding(result: Embedding) -> Charts:
    nodes = np.flatnonzero(np.isfinite(result.values).all(axis=1))
    if not (len(nodes) and result.values.shape[1]):
        yield "map", Note("No node has a vector, so there is no map.")
        return
    points, shares, axis = _main_axes(result.values, nodes)
    titles = [f"{axis} {k} ({share:.0%} of the variance)" for k, share in enumerate(shares, 1)]
    reading = "Nodes with similar vectors lie close together"
    if lacking := result.network.node_count - len(nodes):
        reading += f", and {counted(lacking, 'node')} without a vector cannot be shown"
    groups = usual_groups(result.network, nodes)
    yield "map", chart("Map of the vectors", reading, result.network, nodes, points, titles, groups)


def chart(
    title: str,
    reading: str,
    network: Network,
    nodes: Array,
    points: Array,
    axes: Sequence[str],
    groups: pl.Series | None,
) -> Chart:
    """`points` and `groups` have a row for each of `nodes`. The groups' name heads the legend."""
    return named_chart(title, reading, node_names(network, nodes), points, axes, groups)


def node_names(network: Network, nodes: Array) -> Names:
    return lambda places: display_names(network, nodes[places]).to_list()


def named_chart(
    title: str,
    reading: str,
    names_of: Names,
    points: Array,
    axes: Sequence[str],
    groups: pl.Series | None,
    noun: str = "nodes",
    kept: Array | None = None,
) -> Chart:
    """`kept` are the points to draw, by default their `sample`."""
    kept, total = sample(points) if kept is None else kept, len(points)
    x, y = specs.axis(axes[0]), specs.axis(axes[-1])
    if points.shape[1] == 1:
        places = np.argsort(-points[:, 0], kind="stable").argsort() + 1
        points = np.column_stack([places, points])
        x = specs.count_axis(f"{noun.capitalize()}, from the highest value down", total)
    x["title"]["text"] += f", for {len(kept):,} of {total:,} {noun}" * (len(kept) < total)
    names, shown = np.array(names_of(kept), object), points[kept]
    traces = [
        dots(name, shown[members], names[members].tolist(), len(kept), colour)
        for name, colour, members in series(groups, kept)
    ]
    heading = "" if groups is None else safe(groups.name, 30)
    legend = {"title": {"text": heading}, "itemsizing": "constant"}
    layout = {"legend": legend, "showlegend": groups is not None, "hovermode": "closest"}
    spec = specs.figure(traces, x, y, height=540, annotations=_written(shown, names), **layout)
    return Chart(title, f"{reading}{sampling(len(kept), total, noun)}.", spec, wide=True)


def usual_groups(network: Network, nodes: Array) -> pl.Series | None:
    """What colours nodes that have no class of their own: labels, or else communities."""
    if (given := specs.settings().groups) is not None:
        return given.gather(nodes)
    if (labels := network.nodes[LABEL].gather(nodes)).n_unique() > 1:
        return labels.cast(pl.String).alias("Label")
    if not network.edge_count:
        return None
    groups = leiden(network).values
    names = community_names(network, groups)
    in_order = pl.Enum([names[number] for number in sorted(names)])
    return pl.Series("Leiden community", groups[nodes]).replace_strict(names, return_dtype=in_order)


def sample(points: Array) -> Array:
    """Which points to draw: the outermost, which a reader looks for, and others at random."""
    most = specs.settings().dots
    if len(points) <= most:
        return np.arange(len(points))
    order = _outermost_first(points)
    rest = np.sort(order[_OUTERMOST:])
    drawn = np.random.default_rng(0).choice(rest, most - _OUTERMOST, replace=False)
    return np.sort(np.r_[order[:_OUTERMOST], drawn])


def sampling(shown: int, total: int, noun: str = "nodes") -> str:
    some = f" (a sample of {shown:,} of {total:,} {noun}, with the {_OUTERMOST} outermost)"
    return some * (shown < total)


def dots(
    name: object, points: Array, names: Sequence[str], crowd: int, colour: str = PALETTE[0]
) -> Spec:
    """`crowd` counts the dots of the whole chart."""
    size, opacity = (10, 0.85) if crowd <= 200 else (7, 0.75) if crowd <= 1000 else (5, 0.7)
    size = min(size, max(3, 300 / crowd**0.5))
    return {
        "type": "scatter",
        "mode": "markers",
        "name": safe(name, 30),
        "x": specs.numbers(points[:, 0]),
        "y": specs.numbers(points[:, 1]),
        "hovertext": list(map(safe, names)),
        "hovertemplate": "%{hovertext}<br>%{x:.3~g}, %{y:.3~g}",
        "marker": {"size": size, "opacity": opacity, "color": colour},
    }


def _main_axes(values: Array, nodes: Array) -> tuple[Array, Array, str]:
    """The nodes on two principal components, each one's share of the variance, and their name.

    The first two coordinates serve if they spread as widely. Where all do, as eigenvectors do, the
    principal components are arbitrary, and the order of the coordinates is not.
    """
    from scipy.sparse.linalg import aslinearoperator

    fitted = values[nodes[:: -(-len(nodes) // _FITTED_ROWS)]].astype(np.float64)
    centre = fitted.mean(axis=0)
    fitted -= centre
    _, sizes, axes = singular_triplets(aslinearoperator(fitted), 2)
    total = np.square(fitted).sum() or 1
    with one_blas_thread():
        own = np.linalg.svd(fitted[:, :2], compute_uv=False)
        if len(own) == len(sizes) and (own >= _AS_WIDE * sizes).all():
            return values[nodes, :2], np.square(fitted[:, :2]).sum(axis=0) / total, "Dimension"
        blocks = np.array_split(nodes, -(-len(nodes) // _FITTED_ROWS))
        points = np.vstack([(values[block] - centre) @ axes for block in blocks])
    return points, sizes**2 / total, "Main axis"


def series(groups: pl.Series | None, kept: Array) -> Iterator[tuple[object, str, Array]]:
    """The name, colour and mask of each. The groups without a colour go first, so underneath."""
    if groups is None:
        yield "Nodes", PALETTE[0], np.ones(len(kept), bool)
        return
    largest = by_size(groups)["group"].head(len(PALETTE)).sort()  # coloured as in a drawing
    masks = [groups.gather(kept).eq_missing(group).to_numpy() for group in largest]
    others = ~np.any([np.zeros(len(kept), bool), *masks], axis=0)
    every = [("Others", MUTED, others), *zip(largest, PALETTE, masks, strict=False)]
    yield from (entry for entry in every if entry[2].any())


def _outermost_first(points: Array) -> Array:
    """By distance from the middle as drawn, where each axis is stretched to the frame."""
    offsets = (points - np.median(points, axis=0)) / _extent(points)
    return np.argsort(-np.square(offsets).sum(axis=1), kind="stable")


def _extent(points: Array) -> Array:
    extent = np.ptp(points, axis=0)
    return np.where(extent, extent, 1)


def _written(points: Array, names: Array) -> list[Spec]:
    """The names of a few outlying nodes, each clear of the others and turned inwards."""
    framed = (points - points.min(axis=0)) / _extent(points)
    few = len(points) <= _ALL_NAMED_UP_TO
    most, room = (_ALL_NAMED_UP_TO, _LEAST_ROOM) if few else (_NAMED, _NAME_ROOM)
    named: list[int] = []
    for node in _outermost_first(points)[:_OUTERMOST].tolist():
        if len(named) < most and (abs(framed[named] - framed[node]) > room).any(1).all():
            named.append(node)
    return [
        dict(zip("xy", specs.numbers(points[node]), strict=True))
        | {
            "text": safe(names[node], 28),
            "ax": (30, 0, -30)[np.digitize(framed[node, 0], (0.2, 0.8))],
            "ay": -20,
            "arrowwidth": 1,
            "arrowhead": 0,
            "arrowcolor": MUTED,
            "standoff": 3,
            "bgcolor": "rgba(255,255,255,0.75)",
            "font": {"size": 11, "color": INK},
        }
        for node in named
    ]
