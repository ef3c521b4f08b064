"""The steps that files and databases share: order the nodes, settle direction, check weights."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from netcd.construct.mirrored_edges import note_if_direction_is_assumed
from netcd.construct.names import property_named
from netcd.core.network import Array, Network, Origin
from netcd.core.packed_pairs import columns_in, pack, rows_in
from netcd.core.projection import Projection
from netcd.core.tables import (
    DIRECTED,
    KEY,
    LABEL,
    NAME,
    RETURNING,
    SOURCE,
    TARGET,
    TYPE,
    directed_by_default,
    properties_of,
)
from netcd.errors import EmptyError, InputError
from netcd.mentions import arg

NO_EDGES = pl.DataFrame(
    schema={SOURCE: pl.UInt32, TARGET: pl.UInt32, TYPE: pl.Categorical, DIRECTED: pl.Boolean}
)
_POSITION = ":position"


def assemble(
    nodes: pl.DataFrame,
    edges: pl.DataFrame,
    projection: Projection,
    origin: Origin | None = None,
    weight_column: str | None = None,
) -> Network:
    """Make a network of nodes in any order, and of edges that give their ends as rows of `nodes`.

    `edges` has the columns `SOURCE`, `TARGET`, `TYPE` and `DIRECTED`, and properties. Of the
    projection, only direction, weights and excluded types are applied.
    """
    if nodes.is_empty():
        if projection.labels or projection.types:
            raise EmptyError(
                "The selection holds no nodes.", f"Check {arg('labels')} and {arg('types')}."
            )
        raise EmptyError("The input holds no nodes and no edges.")
    nodes, edges = _sort_nodes(nodes, edges)
    if NAME in nodes.columns and nodes[NAME].null_count() == nodes.height:
        nodes = nodes.drop(NAME)
    edges, directed = _settle_direction(nodes, edges, projection)
    if projection.weight is not None:
        weight = property_named("edge property", projection.weight, properties_of(edges))
        projection = replace(projection, weight=weight)
    if column := weight_column or projection.weight:
        edges = edges.with_columns(_as_weights(edges[column]))
    edges, excluded = _sort_edges(edges, nodes.height), None
    if projection.exclude_types:
        unwanted = of_types(projection.exclude_types)
        edges, excluded = edges.filter(~unwanted), edges.filter(unwanted)
    return Network(nodes, edges, directed, projection, origin, weight_column, excluded)


def of_types(types: Sequence[str]) -> pl.Expr:
    return pl.col(TYPE).cast(pl.String).is_in(pl.Series(types, dtype=pl.String).implode())


def _sort_nodes(nodes: pl.DataFrame, edges: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    by = [KEY] if nodes[LABEL].n_unique() == 1 else [LABEL, KEY]
    nodes = nodes.with_row_index(_POSITION).sort(by)
    moved_to = np.empty(nodes.height, np.uint32)
    moved_to[nodes[_POSITION].to_numpy()] = np.arange(nodes.height)
    ends = (pl.Series(end, moved_to[edges[end].to_numpy()]) for end in (SOURCE, TARGET))
    return nodes.drop(_POSITION), edges.with_columns(ends)


def _sort_edges(edges: pl.DataFrame, node_count: int) -> pl.DataFrame:
    """By ends, then by all else, so that parallel edges too lie in one order whatever the input."""
    edges = edges.with_columns(pl.col(TYPE).cast(pl.Enum(sorted(edges[TYPE].unique()))))
    pairs = pack(node_count, (edges[SOURCE].to_numpy(), edges[TARGET].to_numpy()))
    varying = [c for c in edges if c.name not in (SOURCE, TARGET) and _varies(c)]
    if (moved := _sort_as_one_number(pairs, varying)) is None:
        return edges.sort(pl.lit(pl.Series(pairs)), *map(pl.lit, varying))
    return edges.with_columns(
        pl.Series(SOURCE, rows_in(pairs)), pl.Series(TARGET, columns_in(pairs)), *moved
    )


def _is_whole(column: pl.Series) -> bool:
    kinds = pl.Int8, pl.Int16, pl.Int32, pl.Int64, pl.UInt32, pl.Date, pl.Datetime
    return column.dtype in kinds and not column.has_nulls()


def _varies(column: pl.Series) -> bool:
    if _is_whole(column):  # quicker than counting them
        return column.to_physical().min() != column.to_physical().max()
    return column.n_unique() > 1


def _sort_as_one_number(pairs: Array, columns: list[pl.Series]) -> list[pl.Series] | None:
    """Sort `pairs` in place, and give the columns in that order. None if a row exceeds 64 bits.

    That is several times quicker than sorting by columns, and covers most times and ratings.
    """
    if not columns:
        pairs.sort()
        return []
    if not all(map(_is_whole, columns)):
        return None
    values = [column.to_physical().cast(pl.Int64).to_numpy() for column in columns]
    lows = [int(part.min()) for part in values]
    widths = [(int(part.max()) - low).bit_length() for part, low in zip(values, lows, strict=True)]
    if int(pairs.max()).bit_length() + sum(widths) > 63:
        return None
    keys = pairs.astype(np.int64)
    for part, low, width in zip(values, lows, widths, strict=True):
        keys <<= width
        keys |= part - low
    keys.sort()
    moved = []
    for column, low, width in reversed(list(zip(columns, lows, widths, strict=True))):
        moved.append(pl.Series(column.name, (keys & (2**width - 1)) + low).cast(column.dtype))
        keys >>= width
    pairs[:] = keys
    return moved


def _settle_direction(
    nodes: pl.DataFrame, edges: pl.DataFrame, projection: Projection
) -> tuple[pl.DataFrame, bool]:
    """In a directed network that also has undirected edges, each of those runs both ways."""
    asked, excluded = projection.directed, projection.exclude_types
    own = edges.filter(~of_types(excluded)) if excluded else edges
    by_default = directed_by_default(_kinds(nodes, own))
    if by_default and asked is None and not own[DIRECTED].any():
        note_if_direction_is_assumed(own.select(SOURCE, TARGET).filter(own[DIRECTED].is_null()))
    if by_default and asked is not False and not edges[DIRECTED].all():
        edges = edges.with_columns(pl.when(~pl.col(DIRECTED)).then(False).alias(RETURNING))
        back = edges.filter(~pl.col(DIRECTED), pl.col(SOURCE) != pl.col(TARGET))
        back = back.rename({SOURCE: TARGET, TARGET: SOURCE}).with_columns(~pl.col(RETURNING))
        edges = pl.concat([edges, back], how="diagonal")
    return edges.drop(DIRECTED), by_default if asked is None else asked


def _kinds(nodes: pl.DataFrame, edges: pl.DataFrame) -> list[tuple[str, str, bool | None]]:
    """The distinct (source label, target label, direction) among the edges of sorted nodes."""
    labels = nodes[LABEL]
    if labels[0] == labels[-1]:
        return [(labels[0], labels[0], said) for said in edges[DIRECTED].unique()]
    ends = (labels.cast(pl.Categorical).gather(edges[end]).alias(end) for end in (SOURCE, TARGET))
    return edges.select(*ends, DIRECTED).unique().rows()


def _as_weights(column: pl.Series) -> pl.Series:
    if column.dtype.is_numeric():
        return column
    if column.dtype in (pl.String, pl.Boolean, pl.Null):
        numbers = column.cast(pl.Float64, strict=False)
        column = column.filter(numbers.is_null()).drop_nulls()
        if column.is_empty():
            return numbers
    example = column.drop_nulls().head(1).to_list()
    raise InputError(
        f"The weight {column.name!r} must hold numbers, but holds {example[0]!r}.",
        f"Name another property with {arg('weight')}.",
    )
