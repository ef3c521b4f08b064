"""Eigenpairs at either end of the spectrum of a sparse symmetric matrix.

Lanczos iteration sees one direction of a repeated eigenvalue, so every answer is followed by a
search of what is left for copies that it missed. Walk matrices are not symmetric: their
eigenvectors are those of the normalized matrices, divided by the roots of the degrees.
"""

from collections.abc import Callable
from typing import Literal, NamedTuple

import numpy as np
from scipy.sparse import csr_array, eye_array

from netcd.core.memory import check_memory
from netcd.core.network import Array
from netcd.errors import UndefinedError
from netcd.linalg.blas import one_blas_thread
from netcd.linalg.subspace_iteration import filtered_vectors
from netcd.mentions import arg
from netcd.results import Convergence

Operator = Callable[[Array], Array]

_DENSE_UP_TO = 300
_FILTERED_FROM_COUNT, _FILTERED_FROM_CELLS = 10, 2**18
"""For less, Lanczos iteration is done before a compiled kernel has loaded."""
_LOOSE_TOLERANCE = 1e-5
_MOST_FILL = 40
_SHIFT = 1e-9


class Eigenpairs(NamedTuple):
    values: Array
    """From the chosen end inwards."""
    vectors: Array
    """Orthonormal columns, each with its largest entry positive."""
    convergence: Convergence
    """The number of products with a vector, and the longest M v - value v."""


def eigenpairs(
    matrix: csr_array,
    count: int,
    end: Literal["smallest", "largest"],
    *,
    semidefinite: bool = False,
    tol: float = 1e-9,
    max_iterations: int = 1000,
) -> Eigenpairs:
    """`count` eigenpairs, or all if there are fewer. `max_iterations` counts restarts.

    Say that a Laplacian is `semidefinite`: on chains and meshes, its smallest eigenvalues lie too
    close together to be told apart without inverting it.
    """
    n = matrix.shape[0]
    count, sign = min(count, n), 1 if end == "largest" else -1
    check_memory("The eigenvectors", n * count, 80, "Ask for fewer.")
    with one_blas_thread():
        if n <= max(_DENSE_UP_TO, 4 * count):
            vectors, products = np.linalg.eigh(-sign * matrix.toarray())[1][:, :count], 0
        else:
            invertible = semidefinite and sign < 0
            vectors, products = _leading(sign * matrix, count, invertible, tol, max_iterations)
    images = matrix @ vectors
    values = np.einsum("ij,ij->j", vectors, images)
    residual = float(np.linalg.norm(images - vectors * values, axis=0).max())
    order = np.argsort(-sign * values, kind="stable")
    ended = Convergence(True, products, residual)
    return Eigenpairs(values[order], (vectors * peak_signs(vectors) + 0.0)[:, order], ended)


def peak_signs(vectors: Array) -> Array:
    """Those that make each column's largest entry positive; of near equals, the first."""
    sizes = np.abs(vectors)
    deciding = (sizes >= sizes.max(axis=0) * (1 - 1e-6)).argmax(axis=0)
    return np.where(vectors[deciding, np.arange(len(deciding))] < 0, -1.0, 1.0)


def _leading(
    matrix: csr_array, count: int, invertible: bool, tol: float, max_iterations: int
) -> tuple[Array, int]:
    """The eigenvectors of the largest eigenvalues, and the number of products taken.

    The solvers get an operator with the same eigenvectors and positive eigenvalues.
    """
    from scipy.sparse.linalg import splu

    n, bound = matrix.shape[0], abs(matrix).sum(axis=1).max() or 1.0
    identity, products = eye_array(n, format="csr"), 0
    if invertible and _is_narrow(matrix):
        shifted = (_SHIFT * identity - matrix / bound).tocsc()
        options = {"SymmetricMode": True}
        operator = splu(shifted, "MMD_AT_PLUS_A", diag_pivot_thresh=0, options=options).solve
    else:
        positive = csr_array(1.01 * identity + matrix * (1 / bound))
        operator = positive.dot
        if count >= _FILTERED_FROM_COUNT and n * count >= _FILTERED_FROM_CELLS:
            vectors, products = filtered_vectors(positive, count, tol, max_iterations)
            if vectors is not None:
                return vectors, products
    search = EigenSearch(operator, n, max_iterations)
    return search.leading(count, tol), products + search.products


def _is_narrow(matrix: csr_array) -> bool:
    """Whether some order of rows keeps the entries near the diagonal, and so the factors sparse."""
    from scipy.sparse.csgraph import reverse_cuthill_mckee

    places = np.argsort(reverse_cuthill_mckee(matrix, symmetric_mode=True))
    rows, columns = matrix.tocoo().coords
    first = places.copy()
    np.minimum.at(first, rows, places[columns])
    return bool((places - first).sum() <= _MOST_FILL * matrix.nnz)


class EigenSearch:
    """Runs of ARPACK on a positive operator, each orthogonal to the vectors found so far."""

    def __init__(self, operator: Operator, size: int, max_iterations: int) -> None:
        self._operator, self._size, self._max_iterations = operator, size, max_iterations
        self._random = np.random.default_rng(0)
        self.products = 0

    def leading(self, count: int, tol: float) -> Array:
        values, vectors = self._deflated(np.empty((self._size, 0)), count, tol)
        while self._deflated(vectors, 1, _LOOSE_TOLERANCE)[0][0] > values.min() * (1 + 10 * tol):
            more_values, more_vectors = self._deflated(vectors, count, tol)
            if more_values.max() <= values.min() * (1 + 10 * tol):
                break
            values, vectors = np.r_[values, more_values], np.hstack([vectors, more_vectors])
            best = np.argsort(-values, kind="stable")[:count]
            values, vectors = values[best], vectors[:, best]
        return vectors

    def _deflated(self, found: Array, count: int, tol: float) -> tuple[Array, Array]:
        from scipy.sparse.linalg import ArpackError, LinearOperator, eigsh

        def apart(vector: Array) -> Array:
            return vector - found @ (vector @ found) if found.size else vector

        def product(vector: Array) -> Array:
            self.products += 1
            return apart(self._operator(apart(vector)))

        try:
            return eigsh(
                LinearOperator((self._size, self._size), product, dtype=np.float64),
                count,
                which="LA",
                v0=apart(self._random.standard_normal(self._size)),
                ncv=2 * count + 20,
                tol=tol,
                maxiter=self._max_iterations,
                rng=self._random,
            )
        except ArpackError as error:
            raise UndefinedError(
                f"The eigenvectors did not converge in {self._max_iterations:,} iterations.",
                f"Raise {arg('max_iterations')}.",
            ) from error
