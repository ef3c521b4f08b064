"""Leiden inside many communities at once.

Without the edges between them, and with masses scaled by each one's own weight, one search splits
them all. What becomes of a community depends on nothing outside it: nodes are visited in the order
of their keys' hashes, which also break ties, and every loop runs until all are at a fixed point.
"""

from itertools import pairwise
from zlib import crc32

import numpy as np
import polars as pl

from netcd.communities._optimizer import finest_level, iteration, singletons
from netcd.core.network import Array, Network
from netcd.executor import map_chunks
from netcd.kernels.communities.hierarchy import induced
from netcd.kernels.communities.leiden_aggregation import Level, compact, connected, contracted
from netcd.kernels.communities.leiden_constrained import Members, move_within, with_inertia
from netcd.kernels.csr import rows_of

_TIE = 1e-6
"""Each node's mass is lowered by up to this share, so that no two moves gain the same."""
_INERTIA = 0.5
"""The least at which a single new edge merges no old communities, not even a pair of nodes."""
_DRIFT = 0.05
"""A start is dropped where a cold search reaches a modularity that is higher by this much, times
the share of the nodes that it has."""
_CHUNK_ARCS = 2**16


class Splitter:
    """Divides communities of one network into connected parts of high modularity."""

    def __init__(self, network: Network, seed: int, indivisible: Array) -> None:
        """`indivisible` marks the members of the leaves that the start could not divide."""
        self._indivisible = indivisible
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
        cold = self._settled(level, iteration(level, None, None, self._stop)[0], old=True)
        if start is None:
            return cold
        known = start[nodes]
        groups = np.where(known < 0, -1 - np.arange(len(nodes)), known)
        warm = self._settled(level, np.unique_inverse(groups)[1].astype(np.uint32), known >= 0)
        drift = (_loss(level, warm, owners) - _loss(level, cold, owners)) / totals
        firsts = sizes.cumsum() - sizes
        # Noise gives an indivisible leaf some worthless division. Any other has to be divided.
        may_stay_whole = 2 * np.bincount(owners, self._indivisible[nodes]) > sizes
        divided = np.maximum.reduceat(warm, firsts) > warm[firsts]
        old = np.bincount(owners, known >= 0) / sizes
        kept = (drift <= _DRIFT * old) & (divided | may_stay_whole)
        # Either way, a part is named for one of its own nodes.
        warm, cold = (np.unique(parts, return_index=True)[1][parts] for parts in (warm, cold))
        parts = np.where(kept[owners], warm, cold).astype(np.uint32)
        compact(parts)
        return parts

    def _settled(self, level: Level, groups: Array, old: Array | bool) -> Array:
        """Connected groups that no move of a node and no merger improves beyond the inertia.

        Only `old` nodes have any, and not while they are alone. Settling the groups again changes
        nothing. Each round raises the modularity, since inertia can only understate a gain.
        """
        while True:
            groups = connected(level, groups)[0]
            held = old & (np.bincount(groups) > 1).take(groups)
            heavier, costs = with_inertia(level, np.where(held, groups, np.int64(-1)), _INERTIA)
            moved = _moved(heavier, groups, costs)
            count = compact(moved)
            coarse = contracted(heavier, moved, count)
            merged = _moved(coarse, singletons(coarse), np.bincount(moved, costs)).take(moved)
            if self._stop[0] or np.array_equal(merged, groups):
                return groups
            groups = merged


def _moved(level: Level, groups: Array, costs: Array) -> Array:
    """The groups after moves, each of which must gain more than its node's cost."""
    n, moved = len(groups), groups.copy()
    members = Members(np.ones(n), costs, groups.astype(np.int64))
    move_within(level, members, moved, np.arange(n), singletons(level), n, 1.0)
    return moved


def _loss(level: Level, parts: Array, owners: Array) -> Array:
    """For each community, its weight times (1 - the modularity of its parts)."""
    coarse = contracted(level, parts, int(parts.max()) + 1)
    owner = np.empty(len(coarse.mass), np.int64)
    owner[parts] = owners
    penalty = np.bincount(owner, 2 * coarse.mass.prod(axis=1))
    cut = np.bincount(np.repeat(owner, np.diff(coarse.indptr)), coarse.weights, len(penalty))
    return cut + penalty
