"""The multilevel search behind Leiden and Louvain.

An iteration climbs from the network to ever coarser levels, then descends and moves the nodes of
the finer ones again. The descent gives most of what a second climb would, at a third of the cost.

Rotta and Noack, Multilevel local search algorithms for modularity clustering (2011).
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from netcd.communities._partitions import null_degrees
from netcd.core.network import Array, Network
from netcd.executor import map_chunks
from netcd.kernels.csr import rows_of

if TYPE_CHECKING:
    from netcd.kernels.communities.leiden_aggregation import Level

Quality = Literal["modularity", "cpm", "one-mode"]

_SWEEPS = 10
"""The most over one level. Settling takes ever more as a network grows, and gains little."""
_FIRST_RESOLUTION = 2.0
"""From singletons, the first moves are made at this multiple of the resolution. Otherwise a few
groups around hubs grow early into mixtures that no later move takes apart."""
_UNSETTLED = 0.05
"""By default, another iteration follows one whose descent gained over this share of the quality."""
_MOST_ITERATIONS = 10
_SHRINKAGE = 0.75
"""The descent visits a level only if it has at most this share of the arcs of the last such level,
which bounds the memory that they hold."""


class Solution(NamedTuple):
    labels: Array
    """From 0 without gaps. The nodes that share one are connected."""
    quality: float
    """The weight of the arcs within groups, less 2 a(c) b(c) for the mass of each group c."""
    coverage: float
    """The share of all weight that lies within groups."""


def finest_level(network: Network, quality: Quality, resolution: float) -> "Level":
    """The network with symmetric arcs, and the masses that express a quality function."""
    from netcd.kernels.communities.leiden_aggregation import Level

    adjacency = network.adjacency
    if network.directed:
        adjacency = adjacency + network.transpose
    share = resolution if network.directed else resolution / 2
    if quality == "cpm":
        mass = np.full((network.node_count, 2), np.sqrt(share))
    else:
        degrees = network.out_degrees, network.in_degrees
        outs, ins = degrees if quality == "one-mode" else null_degrees(network)
        # The expected arcs add up to the resolution times all arcs.
        arcs = network.out_degrees.sum() / (outs.sum() or 1)
        mass = np.column_stack([outs, ins])
        mass *= np.sqrt(share * arcs / (outs.sum() or 1))
    return Level(*rows_of(adjacency), mass)


def as_matrix(level: "Level") -> csr_array:
    weights = level.weights if len(level.weights) else np.ones(len(level.indices))
    return csr_array((weights, level.indices, level.indptr), shape=(len(level.mass),) * 2)


class Optimizer:
    """Maximises the quality of a partition of one level, from any number of starts."""

    def __init__(self, finest: "Level", iterations: int | None = None) -> None:
        self._finest, self._iterations = finest, iterations
        self._total = float(finest.weights.sum() if len(finest.weights) else len(finest.indices))
        self._abandoned = np.zeros(1, np.bool_)

    def best(
        self, attempt: Callable[[np.random.Generator], Solution], restarts: int, seed: int
    ) -> Solution:
        """The best attempt, or the first among equals. They run on all cores. Call it once."""
        attempts = map_chunks(
            lambda number: attempt(np.random.default_rng([seed, number])),
            [(number,) for number in range(restarts)],
            description="Finding communities",
        )
        try:
            return max(attempts, key=lambda found: found.quality)
        finally:
            self._abandoned[0] = True

    def leiden(self, start: Array | None, rng: np.random.Generator) -> Solution:
        """No worse than `start`, whose labels lie below the number of nodes."""
        for _ in range(self._iterations or _MOST_ITERATIONS):
            found, gain = self._iterate(start, rng, refine=True)
            settled = self._iterations is None and gain <= _UNSETTLED * abs(found.quality)
            if settled or self._abandoned[0]:
                break
            start = found.labels
        return found

    def louvain(self, rng: np.random.Generator) -> Solution:
        return self._iterate(None, rng, refine=False)[0]

    def propagation(self, rng: np.random.Generator) -> Solution:
        """Moves on the finest level until none is left."""
        from netcd.kernels.communities.leiden import move, shuffled

        groups = singletons(self._finest)
        move(self._finest, groups, shuffled(len(groups), rng), self._abandoned)
        return self._solution(groups)

    def quality(self, labels: Array) -> float:
        """Of any partition, connected or not."""
        from netcd.kernels.communities.leiden_aggregation import connected

        return self._scored(labels, connected(self._finest, labels.astype(np.uint32))[1]).quality

    def _iterate(
        self, start: Array | None, rng: np.random.Generator, *, refine: bool
    ) -> tuple[Solution, float]:
        groups, gain = iteration(self._finest, start, rng, self._abandoned, refine=refine)
        return self._solution(groups), gain

    def _solution(self, groups: Array) -> Solution:
        """Splitting a group into its components never lowers the quality."""
        from netcd.kernels.communities.leiden_aggregation import connected

        return self._scored(*connected(self._finest, groups))

    def _scored(self, labels: Array, inside: float) -> Solution:
        a, b = (np.bincount(labels, column) for column in self._finest.mass.T)
        return Solution(labels, inside - 2 * float((a * b).sum()), inside / (self._total or 1))


def iteration(
    level: "Level",
    start: Array | None,
    rng: np.random.Generator | None,
    stop: Array,
    *,
    refine: bool = True,
) -> tuple[Array, float]:
    """The groups after one climb and descent, and the quality that the descent gained.

    Without `rng`, no component's result depends on the others: nodes are visited in their own
    order, the climb ends only where nothing moves, and the descent skips no level.
    """
    from netcd.kernels.communities.leiden import move, refined, shuffled
    from netcd.kernels.communities.leiden_aggregation import compact, contracted

    groups = singletons(level) if start is None else start.astype(np.uint32)
    factor = _FIRST_RESOLUTION if start is None else 1.0
    shrinkage = _SHRINKAGE if rng else 1.0
    # Each level to revisit, its order, and the node of the next such level for each of its own.
    below: list[tuple[Level, Array, Array]] = []
    while not stop[0]:
        order = shuffled(len(groups), rng) if rng else singletons(level)
        gain = move(level, groups, order, stop, _SWEEPS, factor)
        parts = refined(level, groups, order) if refine else groups.copy()
        size = compact(parts)
        if size == len(groups) and factor == 1 and (rng or not gain):
            break
        if not below or len(level.indices) <= shrinkage * len(below[-1][0].indices):
            below.append((level, order, parts))
        else:
            below[-1] = *below[-1][:2], parts.take(below[-1][2])
        compact(groups)
        inherited = np.empty(size, np.uint32)
        inherited[parts] = groups
        level, groups, factor = contracted(level, parts, size), inherited, 1.0
    # Where no two nodes of a group gain by merging, the group is no better than its nodes.
    groups, gain = singletons(level), 0.0
    while below:
        level, order, parts = below.pop()
        groups = groups.take(parts)
        gain += move(level, groups, order, stop, _SWEEPS)
    return groups, gain


def singletons(level: "Level") -> Array:
    return np.arange(len(level.mass), dtype=np.uint32)
