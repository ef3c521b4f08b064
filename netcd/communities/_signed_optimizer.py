"""Leiden on signed weights: the quality of the positive edges, less that of the negative ones.

Gómez, Jensen and Arenas, Analysis of community structure in networks of correlated data (2009).
"""

from typing import TYPE_CHECKING

import numpy as np

from netcd.communities._constrained import ConstrainedOptimizer
from netcd.communities._limits import Limits
from netcd.communities._optimizer import Optimizer, Quality, Solution, finest_level
from netcd.communities._signs import sign_parts
from netcd.core.network import Array, Network

if TYPE_CHECKING:
    from netcd.kernels.communities.leiden_aggregation import Level


def signed_levels(network: Network, quality: Quality, resolution: float) -> "tuple[Level, Level]":
    """The resolution weighs the positive edges' null model alone, so a higher one always splits."""
    positive, negative = sign_parts(network)
    return (
        finest_level(positive, quality, resolution),
        finest_level(negative, quality, float(quality != "cpm")),
    )


class SignedOptimizer(ConstrainedOptimizer):
    """Its communities are connected by positive edges."""

    def __init__(
        self,
        levels: "tuple[Level, Level]",
        iterations: int | None,
        limits: Limits,
        start: Array,
        inertia: float,
    ) -> None:
        super().__init__(levels[0], iterations, limits, start, inertia)
        self._negative = levels[1]

    def _pass(
        self,
        groups: Array,
        origins: Array,
        factor: float,
        rng: np.random.Generator,
        *,
        refine: bool,
    ) -> Array:
        from netcd.kernels.communities.leiden import refined, shuffled
        from netcd.kernels.communities.leiden_aggregation import compact, connected, contracted
        from netcd.kernels.communities.leiden_constrained import Members
        from netcd.kernels.communities.leiden_signed import move_signed

        positive = self._weighted._replace(mass=self._weighted.mass * np.sqrt(factor))
        levels, members, most = (positive, self._negative), self._members, self._limits.max_size
        pinned, below = self._limits.pinned.any(), []
        while not self._abandoned[0]:
            order = shuffled(len(groups), rng)
            free = order[members.origins[order] < 0] if pinned else order
            move_signed(levels, members, groups, origins, free, most)
            alike = groups.astype(np.int64) << 32 | members.origins + 1
            whole = np.unique_inverse(alike)[1].astype(np.uint32)
            parts = refined(levels[0], whole, order)
            if compact(parts) == len(groups):  # common enemies may be what holds a group together
                parts = connected(levels[0], whole)[0]
            if (count := compact(parts)) == len(groups):
                break
            below.append((levels, members, free, parts))
            one = np.empty(count, np.int64)
            one[parts] = np.arange(len(parts))
            sizes, costs = np.bincount(parts, members.sizes), np.bincount(parts, members.costs)
            members, groups = Members(sizes, costs, members.origins[one]), groups[one]
            levels = contracted(levels[0], parts, count), contracted(levels[1], parts, count)
        for levels, members, free, parts in reversed(below):
            groups = groups.take(parts)
            move_signed(levels, members, groups, origins, free, most)
        return groups

    def _scored(self, labels: Array, inside: float) -> Solution:
        found = super()._scored(labels, inside)
        return found._replace(quality=found.quality - Optimizer(self._negative).quality(labels))
