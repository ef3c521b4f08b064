"""Maximum coverage, by lazy greedy evaluation."""

import heapq
import logging
import math
from collections.abc import Iterator
from itertools import chain, islice
from typing import Annotated

import numpy as np
from scipy.sparse import csr_array

from netcd.core.network import Array, Network
from netcd.core.parameters import Help
from netcd.embeddings._query import Query
from netcd.embeddings._vectors import Embedded
from netcd.executor import tracking
from netcd.kernels.csr import arcs_of
from netcd.method import method
from netcd.results import Selection
from netcd.selection._candidates import CandidatePool, in_order
from netcd.selection._flow import influences, pattern
from netcd.selection._options import (
    Among,
    Count,
    EvenRelevance,
    Exclude,
    Flow,
    Include,
    RelevanceWeight,
    Shortlist,
)
from netcd.selection._retrieval import Retrieval

log = logging.getLogger(__name__)


def greedy(
    indptr: Array, indices: Array, worth: Array, first: Array, pool: CandidatePool
) -> Iterator[tuple[int, Array, float]]:
    """Yield k times a node, its row, and the row's sum of `worth`, which the caller then lowers.

    `first` holds the sums at the start. Ties go by label and key, and once every sum is 0, `first`
    decides the rest.
    """

    def judged(node: int) -> tuple[int, Array, float]:
        row = indices[indptr[node] : indptr[node + 1]]
        return node, row, float(worth.take(row).sum())

    yield from map(judged, pool.forced.tolist())
    left, wanted = pool.free.copy(), pool.k - len(pool.forced)
    nodes = np.flatnonzero(left)
    unseen = map(int, nodes[np.argsort(-first[nodes], kind="stable")])
    heap: list[tuple[float, int]] = []

    def admit() -> None:
        if (node := next(unseen, None)) is not None:
            heapq.heappush(heap, (-float(first[node]), node))

    admit()
    seen = np.zeros(len(left), bool)
    while wanted and heap[0][0] < 0:
        node, row, gain = judged(heapq.heappop(heap)[1])
        if not seen[node]:
            seen[node] = True
            admit()
        if not gain or (heap and heap[0] < (-gain, node)):
            heapq.heappush(heap, (-gain, node))
        else:
            left[node], wanted = False, wanted - 1
            yield node, row, gain
    if wanted:
        yield from map(judged, in_order(first, left)[:wanted].tolist())


Within = Annotated[int, Help("Coverage radius, in hops.", at_least=1)]

_BITS = 36
"""Gains that agree in so many bits tie."""
_SLACK = 1 + 1e-9
"""Keeps a ceiling above the gain, however the two were rounded."""
_MOST_BOUNDED_HOPS = 8
"""Beyond that, walks so outnumber the nodes they reach that counting them tells nothing."""


@method(weights="ignored")
def coverage(
    network: Network,
    *,
    k: Count = 10,
    within: Within = 1,
    relevance: EvenRelevance = None,
    flow: Flow = "with",
    query: Query = None,
    relevance_weight: RelevanceWeight = 0.2,
    shortlist: Shortlist = None,
    embedding: Embedded = None,
    among: Among = (),
    include: Include = (),
    exclude: Exclude = (),
) -> Selection:
    """Greedy maximum coverage of neighbourhoods.

    A node covers itself and the nodes within reach, each weighted by relevance. Each step takes the
    node of largest marginal gain, which is its score. The result covers at least 1 - 1/e (63%) of
    the optimum, and the summary gives the share covered.

    >>> network = netcd.from_networkx(nx.karate_club_graph())
    >>> netcd.selection.coverage(network, k=2).nodes
    ['33', '0']

    Nemhauser, Wolsey and Fisher, An analysis of approximations for maximizing submodular set
    functions (1978).
    """
    asked = Retrieval.of(network, query, relevance_weight, shortlist, embedding)
    pool = CandidatePool.of(network, k, among, include, exclude, asked.able())
    pool, weights = asked.narrowed(pool, relevance)
    cover = _Cover(pattern(influences(network, flow)), min(within, network.node_count), weights)
    chosen, gains = [], []
    with tracking("Covering", pool.k) as advance:
        for node in islice(chain(pool.forced.tolist(), _greedy(cover, pool.free)), pool.k):
            chosen.append(node)
            gains.append(cover.take(node))
            advance(1)
    if idle := gains[len(pool.forced) :].count(0):
        log.warning("All that can be covered is covered without the last %d of the nodes.", idle)
    covered = weights[cover.left == 0].sum() / weights.sum()
    return asked.shown(
        Selection(network, np.array(chosen), np.array(gains), details={"covered": covered})
    )


class _Cover:
    """The weight that is still uncovered, and how much of it a node reaches."""

    def __init__(self, adjacency: csr_array, hops: int, weights: Array) -> None:
        from netcd.kernels.paths.bfs import ball

        self.left = weights.copy()
        self._adjacency, self._hops, self._ball = adjacency, hops, ball
        self._queue = np.empty(len(weights) + 1, np.uint32)
        seen = np.zeros(len(weights), bool)
        self._search = *arcs_of(adjacency), self.left, seen, self._queue, hops
        self._lower_ceilings()

    def gain(self, node: int) -> float:
        size, gain = self._ball(*self._search, node)
        self._searched += size
        return gain

    def take(self, node: int) -> float:
        size, gain = self._ball(*self._search, node)
        self.left[self._queue[:size]] = 0
        if self._searched > len(self.left):  # searching has cost about as much as this does
            self._lower_ceilings()
        return gain

    def _lower_ceilings(self) -> None:
        """Bound each gain by the weight that the node's walks reach: one product per hop."""
        total = self.left.sum()
        reached = self.left + total * (self._hops > _MOST_BOUNDED_HOPS)
        for _ in range(min(self._hops, _MOST_BOUNDED_HOPS)):
            reached = np.minimum(self.left + self._adjacency @ reached, total)
        self.ceilings, self._searched = reached * _SLACK, 0


def _greedy(cover: _Cover, free: Array) -> Iterator[int]:
    """The best node at each moment. Gains only fall, so one that is known bounds the next."""
    nodes = np.flatnonzero(free)
    heap = list(zip((-cover.ceilings[nodes]).tolist(), nodes.tolist(), strict=True))
    heapq.heapify(heap)
    exact: set[int] = set()
    while heap:
        bound, node = heap[0]
        if node in exact or not bound:
            yield heapq.heappop(heap)[1]
            exact.clear()
        elif (ceiling := float(cover.ceilings[node])) < -bound:
            heapq.heapreplace(heap, (-ceiling, node))
        else:
            heapq.heapreplace(heap, (-_rounded(cover.gain(node)), node))
            exact.add(node)


def _rounded(gain: float) -> float:
    fraction, exponent = math.frexp(gain)
    return math.ldexp(round(fraction * 2**_BITS), exponent - _BITS)
