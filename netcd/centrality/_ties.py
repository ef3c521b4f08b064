"""The ties that measures of brokers work on: each pair of adjacent nodes once, without loops."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce

import numpy as np

from netcd.centrality._clustering_coefficient import SimpleGraph
from netcd.core.network import Array, Network
from netcd.errors import UndefinedError
from netcd.executor import map_chunks

_SHARES, _EDGES_A_SHARE = 4, 50_000


@dataclass(frozen=True)
class Ties:
    graph: SimpleGraph
    tails: Array
    heads: Array
    up: Array
    """The strength from tail to head."""
    down: Array
    """The strength from head to tail."""

    @classmethod
    def of(cls, network: Network) -> "Ties":
        graph = SimpleGraph.of(network)
        if not len(graph.indices):
            raise UndefinedError("No edge joins two nodes, so no node can be a broker.")
        tails = np.repeat(np.arange(network.node_count), np.diff(graph.indptr))
        heads, matrix = graph.indices.astype(np.int64), network.adjacency
        plain = not (network.weighted or network.directed)
        up = np.ones(len(heads)) if plain else matrix[tails, heads]
        return cls(graph, tails, heads, up, matrix[heads, tails] if network.directed else up)

    def sums(self, at_tails: Array, at_heads: Array) -> Array:
        """The sum over each node's ties, which may count differently at their two ends."""
        n = len(self.graph.indptr) - 1
        return np.bincount(self.tails, at_tails, n) + np.bincount(self.heads, at_heads, n)

    def over_triangles(self, kernel: Callable[..., Array], *arrays: Array) -> Array:
        count = min(_SHARES, len(self.heads) // _EDGES_A_SHARE) or 1
        shares = [(first, count) for first in range(count)]
        arcs = self.graph.indptr, self.graph.indices
        return reduce(np.add, map_chunks(kernel, shares, *arcs, *arrays))


def reciprocals(strengths: Array) -> Array:
    """NaN for a node without ties, which so gets no score."""
    return 1 / np.where(strengths > 0, strengths, np.nan)
