"""A decomposition: the sizes of its components, what they consist of, and where they put nodes."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from netcd import catalog
from netcd.core.network import Array, Network
from netcd.core.palette import INK, MUTED, PALETTE
from netcd.decomposition._data import Data
from netcd.decomposition._data_svd import truncated
from netcd.linalg.blas import one_blas_thread
from netcd.linalg.svd import singular_triplets
from netcd.report.blocks import Chart, Note, safe
from netcd.report.charts import biplots, factor_images, maps, specs
from netcd.report.charts.biplots import Points
from netcd.report.charts.specs import Charts
from netcd.results import Factors
from netcd.results.factors import Mode, largest
from netcd.results.tucker import TuckerFactors

MAPS = ("map", "attribute-map")
OF_CHOSEN = (*MAPS, "sorted", "component")
"""The kinds that take `components`."""

_BEYOND = 10
_EXACT = 1e-6
_COMPONENTS = 6
_ENTRIES = 18


def of_factors(result: Factors) -> Charts:
    wanted = specs.settings().kind
    for kind, make in _makers(result):
        yield kind, make() if wanted in (None, kind) else Note("Another chart was asked for.")


def _makers(result: Factors) -> Iterator[tuple[str, Callable[[], Chart]]]:
    bumps, data = catalog.facts(result).bumps, getattr(result.fit, "data", None)
    weighed = not (result.weights == 1).all()  # some methods weigh nothing
    if bumps == "coordinates":
        yield "heights", partial(_heights, result)
    elif weighed and (len(result.weights) > 1 or _further(result, data)):
        yield "scree", partial(_scree, result, data)
    if isinstance(result, TuckerFactors):
        yield "core", partial(_core, result)
    timed = result.run and result.run.parameters.get("window") is not None
    for name, mode in result.loadings.items():
        if mode.values[:, :_COMPONENTS].any():
            chart = _over_time if timed and mode.nodes is None else _loadings
            kind = "loadings" if len(result.loadings) == 1 else name
            yield kind, partial(chart, result, name, mode)
    yield "map", partial(_positions, result, bumps, data)
    if result.loadings and bumps != "coordinates" and result.values.shape[1] > 1:
        yield "attribute-map", partial(_attribute_positions, result)
    if data is not None and len(result.weights):
        yield "sorted", partial(factor_images.of_sorted, result, data)
        yield "component", partial(factor_images.of_component, result, data)


def _further(result: Factors, data: Data | None) -> int:
    """How many bars can follow the last. They compare only with weights that are norms too."""
    if data is None or data.missing or result.details.get("relative_error", 0) < _EXACT:
        return 0
    [mode] = result.loadings.values()
    norms = np.linalg.norm(result.coordinates, axis=0) * np.linalg.norm(mode.values, axis=0)
    if len(norms) > specs.MOST_POINTS or not np.allclose(norms, result.weights, 1e-3, 0):
        return 0
    return max(0, min(_BEYOND, min(data.shape) - len(norms)))


def _left_over(result: Factors, data: Data, count: int) -> Array:
    """The residual's leading singular values, which after an SVD are the data's next ones."""
    from scipy.sparse.linalg import aslinearoperator

    [mode] = result.loadings.values()
    fitted = aslinearoperator(result.coordinates) @ aslinearoperator(mode.values.T)
    with one_blas_thread():
        return singular_triplets(data.operator() - fitted, count)[1]


def _scree(result: Factors, data: Data | None) -> Chart:
    weights = result.weights[: specs.MOST_POINTS]
    rank, singular = len(weights), "singular_values" in result.details
    traces = [specs.bars(np.arange(1, rank + 1), weights, name=f"Kept (rank {rank})")]
    reading = "Each bar is the size of one component, and those after a sharp drop add little"
    if explained := result.details.get("explained"):
        traces[0]["hovertext"] = [f"{share:.1%} of the data" for share in explained[:rank]]
        traces[0]["hovertemplate"] = "%{x}: %{y}<br>%{hovertext}<extra></extra>"
        reading += f"; those kept hold {sum(explained):.0%} of the data's sum of squares"
    reading += _first(rank, len(result.weights))
    layout: specs.Spec = {}
    if data is not None and (count := _further(result, data)):
        rest = _left_over(result, data, count)
        name = "Beyond the rank" if singular else "Residual's SVD"
        traces.append(specs.bars(rank + 1 + np.arange(len(rest)), rest, MUTED, name=name))
        reading += "; grey bars are the singular values of what is left"
        mark = {"x0": rank + 0.5, "x1": rank + 0.5, "y0": 0, "y1": float(max(*weights, *rest))}
        line = {"type": "line", **mark, "line": {"color": INK, "width": 1}}
        layout = {"barmode": "overlay", "showlegend": True, "shapes": [line]}
    x = specs.count_axis("Component", sum(len(trace["x"]) for trace in traces))
    y = specs.axis("Singular value" if singular else "Weight")
    return Chart("Scree plot", reading + ".", specs.figure(traces, x, y, **layout))


def _core(result: TuckerFactors) -> Chart:
    entries = result.core.to_frame()
    shown = entries.head(specs.settings().bars)
    names = ["source {}, target {}, slice {}".format(*row) for row in shown.iter_rows()]
    colours = [PALETTE[weight < 0] for weight in shown["weight"]]
    titles = "Weight", specs.part("Components", len(shown), len(entries))
    reading = (
        "Each bar is how strongly one component of the sources, one of the targets and one of the "
        f"slices occur together; these make {shown['share'].sum():.0%} of the model."
    )
    return Chart("The core", reading, specs.ranking(names, shown["weight"], titles, colours))


def _heights(result: Factors) -> Chart:
    heights = result.weights[: specs.MOST_POINTS]
    trace = specs.bars(np.arange(1, len(heights) + 1), heights)
    return Chart(
        "Heights of the bumps",
        "Each bar is how far from zero the nodes of one bump stand on its columns"
        f"{_first(len(heights), len(result.weights))}.",
        specs.figure([trace], specs.count_axis("Bump", len(heights)), specs.axis("Height")),
    )


def _first(shown: int, total: int) -> str:
    return f" (the first {shown} of {total:,} components)" * (shown < total)


def _leading(values: Array) -> Array:
    """Equally many of the largest rows of each column, as many as there is room for."""
    leaders = [largest(column, _ENTRIES).tolist() for column in values.T]
    choices = (
        dict.fromkeys(row for rows in leaders for row in rows[:each])
        for each in range(_ENTRIES, 0, -1)
    )
    return np.array(list(next(rows for rows in choices if len(rows) <= _ENTRIES)), int)


def _loadings(result: Factors, name: str, mode: Mode) -> Chart:
    values = mode.values[:, :_COMPONENTS]
    entries = _leading(values)
    names = _names(result.network, mode)(entries)
    cells, count = values[entries], values.shape[1]
    heading = specs.part(_heading(name), len(entries), len(values))
    if count == 1:
        spec = specs.ranking(names, cells[:, 0], ("Loading", heading))
        reading = "The longer a bar, the more it counts towards the component"
    else:
        most = np.abs(cells).max()
        form = ".2f" if 0.1 <= most < 100 else ".2~g"
        titles = specs.part("Component", count, mode.values.shape[1]), heading
        spec = specs.grid(cells, names, range(1, count + 1), titles, form, most)
        reading = "The deeper a cell's blue, the more its row counts towards that component"
        reading += ", and red counts against it" * bool((cells < 0).any())
    if len(entries) < len(values):
        reading += f"; these are the leading {len(entries)} of {len(values):,}"
    return Chart(f"Loadings: {name}", f"{reading}{_first(count, mode.values.shape[1])}.", spec)


def _over_time(result: Factors, name: str, mode: Mode) -> Chart:
    steps = np.arange(len(mode.names))
    traces = [
        specs.line(f"Component {number + 1}", steps, column, specs.stroke(number))
        for number, column in enumerate(mode.values.T[:_COMPONENTS])
    ]
    kept = specs.thinned(len(steps))
    windows = [safe(window) for window in mode.names.gather(kept)]
    for trace in traces:
        trace |= {"hovertext": windows, "hovertemplate": "%{hovertext}: %{y:.3f}"}
    ticks = steps[:: -(-len(steps) // 4)]
    x = specs.named_axis(_heading(name), mode.names.gather(ticks).to_list())
    reading = "A line is far from zero in the windows of time in which its component is active"
    reading += _first(len(traces), mode.values.shape[1])
    reading += specs.thinning(len(steps), "windows")
    spec = specs.lines(traces, x | {"tickvals": ticks.tolist()}, specs.axis("Loading"))
    return Chart("Components over time", reading + ".", spec)


def _positions(result: Factors, bumps: str | None, data: Data | None) -> Chart:
    network, points, axes = result.network, result.coordinates, None
    rows = np.arange(network.node_count) if result.rows is None else result.rows
    title, axis, classes = "Positions of the nodes", "Component", "Cluster"
    reading = "Nodes that lie close together are alike, and those far from the origin stand out"
    if bumps:
        title, axis, classes = "SVD positions by SDD class", "SVD component", "SDD class"
        reading = (
            "Nodes lie where the SVD puts them, coloured by their side of the first bumps "
            "(P above, N below, 0 outside), so both methods agree on a patch of one colour"
        )
    if data is not None:
        [(name, mode)] = result.loadings.items()
        axes = Points(mode.values, _names(network, mode), name)
        if bumps == "coordinates":  # its own coordinates take only three values
            count = min(max((3, *(specs.settings().components or ()))), *data.shape)
            left, sizes, right = truncated(data, count)
            points, axes = left * sizes, axes._replace(values=right)
    placed = np.flatnonzero(np.isfinite(points).all(axis=1))
    if result.labels is None or specs.settings().groups is not None:
        groups = maps.usual_groups(network, rows[placed])
    else:
        groups = result.labels.gather(placed).alias(classes)
    nodes = Points(points[placed], maps.node_names(network, rows[placed]), "nodes")
    return biplots.chart(title, reading, nodes, _titles(result, axis, points), groups, axes)


def _attribute_positions(result: Factors) -> Chart:
    """At V S, as the nodes are at U S. The weights of a Tucker model are another mode's."""
    name, mode = next(iter(result.loadings.items()))
    values = mode.values if isinstance(result, TuckerFactors) else mode.values * result.weights
    points = Points(values, _names(result.network, mode), name)
    reading = f"{_heading(name)} that lie in one direction from the origin go together"
    titles = _titles(result, "Component", values)
    return biplots.chart(f"Positions of the {name}", reading, points, titles)


def _names(network: Network, mode: Mode) -> maps.Names:
    if mode.nodes is not None:
        return maps.node_names(network, mode.nodes)
    return lambda places: mode.names.gather(places).to_list()


def _titles(result: Factors, axis: str, points: Array) -> list[str]:
    titles = [f"{axis} {number + 1}" for number in range(points.shape[1])]
    for number, share in enumerate(result.details.get("explained", ())[: len(titles)]):
        titles[number] += f" ({share:.0%} of the data)"
    return titles


def _heading(name: str) -> str:
    return safe(name[:1].upper() + name[1:], 40)
