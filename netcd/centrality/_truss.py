"""Truss numbers of nodes and of edges."""

import logging

import numpy as np
from scipy.sparse import csr_array, triu

from netcd.core.network import Array, Network
from netcd.core.simple_edges import simple_adjacency
from netcd.core.tables import RETURNING
from netcd.kernels.csr import arcs_of
from netcd.method import method
from netcd.results import EdgeScores, NodeScores

log = logging.getLogger(__name__)


@method(weights="ignored")
def truss(network: Network) -> NodeScores:
    """Truss number: the k-truss decomposition, for nodes.

    The k-truss is the largest subgraph in which every edge lies in at least k - 2 triangles. A
    node's score is the largest k whose truss contains it, so a clique of k nodes scores k, and a
    node without neighbours 0. Direction, self-loops and repeated edges are ignored.

    >>> network = netcd.from_networkx(nx.lollipop_graph(4, 1))
    >>> netcd.centrality.truss(network).values.tolist()
    [4, 4, 4, 4, 2]

    Cohen, Trusses: cohesive subgraphs for social network analysis (2008).
    """
    values = _truss_matrix(network).max(axis=1).toarray().ravel().astype(np.int64)
    return NodeScores(network, values, details={"max_truss": int(values.max())})


@method(weights="ignored")
def edge_truss(network: Network) -> EdgeScores:
    """Truss number: the k-truss decomposition, for edges.

    The k-truss is the largest subgraph in which every edge lies in at least k - 2 triangles. An
    edge's score is the largest k whose truss contains it: 2 if it lies in no triangle, and 0 for a
    self-loop. Direction is ignored, and parallel edges count as one and get the same score.

    >>> network = netcd.from_networkx(nx.lollipop_graph(3, 1))
    >>> netcd.centrality.edge_truss(network).values.tolist()
    [3, 3, 3, 2]

    Cohen, Trusses: cohesive subgraphs for social network analysis (2008).
    """
    values: Array = np.zeros(0, np.int64)
    if network.edge_count:
        values = _truss_matrix(network)[network.sources, network.targets].astype(np.int64)
    details = {"max_truss": int(values.max(initial=0))}
    if network.directed and RETURNING in network.edges.columns:
        # The result adds up the two rows of an undirected edge.
        values = values / np.where(network.edges[RETURNING].is_null(), 1, 2)
    return EdgeScores(network, values, details=details)


def _truss_matrix(network: Network) -> csr_array:
    """Symmetric, with each edge's truss number."""
    from netcd.kernels.structure.truss import truss_numbers

    upper = triu(simple_adjacency(network), format="csr").astype(np.int32)
    upper.data = np.arange(1, upper.nnz + 1, dtype=np.int32)
    matrix = csr_array(upper + upper.T).sorted_indices()
    edge_of, degrees = matrix.data - 1, np.diff(matrix.indptr)
    ends = np.stack(upper.nonzero()).astype(np.int32)
    ends = np.where(degrees[ends[0]] <= degrees[ends[1]], ends, ends[::-1])
    numbers = truss_numbers(arcs_of(matrix), edge_of, *np.ascontiguousarray(ends))
    if numbers.max(initial=0) == 2:
        log.warning(
            "The network has no triangles, so every edge has the truss number 2. "
            "Core numbers can tell its nodes apart."
        )
    matrix.data = numbers[edge_of]
    return matrix
