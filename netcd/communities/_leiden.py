"""Leiden, Louvain and label propagation."""

from typing import Annotated

from netcd.communities._optimizer import Optimizer, Quality, finest_level
from netcd.communities._partitions import partition
from netcd.communities._search import Search
from netcd.communities._signs import positive_part
from netcd.core.network import Network
from netcd.core.parameters import Help, Seed
from netcd.features.references import Reference, WarmStart
from netcd.method import method
from netcd.results import Partition

INERTIA = 0.3

Restarts = Annotated[int, Help("Random restarts; the best is kept.", at_least=1)]
Iterations = Annotated[
    int | None,
    Help(
        "Iterations, each from the result of the last; more give a slightly higher quality. By "
        "default 1, and more where communities are weak.",
        at_least=1,
    ),
]
Objective = Annotated[
    Quality, Help("Modularity, the constant Potts model, or modularity that ignores two modes.")
]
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
Count = Annotated[int | None, Help("Exact number of communities.", at_least=1)]
MinSize = Annotated[int | None, Help("The fewest members of a community.", at_least=1)]
MaxSize = Annotated[int | None, Help("The most members of a community.", at_least=1)]
Inertia = Annotated[float, Help("How firmly nodes stay where they start.", at_least=0, at_most=1)]
Pin = Annotated[bool, Help("Keep the start's members and numbers; place only new nodes.")]


@method(weights="signed")
def leiden(
    network: Network,
    *,
    quality: Objective = "modularity",
    resolution: AnyResolution = None,
    iterations: Iterations = None,
    restarts: Restarts = 1,
    k: Count = None,
    min_size: MinSize = None,
    max_size: MaxSize = None,
    start: Start = None,
    inertia: Inertia = INERTIA,
    pin: Pin = False,
    seed: Seed = 0,
) -> Partition:
    """Leiden: connected communities of high modularity. Start here.

    An iteration moves nodes, refines communities into connected parts and aggregates those, level
    by level, then moves the nodes of the finer levels again. Modularity takes direction into
    account, and is Barber's on a two-mode network. Under cpm, the resolution is the minimum edge
    density of a community. From a start, nodes move only for a clear gain. With negative weights,
    modularity is signed, and communities are connected by positive edges.

    >>> network = netcd.from_networkx(nx.barbell_graph(4, 0))
    >>> netcd.communities.leiden(network).values.tolist()
    [0, 0, 0, 0, 1, 1, 1, 1]

    Traag, Waltman and van Eck, From Louvain to Leiden (2019).
    """
    if resolution is None:
        resolution = default_resolution(network, quality)
    search = Search(network, quality, resolution, iterations, restarts, seed, inertia)
    return search.run(start, min_size, max_size, k, pin=pin)


@method(weights="strength")
def louvain(
    network: Network,
    *,
    quality: Objective = "modularity",
    resolution: AnyResolution = None,
    restarts: Restarts = 1,
    k: Count = None,
    min_size: MinSize = None,
    max_size: MaxSize = None,
    start: Start = None,
    inertia: Inertia = INERTIA,
    pin: Pin = False,
    seed: Seed = 0,
) -> Partition:
    """Louvain: multilevel modularity optimisation.

    Alternates local moving of nodes with aggregation of communities, then moves the nodes of the
    finer levels again. Faster than leiden, with slightly lower modularity. A disconnected
    community is split into its components. From a start it refines as leiden does, so that
    old communities can split.

    >>> network = netcd.from_networkx(nx.barbell_graph(4, 0))
    >>> netcd.communities.louvain(network).values.tolist()
    [0, 0, 0, 0, 1, 1, 1, 1]

    Blondel, Guillaume, Lambiotte and Lefebvre, Fast unfolding of communities (2008).
    """
    if resolution is None:
        resolution = default_resolution(network, quality)
    search = Search(network, quality, resolution, None, restarts, seed, inertia, refine=False)
    return search.run(start, min_size, max_size, k, pin=pin)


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


def default_resolution(network: Network, quality: Quality) -> float:
    """1, or for cpm the mean positive strength between two different nodes."""
    if quality != "cpm":
        return 1.0
    adjacency, n = positive_part(network).adjacency, network.node_count
    return max(float(adjacency.data.sum() - adjacency.trace()), 0.0) / max(n * (n - 1), 1)
