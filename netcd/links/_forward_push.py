"""Estimates of the best sums over walks of every length, from the walks near each source."""

from typing import TYPE_CHECKING

import numpy as np
from scipy.sparse import csr_array

from netcd.core.network import Array
from netcd.executor import map_anywhere, spans
from netcd.kernels.csr import arcs_of, unsigned
from netcd.linalg.operators import rounded
from netcd.linalg.ordering import Pairs, joined
from netcd.links._scorer import FEWER_SOURCES, Eligible

if TYPE_CHECKING:
    from netcd.kernels.walks.forward_push import Steps

_SOURCES_A_CHUNK = 512
_SPARE = 4
_MOST_TERMS, _LAST_TERM = 10_000, 1e-6


class ForwardPush:
    """Of the matrix S whose transpose is `inward`. `degrees` are as in `Steps`."""

    def __init__(self, inward: csr_array, degrees: Array | None = None) -> None:
        from netcd.kernels.walks.forward_push import Steps

        onward = inward.T.tocsr()
        first, leaving, arriving = onward.sum(axis=1), _long_walks(onward), _long_walks(inward)
        self.row_sums: Array = 1 + first + leaving
        self._steps = Steps(
            (*arcs_of(onward), onward.data),
            (*arcs_of(inward), inward.data),
            first / np.maximum(np.diff(onward.indptr), 1),
            leaving,
            arriving / (arriving.sum() or 1),
            np.empty(0) if degrees is None else degrees,
        )

    def best(self, sources: Array, k: int, eligible: Eligible, effort: int) -> Pairs:
        """As `Scorer.best`."""
        chunks = [(sources[a:b], k, effort) for a, b in spans(len(sources), _SOURCES_A_CHUNK)]
        shared = self._steps, eligible.arrays()
        return joined(
            *map_anywhere(_best, chunks, *shared, description="Estimating", hint=FEWER_SOURCES)
        )


def _long_walks(steps: csr_array) -> Array:
    """The row sums of S^2 + S^3 + ..."""
    term, sums = steps.sum(axis=1), np.zeros(steps.shape[0])
    for _ in range(_MOST_TERMS):
        term = steps @ term
        sums += term
        if term.sum() <= _LAST_TERM * sums.sum():
            break
    return sums


def _best(steps: "Steps", allowed: tuple[Array, ...], sources: Array, k: int, effort: int) -> Pairs:
    from netcd.kernels.walks.forward_push import find_best

    n = len(steps.leaving)
    length = min(2 * k + _SPARE, n)
    listed, shortlist = np.empty(n + 1, np.uint32), np.empty(length, np.uint32)
    room = np.zeros(n), np.zeros(n), listed, shortlist, np.empty(length)
    targets, scores = np.zeros((len(sources), length), np.int64), np.zeros((len(sources), length))
    find_best(steps, room, unsigned(sources), length, effort, allowed, (targets, scores))
    order = np.lexsort((targets, -rounded(scores)))[:, :k]
    targets, scores = np.take_along_axis(targets, order, 1), np.take_along_axis(scores, order, 1)
    return sources[np.nonzero(scores)[0]], targets[scores > 0], scores[scores > 0]
