"""Leiden, Louvain and label propagation."""

import logging
from functools import partial
from typing import Annotated

import numpy as np

from netcd.communities._grouping import groups_of, numbered
from netcd.communities._optimizer import Optimizer, Quality, finest_level
from netcd.communities._partitions import partition
from netcd.core.network import Array, Network
from netcd.core.parameters import Help, Seed
from netcd.features.references import Reference, WarmStart, is_unset
from netcd.method import method
from netcd.results import Partition

log = logging.getLogger(__name__)

Restarts = Annotated[int, Help("Random restarts; the best is kept.", at_least=1)]
Iterations = Annotated[
    int | None,
    Help(
        "Iterations, each from the result of the last; more give a slightly higher quality. By "
        "default 1, and more where communities are weak.",
        at_least=1,
    ),
]
Objective = Annotated[Quality, Help("What to maximise: modularity or the constant Potts model.")]
Resolution = Annotated[float, Help("Higher values give more and smaller communities.", at_least=0)]
AnyResolution = Annotated[
    float | None,
    Help(
        "Higher values give more and smaller communities. By default 1, and for cpm the density.",
        at_least=0,
    ),
]
Start = Annotated[
    Reference | None,
    WarmStart(
        "Initial partition: property:NAME, or a method's name.",
        metavar="GROUPS",
        takes="groups",
    ),
]


@method(weights="strength")
def leiden(
    network: Network,
    *,
    quality: Objective = "modularity",
    resolution: AnyResolution = None,
    iterations: Iterations = None,
    restarts: Restarts = 1,
    start: Start = None,
    seed: Seed = 0,
) -> Partition:
    """Leiden: connected communities of high modularity. Start here.

    An iteration moves nodes, refines communities into connected parts and aggregates those, level
    by level, then moves the nodes of the finer levels again. Modularity takes direction into
    account. Under cpm, the resolution is the minimum edge density of a community. With a start,
    the result is at least as good as it, and nodes that it leaves out begin as singletons.

    >>> network = netcd.from_networkx(nx.barbell_graph(4, 0))
    >>> netcd.communities.leiden(network).values.tolist()
    [0, 0, 0, 0, 1, 1, 1, 1]

    Traag, Waltman and van Eck, From Louvain to Leiden (2019).
    """
    if resolution is None:
        resolution = _density(network) if quality == "cpm" else 1.0
    groups = None if start is None else _starting_groups(network, start)
    optimizer = Optimizer(finest_level(network, quality, resolution), iterations)
    found = optimizer.best(partial(optimizer.leiden, groups), restarts, seed)
    details = {"resolution": resolution}
    return partition(network, found.labels, coverage=found.coverage, details=details)


@method(weights="strength")
def louvain(
    network: Network, *, resolution: Resolution = 1.0, restarts: Restarts = 1, seed: Seed = 0
) -> Partition:
    """Louvain: multilevel modularity optimisation.

    Alternates local moving of nodes with aggregation of communities, then moves the nodes of the
    finer levels again. Faster than leiden, with slightly lower modularity. A disconnected
    community is split into its components.

    >>> network = netcd.from_networkx(nx.barbell_graph(4, 0))
    >>> netcd.communities.louvain(network).values.tolist()
    [0, 0, 0, 0, 1, 1, 1, 1]

    Blondel, Guillaume, Lambiotte and Lefebvre, Fast unfolding of communities (2008).
    """
    optimizer = Optimizer(finest_level(network, "modularity", resolution))
    found = optimizer.best(optimizer.louvain, restarts, seed)
    return partition(network, found.labels, coverage=found.coverage)


@method(weights="strength")
def label_propagation(network: Network, *, seed: Seed = 0) -> Partition:
    """Label propagation: fast communities by neighbour majority.

    Each node takes the label of greatest weight among its neighbours until none changes, and keeps
    its own if that is among the best. Direction is ignored. Communities are connected, and depend
    strongly on the seed.

    >>> network = netcd.from_networkx(nx.caveman_graph(2, 3))
    >>> netcd.communities.label_propagation(network).values.tolist()
    [0, 0, 0, 1, 1, 1]

    Raghavan, Albert and Kumara, Near linear time algorithm to detect community structures (2007).
    """
    optimizer = Optimizer(finest_level(network, "modularity", resolution=0))
    found = optimizer.best(optimizer.propagation, 1, seed)
    return partition(network, found.labels, coverage=found.coverage)


def _density(network: Network) -> float:
    """The mean strength between two different nodes."""
    adjacency, n = network.adjacency, network.node_count
    return max(float(adjacency.data.sum() - adjacency.trace()), 0.0) / max(n * (n - 1), 1)


def _starting_groups(network: Network, start: Reference) -> Array | None:
    if is_unset(network, start):
        log.info("No node has a value of %s yet, so this run starts cold.", start)
        return None
    groups = numbered(groups_of(network, start))
    alone = groups < 0
    groups[alone] = groups.max() + 1 + np.arange(alone.sum())
    return groups
