"""Candidate pairs: non-edges between nodes of the right labels."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from netcd.construct.build import of_types
from netcd.construct.metapath_syntax import parse_metapath
from netcd.construct.metapaths import count_paths, settle_steps
from netcd.core.lookup import positions_in
from netcd.core.network import Array, Network
from netcd.core.per_network import per_network
from netcd.core.projection import Projection
from netcd.core.tables import LABEL, SOURCE, TARGET, TYPE, UNDIRECTED
from netcd.features.node_sets import nodes_among
from netcd.links._scorer import Eligible


@dataclass(frozen=True)
class Narrowed(Eligible):
    """What is left after a request's exclusions."""

    unnarrowed: Array
    """The `targets` before them."""
    excluded: Array
    """A mask of the nodes that no source gets."""


def eligible(
    network: Network, candidates: Sequence[str] = (), *, scores_ties: bool = False
) -> Eligible:
    """Targets have a label that edges join to the source's, unless `candidates` names others."""
    kind = _kinds(network)
    joins = _joins_either_way(network)
    if names_nodes(candidates):
        joins = np.ones_like(joins)
    targets = np.ascontiguousarray(joins.take(kind, axis=1) & nodes_among(network, candidates))
    return Eligible(kind, targets, _known(network, scores_ties))


def among_peers(network: Network, allowed: Eligible) -> Eligible:
    """Unless the candidates were chosen, a source's targets are the nodes of its own label."""
    offered, excluded = allowed.targets, np.zeros(1, bool)
    if isinstance(allowed, Narrowed):
        offered, excluded = allowed.unnarrowed, allowed.excluded
    if len(network.labels) == 1 or not np.array_equal(offered, eligible(network).targets):
        return allowed
    peers = np.equal.outer(np.arange(len(network.labels)), _kinds(network))
    return replace(allowed, targets=peers & ~excluded)


def default_sources(network: Network, candidates: Sequence[str] = ()) -> Array:
    """A mask of the nodes whose label edges join to a candidate's.

    Of two modes, only the side that edges start from: films are suggested to viewers.
    """
    kind = _kinds(network)
    joins = _joins(network)
    two_mode = not (joins.any(axis=0) & joins.any(axis=1)).any()
    wanted = np.bincount(kind, nodes_among(network, candidates)) > 0
    able = joins[:, wanted].any(axis=1)
    if not network.directed and not (two_mode and able.any()):
        able |= joins[wanted].any(axis=0)
    marked: Array = np.asarray(able if able.any() else wanted)[kind]
    return marked


def label_targets(network: Network, sources: Array) -> Array:
    """A mask of the nodes whose label edges join to that of a marked source."""
    kind = _kinds(network)
    marked: Array = _joins_either_way(network)[np.unique(kind[sources])].any(axis=0)[kind]
    return marked


def names_nodes(texts: Sequence[str]) -> bool:
    """Whether any entry is a node or a label. Conditions only filter."""
    return any(not str(text).startswith("where:") for text in texts)


@per_network
def _kinds(network: Network) -> Array:
    return network.nodes[LABEL].rle_id().to_numpy().astype(np.int32)


@per_network
def _joins(network: Network) -> Array:
    """For two labels, whether an edge runs from the first to the second."""
    kind = _kinds(network)
    count = kind[-1] + 1
    joins = np.full((count, count), count == 1)
    if count > 1:
        sources, targets = _ends(_all_edges(network))
        joins[kind[sources], kind[targets]] = True
    return joins


def _joins_either_way(network: Network) -> Array:
    """`_joins`, made symmetric if the network is undirected."""
    joins = _joins(network)
    return joins if network.directed else joins | joins.T


def _all_edges(network: Network) -> pl.DataFrame:
    """The edges of the network's types, before any filter."""
    edges, excluded = _edges(network.edges, network.filtered_out), network.projection.exclude_types
    return edges.filter(~of_types(excluded)) if excluded else edges


def _edges(*frames: pl.DataFrame | None) -> pl.DataFrame:
    columns = (SOURCE, TARGET, TYPE, f"^{UNDIRECTED}$")  # a pattern, as only some have it
    return pl.concat([f.select(columns) for f in frames if f is not None], how="vertical_relaxed")


def _ends(edges: pl.DataFrame) -> tuple[Array, Array]:
    return edges[SOURCE].to_numpy(), edges[TARGET].to_numpy()


@per_network
def _known(network: Network, scores_ties: bool) -> csr_array:
    shape, others = (network.node_count,) * 2, []
    if scores_ties and network.base is not None:
        known = csr_array(shape, dtype=bool)
    else:
        merged = network.merged  # which keeps edges of no weight
        known = csr_array((np.ones(merged.nnz, bool), merged.indices, merged.indptr), shape=shape)
        others = [] if network.filtered_out is None else [_ends(network.filtered_out)]
    if network.base is not None:
        others += _beneath_metapath(network, network.base, scores_ties)
    for sources, targets in others:
        ends = sources.astype(np.int32), targets.astype(np.int32)
        more = csr_array((np.ones(len(sources), bool), ends), shape=shape)
        known = known + (more if network.directed else more + more.T)
    if network.excluded_pairs.nnz:
        known = known + network.excluded_pairs
    known.sort_indices()
    return known


def _beneath_metapath(
    network: Network, base: Network, scores_ties: bool
) -> list[tuple[Array, Array]]:
    """Edges that join a metapath's ends directly, and paths that filters or zero weights cut."""
    projection = network.projection
    assert projection.metapath is not None
    whole = Network(base.nodes, _all_edges(base), True)
    steps = settle_steps(whole, parse_metapath(projection.metapath))
    types = [step.type for step in steps if step.type]
    direct = _edges(base.edges, base.filtered_out).filter(of_types(types))
    found = [_moved(replace(whole, edges=direct), network)]
    weightless = projection.weight and (base.edges[base.projection.weight or ""] == 0).any()
    cut = whole.edge_count > base.edge_count or weightless or projection.default_weight == 0
    if (cut or projection.backbone) and not scores_ties:
        counting = Projection(
            metapath=projection.metapath,
            max_hub=projection.max_hub,
            directed=network.directed,
            unweighted=True,
        )
        found.append(_moved(count_paths(whole, steps, counting), network))
    return found


def _moved(other: Network, network: Network) -> tuple[Array, Array]:
    """The ends of another network's edges as positions in this one, where it has both."""
    moved_to = positions_in(network.nodes, other.nodes)
    sources, targets = moved_to[other.sources], moved_to[other.targets]
    both = (sources >= 0) & (targets >= 0)
    return sources[both], targets[both]
