"""A decomposition: the sizes of its components, what they consist of, and where they put nodes."""

import numpy as np

from netcd import catalog
from netcd.core.network import Array
from netcd.decomposition._data_svd import truncated
from netcd.report.blocks import Chart, safe
from netcd.report.charts import maps, specs
from netcd.report.charts.specs import Charts
from netcd.results import Factors
from netcd.results.factors import Mode, largest

_COMPONENTS = 6
_ENTRIES = 18


def of_factors(result: Factors) -> Charts:
    bumps = catalog.facts(result).bumps
    if bumps == "coordinates":
        yield "heights", _heights(result)
    elif len(result.weights) > 1 and not (result.weights == 1).all():  # some methods weigh nothing
        yield "scree", _scree(result)
    timed = result.run and result.run.parameters.get("window") is not None
    for name, mode in result.loadings.items():
        if mode.values[:, :_COMPONENTS].any():
            chart = _over_time if timed and mode.nodes is None else _loadings
            yield "loadings" if len(result.loadings) == 1 else name, chart(result, name, mode)
    yield "map", _positions(result, bumps)


def _scree(result: Factors) -> Chart:
    weights = result.weights[: specs.MOST_POINTS]
    singular = "singular_values" in result.details
    trace = specs.bars(np.arange(1, len(weights) + 1), weights)
    reading = "Each bar is the size of one component, and those after a sharp drop add little"
    if explained := result.details.get("explained"):
        trace["hovertext"] = [f"{share:.1%} of the data" for share in explained[: len(weights)]]
        trace["hovertemplate"] = "%{x}: %{y}<br>%{hovertext}<extra></extra>"
        reading += f"; together they hold {sum(explained):.0%} of the data's sum of squares"
    reading += _first(len(weights), len(result.weights))
    x = specs.count_axis("Component", len(weights))
    y = specs.axis("Singular value" if singular else "Weight")
    return Chart("Scree plot", reading + ".", specs.figure([trace], x, y))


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
    names = mode.names.gather(entries).to_list()
    if mode.nodes is not None:
        names = specs.node_names(result.network, mode.nodes[entries])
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


def _positions(result: Factors, bumps: str | None) -> Chart:
    network, points = result.network, result.coordinates[:, :2]
    rows = np.arange(network.node_count) if result.rows is None else result.rows
    title, axis, classes = "Positions of the nodes", "Component", "Cluster"
    reading = "Nodes that lie close together are alike, and those far from the origin stand out"
    if bumps:
        title, axis, classes = "SVD positions by SDD class", "SVD component", "SDD class"
        reading = (
            "Nodes lie where the SVD puts them, coloured by their side of the first bumps "
            "(P above, N below, 0 outside), so both methods agree on a patch of one colour"
        )
    if bumps == "coordinates":  # its own coordinates take only three values
        left, sizes, _ = truncated(result.fit.data, 2)  # type: ignore[union-attr]
        points = left * sizes
    axes = [f"{axis} {number + 1}" for number in range(points.shape[1])]
    for number, share in enumerate(result.details.get("explained", ())[:2]):
        axes[number] += f" ({share:.0%} of the data)"
    placed = np.flatnonzero(np.isfinite(points).all(axis=1))
    if result.labels is None or specs.settings().groups is not None:
        groups = maps.usual_groups(network, rows[placed])
    else:
        groups = result.labels.gather(placed).alias(classes)
    return maps.chart(title, reading, network, rows[placed], points[placed], axes, groups)


def _heading(name: str) -> str:
    return safe(name[:1].upper() + name[1:], 40)
