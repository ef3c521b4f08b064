"""The order in which a projection applies, whether its rows came from files or a database."""

from dataclasses import replace

import polars as pl

from netcd.construct.backbones import filter_by_backbone
from netcd.construct.build import assemble, of_types
from netcd.construct.filters import filter_by_properties, filter_by_reach
from netcd.construct.metapath_syntax import parse_metapath
from netcd.construct.metapaths import (
    WEIGHT,
    among_participants,
    conditions_on_edges,
    count_paths,
    settle_steps,
)
from netcd.construct.mirrored_edges import note_pairs_once, once_each
from netcd.construct.uncut import remembering
from netcd.core.network import Network, Origin
from netcd.core.projection import Projection
from netcd.core.tables import DEFAULT_TYPE, DIRECTED, UNDIRECTED, properties_of


def project_rows(
    nodes: pl.DataFrame, edges: pl.DataFrame, projection: Projection, origin: Origin | None = None
) -> Network:
    """Given rows as `assemble` takes them: conditions, times, metapath, backbone, then reach."""
    if projection.metapath is not None:
        paths = _paths(nodes, edges, projection, origin)
        return remembering(filter_by_reach(paths), paths)
    if projection.cypher is not None and not projection.directed:
        edges = _with_rows_once(edges)
    whole = assemble(nodes, edges, projection, origin, _query_weight(edges, projection))
    whole = replace(whole, scope=projection.labels or whole.labels)
    kept = filter_by_properties(whole)
    return remembering(filter_by_reach(filter_by_backbone(kept)), kept)


def _with_rows_once(edges: pl.DataFrame) -> pl.DataFrame:
    """A pattern without an arrow matches each pair from both ends."""
    returned = of_types([DEFAULT_TYPE])  # the others are of excluded types
    if (rows := once_each(edges.filter(returned))) is None:
        return edges
    note_pairs_once("row of the query")
    return pl.concat([rows.with_columns(pl.lit(False).alias(DIRECTED)), edges.filter(~returned)])


def _paths(
    nodes: pl.DataFrame, edges: pl.DataFrame, projection: Projection, origin: Origin | None
) -> Network:
    """Arrows follow the edges as they are stored; `directed` is about the paths."""
    if not edges[DIRECTED].all():
        edges = edges.with_columns(pl.col(DIRECTED).eq_missing(False).alias(UNDIRECTED))
    edges = edges.with_columns(pl.lit(True).alias(DIRECTED))
    whole = assemble(nodes, edges, _underlying(projection), origin)
    steps = settle_steps(whole, parse_metapath(projection.metapath or ""))
    if projection.where_edge:
        taken = whole.edges.filter(of_types([step.type or "" for step in steps]))
        known = [name for name in properties_of(taken) if taken[name].count()]
        where = conditions_on_edges(projection.where_edge, known)
        whole = replace(whole, projection=replace(whole.projection, where_edge=where))
    paths = count_paths(filter_by_properties(whole, for_paths=True), steps, projection)
    return paths if projection.all_nodes else among_participants(paths, steps)


def _query_weight(edges: pl.DataFrame, projection: Projection) -> str | None:
    """A query's `weight` column counts without being asked for."""
    if projection.cypher is None or projection.weight is not None:
        return None
    found = [name for name in properties_of(edges) if name.casefold() == WEIGHT]
    if found and not projection.unweighted:
        return found[0]
    projection.require_no_use_of_weights()
    return None


def _underlying(projection: Projection) -> Projection:
    return replace(
        projection,
        metapath=None,
        max_hub=None,
        all_nodes=False,
        directed=True,
        unweighted=False,
        backbone=None,
        backbone_alpha=None,
        backbone_threshold=None,
        around=(),
        hops=None,
        largest_component=False,
    )
