"""Nested Leiden."""

from functools import partial
from typing import Annotated

import numpy as np

from netcd.communities._optimizer import Optimizer, finest_level
from netcd.core.network import Network
from netcd.core.parameters import Help, Seed
from netcd.method import method
from netcd.results import Hierarchy

MaxSize = Annotated[int, Help("Communities with more nodes are split again.", at_least=1)]


@method(weights="strength")
def hierarchy(network: Network, *, max_size: MaxSize = 10, seed: Seed = 0) -> Hierarchy:
    """Nested Leiden: communities within communities.

    Leiden runs again inside every community above ``max_size``, until none can be split.

    >>> network = netcd.from_networkx(nx.barbell_graph(4, 0))
    >>> netcd.communities.hierarchy(network).values.tolist()
    [0, 0, 0, 0, 1, 1, 1, 1]

    Traag, Waltman and van Eck, From Louvain to Leiden (2019).
    """
    from netcd.kernels.communities.leiden_aggregation import Level
    from netcd.kernels.csr import rows_of

    leaves, parents = np.full(network.node_count, -1), []
    waiting = [(-1, np.arange(network.node_count))]
    for parent, nodes in waiting:
        level = finest_level(network, "modularity", 1.0)
        if parent >= 0:
            inside = network.undirected.adjacency[nodes][:, nodes]
            degrees = inside.sum(axis=1) / np.sqrt(2 * inside.sum())
            level = Level(*rows_of(inside), np.column_stack([degrees, degrees]))
        optimizer = Optimizer(level)
        labels = optimizer.best(partial(optimizer.leiden, None), 1, seed).labels
        if parent >= 0 and not labels.any():
            continue
        for label in range(labels.max() + 1):
            members = nodes[labels == label]
            leaves[members] = len(parents)
            if len(members) > max_size:
                waiting.append((len(parents), members))
            parents.append(parent)
    return Hierarchy(network, leaves, np.array(parents), np.arange(len(parents)))
