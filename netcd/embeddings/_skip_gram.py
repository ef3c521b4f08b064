"""Skip-gram with negative sampling, with the same result on any number of threads."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise
from math import ceil
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from netcd.core.memory import check_memory
from netcd.core.network import Array
from netcd.embeddings._walk_corpus import FEWER_STEPS
from netcd.errors import UndefinedError
from netcd.executor import expect, map_chunks, spans
from netcd.mentions import arg

if TYPE_CHECKING:
    from netcd.kernels.walks.skip_gram import NoiseDistribution, SkipGramWeights

_MOST_BLOCKS = 8
_NODES_A_BLOCK = 512
_PARTS = 8
"""The chunks of walks that make one round of training."""
_EXAMPLES_A_PART = 2**20
_SECONDS_AN_ENTRY = 5e-10
"""What an example costs for each dimension, at best."""
_LEAST_ROUNDS = 16
_COUNTED_LAPS = 2
_NOISE_POWER = 0.75
_HEAVIEST_DRAW = 5
"""One drawn negative counts for up to this many. Heavier ones make training unsteady."""
_FASTEST_PACE = 3.0
_DECAY = 0.02
_FIRST_LENGTH = 0.3
_BURST = 100.0
"""No sound entry comes near this: a product of 8 already stands for certainty."""


class Sequences(Protocol):
    """`laps` rows of `length` numbers below `node_count` for each of `starts`. -1 is a break."""

    @property
    def node_count(self) -> int: ...
    @property
    def starts(self) -> Array: ...
    @property
    def laps(self) -> int: ...
    @property
    def length(self) -> int: ...
    @property
    def seed(self) -> int: ...
    def __len__(self) -> int: ...
    def walks(
        self, spans: Sequence[tuple[int, int]], description: str | None = None
    ) -> Iterator[Array]: ...


@dataclass(frozen=True)
class SkipGram:
    dimensions: int
    window: int
    negatives: int
    rate: float
    task: str = "Learning from walks"
    hint: str = FEWER_STEPS
    """How to make the work smaller."""

    def fit(self, corpus: Sequences, kinds: Array | None = None) -> tuple[Array, Array]:
        """The mean of each node's vectors as a centre and as a context, and whether it was met.

        With `kinds`, a number for each node, a context's negatives are of its own kind.
        """
        from netcd.kernels.walks.skip_gram import deal, descend

        n, draws = corpus.node_count, ceil(self.negatives / _HEAVIEST_DRAW)
        check_memory("The vectors", n * self.dimensions, 32, f"Lower {arg('dimensions')}.")
        a_walk = corpus.length * min(2 * self.window, corpus.length - 1) * (1 + draws)
        size = max(1, min(_EXAMPLES_A_PART // a_walk, len(corpus) // (_PARTS * _LEAST_ROUNDS)))
        check_memory("A round of training", _PARTS * size * a_walk, 8, self.hint)
        check_memory("The list of batches of walks", len(corpus) / size, 128, self.hint)
        entries = len(corpus) * a_walk * self.dimensions
        expect(self.task, entries * _SECONDS_AN_ENTRY, self.hint)
        parts = spans(len(corpus), size)
        random = np.random.default_rng([corpus.seed, 1])

        visits = np.zeros(n)
        counted = len(corpus.starts) * min(corpus.laps, _COUNTED_LAPS)
        for walks in corpus.walks(spans(counted, size), "Counting visits"):
            np.add.at(visits, walks[walks >= 0], 1.0)
        # The floor leaves no kind without mass.
        masses = np.maximum(visits**_NOISE_POWER, 1e-9)
        noise = noise_tables(masses, np.zeros(n, int) if kinds is None else kinds)
        model = self._untrained(visits, draws, random)
        count = min(max(n // _NODES_A_BLOCK, 1), _MOST_BLOCKS)
        blocks = np.empty(n, np.uint8)
        blocks[np.argsort(visits, kind="stable")] = np.arange(n) % count

        examples = np.empty((_PARTS, size * a_walk, 2), np.int32)
        ends = np.empty((_PARTS, count**2 + 1), np.int64)
        visited = np.zeros(n + 1, bool)  # the last is for the -1 after a dead end
        stream = corpus.walks(parts, self.task)
        done = 0
        while batch := list(islice(stream, _PARTS)):
            for walks in batch:
                visited[walks] = True
            seeds = random.integers(2**63, size=_PARTS).tolist()
            chunks = list(zip(seeds, batch, examples, ends, strict=False))
            _in_place(deal, chunks, noise, blocks, count, self.window, draws)
            for turn, shift in enumerate(random.permutation(count).tolist()):
                rate = self.rate * (1 - (done + len(batch) * turn / count) / len(parts))
                cells = [(block * count + (block + shift) % count,) for block in range(count)]
                _in_place(descend, cells, model, examples, ends[: len(batch)], rate)
            done += len(batch)

        if not all((abs(table) < _BURST).all() for table in (model.vectors, model.contexts)):
            raise UndefinedError(
                "The vectors grew without bound.", f"Lower {arg('learning_rate')}."
            )
        values = (model.vectors + model.contexts).reshape(n, -1)[:, : self.dimensions] / 2
        return values.astype(np.float64), visited[:n]

    def _untrained(
        self, visits: Array, draws: int, random: np.random.Generator
    ) -> "SkipGramWeights":
        from netcd.kernels.simd import SINGLES, zero_rows
        from netcd.kernels.walks.skip_gram import SkipGramWeights

        n, lines = len(visits), ceil(self.dimensions / SINGLES)
        vectors, contexts = (zero_rows(n * lines, SINGLES, np.float32) for _ in range(2))
        first = vectors.reshape(n, -1)[:, : self.dimensions]
        first[:] = random.standard_normal(first.shape, np.float32)
        first *= _FIRST_LENGTH / self.dimensions**0.5
        # Steps fall with the root of a node's visits, as AdaGrad would come to make them: hubs
        # stay steady, and rare nodes learn from the little that they see.
        usual = visits.sum() / max(np.count_nonzero(visits), 1)
        paces = np.minimum(np.sqrt(usual / np.maximum(visits, 1)), _FASTEST_PACE)
        return SkipGramWeights(
            vectors, contexts, paces.astype(np.float32), self.negatives, draws, _DECAY
        )


def noise_tables(masses: Array, kinds: Array) -> "NoiseDistribution":
    """Tables of the noise distribution over the nodes of each kind."""
    from netcd.kernels.walks.skip_gram import NoiseDistribution, level

    order = np.argsort(kinds, kind="stable")
    bounds = np.r_[0, np.bincount(kinds).cumsum()]
    chances, nodes = masses[order], np.column_stack([order, order]).astype(np.int32)
    for start, stop in pairwise(np.unique(bounds)):
        chances[start:stop] /= chances[start:stop].mean()
        level(chances[start:stop], nodes[start:stop])
    return NoiseDistribution(kinds.astype(np.int32), bounds, chances, nodes)


def _in_place(work: Callable[..., None], chunks: Sequence[tuple[Any, ...]], *shared: Any) -> None:
    """Work that writes into its arguments, and so must stay on this process's threads."""
    for _ in map_chunks(work, chunks, *shared):
        pass
