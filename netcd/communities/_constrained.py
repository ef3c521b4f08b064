"""The multilevel search under a maximum size, from a start that resists change, or around pins."""

from typing import TYPE_CHECKING

import numpy as np

from netcd.communities._limits import Limits
from netcd.communities._optimizer import Optimizer, Solution
from netcd.core.network import Array

if TYPE_CHECKING:
    from netcd.kernels.communities.leiden_aggregation import Level
    from netcd.kernels.communities.leiden_constrained import Members

_ITERATIONS = 3
_COOLING = 3.0
"""Under a maximum, the resolution starts high and falls by this factor in each iteration, so that
the densest groups form before the room is taken."""


def scaled(level: "Level", factor: float) -> "Level":
    """At this multiple of its resolution."""
    return level._replace(mass=level.mass * np.sqrt(factor))


class ConstrainedOptimizer(Optimizer):
    """`start` has each node's starting community, from 0 without gaps, or -1 for none."""

    def __init__(
        self, finest: "Level", iterations: int | None, limits: Limits, start: Array, inertia: float
    ) -> None:
        from netcd.kernels.communities.leiden_constrained import Members, with_inertia

        super().__init__(finest, iterations)
        self._limits, self._warm = limits, bool(start.max() >= 0)
        weighted, costs = finest, np.zeros(len(start))
        if self._warm and inertia and not limits.pinned.any():
            weighted, costs = with_inertia(finest, start, inertia)
        self._members = Members(np.ones(len(start)), costs, start)
        self._levels = [weighted]

    def search(self, rng: np.random.Generator, *, refine: bool) -> Solution:
        """Without refinement a starting community could never split, so a start turns it on."""
        start, most = self._members.origins, self._limits.max_size
        n = len(start)
        alone = (start < 0) | (np.bincount(start + 1)[start + 1] > most)
        groups = np.unique_inverse(np.where(alone, n + np.arange(n), start))[1].astype(np.uint32)
        origins = np.full(n, -1)
        origins[groups] = start
        steps = 0 if self._warm else int(np.log(n / most) / np.log(_COOLING)) + 1
        factors = [_COOLING**step for step in range(steps, 0, -1)]
        for factor in factors + [1.0] * (self._iterations or _ITERATIONS):
            groups = self._pass(groups, origins, factor, rng, refine=refine or self._warm)
        return self._finished(groups)

    def _pass(
        self,
        groups: Array,
        origins: Array,
        factor: float,
        rng: np.random.Generator,
        *,
        refine: bool,
    ) -> Array:
        """One climb and descent. Labels mean the same on all levels."""
        from netcd.kernels.communities.leiden import shuffled
        from netcd.kernels.communities.leiden_aggregation import compact, contracted
        from netcd.kernels.communities.leiden_constrained import Members

        levels, members = self._levels, self._members
        pinned, below = self._limits.pinned.any(), []
        while not self._abandoned[0]:
            order = shuffled(len(groups), rng)
            free = order[members.origins[order] < 0] if pinned else order
            self._move(levels, members, groups, origins, free, factor)
            alike = groups.astype(np.int64) << 32 | members.origins + 1
            parts = np.unique_inverse(alike)[1].astype(np.uint32)
            if refine:
                parts = self._refined(scaled(levels[0], factor), parts, order)
            if (count := compact(parts)) == len(groups):
                break
            below.append((levels, members, free, parts))
            one = np.empty(count, np.int64)
            one[parts] = np.arange(len(parts))
            sizes, costs = np.bincount(parts, members.sizes), np.bincount(parts, members.costs)
            members, groups = Members(sizes, costs, members.origins[one]), groups[one]
            levels = [contracted(level, parts, count) for level in levels]
        for levels, members, free, parts in reversed(below):
            groups = groups.take(parts)
            self._move(levels, members, groups, origins, free, factor)
        return groups

    def _move(
        self,
        levels: "list[Level]",
        members: "Members",
        groups: Array,
        origins: Array,
        order: Array,
        factor: float,
    ) -> None:
        from netcd.kernels.communities.leiden_constrained import move_within

        move_within(levels[0], members, groups, origins, order, self._limits.max_size, factor)

    def _refined(self, level: "Level", groups: Array, order: Array) -> Array:
        from netcd.kernels.communities.leiden import refined

        return refined(level, groups, order)

    def _finished(self, groups: Array) -> Solution:
        """Groups fall into their components, but those with pinned members stay together."""
        from netcd.kernels.communities.leiden_aggregation import connected

        pinned = self._limits.pinned
        if not pinned.any():
            return self._solution(groups)
        pieces, inside = connected(self._finest, groups)
        numbers = len(groups) + np.arange(len(groups))
        numbers[pieces[pinned]] = groups[pinned]
        return self._scored(np.unique_inverse(numbers[pieces])[1], inside)
