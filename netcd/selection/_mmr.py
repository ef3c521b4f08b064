"""Maximal marginal relevance."""

from collections.abc import Callable, Iterator
from itertools import count
from typing import Annotated

import numpy as np

from netcd.core.network import Array, Network
from netcd.core.parameters import Help
from netcd.embeddings._query import Query
from netcd.embeddings._vectors import Embedded
from netcd.executor import tracking
from netcd.features.options import Impute, Patterns, Scale
from netcd.features.rows import Values, dense_row, unit_rows
from netcd.method import method
from netcd.results import Selection
from netcd.selection._candidates import CandidatePool, best
from netcd.selection._flow import influenced_by, influences, pattern
from netcd.selection._options import (
    Among,
    Count,
    Exclude,
    Flow,
    Include,
    Relevance,
    RelevanceWeight,
    Shortlist,
)
from netcd.selection._retrieval import Retrieval
from netcd.selection._vectors import vectors_of

Diversity = Annotated[
    float, Help("From 0, for relevance alone, to 1, for difference alone.", at_least=0, at_most=1)
]

Similarity = Callable[[int], Array]
"""How alike each node is to the given one."""


@method(weights="signed")
def mmr(
    network: Network,
    *,
    k: Count = 10,
    diversity: Diversity = 0.5,
    relevance: Relevance = "pagerank",
    attributes: Patterns = (),
    embedding: Embedded = None,
    scale: Scale = (),
    impute: Impute = None,
    flow: Flow = "both",
    query: Query = None,
    relevance_weight: RelevanceWeight = 0.2,
    shortlist: Shortlist = None,
    among: Among = (),
    include: Include = (),
    exclude: Exclude = (),
) -> Selection:
    """Maximal marginal relevance (MMR): relevant nodes unlike each other.

    Each step maximises (1 - diversity) x relevance - diversity x the greatest similarity to a
    selected node. The highest eligible relevance is scaled to 1. Similarity is the cosine of
    attributes or of an embedding, or else the unweighted Jaccard index of the neighbours that two
    nodes influence.

    >>> network = netcd.from_networkx(nx.karate_club_graph())
    >>> netcd.selection.mmr(network, k=2).nodes
    ['33', '0']

    Carbonell and Goldstein, The use of MMR, diversity-based reranking for reordering documents and
    producing summaries (1998).
    """
    asked = Retrieval.of(
        network, query, relevance_weight, shortlist, embedding, attributes, scale, impute
    )
    if attributes or embedding is not None or scale or impute:
        vectors = asked.vectors or vectors_of(
            network, attributes, embedding, scale, impute, include
        )
        similarity, able = _cosine(vectors.values), vectors.known
    else:
        similarity, able = _overlap(network, flow), None
    pool = CandidatePool.of(network, k, among, include, exclude, able)
    pool, worth = asked.narrowed(pool, relevance)
    choices = by_margin(worth, similarity, diversity, pool.forced, pool.free)
    chosen, scores = np.empty(pool.k, np.int64), np.empty(pool.k)
    with tracking("Choosing", pool.k) as advance:
        for step in range(pool.k):
            chosen[step], scores[step] = next(choices)
            advance(1)
    return asked.shown(Selection(network, chosen, scores))


def by_margin(
    worth: Array, similarity: Similarity, diversity: float, forced: Array, free: Array
) -> Iterator[tuple[int, float]]:
    """The forced nodes and then the best of the free ones, each with its marginal relevance."""
    worth = (1 - diversity) * worth / (np.r_[worth[forced], worth[free]].max() or 1)
    free, margins = free.copy(), worth
    for step in count():
        node = int(forced[step]) if step < len(forced) else best(margins, free, 1.0)
        yield node, margins[node]
        free[node] = False
        against_it = worth - diversity * similarity(node)
        # A cosine may be negative, so the first choice can raise a margin.
        margins = np.minimum(margins, against_it) if step else against_it


def _cosine(vectors: Values) -> Similarity:
    units = unit_rows(vectors)
    return lambda node: units @ dense_row(units, node)


def _overlap(network: Network, flow: str) -> Similarity:
    onward, backward = influences(network, flow), influenced_by(network, flow)
    adjacency = pattern(onward)
    back = adjacency if backward is onward else pattern(backward)
    degrees = np.diff(adjacency.indptr)

    def jaccard(node: int) -> Array:
        shared = adjacency[[node]] @ back
        overlap = np.zeros(len(degrees))
        overlap[shared.indices] = shared.data / (
            degrees[node] + degrees[shared.indices] - shared.data
        )
        return overlap

    return jaccard
