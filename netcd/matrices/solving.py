"""The Laplacian's pseudoinverse L+ as an operator, in memory linear in the edges."""

import numpy as np
from scipy.sparse import csr_array

from netcd.core.network import Array, Network
from netcd.errors import UndefinedError, UsageError
from netcd.executor import map_chunks, spans
from netcd.kernels.csr import arcs_of
from netcd.matrices._laplacian import laplacian_of

_COLUMNS_AT_ONCE = 8


def components(network: Network) -> Array:
    """Each node's component, with direction ignored."""
    from scipy.sparse.csgraph import connected_components

    return connected_components(network.undirected.adjacency, directed=False)[1]


class LaplacianSolver:
    """`solver @ b` is L+ b, for a vector or the columns of a matrix. Direction is ignored.

    Conjugate gradients, preconditioned by the degrees, run until each residual is `tol` times the
    length of its right-hand side. No sum goes through BLAS, so threads change nothing.
    `scipy.sparse.linalg.aslinearoperator` accepts a solver.
    """

    dtype = np.dtype(np.float64)

    def __init__(self, network: Network, *, tol: float = 1e-10) -> None:
        network.require_no_negative_weights("The Laplacian's pseudoinverse")
        n = network.node_count
        self.shape, self._tol = (n, n), tol
        self._laplacian = laplacian_of(network.undirected)
        self._inverse_degrees = _ratio(np.ones(n), self._laplacian.diagonal())[:, None]
        self._parts = components(network)
        shares = 1 / np.bincount(self._parts)[self._parts]
        self._averaging = csr_array((shares, (self._parts, np.arange(n))))

    def __matmul__(self, vectors: Array) -> Array:
        vectors = np.asarray(vectors, np.float64)
        if vectors.shape[:1] != self.shape[:1] or not np.isfinite(vectors).all():
            raise UsageError(f"L+ applies to columns of {self.shape[0]:,} finite numbers.")
        columns = vectors.reshape(len(vectors), -1)
        chunks = [(columns[:, a:b],) for a, b in spans(columns.shape[1], _COLUMNS_AT_ONCE)]
        return np.hstack([columns[:, :0], *map_chunks(self._solve, chunks)]).reshape(vectors.shape)

    matvec = rmatvec = __matmul__

    def in_lanes(self, columns: Array) -> Array:
        """L+ times the columns, on one thread, in the time of a few for every 32."""
        from netcd.kernels.algebra.block_gradients import solve
        from netcd.kernels.simd import LANES, zero_rows

        n, solution = self.shape[0], np.empty(columns.shape)
        matrix = *arcs_of(self._laplacian), self._laplacian.data
        for start, stop in spans(columns.shape[1], LANES):
            room = tuple(zero_rows(n, LANES, np.float64) for _ in range(4))
            centred = self._centred(columns[:, start:stop])
            # What rounding leaves of a constant column has no solution.
            real = _dots(centred, centred) > self._tol**2 * _dots(*[columns[:, start:stop]] * 2)
            room[0][:, : stop - start] = centred * real
            if not solve(matrix, self._inverse_degrees[:, 0], self._tol, 10 * n + 100, room):
                raise _unsolved()
            solution[:, start:stop] = room[1][:, : stop - start]
        return self._centred(solution)

    def _centred(self, columns: Array) -> Array:
        """Without the part that is constant on a component, which L sends to 0."""
        return columns - (self._averaging @ columns)[self._parts]

    def _solve(self, columns: Array) -> Array:
        residual = self._centred(columns)
        goal = self._tol**2 * _dots(columns, columns)
        solution, direction = np.zeros_like(residual), self._inverse_degrees * residual
        energy = _dots(residual, direction)
        for _ in range(10 * self.shape[0] + 100):
            unsolved = _dots(residual, residual) > goal
            if not unsolved.any():
                return self._centred(solution)
            image = self._laplacian @ direction
            step = _ratio(energy, _dots(direction, image)) * unsolved
            solution += step * direction
            residual -= step * image
            scaled = self._inverse_degrees * residual
            energy, before = _dots(residual, scaled), energy
            direction *= _ratio(energy, before) * unsolved
            direction += scaled
        raise _unsolved()


def _unsolved() -> UndefinedError:
    return UndefinedError(
        "Solving with the Laplacian did not converge.",
        "Raise the tolerance, or use weights that differ less in size.",
    )


def _dots(left: Array, right: Array) -> Array:
    return np.einsum("ij,ij->j", left, right)


def _ratio(above: Array, below: Array) -> Array:
    return np.divide(above, below, out=np.zeros(len(above)), where=below > 0)
