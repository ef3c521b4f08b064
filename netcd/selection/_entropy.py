"""Greedy MAP inference for a determinantal point process."""

from typing import Annotated

import numpy as np

from netcd.core.memory import check_memory
from netcd.core.network import Network
from netcd.core.parameters import Help
from netcd.embeddings._query import Query
from netcd.embeddings._vectors import Embedded
from netcd.features.options import Impute, Patterns, Scale
from netcd.features.rows import dense_row, squared_lengths, unit_rows
from netcd.mentions import arg
from netcd.method import method
from netcd.results import Selection
from netcd.selection._candidates import CandidatePool, best
from netcd.selection._options import (
    Among,
    Count,
    Exclude,
    Include,
    Relevance,
    RelevanceWeight,
    Shortlist,
)
from netcd.selection._retrieval import Retrieval
from netcd.selection._vectors import vectors_of

Diversity = Annotated[
    float, Help("From 0, for relevance alone, to 1, for volume alone.", at_least=0, at_most=1)
]

_RIDGE = 1e-6
"""Added to the diagonal, so that the choice can go on once the chosen span the whole space."""


@method(weights="signed")
def entropy(
    network: Network,
    *,
    k: Count = 10,
    diversity: Diversity = 0.5,
    relevance: Relevance = "pagerank",
    attributes: Patterns = (),
    embedding: Embedded = None,
    scale: Scale = (),
    impute: Impute = None,
    query: Query = None,
    relevance_weight: RelevanceWeight = 0.2,
    shortlist: Shortlist = None,
    among: Among = (),
    include: Include = (),
    exclude: Exclude = (),
) -> Selection:
    """Determinantal point process (DPP): greedy log-determinant selection.

    Each choice adds most to (1 - diversity) times the relevance, whose highest eligible is 1, plus
    diversity times the log-determinant of the cosines among the chosen. The score is that gain.
    Without attributes or an embedding, a node's vector marks itself and its neighbours.

    >>> network = netcd.from_networkx(nx.karate_club_graph())
    >>> netcd.selection.entropy(network, k=2).nodes
    ['33', '0']

    Chen, Zhang and Zhou, Fast greedy MAP inference for determinantal point process (2018).
    """
    asked = Retrieval.of(
        network, query, relevance_weight, shortlist, embedding, attributes, scale, impute
    )
    given = asked.vectors or vectors_of(network, attributes, embedding, scale, impute, include)
    pool = CandidatePool.of(network, k, among, include, exclude, given.known)
    pool, worth = asked.narrowed(pool, relevance)
    nodes = np.r_[pool.forced, np.flatnonzero(pool.free)]
    vectors = unit_rows(given.values[nodes])
    worth = (1 - diversity) * worth[nodes] / (worth[nodes].max() or 1)
    check_memory(
        "The Cholesky factor", pool.k * len(nodes), 8, f"Lower {arg('k')}, or use {arg('among')}."
    )

    # A row of the Cholesky factor for each choice. What it leaves of a node's squared length is
    # the factor by which that node would multiply the determinant.
    factor, left = np.empty((pool.k, len(nodes))), squared_lengths(vectors) + _RIDGE
    free, chosen, scores, volume = np.ones(len(nodes), bool), [], [], 0.0
    for step in range(pool.k):
        gains = worth + diversity * np.log(left)
        node = step if step < len(pool.forced) else best(gains, free, 1.0)
        chosen.append(node)
        scores.append(gains[node])
        free[node], volume = False, volume + float(np.log(left[node]))
        cosines = vectors @ dense_row(vectors, node)
        factor[step] = (cosines - factor[:step, node] @ factor[:step]) / np.sqrt(left[node])
        left = np.maximum(left - factor[step] ** 2, _RIDGE)
    return asked.shown(
        Selection(network, nodes[chosen], np.array(scores), details={"log_determinant": volume})
    )
