"""Effective resistance without a dense inverse. Direction and loops are ignored.

Any G with L G L = L gives the resistance G[s,s] + G[t,t] - 2 G[s,t] within a component, and
centring its rows and columns there gives L+.
"""

from abc import ABC, abstractmethod

import numpy as np
from scipy.sparse import block_array, csr_array, diags_array, tril

from netcd.core.memory import check_memory
from netcd.core.network import Array, Network
from netcd.errors import UndefinedError
from netcd.executor import map_chunks, spans
from netcd.linalg.blas import one_blas_thread
from netcd.linalg.operators import Product, Walks
from netcd.matrices._laplacian import laplacian_of
from netcd.matrices.solving import LaplacianSolver, components
from netcd.mentions import arg

_ROWS_AT_ONCE, _COLUMNS_AT_ONCE = 64, 32
_LEAST_PIVOT = 1e-13
_SOLVER_TOLERANCE, _ROW_TOLERANCE = 1e-5, 1e-11


def commute_embedding(network: Network, dimensions: int, seed: int) -> Array:
    """A row for each node, such that Z Z' estimates L+ and squared distances the resistances.

    Z = L+ B' W^1/2 Q for the incidence matrix B and random signs Q. A resistance has a standard
    error of at most sqrt(2 / dimensions) of itself.

    Spielman and Srivastava, Graph sparsification by effective resistances (2011).
    """
    n = network.node_count
    check_memory("The embedding", n * dimensions, 32, f"Lower {arg('dimensions')}.")
    edges = tril(network.undirected.adjacency, -1, format="coo")
    roots, random = np.sqrt(edges.data / dimensions), np.random.default_rng(seed)
    currents = np.empty((n, dimensions))
    for column in currents.T:
        flows = roots * (2 * random.integers(2, size=edges.nnz, dtype=np.int8) - 1)
        column[:] = np.bincount(edges.row, flows, n) - np.bincount(edges.col, flows, n)
    chunks = [(currents[:, a:b],) for a, b in spans(dimensions, _COLUMNS_AT_ONCE)]
    solver = LaplacianSolver(network, tol=_SOLVER_TOLERANCE)
    return np.hstack(list(map_chunks(solver.in_lanes, chunks, description="Projecting")))


class Inverse(ABC):
    """A symmetric G, as above. Its entries between components mean nothing."""

    diagonal: Array
    means: Array
    """The mean of each row over its node's component."""

    @abstractmethod
    def rows(self, sources: Array) -> Array: ...


class ExactInverse(Inverse):
    """The inverse of L with one node of each component grounded, by sparse factors."""

    def __init__(self, network: Network) -> None:
        from scipy.sparse.linalg import splu

        n, parts = network.node_count, components(network)
        grounded = _grounded(laplacian_of(network.undirected), parts)
        unfit = UndefinedError(
            "The weights differ too much in size for the Laplacian to be inverted.",
            f"Leave out {arg('weight')}, or the weakest edges.",
        )
        with one_blas_thread():
            try:
                options = {"SymmetricMode": True}
                lu = splu(grounded.tocsc(), "MMD_AT_PLUS_A", diag_pivot_thresh=0, options=options)
            except RuntimeError:
                raise unfit from None
            self.means = lu.solve(1 / np.bincount(parts)[parts])
        pivots, self._places = lu.U.diagonal(), lu.perm_c.astype(np.int64)
        if (pivots[self._places] <= _LEAST_PIVOT * grounded.diagonal()).any():
            raise unfit
        # Substitution down the factor and back up it is one pass over 2n unknowns.
        down, across = -tril(lu.L, -1, format="csr"), diags_array(1 / pivots, format="csr")
        up = down.T.tocsr()[::-1, ::-1]
        self._passes = Walks(block_array([[down, None], [across[::-1], up]], format="csr"))
        blocks = map_chunks(self._own, spans(n, _ROWS_AT_ONCE), description="Solving")
        self.diagonal = np.concatenate(list(blocks))

    def rows(self, sources: Array) -> Array:
        last = 2 * len(self._places) - 1
        return self._passes.forward(self._places[sources], last - self._places)

    def _own(self, start: int, stop: int) -> Array:
        return self.rows(np.arange(start, stop)).diagonal(start).copy()


class EstimatedInverse(Inverse):
    """D^-1 + D^-1 A D^-1 + P L+ P', with P = D^-1 A and only the L+ estimated.

    The first two terms, the walks of no step and of one, hold most of a resistance. So this is
    several times nearer than the embedding alone.
    """

    def __init__(self, network: Network, dimensions: int, seed: int) -> None:
        parts, (step, self._near) = components(network), _short_walks(network)
        vectors = step @ commute_embedding(network, dimensions, seed)
        self.dimensions, self._far = dimensions, Product(vectors, vectors)
        self.diagonal = self._near.diagonal() + np.einsum("ij,ij->i", vectors, vectors)
        sums = csr_array((np.ones(len(parts)), (parts, np.arange(len(parts))))) @ vectors
        totals = self._near.sum(axis=1) + np.einsum("ij,ij->i", vectors, sums[parts])
        self.means = totals / np.bincount(parts)[parts]

    def rows(self, sources: Array) -> Array:
        rows, near = self._far.rows(sources), self._near[sources].tocoo()
        rows[near.coords] += near.data
        return rows

    def entries(self, sources: Array, targets: Array) -> Array:
        vectors = self._far.left
        far = np.einsum("ij,ij->i", vectors[sources], vectors[targets])
        return far + self._near[sources, targets]


class SolvedInverse:
    """True rows of the matrix that `EstimatedInverse` estimates, at the cost of a solve each."""

    def __init__(self, network: Network) -> None:
        self.step, self._near = _short_walks(network)
        self.least_diagonal: Array = self._near.diagonal()
        self._solver = LaplacianSolver(network, tol=_ROW_TOLERANCE)

    def rows(self, sources: Array) -> Array:
        far = self.step @ self._solver.in_lanes(self.step[sources].T.toarray())
        return np.ascontiguousarray(far.T + self._near[sources].toarray())


class TrueInverse(Inverse):
    """Solves for every node in turn, where sparse factors might not fit in memory."""

    def __init__(self, network: Network) -> None:
        self._solved, self._parts = SolvedInverse(network), components(network)
        chunks = spans(network.node_count, _COLUMNS_AT_ONCE)
        self.diagonal, sums = np.hstack(list(map_chunks(self._own, chunks, description="Solving")))
        self.means = sums / np.bincount(self._parts)[self._parts]

    def rows(self, sources: Array) -> Array:
        return self._solved.rows(sources)

    def _own(self, start: int, stop: int) -> Array:
        """The nodes' entries of the diagonal, over their sums within their components."""
        rows = self.rows(np.arange(start, stop))
        joined = self._parts[start:stop, None] == self._parts
        return np.stack([rows.diagonal(start), rows.sum(axis=1, where=joined)])


def _short_walks(network: Network) -> tuple[csr_array, csr_array]:
    """P, and D^-1 + D^-1 A D^-1."""
    laplacian = laplacian_of(network.undirected)
    degrees = laplacian.diagonal()
    over = diags_array(1 / np.where(degrees > 0, degrees, 1))
    step = csr_array(over @ (diags_array(degrees) - laplacian))
    near = csr_array(over + step @ over)
    near.sort_indices()
    return step, near


def _grounded(laplacian: csr_array, parts: Array) -> csr_array:
    """Grounding the strongest node of a component keeps the inverse's entries small."""
    degrees = laplacian.diagonal()
    order = np.argsort(-degrees, kind="stable")
    hubs = order[np.unique(parts[order], return_index=True)[1]]
    ground = np.zeros(len(parts))
    ground[hubs] = np.where(degrees[hubs] > 0, degrees[hubs], 1)
    return csr_array(laplacian + diags_array(ground))
