"""One train/test split, with the negative samples and sources that all methods share."""

from dataclasses import dataclass
from math import ceil

import numpy as np
from scipy.sparse import csr_array

from netcd.core.network import Array, Network
from netcd.executor import map_chunks, running, spans
from netcd.links import _metrics
from netcd.links._holdout import Split
from netcd.links._negative_samples import non_edges
from netcd.links._scorer import Eligible, Scorer

_MOST_PAIRS, _ENOUGH_NON_EDGES = 10_000, 2_000
_CELLS_AT_ONCE = 2**20


@dataclass(frozen=True)
class Fold:
    training: Network
    edges: Array
    """Sources over targets: the held-out pairs, or a sample of them."""
    non_edges: Array
    hits: csr_array
    """By source, the held-out pairs that its list should hold."""
    ranked: Array
    """The sources whose lists are measured."""
    unseen: Eligible

    @classmethod
    def of(
        cls,
        whole: Eligible,
        split: Split,
        among: Array | None,
        samples: int,
        random: np.random.Generator,
    ) -> "Fold | None":
        """None if nothing is left to find. `among` marks the sources, if the user chose some."""
        network, kind = split.training, whole.kind
        pairs = np.array([split.sources, split.targets])
        back = pairs[::-1, :0] if network.directed else pairs[::-1]
        if among is None:
            listed = np.c_[pairs, back[:, kind[back[0]] == kind[back[1]]]]
        else:
            pairs = listed = np.c_[pairs[:, among[pairs[0]]], back[:, among[back[0]]]]
        if not pairs.size:
            return None
        edges = pairs[:, _some(pairs.shape[1], _MOST_PAIRS, random)]
        each = ceil(_ENOUGH_NON_EDGES / edges.shape[1])
        others = non_edges(split.classes(whole), np.tile(edges, each), random, among)
        hits = csr_array((np.ones(listed.shape[1], bool), tuple(listed)), whole.known.shape)
        ranked = np.unique(listed[0])
        ranked = ranked[_some(len(ranked), samples, random)]
        return cls(network, edges, others, hits, ranked, split.unseen)

    def measure(self, scorer: Scorer, k: int) -> tuple[Array, Array]:
        """The figures of `SEPARATION` and `RANKING`, and the curves."""
        scores = np.split(self._scores(scorer, *np.c_[self.edges, self.non_edges]), [self.size])
        chunks = spans(len(self.ranked), max(1, _CELLS_AT_ONCE // self.training.node_count))
        lists = np.vstack(list(map_chunks(self._lists, chunks, scorer, k)))
        figures = np.r_[_metrics.separation(*scores), _metrics.over_lists(lists)]
        return figures, _metrics.curves(*scores)

    @property
    def size(self) -> int:
        return self.edges.shape[1]

    def _scores(self, scorer: Scorer, sources: Array, targets: Array) -> Array:
        """Where neither end of a pair is its source, both ways count."""
        if scorer.symmetric or self.training.directed:
            return scorer.pairs(sources, targets)
        peers = self.unseen.kind[sources] == self.unseen.kind[targets]
        both = scorer.pairs(np.r_[sources, targets[peers]], np.r_[targets, sources[peers]])
        scores = both[: len(sources)].astype(np.float64)
        scores[peers] = (scores[peers] + both[len(sources) :]) / 2
        return scores

    def _lists(self, scorer: Scorer, k: int, start: int, stop: int) -> Array:
        sources = self.ranked[start:stop]
        masks = self.unseen.rows(sources), self.hits[sources].toarray()
        with running(threads=1):  # already inside a parallel task
            rows = zip(scorer.rows(sources), *masks, strict=True)
        return np.array([_metrics.one_list(row[new], row[hit], k) for row, new, hit in rows])


def _some(count: int, most: int, random: np.random.Generator) -> Array:
    return np.sort(random.choice(count, min(count, most), replace=False))
