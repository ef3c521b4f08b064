"""Selection for a query vector: a shortlist of near nodes, whose nearness joins their relevance."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from netcd.centrality._relevance import RelevanceScores, relevance_of, scores_of
from netcd.core.network import Array, Network
from netcd.embeddings._query import QueryVector, cosines, with_query
from netcd.embeddings._vectors import Vectors
from netcd.errors import UsageError
from netcd.features.options import Imputation, Preparation
from netcd.mentions import arg
from netcd.results import Embedding, Selection
from netcd.selection._candidates import CandidatePool, in_order
from netcd.selection._vectors import require_vectors

_TIMES_K = 5
_LEAST_NEARNESS = 0.5


@dataclass(frozen=True)
class Retrieval:
    """Without a query it has no `vectors`, and changes nothing."""

    network: Network
    weight: float
    shortlist: int | None
    vectors: Vectors | None = None
    similarity: Array | None = None

    @classmethod
    def of(
        cls,
        network: Network,
        query: QueryVector | None,
        weight: float,
        shortlist: int | None,
        embedding: str | Embedding | None,
        attributes: Sequence[str] | None = None,
        scale: Sequence[Preparation] = (),
        impute: Imputation | None = None,
    ) -> "Retrieval":
        """A method that gives no `attributes` has no use for an embedding but the query."""
        if query is not None:
            vectors, point = with_query(network, query, attributes or (), embedding, scale, impute)
            return cls(network, weight, shortlist, vectors, cosines(vectors, point))
        if shortlist or (attributes is None and embedding is not None):
            idle = "shortlist" if shortlist else "embedding"
            raise UsageError(f"Here {arg(idle)} has no use without {arg('query')}.")
        return cls(network, weight, shortlist)

    def able(self, others: Array | None = None) -> Array | None:
        """The nodes that can be compared with the query, of those that the method can judge."""
        if self.vectors is None:
            return others
        return self.vectors.known if others is None else self.vectors.known & others

    def narrowed(
        self, pool: CandidatePool, relevance: RelevanceScores | None
    ) -> tuple[CandidatePool, Array]:
        """The nodes to choose from, and what each is worth.

        Nearness is 1 at the best eligible cosine and 0 at the median of all nodes, since the
        cosines of some models' vectors all lie in a narrow band.
        """
        if self.vectors is None or self.similarity is None:
            return pool, relevance_of(self.network, relevance)
        require_vectors(self.vectors, pool.forced)
        similarity, wanted = self.similarity, pool.k - len(pool.forced)
        if self.shortlist and self.shortlist < wanted:
            raise UsageError(f"{arg('shortlist')} must be at least {arg('k')}, {pool.k:,}.")
        near = in_order(similarity, pool.free)[: self.shortlist or _TIMES_K * pool.k]
        usual = np.median(similarity[self.vectors.known])
        if not self.shortlist and len(near):
            least = usual + _LEAST_NEARNESS * (similarity[near[0]] - usual)
            near = near[(similarity[near] >= least) | (np.arange(len(near)) < wanted)]
        nodes = np.r_[pool.forced, near]
        worth, free = np.zeros(len(similarity)), np.zeros(len(similarity), bool)
        above = similarity[nodes] - min(usual, similarity[nodes].min())
        worth[nodes] = above / above.max() if above.any() else 1
        if relevance is not None and self.weight:
            amounts = relevance_of(self.network, relevance)[nodes]
            worth[nodes] += self.weight * (amounts / (amounts.max() or 1) - worth[nodes])
        free[near] = True
        if not worth.any():
            worth[nodes] = 1
        return CandidatePool(pool.k, pool.forced, free), worth

    def ordered(
        self,
        k: int,
        among: Sequence[str],
        include: Sequence[str],
        exclude: Sequence[str],
        relevance: RelevanceScores,
        able: Array | None = None,
    ) -> tuple[CandidatePool, Array]:
        """As `narrowed`, for a method to which plain relevance is only an order."""
        limits = self.network, k, among, include, exclude
        if self.vectors is not None:
            return self.narrowed(CandidatePool.of(*limits, self.able(able)), relevance)
        scores = scores_of(self.network, relevance)
        known = np.isfinite(scores)
        return CandidatePool.of(*limits, known if able is None else known & able), scores

    def shown(self, selection: Selection) -> Selection:
        """With each node's cosine to the query."""
        if self.similarity is None:
            return selection
        column = pl.Series("similarity", self.similarity[selection.positions])
        return replace(selection, columns=(column, *selection.columns))
