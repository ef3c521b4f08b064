"""DivRank: a walk that favours the nodes it has already visited."""

from typing import Annotated

import numpy as np
from scipy.sparse import csr_array, eye_array

from netcd.centrality.options import Tolerance
from netcd.centrality.pagerank import Damping
from netcd.centrality.relevance import relevance_of
from netcd.matrices.ties import without_loops
from netcd.method import method
from netcd.network import Network
from netcd.parameters import Help, MaxIterations
from netcd.results import Selection
from netcd.selection.flow import influenced_by
from netcd.selection.options import Among, Count, EvenRelevance, Exclude, Flow, Include
from netcd.selection.pool import Pool
from netcd.selection.reinforcement import settle

Alpha = Annotated[
    float,
    Help("Before reinforcement, the chance that a step leaves its node.", above=0, below=1),
]


@method(weights="strength")
def divrank(
    network: Network,
    *,
    k: Count = 10,
    relevance: EvenRelevance = None,
    damping: Damping = 0.9,
    alpha: Alpha = 0.25,
    flow: Flow = "against",
    among: Among = (),
    include: Include = (),
    exclude: Exclude = (),
    tol: Tolerance = 1e-7,
    max_iterations: MaxIterations = 100_000,
) -> Selection:
    """Choose the nodes where a walk gathers that favours the nodes it has visited.

    Neighbours compete for the walker, so one node in each region absorbs the rest. The walker
    moves towards those who influence a node: by default along the edges, as in PageRank. Its jumps
    land in proportion to relevance. The score is the share of its time at the node, averaged where
    shares chase each other round a directed cycle. Including and excluding nodes changes the list,
    and not the walk.

    Mei, Guo and Radev, DivRank: the interplay of prestige and diversity in information networks
    (2010). Their lambda is the damping.
    """
    pool = Pool.of(network, k, among, include, exclude)
    prior = relevance_of(network, relevance)
    moves = _moves(influenced_by(network, flow), alpha)
    shares, convergence = settle(moves, prior / prior.sum(), damping, tol, max_iterations)
    chosen = pool.ranked(shares)
    return Selection(network, chosen, shares[chosen], convergence=convergence)


def _moves(strengths: csr_array, alpha: float) -> csr_array:
    """The walk before reinforcement. At a dead end, staying is the only move."""
    ties = without_loops(strengths)
    degrees = ties @ np.ones(ties.shape[0])
    chances = alpha * ties.data / degrees.repeat(np.diff(ties.indptr))
    leaving = csr_array((chances, ties.indices, ties.indptr), shape=ties.shape)
    return csr_array(leaving + (1 - alpha) * eye_array(len(degrees), format="csr"))
