"""The interface of a fitted link predictor, and its candidate pairs."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from netcd.core.memory import check_memory
from netcd.core.network import Array, Network
from netcd.executor import expect, map_anywhere, spans
from netcd.features.rows import Values
from netcd.kernels.csr import arcs_of, unsigned
from netcd.linalg.ordering import Pairs, best_in_rows, joined
from netcd.mentions import arg

__all__ = ["Eligible", "Pairs", "Scorer"]

_CELLS = 2**20
"""The scores that a thread holds at once."""
_MOST_ROWS = 256
_SECONDS_A_SCORE = 1e-8
_FEWER_PAIRS = "Ask for the pairs of fewer sources, or use a local score, such as adamic-adar."
FEWER_SOURCES = f"Name the nodes that matter with {arg('for_')} or {arg('sources')}."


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

    def arrays(self) -> tuple[Array, ...]:
        """As the kernels take it."""
        return unsigned(self.kind), np.require(self.targets, bool, ["C", "W"]), *arcs_of(self.known)


Best = Callable[[Array, int, Eligible], Pairs]
"""As `Scorer.best`."""


class Scorer(ABC):
    """Nodes are positions in the network. Calls may come from several threads at once."""

    symmetric: bool = False
    """Whether (s, t) scores as (t, s) does."""
    floor: float = 0.0
    """The score of a pair that nothing speaks for. Such a pair is never suggested."""
    scores_ties: bool = False
    """Whether a metapath's edges are the pairs to score, and so are not left out."""
    vectors: Values | None = None
    """The nodes' vectors, if scores rest on some. They also tell a list's nodes apart."""
    details: Mapping[str, Any] = MappingProxyType({})
    """For the result's summary: whether what was asked so far rests on estimates."""

    def __getstate__(self) -> dict[str, Any]:
        """A cluster gets no `Network`: that holds the user's attributes, and only explains."""
        return {name: value for name, value in vars(self).items() if not isinstance(value, Network)}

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

        def chunk(start: int, stop: int) -> tuple[Array, Array, Array]:
            part = slice(starts[start], starts[stop])
            return distinct[start:stop], row[part] - start, targets[order[part]]

        first = self.rows(distinct[:1])  # it tells how many rows fit in a block
        rest = [chunk(a + 1, b + 1) for a, b in _blocks(len(distinct) - 1, first.shape[1])]
        found = map_anywhere(self._entries, rest, description="Scoring", hint=_FEWER_PAIRS)
        scores[order] = np.concatenate([first[chunk(0, 1)[1:]], *found])
        return scores

    def _entries(self, sources: Array, rows: Array, targets: Array) -> Array:
        return self.rows(sources)[rows, targets]

    def best(self, sources: Array, k: int, eligible: Eligible) -> Pairs:
        """Up to k eligible pairs for each source in turn, best first, and ties by position."""
        n = len(eligible.kind)
        check_room_for_lists(len(sources), k, eligible)
        chunks = [(sources[start:stop], k) for start, stop in _blocks(len(sources), n)]
        hint = f"{FEWER_SOURCES} Or use a local score, such as adamic-adar."
        expect("Scoring", len(sources) * n * _SECONDS_A_SCORE, hint)
        return joined(
            *map_anywhere(self._choose, chunks, eligible, description="Scoring", hint=hint)
        )

    def for_best_overall(self, sources: Array, k: int, eligible: Eligible) -> tuple[Array, Best]:
        """The sources that may hold one of the best k pairs of all, and how to list theirs."""
        return sources, self.best

    def _choose(self, eligible: Eligible, sources: Array, k: int) -> Pairs:
        block = np.ascontiguousarray(self.rows(sources), np.float64)
        block = np.where(eligible.rows(sources) & (block > self.floor), block, -np.inf)
        rows, targets, scores = best_in_rows(block, k)
        return sources[rows], targets, scores

    def explain(self, sources: Array, targets: Array) -> list[str] | None:
        """For each pair, a few words on what is behind its score. None for the paths between."""
        return None


def check_room_for_lists(sources: int, k: int, eligible: Eligible) -> None:
    rows = sources * min(k, len(eligible.kind))
    check_memory("The lists", rows, 48, f"Lower {arg('per_node')} or {arg('k')}.")


def _blocks(rows: int, width: int) -> list[tuple[int, int]]:
    size = min(_MOST_ROWS, 1 + _CELLS // width)
    return spans(rows, size - size % 32 or size)  # some kernels take 32 rows at once
