"""A decomposition: the sizes of its components, what they consist of, and where they put nodes."""

from collections.abc import Iterator

import numpy as np

from netcd.decomposition.singular import truncated
from netcd.report.blocks import DIVERGING, Block, Chart, safe
from netcd.report.charts import maps, specs
from netcd.results import Factors
from netcd.results.factors import Mode, largest

_COMPONENTS = 6
_ENTRIES = 24


def of_factors(result: Factors) -> Iterator[Block]:
    method = result.run.method.partition(".")[2] if result.run else ""
    if len(result.weights) > 1 and not (result.weights == 1).all():  # some methods weigh nothing
        yield _scree(result)
    timed = result.run and result.run.parameters.get("window") is not None
    for name, mode in result.loadings.items():
        if mode.values.any():
            yield (_over_time if timed and mode.nodes is None else _loadings)(result, name, mode)
    yield _positions(result, method)


def _scree(result: Factors) -> Chart:
    weights = result.weights[: specs.MOST_POINTS]
    singular = "singular_values" in result.details
    trace = specs.bars(np.arange(1, len(weights) + 1), weights)
    reading = "Each bar is the size of one component, and those after a sharp drop add little"
    if explained := result.details.get("explained"):
        trace["hovertext"] = [f"{share:.1%} of the data" for share in explained[: len(weights)]]
        trace["hovertemplate"] = "%{x}: %{y}<br>%{hovertext}<extra></extra>"
        reading += f"; together they hold {sum(explained):.0%} of the data's sum of squares"
    if len(weights) < len(result.weights):
        reading += f" (the first {len(weights)} of {len(result.weights):,} are shown)"
    x = specs.count_axis("Component", len(weights))
    y = specs.axis("Singular value" if singular else "Weight")
    return Chart("Scree plot", reading + ".", specs.figure([trace], x, y))


def _loadings(result: Factors, name: str, mode: Mode) -> Chart:
    values = mode.values[:, :_COMPONENTS]
    each = min(10, _ENTRIES // values.shape[1]) if len(values) > _ENTRIES else _ENTRIES
    leaders = [largest(column, each) for column in values.T]
    entries = np.array(list(dict.fromkeys(np.concatenate(leaders).tolist())), int)
    names = mode.names.gather(entries).to_list()
    if mode.nodes is not None:
        names = specs.node_names(result.network, mode.nodes[entries])
    most = specs.numbers([np.abs(values).max()])[0] or 1
    form = "%{z:.2f}" if 0.1 <= most < 100 else "%{z:.2~g}"
    look = {"colorscale": DIVERGING, "zmin": -most, "zmax": most, "texttemplate": form}
    numbers = range(1, values.shape[1] + 1)
    spec = specs.grid(values[entries], names, numbers, ("Component", _heading(name)), **look)
    reading = "The deeper a cell's blue, the more its row counts towards that component"
    reading += ", and red counts against it" * bool((values[entries] < 0).any())
    if len(entries) < len(values):
        reading += f" (the leading {len(entries)} of {len(values):,} rows)"
    return Chart(f"Loadings: {name}", reading + ".", spec)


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
    ticks = steps[:: -(-len(steps) // 6)]
    x = specs.named_axis(_heading(name), mode.names.gather(ticks).to_list())
    reading = "A line is far from zero in the windows of time in which its component is active"
    if len(kept) < len(steps):
        reading += f" (a sample of {len(kept)} of {len(steps):,} windows)"
    spec = specs.figure(traces, x | {"tickvals": ticks.tolist()}, specs.axis("Loading"))
    return Chart("Components over time", reading + ".", spec)


def _positions(result: Factors, method: str) -> Chart:
    network, points = result.network, result.coordinates[:, :2]
    rows = np.arange(network.node_count) if result.rows is None else result.rows
    title, axis, classes = "Positions of the nodes", "Component", "Cluster"
    reading = "Nodes that lie close together are alike, and those far from the origin stand out"
    if method in ("sdd", "jss"):
        title, axis, classes = "SVD positions by SDD class", "SVD component", "SDD class"
        reading = (
            "Nodes lie where the SVD puts them, coloured by their side of the first bumps (P above, "
            "N below, 0 outside), so a patch of one colour is a group that both methods find"
        )
    if method == "sdd":  # its own coordinates take only three values
        left, sizes, _ = truncated(result.fit.data, 2)  # type: ignore[union-attr]
        points = left * sizes
    axes = [f"{axis} {number + 1}" for number in range(points.shape[1])]
    for number, share in enumerate(result.details.get("explained", ())[:2]):
        axes[number] += f" ({share:.0%} of the data)"
    placed = np.flatnonzero(np.isfinite(points).all(axis=1))
    if result.labels is None:
        groups = maps.usual_groups(network, rows[placed])
    else:
        groups = result.labels.gather(placed).alias(classes)
    return maps.chart(title, reading, network, rows[placed], points[placed], axes, groups)


def _heading(name: str) -> str:
    return safe(name[:1].upper() + name[1:], 40)
