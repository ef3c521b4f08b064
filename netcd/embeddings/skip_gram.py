"""Fitting vectors to walks, on a schedule that does not depend on the number of threads."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from netcd.embeddings.corpus import Corpus
from netcd.errors import UndefinedError
from netcd.executor import map_chunks, spans
from netcd.memory import require_room
from netcd.network import Array

if TYPE_CHECKING:
    from netcd.kernels.skip_gram import Noise

_MOST_BLOCKS = 8
_NODES_A_BLOCK = 512
_PARTS = 8
"""The chunks of walks that make one round of training."""
_EXAMPLES_A_PART = 2**20
_LEAST_ROUNDS = 16
_COUNTED_LAPS = 2
_POWER = 0.75


@dataclass(frozen=True)
class SkipGram:
    dimensions: int
    window: int
    negatives: int
    rate: float

    def fit(self, corpus: Corpus, kinds: Array | None = None) -> tuple[Array, Array]:
        """Each node's vector, and whether a walk met it.

        With `kinds`, a number for each node, a context's negatives are of its own kind.
        """
        from netcd.kernels.skip_gram import deal, descend
        from netcd.kernels.vectors import SINGLES, zero_rows

        n, lines = corpus.node_count, -(-self.dimensions // SINGLES)
        a_walk = corpus.length * (min(2 * self.window, corpus.length - 1) + self.negatives)
        require_room("The vectors", n * lines * SINGLES, 24, "Lower --dimensions.")
        size = max(1, min(_EXAMPLES_A_PART // a_walk, len(corpus) // (_PARTS * _LEAST_ROUNDS)))
        parts = spans(len(corpus), size)

        random = np.random.default_rng([corpus.seed, 1])
        tables = [zero_rows(n * lines, SINGLES, np.float32) for _ in range(2)]
        vectors = tables[0].reshape(n, -1)[:, : self.dimensions]
        vectors[:] = (random.random(vectors.shape, np.float32) - 0.5) / self.dimensions

        frequencies = np.full(n, 1e-9)  # so that no kind is without mass
        counted = len(corpus.starts) * min(corpus.laps, _COUNTED_LAPS)
        for walks in corpus.walks(spans(counted, size)):
            np.add.at(frequencies, walks[walks >= 0], 1.0)
        noise = noise_tables(frequencies**_POWER, np.zeros(n, int) if kinds is None else kinds)
        count = min(max(n // _NODES_A_BLOCK, 1), _MOST_BLOCKS)
        blocks = np.empty(n, np.uint8)
        blocks[np.argsort(frequencies, kind="stable")] = np.arange(n) % count

        examples = np.empty((_PARTS, size * a_walk, 3), np.int32)
        ends = np.empty((_PARTS, count**2 + 1), np.int64)
        visited = np.zeros(n + 1, bool)  # the last is for the -1 after a dead end
        stream = corpus.walks(parts, "Learning from walks")
        done = 0
        while batch := list(islice(stream, _PARTS)):
            for walks in batch:
                visited[walks] = True
            seeds = random.integers(2**63, size=_PARTS).tolist()
            chunks = list(zip(seeds, batch, examples, ends, strict=False))
            _in_place(deal, chunks, noise, blocks, count, self.window, self.negatives)
            for turn, shift in enumerate(random.permutation(count).tolist()):
                rate = self.rate * (1 - (done + len(batch) * turn / count) / len(parts))
                cells = [(block * count + (block + shift) % count,) for block in range(count)]
                _in_place(descend, cells, *tables, lines, examples, ends[: len(batch)], rate)
            done += len(batch)
        if not np.isfinite(vectors).all():
            raise UndefinedError("The vectors grew without bound.", "Lower --learning-rate.")
        return vectors.astype(np.float64), visited[:n]


def noise_tables(masses: Array, kinds: Array) -> "Noise":
    """For drawing a node of a given kind, in proportion to its mass."""
    from netcd.kernels.skip_gram import Noise, level

    order = np.argsort(kinds, kind="stable")
    bounds = np.r_[0, np.bincount(kinds).cumsum()]
    chances, nodes = masses[order], np.column_stack([order, order]).astype(np.int32)
    for start, stop in pairwise(np.unique(bounds)):
        chances[start:stop] /= chances[start:stop].mean()
        level(chances[start:stop], nodes[start:stop])
    return Noise(kinds.astype(np.int32), bounds, chances, nodes)


def _in_place(work: Callable[..., None], chunks: Sequence[tuple[Any, ...]], *shared: Any) -> None:
    """Work that writes into its arguments, and so must stay on this process's threads."""
    for _ in map_chunks(work, chunks, *shared):
        pass
