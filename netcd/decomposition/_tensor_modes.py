"""A network as a tensor: sources by targets by types, time windows or the values of a property."""

import logging
from typing import NamedTuple

import numpy as np
import polars as pl

from netcd.construct.calendars import window_starts
from netcd.construct.names import properties_matching
from netcd.core.network import Array, Network
from netcd.core.plurals import having
from netcd.core.tables import LABEL, SOURCE, TARGET, TYPE, properties_of
from netcd.errors import InputError, UndefinedError, UsageError
from netcd.mentions import arg

log = logging.getLogger(__name__)

_SLICE, _VALUE = ":slice", ":value"


class TensorEntries(NamedTuple):
    """The non-zeros of a tensor. A mode has only the members that occur in some."""

    places: list[Array]
    values: Array
    sources: Array
    """The node that each index of the first mode stands for."""
    targets: Array
    slices: pl.Series
    """The members of the third mode as text, under its name."""


def cells_of(
    network: Network, window: str | None = None, patterns: tuple[str, ...] = ()
) -> TensorEntries:
    if not network.edge_count:
        raise UndefinedError("The network has no edges, so its tensor is empty.")
    third = _third_mode(network, window, patterns)
    column = third.name if window is None else network.projection.time
    edges = network.edges.select(SOURCE, TARGET, third.alias(_SLICE))
    edges = edges.with_columns(pl.Series(_VALUE, network.weights))
    if third.dtype == pl.List:  # an edge lies in the slice of each item
        edges = edges.explode(_SLICE)
    if (missing := edges[_SLICE].null_count()) == edges.height:
        raise InputError(f"No edge has a value for {column!r}.")
    if missing:
        log.warning("%s no %r, and will be left out.", having(missing, "edge"), column)
    edges = edges.drop_nulls(_SLICE)
    values = edges[_SLICE].unique().sort()
    cells = _merged(network, edges.with_columns(_positions(edges[_SLICE], values)))
    if cells.is_empty():
        raise UndefinedError(
            "All weights are zero, so the tensor is empty.", f"Leave out {arg('weight')}."
        )
    modes = cells.select(SOURCE, TARGET, _SLICE)
    sources, targets, slices = (mode.unique().sort() for mode in modes)
    places = [
        _positions(*pair).to_numpy() for pair in zip(modes, (sources, targets, slices), strict=True)
    ]
    if len(slices) == 1:
        log.info(
            "Every edge has the same %s, so the tensor is a matrix. "
            f"For a third mode use {arg('time')} with {arg('window')}, or "
            f"{arg('edge_attributes')}.",
            third.name,
        )
    return TensorEntries(
        places,
        cells[_VALUE].to_numpy(),
        sources.to_numpy(),
        targets.to_numpy(),
        values.gather(slices)
        .cast(pl.String)
        .str.replace(r"(:\d\d)\.000000([+-]\d\d:\d\d)?$", "$1$2")
        .alias(third.name),
    )


def _positions(column: pl.Series, members: pl.Series) -> pl.Series:
    return column.replace_strict(members, pl.int_range(len(members), dtype=pl.UInt32, eager=True))


def _third_mode(network: Network, window: str | None, patterns: tuple[str, ...]) -> pl.Series:
    projection, edges = network.projection, network.edges
    known = properties_of(edges)
    if network.base is not None and (window is not None or patterns):
        raise UsageError(
            "The paths of a metapath have no times or properties.",
            f"Return source, target and a third column from {arg('cypher')}.",
        )
    if window is not None:
        if projection.time is None:
            raise UsageError(
                f"{arg('window')} needs {arg('time')}.",
                f"Name the edges' times: {arg('time', 'COLUMN')}.",
            )
        return window_starts(edges[projection.time], window, projection.time_zone).alias("window")
    if projection.time and projection.since is None and projection.until is None:
        raise UsageError(
            f"{arg('time')} needs {arg('window')}.",
            f"Add {arg('window', 'day')}, week, month or year.",
        )
    names = properties_matching("edge property", patterns, known)
    used = (network.weight_column, projection.weight, projection.time)
    if len(names) > 1:
        names = [name for name in names if name not in used]
    elif projection.cypher and not names:
        names = [name for name in known if name not in used and name.casefold() != "weight"]
    if len(names) > 1:
        raise UsageError(
            f"The third mode could be any of {', '.join(names)}.",
            f"Name one: {arg('edge_attributes', names[0])}.",
        )
    return edges[names[0]] if names else edges[TYPE].cast(pl.String).alias("type")


def _merged(network: Network, edges: pl.DataFrame) -> pl.DataFrame:
    """One strength for each cell. A slice is the adjacency matrix of its own edges."""
    symmetric = not network.directed and (turned := _turned(network, edges)) is None
    source, target, value = pl.col(SOURCE), pl.col(TARGET), pl.col(_VALUE)
    if not network.directed:
        back = source > target if symmetric else pl.lit(turned)
        edges = edges.with_columns(
            pl.when(back).then(target).otherwise(source).alias(SOURCE),
            pl.when(back).then(source).otherwise(target).alias(TARGET),
        )
    # Ordered by value too, so that sums round alike under any order of rows.
    edges = edges.sort(SOURCE, TARGET, _SLICE, _VALUE)
    cell = pl.col(SOURCE, TARGET, _SLICE)
    first = edges.select(pl.any_horizontal(cell.ne_missing(cell.shift()))).to_series()
    combine = {"sum": np.add, "count": np.add, "min": np.minimum}.get(network.parallel, np.maximum)
    values = combine.reduceat(edges[_VALUE].to_numpy(), np.flatnonzero(first))
    if (repeats := edges.height - len(values)) and not network.weighted:
        log.info(
            f"%s edges repeat another. To count them, add {arg('parallel', 'count')}.",
            f"{repeats:,}",
        )
    if network.weighted and network.projection.weight_means == "distance":
        if (values <= 0).any():
            raise UndefinedError(
                "Some weights are zero or negative, and a distance must be positive.",
                f"If a weight of zero means no edge, use {arg('weight_means', 'strength')}.",
            )
        values = 1 / values
    cells = edges.filter(first).with_columns(pl.Series(_VALUE, values)).filter(value != 0)
    if not symmetric:
        return cells
    mirrored = cells.filter(source != target).rename({SOURCE: TARGET, TARGET: SOURCE})
    cells = cells.with_columns(value * (1 + (source == target)))
    return pl.concat([cells, mirrored], how="diagonal")


def _turned(network: Network, edges: pl.DataFrame) -> pl.Series | None:
    """Which undirected edges start on the targets' side, or None if there are no two sides."""
    kind = network.nodes[LABEL].rle_id().to_numpy()
    starts, ends = (kind[edges[end].to_numpy()] for end in (SOURCE, TARGET))
    count = len(network.labels)
    starting = np.bincount(starts, minlength=count) - np.bincount(ends, minlength=count)
    # Between two labels with as many edges each way, the first is the sources' side.
    is_source = starting > 0 if starting.any() else np.arange(count) == starts.min()
    return pl.Series(is_source[ends]) if (is_source[starts] != is_source[ends]).all() else None
