"""The modularity that chance gives, since Leiden finds communities in random networks too."""

import numpy as np

from netcd.communities._leiden import leiden
from netcd.core.network import Array, Network
from netcd.structure._rewiring import Rewiring

_EDGES = 50_000
"""Random networks are made until they have about so many together."""
_MOST_REPEATS = 10


def random_modularities(network: Network) -> Array:
    """Leiden's modularity on one or more rewired copies."""
    random = np.random.default_rng(0)
    rewiring = Rewiring.of(network, weighted=True, keep_signs=True)
    repeats = np.clip(_EDGES // network.adjacency.nnz, 1, _MOST_REPEATS)
    found = [leiden(rewiring.sample(random)).details for _ in range(repeats)]
    return np.array([details["modularity"] for details in found])
