"""Girvan-Newman divisive clustering."""

from collections.abc import Iterator
from typing import Annotated

import numpy as np
from scipy.sparse import csr_array

from netcd.centrality._edge_betweenness import arc_betweenness
from netcd.centrality._graph_reduction import can_fold
from netcd.communities._partitions import modularity, partition, pieces
from netcd.core.network import Array, Network
from netcd.core.parameters import Help
from netcd.errors import InputError
from netcd.executor import Advance, tracking
from netcd.mentions import arg
from netcd.method import method
from netcd.results import Partition

Count = Annotated[
    int | None, Help("Stop at this many communities. By default, modularity decides.", at_least=1)
]

_TIE = 1e-9
_SECONDS_A_CUT = 2e-3
_SECONDS_A_STEP = 1e-9
_MOST_HOURS = 1


@method(weights="distance")
def girvan_newman(network: Network, *, k: Count = None) -> Partition:
    """Girvan-Newman: divisive clustering by edge betweenness.

    Repeatedly removes the edge of highest betweenness; the components are the communities. Paths
    follow direction and lengths, and equal scores go by node order. Time is O(n m^2), so it suits a
    few thousand edges, and a network that could take over an hour is refused.

    >>> network = netcd.from_networkx(nx.barbell_graph(4, 0))
    >>> netcd.communities.girvan_newman(network, k=2).values.tolist()
    [0, 0, 0, 0, 1, 1, 1, 1]

    Girvan and Newman, Community structure in social and biological networks (2002).
    """
    labels = pieces(network.lengths)
    if k is not None:
        _check_count(k, labels)
    if k == labels.max() + 1:
        return partition(network, labels)
    edges = np.bincount(labels, np.diff(network.lengths.indptr)) / (1 if network.directed else 2)
    _check_time(np.bincount(labels), edges)
    hint = f"It stops sooner with a low {arg('k')}."
    with tracking("Cutting every edge", int(edges.sum()), hint) as advance:
        stages = _stages(network, labels, advance)
        if k is None:
            labels = max(stages, key=lambda stage: round(modularity(network, stage) or 0, 12))
        else:
            labels = next(stage for stage in stages if stage.max() + 1 == k)
    return partition(network, labels)


def _stages(network: Network, labels: Array, advance: Advance) -> Iterator[Array]:
    """The components at first, and after each cut that adds one."""
    lengths, symmetric = network.lengths, can_fold(network)
    tails, heads = np.repeat(np.arange(len(labels)), np.diff(lengths.indptr)), lengths.indices
    uncut, scores = np.ones(lengths.nnz, np.bool_), np.zeros(lengths.nnz)
    changed = np.ones(len(labels), np.bool_)
    yield labels
    while True:
        # Paths change only in the component that lost an edge.
        arcs, place = uncut & changed[tails], changed.cumsum() - 1
        starts = np.r_[0, np.bincount(place[tails[arcs]], minlength=place[-1] + 1).cumsum()]
        rows = lengths.data[arcs], place[heads[arcs]].astype(np.int32), starts.astype(np.int32)
        rest = csr_array(rows, shape=(place[-1] + 1,) * 2)
        if len(np.unique(labels[changed])) <= (parts := pieces(rest)).max():
            labels = labels.copy()
            labels[np.flatnonzero(changed)[parts > 0]] = labels.max() + 1
            yield labels
        if not uncut.any():
            return
        if rest.nnz:
            scores[arcs] = arc_betweenness(rest, symmetric=symmetric)
        top = np.argmax(uncut & (scores >= scores[uncut].max() * (1 - _TIE)))
        uncut[top] = False
        if symmetric:
            uncut[(tails == heads[top]) & (heads == tails[top])] = False
        changed = labels == labels[tails[top]]
        advance(1)


def _check_count(k: int, labels: Array) -> None:
    if k > len(labels):
        raise InputError(
            f"{len(labels):,} nodes cannot form {k:,} communities.", f"Lower {arg('k')}."
        )
    if k <= labels.max():
        raise InputError(
            f"The network has {labels.max() + 1:,} components before any cut, more than {k:,}.",
            f"Raise {arg('k')}, or add {arg('largest_component', True)}.",
        )


def _check_time(nodes: Array, edges: Array) -> None:
    """Each cut is followed by a search from every node of its component."""
    hours = (edges * (_SECONDS_A_CUT + _SECONDS_A_STEP * nodes * edges)).sum() / 3600
    if hours > _MOST_HOURS:
        raise InputError(
            f"girvan-newman could take about {float(f'{hours:.2g}'):,.0f} h on "
            f"{edges.sum():,.0f} edges.",
            f"Use leiden, or take a part of the network with {arg('around')} or "
            f"{arg('where_node')}.",
        )
