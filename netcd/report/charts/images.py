"""Matrices as images. Where there are more entries than room, a cell is the mean of a block."""

import numpy as np
from scipy.sparse import csr_array, issparse

from netcd import catalog
from netcd.core.network import Array
from netcd.report.blocks import DIVERGING, SEQUENTIAL, Chart
from netcd.report.charts import specs
from netcd.report.charts.specs import Charts, Spec
from netcd.results import Matrix, Partition, SoftPartition
from netcd.results.base import made_by

MOST_WRITTEN, MOST_NAMED = 10, 40
"""Up to so many rows, values are written in, and rows are named."""
_DEEPEST = 0.98
"""The quantile at which a block's colour is deepest, so that a few do not pale all others."""


def of_matrix(result: Matrix) -> Charts:
    if not min(result.shape):
        return
    if max(result.shape) <= MOST_WRITTEN:
        cells, names = result.to_numpy(), (result.rows.to_list(), result.columns.to_list())
        spec = specs.grid(cells, *names, ("Column", "Row"), ".2~g", abs(cells).max() or 1)
    else:
        x, y = [
            heat_map_axis(title, len(keys), keys.to_list() if len(keys) <= MOST_NAMED else None)
            for title, keys in (("Column", result.columns), ("Row", result.rows))
        ]
        spec = heat_map(result.values, x, y, "Entry")
    reading = "The deeper a cell's colour, the further its entries lie from zero."
    yield "matrix", Chart(specs.caption(made_by(result, "matrix")), reading, spec)


def of_partition(result: Partition) -> Charts:
    if result.network.edge_count:
        noun, order = catalog.facts(result).group, np.argsort(result.values, kind="stable")
        title = f"Nodes, by {noun}"
        ordered = result.network.adjacency[order][:, order]
        spec = heat_map(
            ordered,
            heat_map_axis(title, len(order)),
            heat_map_axis(title, len(order)),
            "Edge weight",
        )
        reading = f"The edges within a {noun} make a square on the diagonal."
        yield "blocks", Chart(f"Adjacency by {noun}", reading, spec)


def of_memberships(result: SoftPartition) -> Charts:
    shares, numbers = result.memberships, np.unique(result.values).tolist()
    order = np.lexsort((-shares.max(axis=1), result.values))
    x = heat_map_axis("Nodes, by main community", len(order))
    y = heat_map_axis("Community", len(numbers), numbers if len(numbers) <= MOST_NAMED else None)
    spec = heat_map(shares[order].T, x, y, "Share")
    spec["data"][0]["zmax"] = 1
    reading = "Each column shares out a node among the communities."
    yield "memberships", Chart("Memberships", reading, spec)


def heat_map_axis(title: str, length: int, names: list[object] | None = None) -> Spec:
    extent = {"range": [-0.5, length - 0.5]}
    if names is None:
        return specs.count_axis(title, length, showgrid=False, zeroline=False, **extent)
    return specs.named_axis(title, names, **extent)


def heat_map(values: csr_array | Array, x: Spec, y: Spec, legend: str) -> Spec:
    (down, dy), (across, dx) = map(averaging, values.shape)
    means = down @ values @ across.T
    return pooled_map(means.toarray() if issparse(means) else means, (dy, dx), x, y, legend)


def pooled_map(cells: Array, block: tuple[int, int], x: Spec, y: Spec, legend: str) -> Spec:
    """Each cell is the mean of a block of so many rows and columns."""
    dy, dx = block
    blocked = max(dx, dy) > 1
    legend += f", mean of {dy:,} \N{MULTIPLICATION SIGN} {dx:,}" * blocked
    trace = {
        "type": "heatmap",
        "z": [[float(f"{cell:.3g}") or None for cell in row] for row in cells.tolist()],
        "x0": (dx - 1) / 2,
        "y0": (dy - 1) / 2,
        "dx": dx,
        "dy": dy,
        **_colours(cells, blocked),
        "colorbar": {"title": {"text": legend, "side": "right"}, "thickness": 12},
        "showscale": blocked or len(np.unique(cells[cells != 0])) > 1,
        "hoverongaps": False,
        "hovertemplate": "%{z}<extra></extra>",
    }
    if any(len(name) > 1 for name in x.get("ticktext", ())):
        x = x | {"tickangle": -90, "tickfont": {"size": 9}}
    height = max(400, 120 + 13 * len(y.get("ticktext", ())))
    wide = len(x.get("ticktext", ())) > MOST_NAMED // 2
    y = y | {"range": y["range"][::-1]}
    return specs.figure([trace], x, y, height=height, meta={"wide": wide})


def deepest(cells: Array, blocked: bool) -> float:
    """The value at which the colour of the positive cells is deepest."""
    side = cells[cells > 0]
    return float(np.quantile(side, _DEEPEST if blocked else 1)) if len(side) else 0.0


def _colours(cells: Array, blocked: bool) -> Spec:
    """Each sign has its own scale, or a Laplacian's diagonal would pale all its other entries."""
    below, above = deepest(-cells, blocked), deepest(cells, blocked)
    if not below:
        return {"colorscale": list(map(list, SEQUENTIAL)), "zmin": 0, "zmax": above or 1}
    above = above or below
    stops = 0, below / (below + above), 1
    scale = [[stop, colour] for stop, (_, colour) in zip(stops, DIVERGING, strict=True)]
    return {"colorscale": scale, "zmin": -below, "zmax": above}


def averaging(length: int) -> tuple[csr_array, int]:
    """The matrix that takes the mean of each run of entries, and the length of a run."""
    run = -(-length // specs.settings().cells)
    blocks = np.arange(length) // run
    return csr_array((1 / np.bincount(blocks)[blocks], (blocks, np.arange(length)))), run
