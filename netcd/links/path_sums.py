"""The scorer behind every predictor that adds up paths of two or three steps."""

from typing import TYPE_CHECKING

import numpy as np
from scipy.sparse import csr_array

from netcd.executor import map_chunks, spans
from netcd.links.explaining import paths_between
from netcd.links.scorer import Eligible, Pairs, Scorer
from netcd.links.steps import packed, unsigned
from netcd.matrices.ordering import NO_PAIRS
from netcd.network import Array, Network

if TYPE_CHECKING:
    from netcd.kernels.short_paths import Paths

_CHUNKS = 16
_FEWEST_A_CHUNK, _MOST_A_CHUNK = 64, 4096
_PAIRS_A_CHUNK = 32_768
_MOST_ROOM = 2**22
"""The suggestions that a chunk may have to hold."""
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
    from netcd.kernels.short_paths import Paths

    n = first.shape[0]
    return Paths(
        packed(first),
        packed(onward),
        packed(inward),
        np.ones(n) if discount is None else discount,
        np.zeros(n, np.uint32) if sides is None else sides,
        *sizes,
        overlap,
    )


class PathSums(Scorer):
    def __init__(self, network: Network, paths: "Paths") -> None:
        self.symmetric = not network.directed
        self._network, self._paths = network, paths

    def rows(self, sources: Array) -> Array:
        from netcd.kernels.short_paths import empty_row, fill_rows

        n = self._network.node_count
        scores = np.zeros((len(sources), n))
        fill_rows(self._paths, empty_row(n), unsigned(sources), scores)
        return scores

    def pairs(self, sources: Array, targets: Array) -> Array:
        from netcd.kernels.short_paths import empty_row, score_pairs

        order, scores = np.argsort(sources, kind="stable"), np.empty(len(sources))

        def fill(start: int, stop: int) -> None:
            some, found = order[start:stop], np.empty(stop - start)
            ends = unsigned(sources[some]), unsigned(targets[some])
            score_pairs(self._paths, empty_row(self._network.node_count), *ends, found)
            scores[some] = found

        list(map_chunks(fill, spans(len(sources), _PAIRS_A_CHUNK), description="Scoring"))
        return scores

    def best(self, sources: Array, k: int, eligible: Eligible) -> Pairs:
        from netcd.kernels.short_paths import empty_row, find_best

        if not len(sources):
            return NO_PAIRS
        n, known = self._network.node_count, eligible.known
        k = min(k, n)
        allowed = (
            unsigned(eligible.kind),
            np.require(eligible.targets, bool, ["C", "W"]),
            unsigned(known.indptr),
            unsigned(known.indices),
        )

        def choose(start: int, stop: int) -> tuple[Array, Array, Array]:
            some = unsigned(sources[start:stop])
            counts, scores = np.empty(len(some), np.int64), np.empty(len(some) * k)
            targets = np.empty(len(scores), np.uint32)
            find_best(self._paths, empty_row(n), some, k, allowed, (counts, targets, scores))
            for found in (targets, scores):  # gives back the room that was not needed
                found.resize(counts.sum(), refcheck=False)
            return counts, targets, scores

        size = max(len(sources) // _CHUNKS + 1, _FEWEST_A_CHUNK)
        chunks = spans(len(sources), min(size, _MOST_A_CHUNK, _MOST_ROOM // k + 1))
        counts, targets, scores = zip(
            *map_chunks(choose, chunks, description="Scoring"), strict=True
        )
        return (
            np.repeat(sources.astype(np.int64), np.concatenate(counts)),
            np.concatenate(targets, dtype=np.int64),
            np.concatenate(scores),
        )

    def explain(self, sources: Array, targets: Array) -> list[str]:
        return paths_between(self._network, sources, targets, self._paths.discount)
