"""The degree-corrected stochastic block model."""

import logging
import math
from typing import Annotated

import numpy as np
from scipy.sparse import csr_array

from netcd.communities._block_search import MOST_BLOCKS, ROUNDS, BlockSearch, Fit
from netcd.communities._matrix_leiden import optimizer_of
from netcd.communities._partitions import by_size, partition
from netcd.core.method_facts import Facts
from netcd.core.network import Array, Network
from netcd.core.parameters import Help, Seed
from netcd.core.plurals import counted
from netcd.errors import UsageError
from netcd.executor import expect, map_chunks, tracking
from netcd.mentions import arg
from netcd.method import method
from netcd.results.block_model import BlockModel, edge_pattern

log = logging.getLogger(__name__)

Count = Annotated[
    int | None,
    Help(
        "The number of blocks. By default, the one with the shortest description.",
        at_least=1,
        at_most=MOST_BLOCKS,
    ),
]
Restarts = Annotated[
    int,
    Help("Searches, from Leiden's and from random blocks in turn; the best is kept.", at_least=1),
]

_SETTLED = 0.002
"""A search ends after two rounds that save less than this share of what its blocks save."""
_SECONDS = 2e-7
"""Of one search, for each arc and block."""


@Facts(title="Block model", group="block")
@method(weights="ignored")
def sbm(network: Network, *, k: Count = None, restarts: Restarts = 2, seed: Seed = 0) -> BlockModel:
    """Degree-corrected block model: groups of nodes that link alike.

    Blocks may be communities, sides that link only to each other, or any mixture. The partition
    with the shortest description of the network is sought, so a random graph is one block.
    Direction counts. The model is of which pairs are joined: weights, parallel edges and loops do
    not count, and nodes without edges go to the largest block.

    >>> network = netcd.from_networkx(nx.complete_bipartite_graph(5, 5))
    >>> netcd.communities.sbm(network, k=2).matrix.tolist()
    [[0, 25], [25, 0]]

    Karrer and Newman, Stochastic blockmodels and community structure in networks (2011).
    """
    edges = edge_pattern(network)
    joined = np.flatnonzero(edges.sum(axis=0) + edges.sum(axis=1))
    if k and k > max(len(joined), 1):
        raise UsageError(
            f"{k:,} blocks cannot be made of {len(joined):,} nodes that have edges.",
            f"Lower {arg('k')}, or leave it out.",
        )
    labels, details = np.zeros(network.node_count, np.int64), {}
    if len(joined):
        edges = edges[joined][:, joined]
        search = BlockSearch(edges, network.directed, k)
        best = single = search.fit_of(labels[joined])
        if k != 1:
            fits = _fits(search, edges, k, restarts, seed, single.length)
            best = min(fits if k else [single, *fits], key=lambda fit: fit.length)
        if not k and best is not single:
            best = search.pruned(best.labels, np.random.default_rng(seed))
        labels[joined] = by_size(best.labels)
        details = {
            "description_bits": best.length / math.log(2),
            "bits_saved": (single.length - best.length) / math.log(2),
        }
    if labels.any() and (alone := network.node_count - len(joined)):
        log.info("The largest block takes %s without an edge to another.", counted(alone, "node"))
    found = partition(network, labels, details=details)
    return BlockModel(network, found.values, details=found.details)


def _fits(
    search: BlockSearch, edges: csr_array, k: int | None, restarts: int, seed: int, single: float
) -> list[Fit]:
    """The best of each search. They advance a round at a time, side by side."""
    usual = min(k or max(math.isqrt(edges.nnz) // 8, 2), MOST_BLOCKS // 2)
    hint = f"A small {arg('k')} is quicker."
    expect("Fitting blocks", _SECONDS * edges.nnz * usual * restarts, hint)
    rngs = [np.random.default_rng([seed, number]) for number in range(restarts)]
    starts = (_start(edges, usual, rng, number % 2 == 0) for number, rng in enumerate(rngs))
    fits, idle = [Fit(math.inf, labels) for labels in starts], [0] * restarts
    with tracking("Fitting blocks") as advance:
        for _ in range(ROUNDS):
            going = [number for number in range(restarts) if idle[number] < 2]
            chunks = [(fits[number].labels, rngs[number]) for number in going]
            for number, fit in zip(going, map_chunks(search.improved, chunks), strict=True):
                saved = fits[number].length - fit.length
                idle[number] += saved <= max(_SETTLED * (single - fit.length), 1e-6)
                if saved > 0:
                    fits[number] = fit
                advance(1)
    return fits


def _start(edges: csr_array, count: int, rng: np.random.Generator, assortative: bool) -> Array:
    if not assortative:
        return rng.integers(max(count // 2, 2), size=edges.shape[0])
    groups = optimizer_of((edges + edges.T).astype(float)).leiden(None, rng).labels
    return np.minimum(by_size(groups.astype(np.int64)), min(2 * count, MOST_BLOCKS // 2))
