"""Eligible and forced nodes, and tie-breaking."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from netcd.core.network import Array, Network
from netcd.errors import InputError, UsageError
from netcd.features.listed_nodes import nodes_excluded
from netcd.features.node_sets import nodes_among
from netcd.mentions import arg
from netcd.results.ranking import levels

log = logging.getLogger(__name__)

_NOISE = 1e-12


@dataclass(frozen=True)
class CandidatePool:
    """A method takes the `forced` nodes first, and fills up to `k` from the `free` ones."""

    k: int
    """The length of the list, forced nodes included. There are enough nodes for it."""
    forced: Array
    """Positions, in the order given."""
    free: Array
    """A mask of the other nodes that may be chosen."""

    @classmethod
    def of(
        cls,
        network: Network,
        k: int,
        among: Sequence[str],
        include: Sequence[str],
        exclude: Sequence[str],
        able: Array | None = None,
    ) -> "CandidatePool":
        """`able` marks the nodes that the method can judge. A forced node need not be eligible."""
        named = network.find(include).tolist() if include else []
        forced = np.array(list(dict.fromkeys(named)), np.int64)
        if len(forced) > k:
            raise UsageError(
                f"{arg('include')} names {len(forced):,} nodes, and {arg('k')} is {k:,}.",
                f"Raise {arg('k')}, which counts them too.",
            )
        banned = nodes_excluded(network, exclude)
        for node in forced[banned[forced]].tolist():
            raise UsageError(
                f"{arg('include')} and {arg('exclude')} both name {network.ids[node]!r}."
            )
        free = nodes_among(network, among) & ~banned
        if able is not None:
            free &= able
        free[forced] = False
        size = len(forced) + int(free.sum())
        if not size:
            raise InputError("No node is eligible.", f"Loosen {arg('among')} or {arg('exclude')}.")
        if size < k:
            log.warning("Only %s of the %s nodes asked for can be chosen.", f"{size:,}", f"{k:,}")
        return cls(min(k, size), forced, free)

    def ranked(self, scores: Array) -> Array:
        """The whole list, for scores that no choice changes."""
        return np.r_[self.forced, in_order(scores, self.free)][: self.k]


def in_order(scores: Array, allowed: Array) -> Array:
    """The allowed nodes, best first. Those that differ by rounding alone go by label and key."""
    nodes = np.flatnonzero(allowed)
    return nodes[np.argsort(-levels(scores[nodes]), kind="stable")]


def best(scores: Array, allowed: Array, scale: float = 0.0) -> int:
    """The first allowed node whose score is the highest, but for rounding.

    Where a score is a difference, its noise is that of the terms, whose size is `scale`.
    """
    highest = np.where(allowed, scores, -np.inf).max()
    return int((allowed & (scores >= highest - _NOISE * max(abs(highest), scale))).argmax())
