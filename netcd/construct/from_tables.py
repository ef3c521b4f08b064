"""Projecting tables that were read from a file or converted from another library."""

from dataclasses import replace

import polars as pl

from netcd.construct.build import NO_EDGES, assemble
from netcd.construct.mirrored_edges import with_pairs_once
from netcd.construct.names import name_properties, properties_matching, require_known
from netcd.construct.project import project_rows
from netcd.core.columns import stack
from netcd.core.network import Network
from netcd.core.projection import Projection
from netcd.core.tables import (
    DIRECTED,
    KEY,
    LABEL,
    MORE_LABELS,
    NAME,
    ROW,
    SOURCE,
    TARGET,
    TYPE,
    EdgeTable,
    NodeTable,
    Tables,
    properties_of,
)
from netcd.errors import UsageError
from netcd.mentions import arg


def project_tables(tables: Tables, projection: Projection) -> Network:
    """The part of `tables` that `projection` selects, with all its properties."""
    if projection.cypher is not None:
        raise UsageError(
            f"{arg('cypher')} runs on the database, not on a file.",
            f"Import the file first, or use {arg('metapath')}, {arg('where_node')} and "
            f"{arg('where_edge')}.",
        )
    require_known("label", projection.labels, {n for t in tables.nodes for n in _labels_in(t)})
    named = (*projection.types, *projection.exclude_types)
    require_known("relationship type", named, {table.type for table in tables.edges})
    edge_tables = [t for t in tables.edges if not projection.types or t.type in projection.types]
    labels = projection.labels
    if projection.types and not labels:
        labels = tuple(end for t in edge_tables for end in (t.source_label, t.target_label))

    nodes = stack([_nodes_with(table, labels) for table in tables.nodes])
    if nodes.is_empty():
        return assemble(nodes, NO_EDGES, projection)
    properties_matching("node property", projection.attributes, properties_of(nodes))
    names = [nodes[n] for n in name_properties(nodes.columns) if not nodes[n].dtype.is_nested()]
    if names:
        nodes = nodes.with_columns(pl.coalesce(n.cast(pl.String) for n in names).alias(NAME))

    if projection.types:
        edge_tables += [t for t in tables.edges if t.type in projection.exclude_types]
    edge_tables = [_as_asked(table, projection) for table in edge_tables]
    if ROW in projection.edge_attributes:  # only now, or no edge would equal its reverse
        edge_tables = _numbered(edge_tables)
    positions = nodes.select(LABEL, KEY).with_row_index("row")
    edges = stack([NO_EDGES, *(_edges_among(table, positions) for table in edge_tables)])
    return project_rows(nodes, edges, projection)


def _as_asked(table: EdgeTable, projection: Projection) -> EdgeTable:
    """Under a metapath, `directed` is about the paths and not about these edges."""
    asked = None if projection.metapath else projection.directed
    if asked is None:
        return with_pairs_once(table)
    return table if asked else with_pairs_once(replace(table, directed=False))


def _numbered(tables: list[EdgeTable]) -> list[EdgeTable]:
    if len(tables) > 1:
        raise UsageError(
            f"{ROW} orders the edges of one type between two labels, but there are several kinds.",
            f"Choose one with {arg('types')}, or name a property that has the order.",
        )
    return [replace(t, frame=t.frame.with_columns(pl.row_index(ROW))) for t in tables]


def _labels_in(table: NodeTable) -> list[str]:
    more = table.frame.get_column(MORE_LABELS, default=pl.Series(dtype=pl.List(pl.String)))
    return [table.label, *more.explode().drop_nulls().unique()]


def _nodes_with(table: NodeTable, labels: tuple[str, ...]) -> pl.DataFrame:
    frame = table.frame.with_columns(pl.lit(table.label).alias(LABEL))
    if not labels or table.label in labels:
        return frame
    if MORE_LABELS not in frame.columns:
        return frame.select(KEY, LABEL).clear()
    return frame.filter(pl.col(MORE_LABELS).list.eval(pl.element().is_in(labels)).list.any())


def _edges_among(table: EdgeTable, positions: pl.DataFrame) -> pl.DataFrame:
    """The table's edges whose ends were both selected, with keys turned into rows."""
    ends = []
    for end, label in ((SOURCE, table.source_label), (TARGET, table.target_label)):
        rows = positions.filter(pl.col(LABEL) == label).select(pl.col(KEY).alias(end), "row")
        found = table.frame.select(end).join(rows, on=end, how="left", maintain_order="left")
        ends.append(found["row"].alias(end))
    return table.frame.with_columns(
        *ends,
        pl.lit(table.type, pl.Categorical).alias(TYPE),
        pl.lit(table.directed, pl.Boolean).alias(DIRECTED),
    ).drop_nulls([SOURCE, TARGET])
