"""The order in which a projection applies, whether its rows came from files or a database."""

from dataclasses import replace

import polars as pl

from netcd.assembly.build import assemble
from netcd.assembly.filters import filter_by_properties, filter_by_reach
from netcd.assembly.metapath_syntax import parse_metapath
from netcd.assembly.metapaths import WEIGHT, count_paths, settle_steps
from netcd.network import Network, Origin
from netcd.projection import Projection
from netcd.tables import DIRECTED, properties_of


def project_rows(
    nodes: pl.DataFrame, edges: pl.DataFrame, projection: Projection, origin: Origin | None = None
) -> Network:
    """Given rows as `assemble` takes them: conditions and times, the metapath, then reach."""
    if projection.metapath is None:
        whole = assemble(nodes, edges, projection, origin, _query_weight(edges, projection))
        whole = replace(whole, scope=projection.labels or whole.labels)
        return filter_by_reach(filter_by_properties(whole))
    # Arrows follow the edges as they are stored; `directed` is about the paths.
    edges = edges.with_columns(pl.lit(True).alias(DIRECTED))
    whole = assemble(nodes, edges, _underlying(projection), origin)
    steps = settle_steps(whole, parse_metapath(projection.metapath))
    return filter_by_reach(count_paths(filter_by_properties(whole), steps, projection))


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
        directed=True,
        unweighted=False,
        around=(),
        hops=None,
        largest_component=False,
    )
