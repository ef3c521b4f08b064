"""Density peaks."""

from math import isqrt
from typing import Annotated, Literal

import numpy as np

from netcd.core.network import Array, Network
from netcd.core.parameters import Help
from netcd.embeddings._query import Query
from netcd.embeddings._vectors import Embedded
from netcd.features.distances import Points
from netcd.features.options import Impute, Patterns, Scale
from netcd.method import method
from netcd.results import Selection
from netcd.results.ranking import levels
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

Variant = Annotated[
    Literal["peaks", "medoids"],
    Help("Keep the density peaks, or refine them by k-medoids."),
]

_NEIGHBORS = 10
_SAMPLE = 1024


@method(weights="signed")
def dense(
    network: Network,
    *,
    k: Count = 10,
    variant: Variant = "peaks",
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
    """Density peaks: representatives of dense regions, avoiding outliers.

    Each step maximises density x sqrt(relevance) x the distance to the nearest selected node,
    scaled by the largest such distance. Density falls with the distance to the 10 nearest
    neighbours, in a fixed sample of 1,024 nodes if there are more. The default vectors are sketches
    of short random walks.

    Medoids start at the peaks, and move while the sum of relevance times the distance to the
    nearest falls. Their score is the share of the relevance that lies nearest to them.

    >>> network = netcd.from_networkx(nx.barbell_graph(4, 0))
    >>> chosen = netcd.selection.dense(network, k=2).nodes
    >>> sorted(int(node) // 4 for node in chosen)  # one from each clique
    [0, 1]

    After Rodriguez and Laio, Clustering by fast search and find of density peaks (2014).
    """
    asked = Retrieval.of(
        network, query, relevance_weight, shortlist, embedding, attributes, scale, impute
    )
    vectors = asked.vectors or vectors_of(
        network, attributes, embedding, scale, impute, include, smooth=True
    )
    pool = CandidatePool.of(network, k, among, include, exclude, vectors.known)
    pool, worth = asked.narrowed(pool, relevance)
    nodes, values = vectors.present()
    pool = CandidatePool(pool.k, nodes.searchsorted(pool.forced), pool.free[nodes])
    points, worth = Points(values), worth[nodes] if worth[nodes].any() else np.ones(len(nodes))
    heights = _densities(points, worth > 0) * np.sqrt(worth / worth.max())
    chosen, scores = _peaks(points, heights, pool)
    if variant == "medoids":
        chosen, scores = _medoids(points, worth / worth.sum(), pool, chosen)
    return asked.shown(Selection(network, nodes[chosen], scores))


def _densities(points: Points, wanted: Array) -> Array:
    """1 / (1 + r² / median r²). An outlier's falls faster than its distance from the rest grows.

    Only the `wanted` nodes and the sample are measured, so a query's shortlist costs little.
    """
    n = len(wanted)
    sample = np.sort(np.random.default_rng(0).permutation(n)[:_SAMPLE])
    count, reach = min(_NEIGHBORS, isqrt(n), n - 1), np.zeros(n)
    sampled = np.isin(np.arange(n), sample)
    measured = np.flatnonzero(sampled | wanted)
    for rows, squares in points.squares(sample, measured):
        place = measured[rows]
        squares.partition(count, axis=1)
        # A node of the sample finds itself, at no distance, and so takes one more.
        reach[place] = squares[:, :count].sum(axis=1) + squares[:, count] * sampled[place]
    return 1 / (1 + reach / np.median(reach[reach > 0])) if reach.any() else np.ones(n)


def _peaks(points: Points, heights: Array, pool: CandidatePool) -> tuple[Array, Array]:
    free, chosen, scores = pool.free.copy(), pool.forced.tolist(), []
    apart = np.ones(len(heights))
    for step in range(pool.k):
        gains = heights * apart / (apart.max() or 1)
        if step == len(chosen):
            chosen.append(best(gains if gains[free].any() else heights, free))
        node = chosen[step]
        free[node] = False
        scores.append(gains[node])
        apart = np.minimum(apart if step else np.inf, points.distances(node))
    return np.array(chosen), np.array(scores)


def _medoids(
    points: Points, worth: Array, pool: CandidatePool, chosen: Array
) -> tuple[Array, Array]:
    fixed = len(pool.forced)
    chosen, nearest = points.medoids(chosen, worth, pool.free, fixed)
    shares = np.bincount(nearest, worth)
    order = np.r_[:fixed, fixed + np.lexsort((chosen[fixed:], -levels(shares[fixed:])))]
    return chosen[order], shares[order]
