"""Leiden on signed weights: the quality of the positive edges, less that of the negative ones.

Gómez, Jensen and Arenas, Analysis of community structure in networks of correlated data (2009).
"""

from typing import TYPE_CHECKING

from netcd.communities._constrained import ConstrainedOptimizer, scaled
from netcd.communities._limits import Limits
from netcd.communities._optimizer import Optimizer, Quality, Solution, finest_level
from netcd.communities._signs import sign_parts
from netcd.core.network import Array, Network

if TYPE_CHECKING:
    from netcd.kernels.communities.leiden_aggregation import Level
    from netcd.kernels.communities.leiden_constrained import Members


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
        self._levels.append(levels[1])

    def _move(
        self,
        levels: "list[Level]",
        members: "Members",
        groups: Array,
        origins: Array,
        order: Array,
        factor: float,
    ) -> None:
        from netcd.kernels.communities.leiden_signed import move_signed

        both = scaled(levels[0], factor), levels[1]
        move_signed(both, members, groups, origins, order, self._limits.max_size)

    def _refined(self, level: "Level", groups: Array, order: Array) -> Array:
        """Where positive edges alone merge nothing, common enemies hold the groups together."""
        from netcd.kernels.communities.leiden_aggregation import compact, connected

        parts = super()._refined(level, groups, order)
        return parts if compact(parts) < len(groups) else connected(level, groups)[0]

    def _scored(self, labels: Array, inside: float) -> Solution:
        found = super()._scored(labels, inside)
        return found._replace(quality=found.quality - Optimizer(self._levels[1]).quality(labels))
