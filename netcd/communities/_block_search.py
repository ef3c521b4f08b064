"""The description length of a degree-corrected block model, and the search for the shortest.

The degrees are taken as known. The description holds the partition, the block matrix's entries
that its margins leave free, and the edges given both.

Peixoto, Nonparametric Bayesian inference of the microcanonical stochastic block model (2017).
"""

import math
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from scipy.sparse import csr_array, vstack

from netcd.communities._erased_model import erasure_gain
from netcd.communities._matrix_leiden import rows_in
from netcd.core.network import Array
from netcd.kernels.csr import arcs_of

if TYPE_CHECKING:
    from netcd.kernels.communities.block_model import Blocks

MOST_BLOCKS = 1000
"""The block matrix is dense, and each node tries every block."""
ROUNDS = 10
_SPLIT_SWEEPS, _MERGE_SWEEPS, _GREEDY_SWEEPS = 15, 2, 4
_PATIENCE = 2
"""Merging goes on for so many steps after the shortest description."""


class Fit(NamedTuple):
    length: float
    """In nats."""
    labels: Array


class BlockSearch:
    """Splits all blocks, lets nodes move, and merges blocks again.

    `edges` has a 1 for each arc, and no loop. With `k`, only fits of so many blocks count.
    """

    def __init__(self, edges: csr_array, directed: bool, k: int | None) -> None:
        from scipy.special import gammaln

        stacked = vstack([edges, edges.T], format="csr") if directed else edges
        self._arcs, self._directed, self._k = arcs_of(stacked), directed, k
        self._ends, self._n = (rows_in(edges), edges.indices), edges.shape[0]
        self._edges = edges.nnz if directed else edges.nnz // 2
        self._log_factorial: Array = gammaln(np.arange(2 * max(edges.nnz, self._n) + 2) + 1.0)
        self._of_degrees = float(self._log_factorial[np.diff(stacked.indptr)].sum())

    def fit_of(self, labels: Array) -> Fit:
        return self._fit(self._blocks(labels))

    def improved(self, labels: Array, rng: np.random.Generator) -> Fit:
        """The best fit of one round from these labels."""
        labels = self._split(labels, rng)
        while labels.max() + 1 < (self._k or 0):
            labels = self._split(labels, rng)
        blocks = self._moved(labels, rng, _SPLIT_SWEEPS)
        best, misses = self._fit(blocks), 0
        while len(blocks.sizes) > (self._k or 1) and misses < _PATIENCE:
            blocks = self._moved(self._merged(blocks), rng, _MERGE_SWEEPS)
            fit = self._fit(blocks)
            best, misses = (fit, 0) if self._k or fit.length < best.length else (best, misses + 1)
        return self._fit(self._moved(best.labels, rng, 0))

    def pruned(self, labels: Array, rng: np.random.Generator) -> Fit:
        """Without the blocks that pay only because hubs cannot have parallel edges.

        Blocks merge a pair at a time, and each fit is credited with what the erased model gains.
        """
        blocks, best, shortest, misses = self._blocks(labels), self.fit_of(labels), math.inf, 0
        while True:
            fit = self._fit(blocks)
            length = fit.length - erasure_gain(*self._ends, fit.labels, self._directed)
            misses += 1
            if length < shortest:
                best, shortest, misses = fit, length, 0
            if misses == _PATIENCE or len(blocks.sizes) == 1:
                return best
            blocks = self._moved(self._merged(blocks, most_pairs=1), rng, 0)

    def _blocks(self, labels: Array) -> "Blocks":
        from netcd.kernels.communities.block_model import Blocks

        labels = np.unique_inverse(labels)[1].astype(np.int64)
        k, (sources, targets) = int(labels.max()) + 1, self._ends
        matrix = np.bincount(labels[targets] * k + labels[sources], minlength=k * k).reshape(k, k)
        counts = np.array([matrix, matrix.T][: 1 + self._directed], np.int64)
        return Blocks(labels, counts, counts.sum(axis=1), np.bincount(labels))

    def _fit(self, blocks: "Blocks") -> Fit:
        log_factorial, matrix = self._log_factorial, blocks.counts[0]
        inside = matrix.diagonal()
        between = log_factorial[matrix].sum() - log_factorial[inside].sum()
        edges = log_factorial[blocks.totals].sum() - self._of_degrees
        edges -= between / (1 if self._directed else 2) + self._within(inside).sum()
        labels = log_factorial[self._n] - log_factorial[blocks.sizes].sum()
        return Fit(float(edges + labels + self._prior(len(matrix))), blocks.labels)

    def _within(self, arcs: Array) -> Array:
        """ln e! for the arcs inside a block, or ln e!! where each edge is two of them."""
        if self._directed:
            return np.asarray(self._log_factorial[arcs])
        return np.asarray(self._log_factorial[arcs // 2] + arcs // 2 * math.log(2))

    def _prior(self, k: int) -> float:
        """What it takes to state k, the blocks' sizes and the block matrix."""
        free = (k - 1) ** 2 if self._directed else k * (k - 1) // 2
        sizes = math.log(self._n) + _log_choose(self._n - 1, k - 1)
        return sizes + _log_choose(self._edges + free, free)

    def _moved(self, labels: Array, rng: np.random.Generator, sweeps: int) -> "Blocks":
        """After so many sweeps of Gibbs sampling, and some greedy ones."""
        from netcd.kernels.communities.block_model import sweep

        blocks = self._blocks(labels)
        k = len(blocks.sizes)
        room = np.zeros((2, k), np.int64), np.empty(k + 1, np.int64), np.empty(k)
        for turn in range(sweeps + _GREEDY_SWEEPS):
            draws = rng.random(self._n if turn < sweeps else 0)
            moved = sweep(self._arcs, blocks, self._log_factorial, draws, room)
            if turn >= sweeps and moved <= self._n // 200:
                break
        return blocks

    def _split(self, labels: Array, rng: np.random.Generator) -> Array:
        """Each block in two random halves; only the largest, where there would be too many."""
        labels = np.unique_inverse(labels)[1]
        sizes = np.bincount(labels)
        halved = np.argsort(np.argsort(-sizes, kind="stable")) < MOST_BLOCKS - len(sizes)
        half = np.empty_like(labels)
        half[np.lexsort((rng.random(self._n), labels))] = np.arange(self._n) % 2
        return np.unique_inverse(2 * labels + half * halved[labels])[1]

    def _merged(self, blocks: "Blocks", most_pairs: int = MOST_BLOCKS) -> Array:
        """Joins the pairs that shorten the description, or else the few that lengthen it least."""
        gains, k = self._merge_gains(blocks), len(blocks.sizes)
        partners, most = gains.argmax(axis=1), gains.max(axis=1)
        saving = self._prior(k) - self._prior(k - 1)
        tried = min(max(int((most + saving > 0).sum()), k // 5, 1), most_pairs)
        into, taken = np.arange(k), set[int]()
        for r in np.argsort(-most, kind="stable")[:tried].tolist():
            pair = {r, int(partners[r])}
            if not pair & taken and k - len(taken) // 2 > (self._k or 1):
                into[r] = partners[r]
                taken |= pair
        return np.asarray(into[blocks.labels])

    def _merge_gains(self, blocks: "Blocks") -> Array:
        """By how much joining each pair shortens the description, apart from `_prior`."""
        log_factorial = self._log_factorial

        def pooled(a: Array, b: Array) -> Array:
            return np.asarray(log_factorial[a + b] - log_factorial[a] - log_factorial[b])

        inside = blocks.counts[0].diagonal()
        between = blocks.counts - np.diag(inside)
        own = self._within(inside)
        gains = self._within(inside[:, None] + inside + between[0] + between[0].T)
        gains += pooled(blocks.sizes[:, None], blocks.sizes) - own[:, None] - own
        for side, totals in zip(between, blocks.totals, strict=True):
            gains -= log_factorial[side] + pooled(totals[:, None], totals)
            for row in side:
                linked = np.flatnonzero(row)
                gains[np.ix_(linked, linked)] += pooled(row[linked, None], row[linked])
        np.fill_diagonal(gains, -np.inf)
        return gains


def _log_choose(n: int, k: int) -> float:
    return math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)
