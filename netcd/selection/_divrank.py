"""DivRank: a vertex-reinforced random walk."""

import logging
from collections.abc import Callable
from typing import Annotated, Any

import numpy as np
from scipy.sparse import csr_array, eye_array

from netcd.centrality._options import Tolerance
from netcd.centrality._pagerank import Damping
from netcd.core.method_facts import Facts
from netcd.core.network import Array, Network
from netcd.core.parameters import Help, MaxIterations
from netcd.embeddings._query import Query
from netcd.embeddings._vectors import Embedded
from netcd.executor import tracking
from netcd.kernels.csr import arcs_of
from netcd.matrices._adjacency import without_loops
from netcd.mentions import arg
from netcd.method import method
from netcd.results import Convergence, Selection
from netcd.selection._candidates import CandidatePool
from netcd.selection._flow import influenced_by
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


_LEAST_JUMP = 1e-100
"""Keeps the share of a node that no jump lands on from vanishing, and M p with it."""
_LEFT_OUT = 0.3
"""The nodes that sit out a run made at most this share of the last step's change."""
_OVERHEAD = 15_000
"""What preparing a run costs at the least, in entries."""
_RUN_COST = 4
"""A run costs about as much as this many steps on all nodes."""
_LEAST_SAVING = 3
_STRIDE = 8
"""Until runs pay, the fewest steps on all nodes between two looks at the change."""
_FIRST_WINDOW, _WINDOW_GROWTH = 500, 1.25
_EXACT_UP_TO = 100_000
"""Moves. With fewer, the walk comes to rest too soon for an early stop to be worth it."""
_STEADY = 0.01


def settle(
    moves: csr_array,
    prior: Array,
    damping: float,
    tol: float,
    max_steps: int,
    listed: Callable[[Array], Array] | None,
) -> tuple[Array, Convergence, bool]:
    """The shares, how the walk ended, and whether it was cut short.

    It is, once the nodes that `listed` picks have kept their order and shares through a window.
    The residual is how far a step moves the shares in all, or else their mean over a window.
    """
    walk = _Walk(moves, prior, damping)
    mean, window, ran = walk.shares.copy(), _FIRST_WINDOW, False
    stride = max(_STRIDE, _OVERHEAD // moves.nnz)
    with tracking("Walking") as advance:
        while True:
            start, end = walk.steps, min(walk.steps + window, max_steps)
            visits, before = np.zeros(len(prior)), walk.shares.copy()
            while walk.steps < end:
                change = walk.step(visits, 1 if ran else min(stride, end - walk.steps))
                if (residual := float(change.sum())) <= tol or walk.steps == max_steps:
                    return walk.shares, Convergence(residual <= tol, walk.steps, residual), False
                moving = np.flatnonzero(change > _LEFT_OUT * residual * walk.shares)
                ran = walk.run(moving, end - walk.steps - 1, visits)
                advance(1)
            earlier, mean = mean, visits / (end - start)
            if (drift := float(np.abs(mean - earlier).sum()) / window) <= tol:
                log.info("Some shares go round in cycles, so the scores are means over time.")
                return mean, Convergence(True, walk.steps, drift), False
            if listed and _is_steady(listed, before, walk.shares, mean):
                return walk.shares, Convergence(True, walk.steps, residual), True
            window = int(window * _WINDOW_GROWTH)


def _is_steady(listed: Callable[[Array], Array], before: Array, now: Array, mean: Array) -> bool:
    nodes = listed(now)
    return np.array_equal(nodes, listed(before)) and all(
        np.allclose(shares[nodes], now[nodes], rtol=_STEADY, atol=0) for shares in (before, mean)
    )


class _Walk:
    """Both ways to go on add the shares after each step to `visits`."""

    def __init__(self, moves: csr_array, prior: Array, damping: float) -> None:
        n = len(prior)
        self._moves, self._arrivals, self._damping = moves, moves.T.tocsr(), damping
        self._entries = np.diff(self._arrivals.indptr)
        self._jumps = np.maximum((1 - damping) * prior, _LEAST_JUMP)
        self.shares, self.steps = np.full(n, 1 / n), 0
        self._all = self.shares, np.zeros(n), np.arange(n, dtype=np.uint32)
        self._pulls = np.zeros(n)

    def step(self, visits: Array, count: int) -> Array:
        """Steps on all nodes, and how far the last one moved each."""
        nodes = self._jumps, self.shares, visits, self._pulls
        self._reinforce(self._moves, self._all, nodes, count - 1)
        change = self.shares.copy()
        self._reinforce(self._moves, self._all, nodes, 1)
        change -= self.shares
        return np.abs(change)

    def run(self, moving: Array, most_steps: int, visits: Array) -> bool:
        """Steps on the moving nodes with the others held, if those are so few that it pays."""
        entries = self._entries[moving].sum()
        length = min(int(_RUN_COST * self._moves.nnz / max(entries, 1)), most_steps)
        if self._moves.nnz < _LEAST_SAVING * (entries + _OVERHEAD) or length < 1:
            return False
        shares, inward = self.shares, self._arrivals[moving]
        feeding = np.zeros(len(shares), bool)
        feeding[inward.indices] = True  # the moving nodes too, since a walker may stay
        feeders, row = np.flatnonzero(feeding), np.empty(len(shares), np.int32)
        row[feeders] = np.arange(len(feeders))
        moves = csr_array((inward.data, row[inward.indices], inward.indptr)).T.tocsr()
        part, feed, visited = shares[moving], shares[feeders], np.zeros(len(moving))
        shares[moving] = 0
        fed = feed, self._moves[feeders] @ shares, row[moving].astype(np.uint32)
        self._reinforce(moves, fed, (self._jumps[moving], part, visited, self._pulls), length)
        visits += length * shares
        visits[moving] += visited
        shares[moving] = part
        return True

    def _reinforce(self, moves: csr_array, feeders: Any, nodes: Any, steps: int) -> None:
        from netcd.kernels.walks.divrank import reinforce

        reinforce((*arcs_of(moves), moves.data), feeders, nodes, self._damping, steps)
        self.steps += steps


Alpha = Annotated[
    float,
    Help("Probability of leaving a node, before reinforcement.", above=0, below=1),
]
Exact = Annotated[bool, Help("Walk until all scores are at rest, not only those of the list.")]


@Facts(title="DivRank")
@method(weights="strength")
def divrank(
    network: Network,
    *,
    k: Count = 10,
    relevance: EvenRelevance = None,
    damping: Damping = 0.9,
    alpha: Alpha = 0.25,
    flow: Flow = "against",
    query: Query = None,
    relevance_weight: RelevanceWeight = 0.2,
    shortlist: Shortlist = None,
    embedding: Embedded = None,
    among: Among = (),
    include: Include = (),
    exclude: Exclude = (),
    tol: Tolerance = 1e-7,
    max_iterations: MaxIterations = 100_000,
    exact: Exact = False,
) -> Selection:
    """DivRank: diverse ranking by a vertex-reinforced random walk.

    Transitions favour nodes already visited, so one node in each region absorbs its neighbours'
    scores. The walk moves towards a node's influencers: by default along the edges, as in PageRank.
    It teleports in proportion to relevance. The score is the visit probability, averaged over time
    if it oscillates. Including and excluding nodes changes the list, not the walk.

    A large network's walk stops once the list is steady, unless ``exact`` is set.

    >>> network = netcd.from_networkx(nx.karate_club_graph())
    >>> netcd.selection.divrank(network, k=2).nodes
    ['33', '0']

    Mei, Guo and Radev, DivRank: the interplay of prestige and diversity in information networks
    (2010). Their lambda is the damping.
    """
    asked = Retrieval.of(network, query, relevance_weight, shortlist, embedding)
    pool = CandidatePool.of(network, k, among, include, exclude, asked.able())
    pool, prior = asked.narrowed(pool, relevance)
    moves = _moves(influenced_by(network, flow), alpha)
    listed = None if exact or moves.nnz <= _EXACT_UP_TO else pool.ranked
    shares, ended, early = settle(moves, prior / prior.sum(), damping, tol, max_iterations, listed)
    if early:
        log.info(
            "The walk stopped once the list was steady, so the scores are approximate. "
            f"{arg('exact', True)} goes on until all of them are at rest."
        )
    chosen, details = pool.ranked(shares), {"approximate": True} if early else {}
    return asked.shown(
        Selection(network, chosen, shares[chosen], convergence=ended, details=details)
    )


def _moves(strengths: csr_array, alpha: float) -> csr_array:
    """The walk before reinforcement. At a dangling node, staying is the only move."""
    adjacency = without_loops(strengths)
    degrees = adjacency @ np.ones(adjacency.shape[0])
    chances = alpha * adjacency.data / degrees.repeat(np.diff(adjacency.indptr))
    leaving = csr_array((chances, adjacency.indices, adjacency.indptr), shape=adjacency.shape)
    return csr_array(leaving + (1 - alpha) * eye_array(len(degrees), format="csr"))
