"""From the options of Leiden and Louvain to a partition: the start, the limits and the count."""

import logging
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import polars as pl

from netcd.communities._constrained import ConstrainedOptimizer
from netcd.communities._grouping import groups_of, numbered
from netcd.communities._limits import Limits, checked_limits
from netcd.communities._optimizer import Optimizer, Quality, Solution, finest_level
from netcd.communities._partitions import partition
from netcd.communities._resizing import resized
from netcd.communities._signed_optimizer import SignedOptimizer, signed_levels
from netcd.communities._signs import has_negative_edges, positive_part
from netcd.core.network import Array, Network
from netcd.errors import UsageError
from netcd.features.references import Reference, is_unset
from netcd.mentions import arg
from netcd.results import Partition
from netcd.results.renumbering import renumbered

if TYPE_CHECKING:
    from netcd.kernels.communities.leiden_aggregation import Level

log = logging.getLogger(__name__)

_TRIALS = 16
"""The most resolutions that are tried for a count."""
_STRIDE = 4.0
_NARROWEST = 1.01
"""Resolutions closer than this ratio differ by chance alone."""


class _Trial(NamedTuple):
    resolution: float
    labels: Array
    surplus: int
    """The communities of at least the minimum size, less k."""


@dataclass(frozen=True)
class Search:
    network: Network
    quality: Quality
    resolution: float
    iterations: int | None
    restarts: int
    seed: int
    inertia: float = 0.0
    refine: bool = True

    def run(
        self,
        start: Reference | None,
        min_size: int | None,
        max_size: int | None,
        k: int | None,
        *,
        pin: bool,
    ) -> Partition:
        network, resolution = self.network, self.resolution
        if pin and start is None:
            raise UsageError("There are no old members to pin.", f"Name them with {arg('start')}.")
        old = _starting_groups(network, start)
        if old is None and min_size is max_size is k is None:
            found = self.free(resolution)
            details = {"resolution": resolution}
            return partition(network, found.labels, coverage=found.coverage, details=details)
        none = np.full(network.node_count, -1)
        groups = none if old is None else numbered(old)
        limits = checked_limits(network, min_size, max_size, k, groups if pin else none)
        if k is None:
            labels = self._limited(resolution, limits, groups).labels
            if limits.min_size > 1:
                labels = self._with_minimum(labels, limits)
        else:
            resolution, labels = self._with_count(k, limits, groups)
        details = {"resolution": resolution} | self._exceptions(labels, limits)
        result = partition(network, labels, details=details)
        return _with_old_numbers(result, old) if pin and old is not None else result

    def free(self, resolution: float) -> Solution:
        """Without a start or limits."""
        if has_negative_edges(self.network):
            none = np.full(self.network.node_count, -1)
            limits = checked_limits(self.network, None, None, None, none)
            return self._constrained(resolution, limits, none)
        optimizer = Optimizer(finest_level(self.network, self.quality, resolution), self.iterations)
        attempt = partial(optimizer.leiden, None) if self.refine else optimizer.louvain
        return optimizer.best(attempt, self.restarts, self.seed)

    def _levels(self, resolution: float) -> "tuple[Level] | tuple[Level, Level]":
        """That of the positive edges, and that of the negative ones if there are any."""
        objective = self.network, self.quality, resolution
        if has_negative_edges(self.network):
            return signed_levels(*objective)
        return (finest_level(*objective),)

    def _limited(self, resolution: float, limits: Limits, start: Array) -> Solution:
        """Keeps the maximum and the pins."""
        if start.max() < 0:
            found = self.free(resolution)
            if np.bincount(found.labels).max() <= limits.max_size:
                return found
        return self._constrained(resolution, limits, start)

    def _constrained(self, resolution: float, limits: Limits, start: Array) -> Solution:
        levels = self._levels(resolution)
        settings = self.iterations, limits, start, self.inertia
        optimizer = (
            SignedOptimizer(levels, *settings)
            if len(levels) == 2
            else ConstrainedOptimizer(levels[0], *settings)
        )
        attempt = partial(optimizer.search, refine=self.refine)
        return optimizer.best(attempt, self.restarts, self.seed)

    def _with_minimum(self, labels: Array, limits: Limits) -> Array:
        levels = self._levels(self.resolution)
        merged = resized(levels, labels, limits)
        count = int(merged.max()) + 1
        if len(levels) == 1 or count > labels.max() or count >= limits.most.sum():
            return merged
        # The last merger may join enemies, where filling up a small camp would cost far less.
        filled = resized(levels, labels, limits._replace(k=count + 1))
        return max(merged, filled, key=partial(_quality, levels))

    def _with_count(self, k: int, limits: Limits, start: Array) -> tuple[float, Array]:
        """The best partition into k, and the resolution that it was found at."""
        trials = self._bisection(k, limits, start)
        # Too many communities are preferred to too few, as merging loses less than splitting.
        nearest = min(trials, key=lambda trial: (trial.surplus < 0, abs(trial.surplus)))
        # A low resolution may reach k with one giant and some crumbs, where merging does better.
        finer = [t for t in trials[:2] if t.surplus > 0 and t.resolution > nearest.resolution]
        levels = self._levels(max(self.resolution, nearest.resolution))
        found = [(t.resolution, resized(levels, t.labels, limits)) for t in (nearest, *finer)]
        return max(found, key=lambda pair: _quality(levels, pair[1]))

    def _bisection(self, k: int, limits: Limits, start: Array) -> list[_Trial]:
        smallest = np.minimum(limits.min_size, np.bincount(limits.components)[limits.components])
        low, high, resolution, trials = 0.0, np.inf, self.resolution or 1.0, []
        for _ in range(_TRIALS):
            labels = self._limited(resolution, limits, start).labels
            large = np.bincount(labels)[labels] >= smallest
            surplus = int(np.count_nonzero(np.bincount(labels[large]))) - k
            trials.append(_Trial(float(resolution), labels, surplus))
            # Where most nodes lie in communities below the minimum, a higher one finds no more.
            if surplus > 0 or large.mean() < 0.5:
                high = resolution
            else:
                low = resolution
            if not surplus or high < low * _NARROWEST:
                break
            resolution = min(np.sqrt(low * high), low * _STRIDE) if low else high / _STRIDE
        return trials

    def _exceptions(self, labels: Array, limits: Limits) -> dict[str, Any]:
        """Counts the communities that are not connected, and those below the minimum."""
        from netcd.kernels.communities.leiden_aggregation import connected

        level = finest_level(positive_part(self.network), "cpm", 0)
        pieces = connected(level, labels.astype(np.uint32))[0]
        first = np.unique(pieces, return_index=True)[1]
        apart = int((np.bincount(labels[first]) > 1).sum())
        small = int((np.bincount(labels) < limits.min_size).sum())
        if apart:
            log.warning("Communities that the limits or pins leave disconnected: %s.", f"{apart:,}")
        if small:
            log.info("Components below the minimum size, each a community: %s.", f"{small:,}")
        return {name: n for name, n in (("disconnected", apart), ("undersized", small)) if n}


def _quality(levels: "tuple[Level, ...]", labels: Array) -> float:
    positive, *negative = (Optimizer(level).quality(labels) for level in levels)
    return positive - sum(negative)


def _starting_groups(network: Network, start: Reference | None) -> pl.Series | None:
    if start is None:
        return None
    if is_unset(network, start):
        log.info("No node has a value of %s yet, so this run starts cold.", start)
        return None
    return groups_of(network, start)


def _with_old_numbers(result: Partition, old: pl.Series) -> Partition:
    """New communities take numbers above the highest old one."""
    whole = old.cast(pl.Int64, strict=False) if old.dtype.is_numeric() else None
    if whole is None or not whole.eq_missing(old).all():
        log.info("%s does not hold whole numbers, so communities are numbered by size.", old.name)
        return result
    known, ids = whole.is_not_null().to_numpy(), whole.drop_nulls().to_numpy()
    numbers, fresh = (
        np.zeros(result.values.max() + 1, np.int64),
        np.ones(result.values.max() + 1, bool),
    )
    numbers[result.values[known]], fresh[result.values[known]] = ids, False
    numbers[fresh] = ids.max() + 1 + np.arange(fresh.sum())
    return renumbered(result, numbers[result.values])
