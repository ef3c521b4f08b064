"""The scorer behind every predictor that adds up paths of two or three steps."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.sparse import csr_array

from netcd.core.network import Array, Network
from netcd.executor import map_anywhere, spans
from netcd.kernels.csr import unsigned
from netcd.linalg.ordering import NO_PAIRS
from netcd.links._explain import paths_between
from netcd.links._scorer import FEWER_SOURCES, Eligible, Pairs, Scorer
from netcd.links._steps import packed

if TYPE_CHECKING:
    from netcd.kernels.walks.path_sums import Paths

_CHUNKS = 16
_FEWEST_A_CHUNK, _MOST_A_CHUNK = 64, 4096
_PAIRS_A_CHUNK = 32_768
_MOST_ROOM = 2**22
"""The suggestions that a chunk may have to hold."""
_MOST_DENSE = 2**16
"""In nodes. A longer row of sums outgrows a core's own cache."""
_SUMS_A_LINE, _STEPS_SAMPLED = 8, 1000
_NO_SIZES = np.empty((2, 0))


def paths_of(
    first: csr_array,
    onward: csr_array,
    inward: csr_array,
    *,
    discount: Array | None = None,
    sides: Array | None = None,
    sizes: tuple[Array, Array] = (_NO_SIZES, _NO_SIZES),
    overlap: float = 0.0,
) -> "Paths":
    """By default there is one side, and nothing is discounted or normalised."""
    from netcd.kernels.walks.path_sums import Paths

    n, matrices = first.shape[0], (first, onward, inward)
    once = {id(matrix): packed(matrix) for matrix in matrices}  # so a cluster gets one copy of each
    return Paths(
        once[id(first)],
        once[id(onward)],
        once[id(inward)],
        np.ones(onward.shape[0]) if discount is None else discount,
        np.zeros(n, np.uint32) if sides is None else sides,
        *sizes,
        overlap,
    )


class PathSums(Scorer):
    def __init__(self, network: Network, paths: "Paths") -> None:
        self.symmetric = not network.directed
        self._network, self._paths = network, paths

    def rows(self, sources: Array) -> Array:
        from netcd.kernels.walks.path_sums import empty_row, fill_rows

        n = self._network.node_count
        scores = np.zeros((len(sources), n))
        fill_rows(self._paths, empty_row(n), unsigned(sources), scores)
        return scores

    def pairs(self, sources: Array, targets: Array) -> Array:
        order, scores = np.argsort(sources, kind="stable"), np.empty(len(sources))
        parts = (order[start:stop] for start, stop in spans(len(sources), _PAIRS_A_CHUNK))
        chunks = [(sources[part], targets[part]) for part in parts]
        found = map_anywhere(pair_sums, chunks, self._paths, description="Scoring")
        scores[order] = np.concatenate([[], *found])
        return scores

    def best(self, sources: Array, k: int, eligible: Eligible) -> Pairs:
        return best_in_chunks(_best_targets, self._paths, sources, k, eligible)

    def explain(self, sources: Array, targets: Array) -> list[str]:
        return paths_between(self._network, sources, targets, self._paths.discount)


def pair_sums(paths: "Paths", sources: Array, targets: Array) -> Array:
    from netcd.kernels.walks.path_sums import empty_row, score_pairs

    scores = np.empty(len(sources))
    score_pairs(paths, empty_row(len(paths.side)), unsigned(sources), unsigned(targets), scores)
    return scores


def best_in_chunks(
    find: Callable[..., None], index: Any, sources: Array, k: int, eligible: Eligible
) -> Pairs:
    """`Scorer.best` by a kernel, which `find` calls as `_best_targets` does."""
    if not len(sources):
        return NO_PAIRS
    k, allowed = min(k, len(eligible.kind)), eligible.arrays()
    size = max(len(sources) // _CHUNKS + 1, _FEWEST_A_CHUNK)
    size = min(size, _MOST_A_CHUNK, _MOST_ROOM // k + 1)
    chunks = [(sources[start:stop], k) for start, stop in spans(len(sources), size)]
    found = map_anywhere(
        partial(_lists, find), chunks, index, allowed, description="Scoring", hint=FEWER_SOURCES
    )
    counts, targets, scores = zip(*found, strict=True)
    return (
        np.repeat(sources.astype(np.int64), np.concatenate(counts)),
        np.concatenate(targets, dtype=np.int64),
        np.concatenate(scores),
    )


def _lists(
    find: Callable[..., None], index: Any, allowed: tuple[Array, ...], sources: Array, k: int
) -> tuple[Array, Array, Array]:
    """How many each source has, and then all targets and their scores."""
    counts, scores = np.empty(len(sources), np.int64), np.empty(len(sources) * k)
    targets = np.empty(len(scores), np.uint32)
    find(index, allowed, sources, k, (counts, targets, scores))
    for found in (targets, scores):  # gives back the room that was not needed
        found.resize(counts.sum(), refcheck=False)
    return counts, targets, scores


def _best_targets(
    paths: "Paths", allowed: tuple[Array, ...], sources: Array, k: int, found: tuple[Array, ...]
) -> None:
    from netcd.kernels.walks import path_sums, path_sums_hashed

    kernel = path_sums_hashed if _hashing_pays(paths) else path_sums
    kernel.find_best(paths, kernel.empty_row(len(paths.side)), unsigned(sources), k, allowed, found)


def _hashing_pays(paths: "Paths") -> bool:
    """Whether most additions to a dense row would wait for a cache line of their own."""
    ends = paths.onward[1].view(np.int32)
    if len(paths.side) <= _MOST_DENSE or paths.side[0] != paths.side[-1]:
        return False
    stride = len(ends) // _STEPS_SAMPLED + 1
    gaps = np.abs(ends[1::stride] - ends[:-1:stride])
    return bool(2 * np.count_nonzero(gaps > _SUMS_A_LINE) > len(gaps))
