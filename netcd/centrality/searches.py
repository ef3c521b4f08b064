"""Shortest-path searches from every node: laid out for the cache, batched, and run on all cores."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from netcd.centrality.folding import unsigned
from netcd.executor import map_chunks

Array = NDArray[Any]

_CHUNK_ARCS = 2**17
"""A chunk holds batches that reach about this many arcs, so that starting it costs little."""
_BOUND_ROUNDS = 8


def counts_hops(lengths: csr_array) -> bool:
    """Whether every length is 1."""
    return bool((lengths.data == 1).all())


class Searches:
    """The searches from all nodes, along the rows of `lengths`.

    Inside, nodes are numbered breadth-first from the largest hub of each component, so that
    searches in one batch start close together and move through the same memory.
    """

    def __init__(self, lengths: csr_array, *, directed: bool) -> None:
        from netcd.kernels.neighbourhoods import breadth_first

        links = lengths + lengths.T if directed else lengths
        hubs = np.argsort(-np.diff(links.indptr), kind="stable")
        self._order, component = breadth_first(*unsigned(links), hubs)
        self._place = np.empty_like(self._order)
        self._place[self._order] = np.arange(len(hubs))

        rows = lengths[self._order]
        self._arcs = rows.indptr.astype(np.uint32), self._place.astype(np.uint32).take(rows.indices)
        self._lengths = rows.data
        self._counts_hops = counts_hops(lengths)
        self._reach = _arcs_in_reach(lengths, component, directed)[self._order]
        self._links = unsigned(links)
        self._sources = self._order[np.diff(rows.indptr) > 0]

    def distance_sums(self, mass: Array, description: str) -> Array:
        """For each node v, the sums of mass[s] and of mass[s] d(s, v) over the s that reach it."""
        from netcd.kernels.batched_dijkstra import length_sums
        from netcd.kernels.bit_search import BITS, hop_sums
        from netcd.kernels.vectors import LANES

        mass, sums = mass[self._order], np.zeros((2, len(mass)))
        if self._counts_hops:
            return self._add_up(sums, description, BITS, hop_sums, mass)
        return self._add_up(sums, description, LANES, length_sums, self._lengths, mass)

    def dependencies(self, mass: Array, twins: Array, description: str) -> Array:
        """For each node, the sum over s and t of mass[s] mass[t] (its share of their paths)."""
        from netcd.kernels.hop_brandes import hop_dependencies
        from netcd.kernels.length_brandes import length_dependencies
        from netcd.kernels.vectors import LANES

        sizes, sums = (mass[self._order], twins[self._order]), np.zeros(len(mass))
        if self._counts_hops:
            return self._add_up(sums, description, LANES, hop_dependencies, *sizes)
        return self._add_up(sums, description, LANES, length_dependencies, self._lengths, *sizes)

    def _add_up(
        self, sums: Array, description: str, width: int, kernel: Callable[..., Array], *shared: Any
    ) -> Array:
        chunks = self._chunks(width)
        for part in map_chunks(kernel, chunks, *self._arcs, *shared, description=description):
            sums += part
        return sums[..., self._place]

    def _chunks(self, width: int) -> list[tuple[list[Array]]]:
        """Batches of sources, in chunks that do not depend on the number of threads."""
        from netcd.kernels.neighbourhoods import in_batches

        sources = self._place[in_batches(*self._links, self._sources, width)].astype(np.uint32)
        starts = np.arange(0, len(sources), width)
        work = np.minimum(np.add.reduceat(self._reach[sources], starts), len(self._lengths))
        # Each chunk also pays for arrays as long as the network has nodes.
        chunk_numbers = (np.cumsum(work) - work) // (_CHUNK_ARCS + 4 * len(self._order))
        chunks = defaultdict(list)
        for number, start in zip(chunk_numbers.tolist(), starts.tolist(), strict=True):
            chunks[number].append(sources[start : start + width])
        return [(batches,) for batches in chunks.values()]


def _arcs_in_reach(lengths: csr_array, component: Array, directed: bool) -> Array:
    """For each node, a bound on the number of arcs that a search from it meets."""
    degree = np.diff(lengths.indptr)
    bound = np.bincount(component, degree)[component]
    if directed:
        arcs = csr_array((np.ones(lengths.nnz), lengths.indices, lengths.indptr), lengths.shape)
        for _ in range(_BOUND_ROUNDS):
            bound = np.minimum(bound, degree + arcs @ bound)
    return bound
