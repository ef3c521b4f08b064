"""A decomposed matrix as an image, sorted by its components, and the image of one component."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from netcd import catalog
from netcd.core.network import Array
from netcd.decomposition._data import Data
from netcd.features.rows import as_array
from netcd.report.blocks import DIVERGING, Chart
from netcd.report.charts import images, specs
from netcd.report.charts.biplots import OFFERED
from netcd.report.charts.specs import Spec
from netcd.results import Factors
from netcd.results.base import display_names


def of_sorted(result: Factors, data: Data) -> Chart:
    rows, columns, by = _orders(result)
    (down, dy), (across, dx) = _pooling(rows), _pooling(columns)
    cells = as_array(down @ data.values @ across.T)
    if data.shift is not None:
        cells = cells - across @ data.shift
    if data.missing:
        stored = csr_array(data.values)
        seen = csr_array((np.ones(stored.nnz), stored.indices, stored.indptr), shape=data.shape)
        shares = as_array(down @ seen @ across.T)
        cells = cells / np.where(shares, shares, 1)
    spec = images.pooled_map(cells, (dy, dx), *_axes(data, rows, columns), "Entry")
    reading = f"Rows and columns are in the order of {by}, so those that are alike form blocks."
    return Chart("The sorted matrix", reading, spec)


def of_component(result: Factors, data: Data) -> Chart:
    """The mean of a block of an outer product is the product of its factors' means."""
    rows, columns, _ = _orders(result)
    (down, dy), (across, dx) = _pooling(rows), _pooling(columns)
    left, right = down @ result.coordinates, across @ _loadings(result)
    chosen = specs.chosen_components(left.shape[1], None, [0])
    cells = left[:, chosen] @ right[:, chosen].T
    spec = images.pooled_map(cells, (dy, dx), *_axes(data, rows, columns), "Entry")
    most = images.deepest(np.abs(cells), max(dx, dy) > 1) or 1
    scale = {"colorscale": list(map(list, DIVERGING)), "zmin": -most, "zmax": most}
    spec["data"][0] |= scale | {"showscale": True}
    title = f"Image of {_named(chosen)}"
    if specs.settings().on_page and left.shape[1] > 1:
        title = "Image of one component"
        offer = {"rows": left[:, :OFFERED], "columns": right[:, :OFFERED]}
        spec["layout"]["meta"]["factors"] = {side: specs.rounded(offer[side]) for side in offer}
    reading = "This is what the component adds to each cell of the sorted matrix."
    return Chart(title, reading, spec)


def _loadings(result: Factors) -> Array:
    return next(iter(result.loadings.values())).values


def _orders(result: Factors) -> tuple[Array, Array, str]:
    """Of the rows and of the columns, and what they go by."""
    rank = result.values.shape[1]
    chosen = specs.chosen_components(rank, None, range(rank))
    sides = result.coordinates[:, chosen], _loadings(result)[:, chosen]
    if len(chosen) == 1 or catalog.facts(result).bumps == "coordinates":
        rows, columns = (np.lexsort(-side.T[::-1]) for side in sides)
        return rows, columns, _named(chosen) if len(chosen) == 1 else "the bumps"
    rows, columns = map(_by_main_component, sides)
    return rows, columns, "their main components"


def _by_main_component(values: Array) -> Array:
    """Components count alike, or the first would be everyone's main one. Rows of zeros go last."""
    lengths = np.linalg.norm(values, axis=0)
    units = (values / np.where(lengths, lengths, 1)).round(12)
    main = np.abs(units).argmax(axis=1)
    value = units[np.arange(len(units)), main]
    return np.lexsort((-value, main, value == 0))


def _pooling(order: Array) -> tuple[csr_array, int]:
    """Averages runs of entries in this order, so that the data need no sorted copy."""
    means, run = images.averaging(len(order))
    return means[:, np.argsort(order)], run


def _axes(data: Data, rows: Array, columns: Array) -> tuple[Spec, Spec]:
    def axis(title: str, order: Array, nodes: Array | None) -> Spec:
        if len(order) > images.MOST_NAMED:
            return images.heat_map_axis(f"{title}, sorted", len(order))
        if nodes is None:
            return images.heat_map_axis(title, len(order), data.columns.gather(order).to_list())
        return images.heat_map_axis(title, len(order), [*display_names(data.network, nodes[order])])

    across = "Attributes" if data.column_nodes is None else "Columns"
    return axis(across, columns, data.column_nodes), axis("Nodes", rows, data.rows)


def _named(chosen: Sequence[int]) -> str:
    return f"component{'s' * (len(chosen) > 1)} {', '.join(str(k + 1) for k in chosen)}"
