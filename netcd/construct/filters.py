"""Network filters: by property, sign, time, neighbourhood and component."""

import logging
from dataclasses import replace

import numpy as np
import polars as pl
from scipy.sparse import block_array, csr_array

from netcd.construct import times
from netcd.construct.conditions import concerned, edges_meeting, nodes_meeting
from netcd.construct.decay import decay_of, note_old_edges
from netcd.construct.half_products import FactoredNetwork, half_of
from netcd.construct.names import property_named
from netcd.core.network import Array, Network
from netcd.core.plurals import having
from netcd.core.projection import Projection
from netcd.core.signs import agreement
from netcd.core.tables import SOURCE, TARGET, TYPE, properties_of
from netcd.errors import EmptyError, UsageError
from netcd.mentions import arg

log = logging.getLogger(__name__)


def filter_by_properties(network: Network, *, for_paths: bool = False) -> Network:
    """Apply the conditions, sign, time window and half-life. A node stays when its edges go."""
    projection, edges = network.projection, network.edges
    kept = []
    if projection.where_edge:
        kept.append(edges_meeting(edges, projection.where_edge, projection.time_zone))
    if projection.sign in ("positive", "negative"):
        kept.append(_of_sign(network, for_paths))
    if projection.time is not None:
        time = property_named("edge property", projection.time, properties_of(edges))
        network = replace(network, projection=replace(projection, time=time))
        kept += _within(edges[time], edges[TYPE], projection)
        if projection.half_life is not None:
            network = replace(network, decay=decay_of(network))
    if kept:
        stays = pl.select(pl.all_horizontal(kept)).to_series()
        removed = edges.filter(~stays)
        if network.filtered_out is not None:
            removed = pl.concat([network.filtered_out, removed])
        network = replace(network, edges=edges.filter(stays), filtered_out=removed)
    if projection.where_node:
        met = nodes_meeting(network.nodes, projection.where_node, projection.time_zone)
        if not met.any():
            raise EmptyError(
                f"No node meets the condition {' and '.join(projection.where_node)!r}.",
                f"Check {arg('where_node')}. Text is compared letter for letter.",
            )
        network = restrict(network, met.to_numpy())
    if edges.height and not network.edge_count:
        log.warning("The filters leave none of the %s edges.", f"{edges.height:,}")
    if network.decay:
        note_old_edges(network)
    return network


def filter_by_reach(network: Network) -> Network:
    """Apply `around`, then `largest_component`. Both ignore direction."""
    projection = network.projection
    if not (projection.around or projection.largest_component):
        return network
    from scipy.sparse import csgraph

    if projection.around:
        graph, steps = _graph_to_search(network)
        hops = csgraph.dijkstra(
            graph,
            directed=False,
            indices=np.unique(network.find(projection.around)),
            unweighted=True,
            limit=steps * (1 if projection.hops is None else projection.hops),
            min_only=True,
        )
        network = restrict(network, np.isfinite(hops[: network.node_count]))
    if projection.largest_component:
        graph, _ = _graph_to_search(network)
        parts = csgraph.connected_components(graph, directed=False)[1][: network.node_count]
        # Of equal parts, that of the first node.
        network = restrict(network, parts == parts[np.bincount(parts)[parts].argmax()])
    return network


def restrict(network: Network, kept: Array) -> Network:
    """The marked nodes, and the edges between them."""
    if isinstance(network, FactoredNetwork) and half_of(network) is not None:
        return network.restricted(kept)
    moved_to = (kept.cumsum() - 1).astype(np.uint32)

    def among(edges: pl.DataFrame) -> pl.DataFrame:
        edges = edges.filter(kept[edges[SOURCE].to_numpy()] & kept[edges[TARGET].to_numpy()])
        return edges.with_columns(
            pl.Series(end, moved_to[edges[end].to_numpy()]) for end in (SOURCE, TARGET)
        )

    return replace(
        network,
        nodes=network.nodes.filter(kept),
        edges=among(network.edges),
        filtered_out=None if network.filtered_out is None else among(network.filtered_out),
        round_trips=None if network.round_trips is None else network.round_trips[kept],
    )


def _of_sign(network: Network, for_paths: bool) -> pl.Series:
    """Each edge is judged alone, before parallel ones combine.

    An edge with no weight and no default stays, to be refused like any other. Along a metapath, a
    type without weights is a plain step.
    """
    projection, edges = network.projection, network.edges
    weights = edges[network.weight_column or projection.weight or ""]
    default = agreement(pl.Series([projection.default_weight]), projection).item()
    kept = (agreement(weights, projection) > 0).fill_null(default is None or default > 0)
    return kept | ~concerned(edges[TYPE], [weights]) if for_paths else kept


def _within(column: pl.Series, types: pl.Series, projection: Projection) -> list[pl.Series]:
    """A mask for each end of the window. Types that have no time at all pass."""
    since, until, zone = projection.since, projection.until, projection.time_zone
    masks, untimed = [], ~concerned(types, [column])
    if since is not None:
        values, start = times.comparable(column, since, zone)
        masks.append((values >= start).fill_null(False) | untimed)
    if until is not None:
        values, stop = times.comparable(column, until, zone)
        masks.append((values < stop).fill_null(False) | untimed)
    if since is not None and until is not None:
        first, stop = times.comparable(pl.Series([str(since)]), until, zone)
        if first.item() >= stop:
            raise UsageError(
                f"{arg('since', since)} is not before {arg('until', until)}.",
                f"The window includes {arg('since')} and ends just before {arg('until')}.",
            )
    if projection.half_life is not None:
        masks.append(column.is_not_null() | untimed)
    if masks and (undated := (column.is_null() & ~untimed).sum()):
        log.warning("%s no %r, and will be left out.", having(int(undated), "edge"), column.name)
    return masks


def _graph_to_search(network: Network) -> tuple[csr_array, int]:
    """A graph that begins with the network's nodes, and how many of its steps make one hop.

    Not `adjacency`, which would refuse the weights of edges that are about to go.
    """
    if (half := half_of(network)) is not None:  # through the middle, so that no pair is listed
        return block_array([[None, half], [half.T, None]], format="csr"), 2
    edges, n = network.edges, network.node_count
    weight = network.weight_column or network.projection.weight
    strengths = network.projection.weight_means == "strength"
    if weight and strengths and network.parallel not in ("merge", "count"):
        edges = edges.filter(edges[weight].ne_missing(0))
    ends = edges[SOURCE].to_numpy().astype(np.int32), edges[TARGET].to_numpy().astype(np.int32)
    return csr_array((np.ones(edges.height), ends), shape=(n, n)), 1
