"""Raises the quality of a partition by moving nodes, and then ever larger groups of them."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np

from netcd.executor import map_chunks
from netcd.kernels.arcs import rows_of
from netcd.network import Array, Network

if TYPE_CHECKING:
    from netcd.kernels.levels import Level, Room

Quality = Literal["modularity", "cpm"]

_WORTH_A_PASS = 1e-3
"""Leiden stops after a pass that raises the quality by less than this share."""
_ROUNDS = 2
"""Of Leiden's moves on one level. Settling takes ever more of them as a network grows, and the next
level and the next pass go on with it."""
_WORTH_A_LEVEL = 0.05
"""A level that adds less than this share to its pass's gain is spent."""
_RUNS = 4096
"""Nodes are shuffled in about this many runs, so that large networks are read mostly in order."""


class Found(NamedTuple):
    labels: Array
    quality: float


class Climb:
    """One network and one quality, to be climbed any number of times."""

    def __init__(self, network: Network, quality: Quality, resolution: float) -> None:
        from netcd.kernels.levels import Level

        ties = network.adjacency
        if network.directed:
            ties = ties + network.transpose
        # Both qualities are the ties within groups less 2 a(c) b(c) for each group c.
        share = resolution if network.directed else resolution / 2
        self._total = float(ties.data.sum())
        if quality == "cpm":
            mass = np.full((network.node_count, 2), np.sqrt(share))
        else:
            degrees = np.column_stack([network.out_degrees, network.in_degrees])
            mass = degrees * np.sqrt(share / (network.out_degrees.sum() or 1))
        self._finest = Level(*rows_of(ties), mass)
        self._abandoned = np.zeros(1, np.bool_)

    def best(
        self, attempt: Callable[[np.random.Generator], Found], restarts: int, seed: int
    ) -> Array:
        """The labels of the best attempt, or of the first among equals. They run on all cores."""
        attempts = map_chunks(
            lambda number: attempt(np.random.default_rng([seed, number])),
            [(number,) for number in range(restarts)],
            description="Finding communities",
        )
        try:
            return max(attempts, key=lambda found: found.quality).labels
        finally:
            self._abandoned[0] = True

    def leiden(self, start: Array | None, rng: np.random.Generator) -> Found:
        """Passes from `start`, whose labels lie below the number of nodes, while they pay."""
        from netcd.kernels.levels import Room

        room = Room(self._finest)
        found = self._pass(start, rng, room, refine=True)
        while not self._abandoned[0]:
            before = found.quality
            found = self._pass(found.labels, rng, room, refine=True, before=before)
            if not _pays(before, found.quality):
                break
        return found

    def louvain(self, rng: np.random.Generator) -> Found:
        from netcd.kernels.levels import Room

        return self._pass(None, rng, Room(self._finest), refine=False)

    def moves(self, rng: np.random.Generator) -> Found:
        """Single nodes move, and no groups."""
        from netcd.kernels.merging import move

        groups = np.arange(len(self._finest.mass), dtype=np.uint32)
        move(self._finest, groups, _shuffled(len(groups), rng), self._abandoned)
        return Found(groups, 0.0)

    def _pass(
        self,
        start: Array | None,
        rng: np.random.Generator,
        room: "Room",
        *,
        refine: bool,
        before: float | None = None,
    ) -> Found:
        """The answer is the last level's nodes. If refined, each is connected.

        Where no two nodes of a group gain by merging, the group is no better than its nodes.

        Given the quality of `start` as `before`, a pass that has paid, and so is not the last, ends
        on a spent level if the next would cost much. Its groups need not be connected.
        """
        from netcd.kernels.levels import contracted, within
        from netcd.kernels.merging import move, refined

        level, labels = self._finest, np.arange(len(self._finest.mass), dtype=np.uint32)
        groups, gained = (labels if start is None else start).astype(np.uint32), 0.0
        while not self._abandoned[0]:
            order = _shuffled(len(groups), rng)
            gain = move(level, groups, order, self._abandoned, _ROUNDS if refine else np.inf)
            gained += gain
            inherited, _ = _compact(groups)
            paid = before is not None and _pays(before, quality := before + gained)
            costly = 2 * len(level.indices) > len(self._finest.indices)
            if paid and costly and gain < _WORTH_A_LEVEL * gained:
                return Found(inherited[labels], quality)
            parts = refined(within(level, groups, room), order) if refine else groups
            parts, count = _compact(parts)
            if count == len(groups):
                break
            groups = np.empty(count, np.uint32)
            groups[parts] = inherited
            level, labels = contracted(level, parts, count, room), parts[labels]
        return Found(labels, self._quality(level))

    def _quality(self, level: "Level") -> float:
        """Of the partition into a level's nodes. Only the finest level has loops."""
        apart = level.indices != np.repeat(np.arange(len(level.mass)), np.diff(level.indptr))
        between = (level.weights[apart] if len(level.weights) else apart).sum()
        return float(self._total - between - 2 * level.mass.prod(axis=1).sum())


def _pays(before: float, after: float) -> bool:
    return after - before > _WORTH_A_PASS * abs(before)


def _shuffled(n: int, rng: np.random.Generator) -> Array:
    run = max(n // _RUNS, 1)
    order = (rng.permutation(-(-n // run))[:, None] * run + rng.permutation(run)).ravel()
    return order[order < n].astype(np.uint32)


def _compact(groups: Array) -> tuple[Array, int]:
    """The groups numbered from 0 without gaps, and their number."""
    used = np.zeros(len(groups), np.uint32)
    used[groups] = 1
    numbers = used.cumsum(dtype=np.uint32)
    return numbers[groups] - np.uint32(1), int(numbers[-1])
