"""Shortest-path searches from every node: laid out for the cache, batched, and run on all cores."""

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
        self._sources = np.flatnonzero(np.diff(rows.indptr)).astype(np.uint32)

    def distance_sums(self, mass: Array, description: str) -> Array:
        """For each node v, the sums of mass[s] and of mass[s] d(s, v) over the s that reach it."""
        from netcd.kernels import bit_search, dijkstra

        mass, sums = mass[self._order], np.zeros((2, len(mass)))
        if self._counts_hops:
            width = bit_search.BATCH
            return self._add_up(sums, description, width, bit_search.hop_sums, mass, width)
        return self._add_up(sums, description, 1, dijkstra.length_sums, self._lengths, mass)

    def dependencies(self, mass: Array, twins: Array, description: str) -> Array:
        """For each node, the sum over s and t of mass[s] mass[t] (its share of their paths)."""
        from netcd.kernels import batched_brandes, dijkstra

        weights, scores = (mass[self._order], twins[self._order]), np.zeros(len(mass))
        if self._counts_hops:
            width, kernel = batched_brandes.BATCH, batched_brandes.hop_dependencies
            return self._add_up(scores, description, width, kernel, *weights, width)
        return self._add_up(
            scores, description, 1, dijkstra.length_dependencies, self._lengths, *weights
        )

    def _add_up(
        self, sums: Array, description: str, width: int, kernel: Callable[..., Array], *shared: Any
    ) -> Array:
        chunks = self._chunks(width)
        for part in map_chunks(kernel, chunks, *self._arcs, *shared, description=description):
            sums += part
        return sums[..., self._place]

    def _chunks(self, width: int) -> list[tuple[Array]]:
        """The sources, in chunks of whole batches that do not depend on the number of threads."""
        starts = np.arange(0, len(self._sources), width)
        work = np.minimum(np.add.reduceat(self._reach[self._sources], starts), len(self._lengths))
        # Each chunk also pays for arrays as long as the network has nodes.
        chunk = (np.cumsum(work) - work) // (_CHUNK_ARCS + 4 * len(self._order))
        cuts = starts[np.flatnonzero(np.diff(chunk, prepend=-1))]
        return [(sources,) for sources in np.split(self._sources, cuts)[1:]]


def _arcs_in_reach(lengths: csr_array, component: Array, directed: bool) -> Array:
    """For each node, a bound on the number of arcs that a search from it meets."""
    degree = np.diff(lengths.indptr)
    bound = np.bincount(component, degree)[component]
    if directed:
        arcs = csr_array((np.ones(lengths.nnz), lengths.indices, lengths.indptr), lengths.shape)
        for _ in range(_BOUND_ROUNDS):
            bound = np.minimum(bound, degree + arcs @ bound)
    return bound
