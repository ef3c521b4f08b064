"""The shortest path, and the k shortest."""

import logging
from collections.abc import Sequence
from typing import Annotated

import numpy as np
from scipy.sparse import csr_array

from netcd.core.method_facts import Facts
from netcd.core.network import Array, Network
from netcd.core.parameters import Help
from netcd.errors import UndefinedError
from netcd.features.node_sets import NodeSet
from netcd.mentions import arg
from netcd.method import method
from netcd.paths._options import From, Reciprocal, edge_length, ends_of
from netcd.results.paths import Paths

log = logging.getLogger(__name__)

To = Annotated[Sequence[str], NodeSet("End here, or at the nearest of several.")]
Count = Annotated[
    int | None, Help("List this many paths, the shortest first, and number them.", at_least=1)
]


@Facts(
    title="Shortest path",
    table=("Steps", "Each node on the way, with its distance from the start."),
)
@method(weights="distance")
def shortest(
    network: Network, *, from_: From, to: To, k: Count = None, reciprocal: Reciprocal = False
) -> Paths:
    """The shortest path from one node to another, or the k shortest.

    A path follows the direction of edges and visits no node twice. Of several starts or ends, it
    has one each. Among paths of equal length, every run picks the same. A write stores the steps
    of the first path.

    Without weights an edge has length 1. With them, say which they are: ``weight_means="distance"``
    adds them up, and ``reciprocal=True`` adds up 1 / strength, as closeness does.

    >>> network = netcd.from_networkx(nx.cycle_graph(5))
    >>> netcd.paths.shortest(network, from_="0", to="3").nodes
    ['0', '4', '3']

    Yen, Finding the k shortest loopless paths in a network (1971).
    """
    length = edge_length(network, reciprocal)
    starts, ends = ends_of(network, from_, "from_"), ends_of(network, to, "to")
    _require_path(network, starts, ends)
    found = _yen(network, starts, ends, k or 1)
    if k and len(found) < k:
        log.info("There are no more paths than these %d.", len(found))
    steps = np.concatenate([np.arange(len(nodes)) for nodes in found])
    distances = steps
    if network.weighted:
        distances = np.concatenate([_distances_along(network.lengths, nodes) for nodes in found])
    last = len(found[0]) - 1
    details = {"distance": distances[last].item(), "steps": last, "edge_length": length}
    return Paths(
        network,
        np.concatenate(found),
        steps,
        distances,
        numbers=(steps == 0).cumsum() if k else None,
        details=details | ({"paths": len(found)} if k else {}),
    )


def _require_path(network: Network, starts: Array, ends: Array) -> None:
    from scipy.sparse.csgraph import dijkstra

    def joined(*, directed: bool) -> bool:
        found = dijkstra(network.lengths, directed, starts, min_only=True)
        return bool(np.isfinite(found[ends]).any())

    if joined(directed=True):
        return
    start, end = (
        repr(network.ids[int(nodes[0])]) if len(nodes) == 1 else f"any of {len(nodes):,} nodes"
        for nodes in (starts, ends)
    )
    raise UndefinedError(
        f"No path leads from {start} to {end}.",
        f"There is one if direction is ignored: add {arg('directed', False)}."
        if network.directed and joined(directed=False)
        else "They lie in different components.",
    )


def _yen(network: Network, starts: Array, ends: Array, k: int) -> list[Array]:
    """From an added node n before all starts to an added node n + 1 behind all ends."""
    import igraph

    n, arcs = network.node_count, network.lengths.tocoo()
    kept = ~(np.isin(arcs.col, starts) | np.isin(arcs.row, ends))
    tails = np.r_[arcs.row[kept], np.full(len(starts), n), ends]
    heads = np.r_[arcs.col[kept], starts, np.full(len(ends), n + 1)]
    graph = igraph.Graph(n + 2, directed=True)
    graph.add_edges(np.column_stack([tails, heads]))
    lengths = (
        np.r_[arcs.data[kept], np.zeros(len(starts) + len(ends))] if network.weighted else None
    )
    return [
        np.array(path[1:-1]) for path in graph.get_k_shortest_paths(n, n + 1, k, weights=lengths)
    ]


def _distances_along(lengths: csr_array, nodes: Array) -> Array:
    legs = lengths[nodes[:-1], nodes[1:]] if len(nodes) > 1 else []
    return np.cumsum(np.r_[0.0, legs])
