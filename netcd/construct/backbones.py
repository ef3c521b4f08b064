"""Backbones: the pairs that pass the disparity filter, the hypergeometric test or a threshold."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from netcd.construct.build import of_types
from netcd.construct.chain_products import most_entries
from netcd.construct.filters import filter_by_properties
from netcd.construct.half_products import half_of
from netcd.construct.hypergeometric import validated
from netcd.construct.pair_blocks import Block, Blocks, block_of, product_blocks
from netcd.core.edge_marks import edges_among
from netcd.core.logs import muted
from netcd.core.network import Array, Network
from netcd.core.projection import BACKBONE_ALPHA, BackboneTest, Projection
from netcd.core.tables import SOURCE, TARGET
from netcd.errors import InputError, UndefinedError
from netcd.mentions import arg

log = logging.getLogger(__name__)

Tested = tuple[Block, Array]
"""The pairs that passed, and the p of each, which is NaN under a threshold."""


@dataclass(frozen=True)
class Backbone:
    """A test and its level."""

    test: BackboneTest
    alpha: float
    threshold: float | None

    @classmethod
    def of(cls, projection: Projection) -> "Backbone":
        assert projection.backbone
        alpha = projection.backbone_alpha or BACKBONE_ALPHA
        return cls(projection.backbone, alpha, projection.backbone_threshold)

    def of_network(self, network: Network) -> Tested:
        """By the disparity filter or the threshold. Weights come back as strengths."""
        name = "The disparity filter" if self.test == "disparity" else "A threshold"
        if not network.weighted:
            raise UndefinedError(
                f"{name} compares weights, and has no meaning on an unweighted network.",
                f"Leave out {arg('unweighted', True)}."
                if network.projection.unweighted
                else f"Add {arg('weight', 'COLUMN')}. Or count repeated edges with "
                f"{arg('parallel', 'count')}.",
            )
        network.require_weights_in_range()
        network.require_no_negative_weights(name)
        n, directed = network.node_count, network.directed
        if (half := half_of(network)) is not None:
            blocks = partial(product_blocks, half, half.T.tocsr(), directed=False)
            return self.of_blocks(blocks, n, directed=False)
        whole, rule = block_of(network.adjacency, directed=directed), self
        if self.threshold is not None and network.projection.weight_means == "distance":
            rule = replace(self, threshold=1 / self.threshold)
        return rule.of_blocks(lambda: [whole], n, directed=directed)

    def of_blocks(self, blocks: Blocks, n: int, *, directed: bool) -> Tested:
        """By the disparity filter or the threshold, on positive strengths among n nodes."""
        if self.threshold is None:
            return _gathered(_disparity(blocks, n, self.alpha, directed))
        heavy = (block.where(block.weights >= self.threshold) for block in blocks())
        return _gathered((block, np.full(len(block.weights), np.nan)) for block in heavy)

    def of_half(self, half: csr_array, rows: Array | None = None) -> Tested:
        """By the hypergeometric test, on the entries of half half', or those among some rows."""
        population = int(np.count_nonzero(np.bincount(half.indices)))
        return _gathered(validated(half if rows is None else half[rows], population, self.alpha))


def filter_by_backbone(network: Network) -> Network:
    """Apply `backbone` to edges that are at hand. A node stays when its edges go."""
    if network.projection.backbone is None:
        return network
    kept, _ = Backbone.of(network.projection).of_network(network)
    note_backbone(len(kept.weights))
    stays = edges_among(network, kept.sources, kept.targets, both_ways=not network.directed)
    removed = network.edges.filter(~stays)
    if network.filtered_out is not None:
        removed = pl.concat([network.filtered_out, removed])
    return replace(network, edges=network.edges.filter(stays), filtered_out=removed)


def before_backbone(network: Network) -> Network:
    """Undo `filter_by_backbone`: the removed edges that pass all other filters come back."""
    projection, removed = network.projection, network.filtered_out
    # A network of computed links keeps the projection of its source, but not the removed edges.
    if projection.backbone is None or removed is None or removed.schema != network.edges.schema:
        return network
    excluded = of_types(projection.exclude_types)
    edges = pl.concat([network.edges, removed.filter(~excluded)])
    whole = replace(
        network,
        edges=edges.sort(SOURCE, TARGET, maintain_order=True),
        filtered_out=removed.filter(excluded),
        projection=replace(projection, where_node=()),
    )
    with muted():
        return replace(filter_by_properties(whole), projection=projection, decay=network.decay)


def note_backbone(pairs: int) -> None:
    if not pairs:
        log.warning("No edge passes the backbone's test.")


def _disparity(blocks: Blocks, n: int, alpha: float, directed: bool) -> Iterator[Tested]:
    """p = (1 - w / s)^(k - 1) at the better end: among a source's edges out, or a target's in."""
    degrees, strengths = np.zeros((2, n)), np.zeros((2, n))
    for block in blocks():
        for end, nodes in enumerate((block.sources, block.targets)):
            degrees[end] += np.bincount(nodes, minlength=n)
            strengths[end] += np.bincount(nodes, block.weights, minlength=n)
    if not directed:
        degrees[:], strengths[:] = degrees.sum(axis=0), strengths.sum(axis=0)
    for block in blocks():
        at_source, at_target = (
            (1 - block.weights / strengths[end][nodes]) ** (degrees[end][nodes] - 1)
            for end, nodes in enumerate((block.sources, block.targets))
        )
        p = np.minimum(at_source, at_target)
        yield block.where(p < alpha), p[p < alpha]


def _gathered(parts: Iterable[Tested]) -> Tested:
    """In one block, ordered by source and target."""
    found, count, most = [], 0, most_entries()
    for block, p in parts:
        order = np.argsort(block.sources.astype(np.int64) << 32 | block.targets)
        found.append([column[order] for column in (*block, p)])
        if (count := count + len(p)) > most:
            raise InputError(
                f"The backbone has more than {most:,} edges, which the free memory cannot hold.",
                "Make its test stricter.",
            )
    sources, targets, weights, p = map(np.concatenate, zip(*found, strict=True))
    return Block(sources, targets, weights), p
