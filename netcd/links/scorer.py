"""What a predictor is once it has seen a network, and which pairs it may suggest."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from netcd.attributes.scaling import Values
from netcd.executor import map_chunks, spans
from netcd.matrices.ordering import Pairs, best_in_rows, joined
from netcd.network import Array

__all__ = ["Eligible", "Pairs", "Scorer"]

_CELLS = 2**20
"""The scores that a thread holds at once."""
_MOST_ROWS = 256


@dataclass(frozen=True)
class Eligible:
    """A pair (s, t) may be suggested if `targets[kind[s], t]`, s is not t, and it is not known."""

    kind: Array
    """For each node, the number of its label."""
    targets: Array
    """For each label's number, a mask of the nodes that its nodes may be linked to."""
    known: csr_array
    """The pairs to leave out, by source, with sorted indices."""

    def rows(self, sources: Array) -> Array:
        """A mask of the eligible targets for each of a few sources."""
        allowed, known = self.targets[self.kind[sources]], self.known[sources]
        rows = np.arange(len(sources))
        allowed[rows, sources] = False
        allowed[np.repeat(rows, np.diff(known.indptr)), known.indices] = False
        return allowed


class Scorer(ABC):
    """Nodes are positions in the network. Calls may come from several threads at once."""

    symmetric: bool = False
    """Whether (s, t) scores as (t, s) does."""
    floor: float = 0.0
    """The score of a pair that nothing speaks for. Such a pair is never suggested."""
    scores_ties: bool = False
    """Whether the ties of a metapath are the very pairs to score, and so are not left out."""
    vectors: Values | None = None
    """The nodes' vectors, if scores rest on some. They also tell a list's nodes apart."""

    @abstractmethod
    def rows(self, sources: Array) -> Array:
        """A dense row of finite scores, or `floor`, for each of a few sources."""

    def pairs(self, sources: Array, targets: Array) -> Array:
        """The score of each pair."""
        scores = np.empty(len(sources))
        if not len(sources):
            return scores
        order = np.argsort(sources, kind="stable")
        distinct, starts, row = np.unique(sources[order], return_index=True, return_inverse=True)
        starts = np.r_[starts, len(order)]

        def fill(start: int, stop: int) -> int:
            block, part = self.rows(distinct[start:stop]), slice(starts[start], starts[stop])
            scores[order[part]] = block[row[part] - start, targets[order[part]]]
            return int(block.shape[1])

        width = fill(0, 1)  # the first row tells how many fit in a block
        rest = [(start + 1, stop + 1) for start, stop in _blocks(len(distinct) - 1, width)]
        list(map_chunks(fill, rest, description="Scoring"))
        return scores

    def best(self, sources: Array, k: int, eligible: Eligible) -> Pairs:
        """Up to k eligible pairs for each source in turn, best first, and ties by position."""

        def choose(start: int, stop: int) -> Pairs:
            some = sources[start:stop]
            block = np.ascontiguousarray(self.rows(some), np.float64)
            block = np.where(eligible.rows(some) & (block > self.floor), block, -np.inf)
            rows, targets, scores = best_in_rows(block, k)
            return some[rows], targets, scores

        blocks = _blocks(len(sources), len(eligible.kind))
        return joined(*map_chunks(choose, blocks, description="Scoring"))

    def explain(self, sources: Array, targets: Array) -> list[str]:
        """For each pair, a few words on what is behind its score. By default, paths between."""
        raise NotImplementedError


def _blocks(rows: int, width: int) -> list[tuple[int, int]]:
    size = min(_MOST_ROWS, 1 + _CELLS // width)
    return spans(rows, size - size % 32 or size)  # some kernels take 32 rows at once
