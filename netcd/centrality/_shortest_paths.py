"""Shortest-path searches from every node: laid out for the cache, batched, and run on all cores."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.sparse import csr_array

from netcd.centrality._graph_reduction import Twins
from netcd.executor import expect, map_anywhere, thread_count
from netcd.kernels.csr import Array, arcs_of
from netcd.kernels.paths.search import SearchInput, Statistic
from netcd.mentions import arg

Kernel = Callable[[SearchInput, list[Array]], Array]

_CHUNK_ARCS = 2**18
"""A chunk holds batches that reach about this many arcs, so that starting it costs little."""
_BOUND_ROUNDS = 8
_LARGE, _DEEP = 1024, 12
"""Paths are long in a component of so many nodes, half of them so many hops from its hub."""
_SECONDS_AN_ARC = 3e-8
"""What a batch spends on an arc at best, once a network has outgrown the cache."""
_SAMPLE = f"An estimate is far quicker: try {arg('samples', 1000)}."
_SKIP = f"{arg('distances', False)} leaves them out of a profile."


def counts_hops(lengths: Array) -> bool:
    """Whether every length is 1."""
    return bool((lengths == 1).all())


class Searches:
    """The searches from all nodes, along the rows of `lengths`.

    Inside, nodes are numbered breadth-first from the largest hub of each component, so that
    neighbours lie close in memory. Masses and twins are as in `SearchInput`, and 1 by default.
    """

    def __init__(
        self,
        lengths: csr_array,
        *,
        directed: bool,
        mass: Array | None = None,
        twins: Array | None = None,
    ) -> None:
        from netcd.kernels.paths.reordering import breadth_first, renumbered, turned

        self._directed = directed
        self._links = arcs = arcs_of(lengths)
        if directed:  # either way along an arc leads to a neighbour
            self._links = turned(*arcs, np.ones(lengths.shape[0], np.bool_), both=True)
        # Sixteen bits sort by radix, several times as fast.
        degree = np.minimum(np.diff(self._links[0]), 2**16 - 1).astype(np.uint16)
        hubs = np.argsort(~degree, kind="stable")
        order, component = breadth_first(*self._links, hubs)
        self.place = np.empty(len(order), np.uint32)
        self.place[order] = np.arange(len(order))

        self.job = SearchInput(
            *renumbered((*arcs, lengths.data), order, self.place),
            mass=np.ones(len(order)) if mass is None else mass[order],
            twins=np.ones(len(order)) if twins is None else twins[order],
            cancelled=np.zeros(1, np.bool_),
        )
        self.sources = order[np.diff(self.job.indptr) > 0]
        """The nodes to search from, in the outer numbering: by default, all that have an arc."""
        self._component = component
        self._reach = _arcs_in_reach(lengths, component, directed)

    @classmethod
    def between(cls, groups: Twins) -> "Searches":
        return cls(groups.lengths, directed=False, mass=groups.mass, twins=groups.count)

    def distance_sums(self, description: str, tally: Statistic = Statistic.DISTANCE) -> Array:
        """For each node v, the sum of mass[s] over the s that reach it, and the tally."""
        from netcd.kernels.paths.multi_source_bfs import BITS, HopSums
        from netcd.kernels.paths.multi_source_dijkstra import length_sums
        from netcd.kernels.simd import LANES

        job, sums = self.job, np.zeros((2, len(self.place)))
        if counts_hops(job.lengths):
            rest, hint = self.sources, _SKIP if tally == Statistic.PAIRS else _SAMPLE
            if not self._directed and tally != Statistic.PAIRS:
                rest = self._add_long_paths(sums, description, tally)
            kernel = HopSums(tally, self._inward(), thread_count())
            self.add_up(sums, kernel, BITS, description, hint, rest)
        else:
            self.add_up(sums, partial(length_sums, tally), LANES, description)
        return sums if tally == Statistic.PAIRS else sums.take(self.place, axis=1)

    def _add_long_paths(self, sums: Array, description: str, tally: Statistic) -> Array:
        """Search the components whose paths are long, and return the sources that are left."""
        rest, sizes = self.sources, np.bincount(self._component)
        for hub in np.flatnonzero(sizes >= _LARGE):
            inside = self._component[rest] == hub
            # The sources of a sample lie too far apart.
            if inside.sum() == sizes[hub] and self._is_deep(int(self.place[hub]), sizes[hub]):
                from netcd.kernels.paths.offset_bfs import SOURCES, OffsetSums

                self.add_up(sums, OffsetSums(tally), SOURCES, description, sources=rest[inside])
                rest = rest[~inside]
        return rest

    def _is_deep(self, first: int, size: int) -> bool:
        """In breadth-first numbering, a node's lowest neighbour is one hop nearer to the first."""
        indptr, indices, node = self.job.indptr, self.job.indices, first + size // 2
        for _ in range(_DEEP - 1):
            node = indices[indptr[node] : indptr[node + 1]].min()
            if node == first:
                return False
        return True

    def _inward(self) -> tuple[Array, Array]:
        """The arcs that can follow another on a path, reversed."""
        from netcd.kernels.paths.reordering import turned

        indptr, indices = self.job.indptr, self.job.indices
        if not self._directed:
            return indptr, indices
        entered = np.empty(len(self.place), np.bool_)
        entered[self.place] = np.diff(self._links[0]) > np.diff(indptr)[self.place]
        return turned(indptr, indices, entered, both=False)

    def add_up(
        self,
        sums: Array,
        kernel: Kernel,
        width: int,
        description: str,
        hint: str = _SAMPLE,
        sources: Array | None = None,
    ) -> Array:
        """Add what a kernel gives for each chunk of sources to `sums`, in the inner numbering."""
        job = self.job._replace(cancelled=np.zeros(1, np.bool_))
        chunks, arcs = self._chunks(self.sources if sources is None else sources, width)
        expect(description, arcs * _SECONDS_AN_ARC, hint)
        try:
            for part in map_anywhere(kernel, chunks, job, description=description, hint=hint):
                sums += part
        finally:
            # On a large network one batch takes seconds, which is too long to wait after Ctrl-C.
            job.cancelled[0] = True
        return sums

    def _chunks(self, sources: Array, width: int) -> tuple[list[tuple[list[Array]]], float]:
        """Batches of sources, in chunks that do not depend on the threads, and the arcs met."""
        from netcd.kernels.paths.reordering import in_batches

        sources = in_batches(*self._links, sources, width)
        starts = np.arange(0, len(sources), width)
        work = np.minimum(np.add.reduceat(self._reach[sources], starts), len(self.job.indices))
        # Each chunk also pays for arrays as long as the network has nodes.
        chunk_numbers = (np.cumsum(work) - work) // (_CHUNK_ARCS + 4 * len(self.place))
        chunks = defaultdict(list)
        for number, start in zip(chunk_numbers.tolist(), starts.tolist(), strict=True):
            chunks[number].append(self.place[sources[start : start + width]])
        return [(batches,) for batches in chunks.values()], float(work.sum())


def _pattern(indptr: Array, indices: Array) -> csr_array:
    """Compressed rows as a square matrix of ones."""
    ones, n = np.ones(len(indices), np.bool_), len(indptr) - 1
    return csr_array((ones, indices.astype(np.int32), indptr.astype(np.int32)), shape=(n, n))


def _arcs_in_reach(lengths: csr_array, component: Array, directed: bool) -> Array:
    """For each node, a bound on the number of arcs that a search from it meets."""
    degree = np.diff(lengths.indptr)
    bound = np.bincount(component, degree)[component]
    # Most searches of a directed network may end at once. That matters where chunks are costly.
    if directed and len(degree) > _CHUNK_ARCS // 8:
        arcs = _pattern(lengths.indptr, lengths.indices)
        for _ in range(_BOUND_ROUNDS):
            bound = np.minimum(bound, degree + arcs @ bound)
    return bound
