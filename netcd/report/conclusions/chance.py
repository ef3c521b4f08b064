"""The modularity that chance gives, since Leiden finds communities in random networks too."""

import numpy as np
import polars as pl
from scipy.sparse import triu

from netcd.communities._leiden import leiden
from netcd.core.network import Array, Network
from netcd.core.tables import DEFAULT_TYPE, KEY, LABEL, SOURCE, TARGET, TYPE

_MOST_EDGES = 50_000
"""In all the random networks together."""
_MOST_REPEATS = 10


def random_modularities(network: Network) -> Array:
    """Leiden's modularity on configuration models with the network's degrees and weights.

    A large network gets one model, of a sample of its nodes: the modularity of a sparse random
    network depends on its degrees, and hardly on its size.
    """
    random = np.random.default_rng(0)
    repeats = np.clip(_MOST_EDGES // network.adjacency.nnz, 1, _MOST_REPEATS)
    found = [leiden(_shuffled(network, random)).details for _ in range(repeats)]
    return np.array([details.get("modularity", 0.0) for details in found])


def _shuffled(network: Network, random: np.random.Generator) -> Network:
    edges = (network.adjacency if network.directed else triu(network.adjacency)).tocoo()
    kept = random.random(network.node_count) < _MOST_EDGES / edges.nnz
    loops = edges.row == edges.col
    sources, targets = (end[kept[end] & ~loops] for end in (edges.row, edges.col))
    if not network.directed:
        sources, targets = np.array_split(random.permutation(np.r_[sources, targets]), 2)
    size = min(len(sources), len(targets))
    sources, targets = random.permutation(sources)[:size], random.permutation(targets)[:size]
    weights = random.permutation(edges.data[~loops])
    apart = sources != targets
    # A loop is inside every community, so the real ones stay and chance adds none.
    own = loops & kept[edges.row]
    places = np.cumsum(kept) - 1
    shuffled = pl.DataFrame(
        {
            SOURCE: places[np.r_[sources[apart], edges.row[own]]].astype(np.uint32),
            TARGET: places[np.r_[targets[apart], edges.row[own]]].astype(np.uint32),
            "weight": np.r_[
                np.resize(weights, size)[apart], edges.data[own] / (1 if network.directed else 2)
            ],
        }
    ).with_columns(pl.lit(DEFAULT_TYPE, pl.Enum([DEFAULT_TYPE])).alias(TYPE))
    nodes = network.nodes.select(LABEL, KEY).filter(kept)
    weight = "weight" if network.weighted else None
    return Network(nodes, shuffled.sort(SOURCE, TARGET), network.directed, weight_column=weight)
