"""One network as each library's own graph, and the variants of it that benchmarks ask for."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

import igraph
import networkit
import networkx
import numpy as np
import polars as pl
import rustworkx
from harness import timed
from scipy.sparse import coo_array, csr_array, triu

import netcd
from netcd.core.network import Array
from netcd.core.projection import Projection
from netcd.core.tables import KEY, LABEL, SOURCE, TARGET

PEERS = ("igraph", "NetworKit", "rustworkx", "NetworkX")


class Graphs:
    """The graphs with the entries of `matrix` as their edges, each built when first needed."""

    def __init__(self, matrix: csr_array, *, directed: bool, weighted: bool = False) -> None:
        self.size, self.directed, self.weighted = matrix.shape[0], directed, weighted
        self._ties = distinct(matrix, directed)

    @cached_property
    def weights(self) -> list[float] | None:
        return self._ties.data.tolist() if self.weighted else None

    @cached_property
    def igraph(self) -> igraph.Graph:
        return igraph.Graph(self.size, np.column_stack(self._ties.coords), self.directed)

    @cached_property
    def networkit(self) -> networkit.Graph:
        graph = networkit.Graph(self.size, self.weighted, self.directed)
        for edge in self._edges():
            graph.addEdge(*edge)
        return graph

    @cached_property
    def rustworkx(self) -> rustworkx.PyGraph | rustworkx.PyDiGraph:
        graph = rustworkx.PyDiGraph() if self.directed else rustworkx.PyGraph()
        graph.add_nodes_from(range(self.size))
        graph.add_edges_from(self._edges())
        return graph

    @cached_property
    def networkx(self) -> networkx.Graph:
        graph = networkx.empty_graph(self.size, networkx.DiGraph if self.directed else None)
        graph.add_weighted_edges_from(self._edges())
        return graph

    def _edges(self) -> list[tuple[int, int, float]]:
        columns = (*self._ties.coords, self._ties.data)
        return list(zip(*(column.tolist() for column in columns), strict=True))


@dataclass(frozen=True)
class Ends:
    """Edges as two arrays of node numbers, from which every library starts."""

    sources: Array
    targets: Array
    size: int
    directed: bool
    _built: dict[str, tuple[float, Any]] = field(default_factory=dict, init=False)

    @classmethod
    def of(cls, matrix: csr_array, directed: bool) -> "Ends":
        sources, targets = (ends.astype(np.int64) for ends in distinct(matrix, directed).coords)
        return cls(sources, targets, matrix.shape[0], directed)

    def network(self) -> netcd.Network:
        ends = self.sources, self.targets
        return netcd.from_arrays(*ends, node_count=self.size, directed=self.directed)

    @cached_property
    def places(self) -> Array:
        """Where netcd puts each node's score."""
        return self.network().ids.cast(pl.Int64).to_numpy().argsort()

    def built(self, peer: str) -> tuple[float, Any]:
        """The seconds that the fastest of a peer's ways takes, and its graph."""
        if peer not in self._built:
            trials = [(timed(way, most=2, patience=0.1), way) for way in self._ways(peer)]
            (seconds, graph), way = min(trials, key=lambda trial: trial[0][0])
            self._built[peer] = min(seconds, timed(way, most=15, patience=0.3)[0]), graph
        return self._built[peer]

    def _ways(self, peer: str) -> list[Callable[[], Any]]:
        size, directed = self.size, self.directed
        columns = self.sources, self.targets
        unsigned = tuple(column.view(np.uint64) for column in columns)

        def pairs() -> Iterator[tuple[int, int]]:
            return zip(*map(memoryview, columns), strict=True)

        def networkit_by(add: Callable[[networkit.Graph], Any]) -> networkit.Graph:
            add(graph := networkit.Graph(size, directed=directed))
            return graph

        def rustworkx_by(add: str) -> Any:
            graph = rustworkx.PyDiGraph() if directed else rustworkx.PyGraph()
            graph.add_nodes_from(range(size))
            getattr(graph, add)(pairs())
            return graph

        def networkx_graph() -> networkx.Graph:
            graph = networkx.empty_graph(size, networkx.DiGraph if directed else None)
            graph.add_edges_from(pairs())
            return graph

        return {
            "igraph": [
                lambda: igraph.Graph(size, pairs(), directed),
                lambda: igraph.Graph(size, np.column_stack(columns), directed),
            ],
            "NetworKit": [
                partial(networkit.GraphFromCoo, unsigned, size, directed=directed),
                partial(networkit_by, lambda graph: graph.addEdges(unsigned)),
                partial(
                    networkit_by, lambda g: deque(map(g.addEdge, *map(memoryview, columns)), 0)
                ),
            ],
            "rustworkx": [
                partial(rustworkx_by, add)
                for add in ("extend_from_edge_list", "add_edges_from_no_data")
            ],
            "NetworkX": [networkx_graph],
        }[peer]


def distinct(matrix: csr_array, directed: bool) -> coo_array:
    return matrix.tocoo() if directed else triu(matrix)


def network_of(lengths: csr_array, *, directed: bool, weighted: bool = False) -> netcd.Network:
    ties = distinct(lengths, directed)
    nodes = pl.DataFrame({LABEL: "Node", KEY: [f"{node:07}" for node in range(ties.shape[0])]})
    edges = pl.DataFrame({SOURCE: ties.row, TARGET: ties.col, "distance": ties.data})
    projection = (
        Projection(weight="distance", weight_means="distance") if weighted else Projection()
    )
    return netcd.Network(nodes, edges, directed, projection)


def grid(side: int = 100) -> netcd.Network:
    lattice = igraph.Graph.Lattice([side, side], circular=False)
    return network_of(csr_array(lattice.get_adjacency_sparse()), directed=False)


def with_distances(network: netcd.Network) -> netcd.Network:
    """The same ties, each with one seeded distance that is uniform in [1, 10)."""
    ties = distinct(network.lengths, network.directed).copy()
    ties.data = np.random.default_rng(0).uniform(1, 10, ties.nnz)
    return network_of(csr_array(ties), directed=network.directed, weighted=True)


def simplified(network: netcd.Network) -> netcd.Network:
    """Without direction, loops or parallel edges."""
    return network_of(replace(network, directed=False).lengths, directed=False)
