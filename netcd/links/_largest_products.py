"""The best pairs by the dot product of their factors, without scoring every pair."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from netcd.core.network import Array
from netcd.executor import map_anywhere, spans
from netcd.kernels.csr import unsigned
from netcd.linalg.operators import Product
from netcd.linalg.ordering import Pairs, joined
from netcd.links._scorer import FEWER_SOURCES, Eligible

_SOURCES_A_CHUNK = 512
_PROBED = 64
_SLACK = 1 + 1e-8


@dataclass(frozen=True)
class LargestProducts:
    """Pairs within one of the `parts` and across the `side`, if any, that score above `floor`."""

    product: Product
    parts: Array
    side: Array | None
    floor: float
    noise: float
    """Products nearer to 0 count as 0."""

    def best(self, sources: Array, k: int, eligible: Eligible) -> Pairs:
        """As `Scorer.best`."""
        nodes = self._targets(sources, eligible)
        targets = nodes, self.product.right[nodes], self._lengths[1][nodes]
        chunks = [(sources[a:b], k) for a, b in spans(len(sources), _SOURCES_A_CHUNK)]
        shared = targets, eligible.arrays()
        return joined(
            *map_anywhere(self._best, chunks, *shared, description="Scoring", hint=FEWER_SOURCES)
        )

    def contenders(self, sources: Array, k: int, eligible: Eligible) -> Array:
        """The sources whose factors are long enough to reach the best k of a few long ones."""
        lengths = self._lengths[0][sources]
        probed = sources[np.argsort(-lengths, kind="stable")[: _PROBED + k]]
        scores = np.sort(self.best(probed, min(k, _PROBED), eligible)[2])
        if len(scores) < 2 * k:  # a pair may be listed from both ends
            return sources
        longest = self._lengths[1][self._targets(sources, eligible)[0]]
        return sources[lengths * longest * _SLACK >= scores[-2 * k]]

    @cached_property
    def _lengths(self) -> tuple[Array, Array]:
        """With each factor's size shared evenly between both sides, which tightens the bound."""
        left, right = self.product.left**2, self.product.right**2
        sizes = np.sqrt([left.sum(axis=0), right.sum(axis=0)])
        scale = np.divide(sizes[0], sizes[1], out=np.ones(left.shape[1]), where=sizes.all(axis=0))
        return np.sqrt((left / scale).sum(axis=1)), np.sqrt((right * scale).sum(axis=1))

    @cached_property
    def _groups(self) -> tuple[Array, Array, Array]:
        side = np.zeros(len(self.parts), bool) if self.side is None else self.side.copy()
        return unsigned(self.parts), side ^ (self.side is not None), side

    def _targets(self, sources: Array, eligible: Eligible) -> Array:
        """Longest first."""
        wanted = eligible.targets[np.unique(eligible.kind[sources])].any(axis=0)
        nodes: Array = self._by_length[wanted[self._by_length]]
        return nodes

    @cached_property
    def _by_length(self) -> Array:
        return np.argsort(-self._lengths[1], kind="stable")

    def _best(
        self, targets: tuple[Array, ...], allowed: tuple[Array, ...], sources: Array, k: int
    ) -> Pairs:
        from netcd.kernels.algebra.largest_products import find_best
        from netcd.kernels.simd import LANES, zero_rows

        best, scores = np.full((len(sources), k), -1), np.full((len(sources), k), float(self.floor))
        columns, state = (zero_rows(n, LANES, np.float64) for n in (targets[1].shape[1], 3))
        for start, stop in spans(len(sources), LANES):
            batch, size = sources[start:stop], stop - start
            columns[:, :size] = self.product.left[batch].T
            state[0, :size], state[1, size:] = self._lengths[0][batch], np.inf
            state[1, :size] = self.floor - self.noise if self.floor else self.noise / 2
            lanes, found = (columns, state), (best[start:stop], scores[start:stop])
            find_best(targets, self._groups, allowed, self.noise, unsigned(batch), lanes, found)
        return sources[np.nonzero(best >= 0)[0]], best[best >= 0], scores[best >= 0]
