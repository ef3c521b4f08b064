"""From the options of Leiden and Louvain to a partition: the start, the limits and the count."""

import logging
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import polars as pl

from netcd.communities._constrained import ConstrainedOptimizer
from netcd.communities._grouping import groups_of, numbered
from netcd.communities._limits import Limits, checked_limits
from netcd.communities._optimizer import Optimizer, Quality, Solution, finest_level
from netcd.communities._partitions import partition
from netcd.communities._resizing import resized
from netcd.core.network import Array, Network
from netcd.errors import UsageError
from netcd.features.references import Reference, is_unset
from netcd.mentions import arg
from netcd.results import Partition

log = logging.getLogger(__name__)

_TRIALS = 16
"""The most resolutions that are tried for a count."""
_STRIDE = 4.0
_NARROWEST = 1.01
"""Resolutions closer than this ratio differ by chance alone."""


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
        else:
            resolution, labels = self._nearest_count(k, limits, groups)
        level = finest_level(network, self.quality, resolution)
        labels = resized(level, labels, limits)
        details = {"resolution": resolution} | self._exceptions(labels, limits)
        result = partition(network, labels, details=details)
        return _with_old_numbers(result, old) if pin and old is not None else result

    def free(self, resolution: float) -> Solution:
        """Without a start or limits."""
        optimizer = Optimizer(finest_level(self.network, self.quality, resolution), self.iterations)
        attempt = partial(optimizer.leiden, None) if self.refine else optimizer.louvain
        return optimizer.best(attempt, self.restarts, self.seed)

    def _limited(self, resolution: float, limits: Limits, start: Array) -> Solution:
        """Keeps the maximum and the pins."""
        if start.max() < 0:
            found = self.free(resolution)
            if np.bincount(found.labels).max() <= limits.max_size:
                return found
        level = finest_level(self.network, self.quality, resolution)
        optimizer = ConstrainedOptimizer(level, self.iterations, limits, start, self.inertia)
        attempt = partial(optimizer.search, refine=self.refine)
        return optimizer.best(attempt, self.restarts, self.seed)

    def _nearest_count(self, k: int, limits: Limits, start: Array) -> tuple[float, Array]:
        """Bisects the resolution. Too many communities are preferred, as merging loses least."""
        smallest = np.minimum(limits.min_size, np.bincount(limits.components)[limits.components])
        low, high, resolution = 0.0, np.inf, self.resolution or 1.0
        best: tuple[tuple[bool, int], float, Array] | None = None
        for _ in range(_TRIALS):
            labels = self._limited(resolution, limits, start).labels
            large = np.bincount(labels)[labels] >= smallest
            surplus = np.count_nonzero(np.bincount(labels[large])) - k
            miss = surplus < 0, abs(surplus)
            if best is None or miss < best[0]:
                best = miss, resolution, labels
            # Where most nodes lie in communities below the minimum, a higher one finds no more.
            low, high = (
                (low, resolution) if surplus > 0 or large.mean() < 0.5 else (resolution, high)
            )
            if not surplus or high < low * _NARROWEST:
                break
            resolution = min(np.sqrt(low * high), low * _STRIDE) if low else high / _STRIDE
        assert best is not None
        return float(best[1]), best[2]

    def _exceptions(self, labels: Array, limits: Limits) -> dict[str, Any]:
        """Counts the communities that are not connected, and those below the minimum."""
        from netcd.kernels.communities.leiden_aggregation import connected

        pieces = connected(finest_level(self.network, "cpm", 0), labels.astype(np.uint32))[0]
        first = np.unique(pieces, return_index=True)[1]
        apart = int((np.bincount(labels[first]) > 1).sum())
        small = int((np.bincount(labels) < limits.min_size).sum())
        if apart:
            log.warning("Communities that the limits or pins leave disconnected: %s.", f"{apart:,}")
        if small:
            log.info("Components below the minimum size, each a community: %s.", f"{small:,}")
        return {name: n for name, n in (("disconnected", apart), ("undersized", small)) if n}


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
    return result._renumbered(numbers[result.values])
