"""The modularity that chance gives, since Leiden finds communities in random networks too."""

import numpy as np
import polars as pl
from scipy.sparse import triu

from netcd.communities._leiden import leiden
from netcd.core.network import Array, Network
from netcd.core.tables import DEFAULT_TYPE, SOURCE, TARGET, TYPE

_EDGES = 50_000
"""Random networks are made until they have about so many together."""
_MOST_REPEATS = 10
_MOST_ROUNDS = 30
_SWAPS = 4
"""For each edge, on average. After these, about 2% of the edges have not been swapped."""


def random_modularities(network: Network) -> Array:
    """Leiden's modularity on one or more rewired copies."""
    random = np.random.default_rng(0)
    repeats = np.clip(_EDGES // network.adjacency.nnz, 1, _MOST_REPEATS)
    found = [leiden(rewired(network, random)).details for _ in range(repeats)]
    return np.array([details["modularity"] for details in found])


def rewired(network: Network, random: np.random.Generator) -> Network:
    """The same degrees, loops and weights, after pairs of edges have swapped their targets.

    Maslov and Sneppen, Specificity and stability in topology of protein networks (2002).
    """
    edges = (network.adjacency if network.directed else triu(network.adjacency)).tocoo()
    ends, loops = np.array([edges.row, edges.col], np.int64), edges.row == edges.col
    movable, swaps = np.flatnonzero(~loops), 0

    def keys(sources: Array, targets: Array) -> pl.Series:
        if not network.directed:
            sources, targets = np.minimum(sources, targets), np.maximum(sources, targets)
        return pl.Series(sources << 32 | targets)

    for _ in range(_MOST_ROUNDS):
        if swaps >= _SWAPS * len(movable):
            break
        if not network.directed:
            ends = np.where(random.random(edges.nnz) < 0.5, ends, ends[::-1])
        chosen = random.permutation(movable)[: len(movable) // 2 * 2]
        sources, targets = ends[0, chosen], ends[1, chosen[::-1]]
        taken = pl.concat([keys(sources, targets), keys(*ends)]).is_duplicated()
        free = ~taken.to_numpy()[: len(chosen)] & (sources != targets)
        free = free & free[::-1]
        ends[1, chosen[free]] = targets[free]
        swaps += int(free.sum())

    # An undirected loop counts twice in the adjacency matrix.
    weights = edges.data / (1 + (loops & (not network.directed)))
    frame = pl.DataFrame({SOURCE: ends[0], TARGET: ends[1]}).select(
        pl.all().cast(pl.UInt32),
        pl.lit(DEFAULT_TYPE, pl.Enum([DEFAULT_TYPE])).alias(TYPE),
        weight=pl.Series(weights),
    )
    weight = "weight" if network.weighted else None
    return Network(
        network.nodes, frame.sort(SOURCE, TARGET), network.directed, weight_column=weight
    )
