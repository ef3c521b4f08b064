"""Overlapping communities by ego-splitting."""

import logging
from itertools import pairwise
from typing import Annotated

import numpy as np
from scipy.sparse import csr_array

from netcd.communities._leiden import Resolution
from netcd.communities._matrix_leiden import optimizer_of, rows_in, without_loops
from netcd.core.method_facts import Facts
from netcd.core.network import Array, Network
from netcd.core.parameters import Help, Seed
from netcd.executor import map_chunks
from netcd.kernels.csr import arcs_of
from netcd.method import method
from netcd.results.cover import Cover

log = logging.getLogger(__name__)

Threshold = Annotated[
    float,
    Help(
        "The edge weight that a node's further community must add, as a share of that to its main "
        "one. Lower values give more overlap.",
        above=0,
        at_most=1,
    ),
]

_EGO_RESOLUTION = 0.5
"""At 1, modularity would also cut up neighbours that are all of one group."""
_CHUNK = 2_000_000
"""About the most arcs of ego networks that are clustered at once."""
_ROUNDS = 5
_CHANCE = 0.01
"""A further membership needs more edges than random ones would give this often."""


@Facts(title="Overlapping communities")
@method(weights="strength")
def overlapping(
    network: Network, *, resolution: Resolution = 1.0, threshold: Threshold = 0.3, seed: Seed = 0
) -> Cover:
    """Overlapping communities: a node may be in several.

    Each node is split into a persona for each group among its neighbours, and Leiden divides the
    personas. Each node then takes the community that holds most of its edges, and further ones
    while its remaining edges either join it to most of the members, or reach the threshold and
    are more than chance would give. Strength shares out a node among its communities by those
    edges' weight. Direction and loops are ignored.

    >>> network = netcd.from_networkx(nx.windmill_graph(2, 5))
    >>> netcd.communities.overlapping(network)[0]
    {0: 0.5, 1: 0.5}

    Epasto, Lattanzi and Paes Leme, Ego-splitting framework (2017).
    """
    ties = without_loops(network.undirected.adjacency)
    members = _ego_splitting(ties, resolution, seed) if ties.nnz else ties
    for _ in range(_ROUNDS if ties.nnz else 0):
        members = _reassigned(ties, members, threshold)
    alone = np.flatnonzero(np.diff(ties.indptr) == 0)
    nodes = np.r_[rows_in(members), alone]
    groups = np.r_[members.indices, members.shape[1] + np.arange(len(alone))]
    weights = np.r_[members.data, np.ones(len(alone))]
    _, first, groups, sizes = np.unique_all(groups)
    order = np.lexsort((nodes[first], -sizes))
    several = int((np.bincount(nodes) > 1).sum())
    log.info("Communities: %s. Nodes in more than one: %s.", f"{len(sizes):,}", f"{several:,}")
    strengths = weights / np.bincount(nodes, weights)[nodes]
    details = {"communities": len(sizes), "overlapping": several, "sizes": sizes[order].tolist()}
    return Cover(network, nodes, np.argsort(order)[groups], strengths, details=details)


def _ego_splitting(ties: csr_array, resolution: float, seed: int) -> csr_array:
    """The weight of each node's personas in each community."""
    rows, degrees = rows_in(ties), np.diff(ties.indptr)
    bounds = np.r_[0, np.minimum(degrees[rows], degrees[ties.indices]).cumsum()][ties.indptr]
    cuts = np.unique(np.r_[0, np.flatnonzero(np.diff(bounds // _CHUNK)) + 1, len(degrees)])
    chunks = [(a, b, int(bounds[b] - bounds[a])) for a, b in pairwise(cuts.tolist())]
    chunks = [chunk for chunk in chunks if chunk[2]]
    found = map_chunks(_personas, chunks, ties, seed, description="Splitting nodes")
    distinct, personas = np.unique_inverse(np.concatenate(list(found)))
    back = np.argsort(ties.indices, kind="stable")
    graph = csr_array((ties.data, (personas, personas[back])), shape=(len(distinct),) * 2)
    optimizer = optimizer_of(graph, resolution)
    labels = optimizer.leiden(None, np.random.default_rng(seed)).labels.astype(np.int64)
    return csr_array((ties.data, (rows, labels[personas])), shape=(len(degrees), labels.max() + 1))


def _personas(ties: csr_array, seed: int, start: int, stop: int, room: int) -> Array:
    """A persona for each arc of these nodes. Arcs in no triangle go to their node's largest."""
    from netcd.kernels.communities.ego_networks import fill

    egos = np.repeat(np.arange(stop - start), np.diff(ties.indptr[start : stop + 1]))
    starts, ends = np.zeros(len(egos) + 1, np.int32), np.empty(room + 1, np.int32)
    fill(arcs_of(ties), start, stop, np.zeros(ties.shape[0], np.int32), (starts, ends))
    graph = csr_array((np.ones(starts[-1]), ends[: starts[-1]], starts), shape=(len(egos),) * 2)
    optimizer = optimizer_of(graph, _EGO_RESOLUTION, np.bincount(egos, np.diff(starts))[egos])
    labels = optimizer.leiden(None, np.random.default_rng([seed, start])).labels.astype(np.int64)
    sizes = np.bincount(labels)[labels]
    largest = np.zeros(stop - start, np.int64)
    best = _best_of_each(egos, sizes)
    largest[egos[best]] = labels[best]
    return np.asarray(np.where(sizes > 1, labels, largest[egos]) + ties.indptr[start])


def _reassigned(ties: csr_array, members: csr_array, threshold: float) -> csr_array:
    """Each node's communities, chosen one by one to cover the edges that are still uncovered.

    Ego-splitting alone makes a membership of every stray triangle, and misses those without one.
    A community that is no node's first choice goes.
    """
    from scipy.special import bdtrc

    n, degrees = ties.shape[0], ties.sum(axis=1)
    belongs = csr_array((np.ones(members.nnz), members.indices, members.indptr), members.shape)
    sizes, shares = belongs.sum(axis=0), (degrees @ belongs / degrees.sum()).clip(max=1)
    left, main = ties.copy(), np.zeros(n)
    taken: list[tuple[Array, Array, Array]] = []
    while left.nnz:
        weights = left @ belongs
        nodes, groups, weight = rows_in(weights), weights.indices, weights.data
        excess = weight - left.sum(axis=1)[nodes] * shares[groups]
        if taken:
            counts = (left.sign() @ belongs)[nodes, groups]
            tails = bdtrc(counts - 1, np.diff(left.indptr)[nodes], shares[groups])
            enough = (weight >= threshold * main[nodes]) & (tails < _CHANCE)
            kept = (enough | (2 * counts >= sizes[groups])) & (counts > 1)
            kept &= np.bincount(taken[0][2], minlength=len(sizes))[groups] > 0
        else:
            # A node that moves for no gain could swap places with its neighbour for ever.
            kept, excess = weight > 0, excess + 1e-9 * members[nodes, groups]
        best = np.flatnonzero(kept)[_best_of_each(nodes[kept], excess[kept])]
        if not len(best):
            break
        if not taken:
            main[nodes[best]] = weight[best]
        taken.append((weight[best], nodes[best], groups[best]))
        chosen = np.full(n, -1)
        chosen[nodes[best]] = groups[best]
        chosen = chosen[rows_in(left)]
        left.data *= (chosen >= 0) & (belongs[left.indices, chosen.clip(0)] == 0)
        left.eliminate_zeros()
    weight, nodes, groups = map(np.concatenate, zip(*taken, strict=True))
    return csr_array((weight, (nodes, groups)), shape=members.shape)


def _best_of_each(owners: Array, merits: Array) -> Array:
    """The position of each owner's highest merit."""
    order = np.lexsort((-merits, owners))
    return order[np.diff(owners[order], prepend=-1) > 0]
