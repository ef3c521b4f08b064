"""Leiden inside many communities at once.

Without the edges between them, and with masses scaled by each one's own weight, one search splits
them all. What becomes of a community depends on nothing outside it: nodes are visited in the order
of their keys' hashes, which also break ties, and every loop runs until all are at a fixed point.
"""

from itertools import pairwise
from zlib import crc32

import numpy as np
import polars as pl

from netcd.communities._optimizer import finest_level
from netcd.core.network import Array, Network
from netcd.executor import map_chunks
from netcd.kernels.communities.hierarchy import discounted, induced
from netcd.kernels.communities.leiden import move, refined
from netcd.kernels.communities.leiden_aggregation import Level, compact, connected, contracted
from netcd.kernels.csr import rows_of

_SWEEPS = 10
_FIRST_RESOLUTION = 2.0
"""As in `Optimizer`, this keeps groups around hubs from growing early."""
_TIE = 1e-6
"""Each node's mass is lowered by up to this share, so that no two moves gain the same."""
_CROSSING = 0.6
"""What an edge between groups counts for when they settle, so that a move needs a clear gain."""
_DRIFT = 0.05
"""A start is dropped where a cold search reaches a modularity that is higher by this much."""
_CHUNK_ARCS = 2**16


class Splitter:
    """Divides communities of one network into connected parts of high modularity."""

    def __init__(self, network: Network, seed: int) -> None:
        self._arcs = finest_level(network, "modularity", 1.0)[:3]
        self._outgoing = rows_of(network.adjacency) if network.directed else None
        hashes = np.fromiter(map(crc32, network.ids.cast(pl.Binary).to_list()), np.uint64)
        odd = np.uint64(np.random.default_rng(seed).bit_generator.random_raw() | 1)
        self._draws = (hashes * odd) / 2.0**64
        self._stop = np.zeros(1, np.bool_)
        self.order = np.argsort(self._draws, kind="stable").astype(np.uint32)
        """All nodes, in the order that `parts` needs within a community."""

    def parts(self, nodes: Array, sizes: Array, start: Array | None, resolution: float) -> Array:
        """A part for each of `nodes`, which are listed community by community, `sizes` of each.

        Parts are numbered by first node. `start` has a group, or -1, for every node of the network.
        """
        bounds = np.r_[0, sizes.cumsum()]
        arcs = np.diff(self._arcs[0])[nodes].cumsum()[bounds[1:] - 1]
        firsts = np.unique(arcs // _CHUNK_ARCS, return_index=True)[1]
        chunks = [
            (nodes[bounds[a] : bounds[b]], sizes[a:b]) for a, b in pairwise([*firsts, len(sizes)])
        ]
        communities = np.full(len(self.order), -1, np.int32)
        communities[nodes] = np.repeat(np.arange(len(sizes)), sizes)
        places = np.zeros(len(self.order), np.uint32)
        for members, _ in chunks:
            places[members] = np.arange(len(members))
        shared = communities, places, start, resolution
        found, count = [], 0
        try:
            for parts in map_chunks(
                self._split, chunks, *shared, description="Finding communities"
            ):
                found.append(parts.astype(np.int64) + count)
                count += int(parts.max()) + 1
        except BaseException:
            self._stop[0] = True
            raise
        return np.concatenate(found)

    def _split(
        self,
        communities: Array,
        places: Array,
        start: Array | None,
        resolution: float,
        nodes: Array,
        sizes: Array,
    ) -> Array:
        rows, degrees = induced(self._arcs, nodes, communities, places)
        outs = degrees / 2
        if self._outgoing is not None:
            outs = induced(self._outgoing, nodes, communities, places)[1]
        owners = np.repeat(np.arange(len(sizes)), sizes)
        totals = np.bincount(owners, degrees)
        totals[totals == 0] = 1
        scale = np.sqrt(2 * resolution / totals)[owners] * (1 - _TIE * self._draws[nodes])
        level = Level(*rows, np.column_stack([outs * scale, (degrees - outs).clip(min=0) * scale]))
        cold = self._settled(level, self._leiden(level))
        if start is None:
            return cold
        known = start[nodes]
        groups = np.where(known < 0, -1 - np.arange(len(nodes)), known)
        warm = self._settled(level, np.unique(groups, return_inverse=True)[1].astype(np.uint32))
        drift = (_loss(level, warm, owners) - _loss(level, cold, owners)) / totals
        firsts = sizes.cumsum() - sizes
        kept = (drift <= _DRIFT) & (np.maximum.reduceat(warm, firsts) > warm[firsts])
        # Either way, a part is named for one of its own nodes.
        warm, cold = (np.unique(parts, return_index=True)[1][parts] for parts in (warm, cold))
        parts = np.where(kept[owners], warm, cold).astype(np.uint32)
        compact(parts)
        return parts

    def _leiden(self, level: Level) -> Array:
        """One climb from singletons, and a descent that moves the nodes of each level again."""
        groups, resolution = _each(level), _FIRST_RESOLUTION
        below: list[tuple[Level, Array]] = []
        while not self._stop[0]:
            gain = move(level, groups, _each(level), self._stop, _SWEEPS, resolution)
            parts = refined(level, groups, _each(level))
            size = compact(parts)
            if size == len(groups) and not gain and resolution == 1:
                break
            below.append((level, parts))
            compact(groups)
            inherited = np.empty(size, np.uint32)
            inherited[parts] = groups
            level, groups, resolution = contracted(level, parts, size), inherited, 1.0
        for level, parts in reversed(below):
            groups = groups.take(parts)
            move(level, groups, _each(level), self._stop, _SWEEPS)
        return groups

    def _settled(self, level: Level, groups: Array) -> Array:
        """Connected groups that no move of a node and no merger improves clearly.

        Settling them again changes nothing. Each round raises the modularity, since the discount
        can only understate a gain.
        """
        while True:
            groups = connected(level, groups)[0]
            reluctant = discounted(level, groups, _CROSSING)
            gain = move(reluctant, groups, _each(level), self._stop, _SWEEPS)
            coarse = contracted(reluctant, groups, compact(groups))
            merged = _each(coarse)
            gain += move(coarse, merged, _each(coarse), self._stop, _SWEEPS)
            if not gain:
                return groups
            groups = merged.take(groups)


def _each(level: Level) -> Array:
    return np.arange(len(level.mass), dtype=np.uint32)


def _loss(level: Level, parts: Array, owners: Array) -> Array:
    """For each community, its weight times (1 - the modularity of its parts)."""
    coarse = contracted(level, parts, int(parts.max()) + 1)
    owner = np.empty(len(coarse.mass), np.int64)
    owner[parts] = owners
    penalty = np.bincount(owner, 2 * coarse.mass.prod(axis=1))
    cut = np.bincount(np.repeat(owner, np.diff(coarse.indptr)), coarse.weights, len(penalty))
    return cut + penalty
