"""The scorer that compares the rows of a matrix as weighted sets."""

from typing import TYPE_CHECKING

import numpy as np
from scipy.sparse import csr_array

from netcd.core.network import Array, Network
from netcd.executor import map_chunks, spans
from netcd.kernels.csr import arcs_of, unsigned
from netcd.linalg.ordering import NOISE, joined
from netcd.links._explain import middles_between
from netcd.links._path_sums import best_in_chunks
from netcd.links._scorer import Eligible, Pairs, Scorer

if TYPE_CHECKING:
    from netcd.kernels.walks.similar_sets import Sets

_LEAST_SCORE = 1e-300
_CLASSES_AN_OCTAVE = 8
_PAIRS_A_CHUNK = 1024


class SetSimilarity(Scorer):
    symmetric = True

    def __init__(self, network: Network, matrix: csr_array, metric: str, min_score: float) -> None:
        self._network, self._metric, self._min_score = network, metric, min_score
        self._weighted = bool((matrix.data != 1).any())
        if self._weighted and metric == "cosine":
            largest = np.repeat(matrix.max(axis=1).toarray(), np.diff(matrix.indptr))
            matrix = csr_array((matrix.data / largest, matrix.indices, matrix.indptr), matrix.shape)
        self._matrix = matrix
        self._sizes = (matrix.power(2) if self._weighted and metric == "cosine" else matrix).sum(1)
        self._sets: Sets | None = None

    def rows(self, sources: Array) -> Array:
        n = len(self._sizes)
        scores = self.pairs(np.repeat(sources, n), np.tile(np.arange(n), len(sources)))
        return scores.reshape(-1, n)

    def pairs(self, sources: Array, targets: Array) -> Array:
        def add_up(start: int, stop: int) -> Array:
            return np.asarray(self._shared(sources[start:stop], targets[start:stop]).sum(axis=1))

        chunks = spans(len(sources), _PAIRS_A_CHUNK)
        shared = np.concatenate([[], *map_chunks(add_up, chunks, description="Scoring")])
        size, other = self._sizes[sources], self._sizes[targets]
        whole = {
            "jaccard": size + other - shared,
            "overlap": np.minimum(size, other),
            "cosine": np.sqrt(size) * np.sqrt(other),
        }[self._metric]
        scores = shared / np.where(shared > 0, np.maximum(whole, shared), 1)
        return np.where(scores >= self._min_score * (1 - NOISE), scores, 0.0)

    def best(self, sources: Array, k: int, eligible: Eligible) -> Pairs:
        self._sets = self._sets or self._indexed()
        return best_in_chunks(_most_similar, self._sets, sources, k, eligible)

    def explain(self, sources: Array, targets: Array) -> list[str]:
        there = self._matrix
        return middles_between(self._network, there, there.T.tocsr(), sources, targets)

    def terms(self, sources: Array, targets: Array) -> Pairs:
        """What each shared neighbour adds, by the row of its pair."""

        def listed(start: int, stop: int) -> Pairs:
            shared = self._shared(sources[start:stop], targets[start:stop]).tocoo()
            return shared.row + start, shared.col, shared.data

        chunks = spans(len(sources), _PAIRS_A_CHUNK)
        return joined(*map_chunks(listed, chunks, description="Explaining"))

    def _shared(self, sources: Array, targets: Array) -> csr_array:
        one, other = self._matrix[sources], self._matrix[targets]
        return one.multiply(other) if self._metric == "cosine" else one.minimum(other)

    def _indexed(self) -> "Sets":
        from netcd.kernels.walks.similar_sets import COSINE, HUB, JACCARD, OVERLAP, Sets

        matrix, classes = self._matrix, self._sizes
        if self._metric == "overlap":  # Nodes of all sizes tie, and a search skips ties by class.
            fraction, exponent = np.frexp(classes)
            steps = 2 * _CLASSES_AN_OCTAVE
            classes = np.ldexp(np.floor(fraction * steps) / steps, exponent)
        if not self._weighted:
            ones = np.ones(matrix.nnz, bool)
            matrix = csr_array((ones, matrix.indices, matrix.indptr), matrix.shape)
        by_class = np.argsort(classes, kind="stable").astype(np.int32)
        members = matrix[by_class].T.tocsr()
        members = members[np.argsort(np.diff(members.indptr), kind="stable")]
        members = csr_array((members.data, by_class[members.indices], members.indptr), matrix.shape)
        hubs = np.zeros(len(classes), np.uint64)
        for x in np.flatnonzero(np.diff(members.indptr) > HUB).tolist():
            hubs[members.indices[members.indptr[x] : members.indptr[x + 1]]] |= 1 << x % 64
        by_node, by_neighbour = (
            (*arcs_of(rows), rows.data if self._weighted else np.empty(0))
            for rows in (members.T.tocsr(), members)
        )
        metric = {"jaccard": JACCARD, "overlap": OVERLAP, "cosine": COSINE}[self._metric]
        least = max(self._min_score, _LEAST_SCORE)
        return Sets(by_node, by_neighbour, self._sizes, classes, hubs, metric, least)


def _most_similar(
    sets: "Sets", allowed: tuple[Array, ...], sources: Array, k: int, found: tuple[Array, ...]
) -> None:
    from netcd.kernels.walks.similar_sets import empty_row, find_similar

    find_similar(sets, empty_row(len(sets.size)), unsigned(sources), k, allowed, found)
