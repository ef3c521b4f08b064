"""Chebyshev-filtered subspace iteration, for many eigenvectors of a large sparse matrix.

There Lanczos iteration spends most of its time keeping its basis orthogonal. This takes dozens of
products between two orthogonalisations, on all threads, and finds repeated eigenvalues as it does
others. Zhou, Saad, Tiago and Chelikowsky (2006).
"""

from math import acosh, ceil

import numpy as np
from scipy.sparse import csr_array

from netcd.core.memory import check_memory
from netcd.core.network import Array
from netcd.executor import map_chunks, spans, tracking
from netcd.kernels.csr import arcs_of

_MOST_GAIN = acosh(1e6)
"""A direction that outgrew the others by more would take their digits."""
_MOST_DEGREE = 400
_HOPELESS_DEGREE = 20_000
_FIRST_ROUNDS = 5
_MOST_ROUNDS = 60
_LOOSE_TOLERANCE = 3e-3
_ROWS = 4096


def filtered_vectors(
    matrix: csr_array, count: int, tol: float, max_iterations: int
) -> tuple[Array | None, int]:
    """The leading eigenvectors of a positive matrix of norm about 1, and the products taken.

    None if the eigenvalues that follow lie too close to the last for a filter to part them.
    """
    from netcd.kernels.simd import LANES

    size, width = matrix.shape[0], LANES * ceil((1.5 * count + 8) / LANES)
    check_memory("The eigenvectors", size * width, 48, "Ask for fewer.")
    random = np.random.default_rng(0)
    low, high = _ends(matrix, random)
    block, products = random.random((size, width)) - 0.5, 0
    with tracking("Finding eigenvectors") as advance:
        for done in range(min(max_iterations, _MOST_ROUNDS)):
            try:
                values, block, residuals = _rayleigh_ritz(matrix, block)
            except np.linalg.LinAlgError:
                break
            products += width
            excess = residuals[:count] / (tol * values[:count])
            if excess.max() <= 1:
                wanted = np.ascontiguousarray(block[:, :count])
                return wanted @ np.linalg.inv(np.linalg.cholesky(wanted.T @ wanted)).T, products
            if values[-1] <= low:
                break
            settled = int((excess > 1).argmax())
            sieve = _Filter(matrix, low, values[-1], high, block[:, :settled].copy())
            needed = acosh(2 * excess.max()) / sieve.rate(values[count - 1])
            if needed > _HOPELESS_DEGREE and done >= _FIRST_ROUNDS:
                break
            top = values[settled] + residuals[settled] if settled else high
            degree = ceil(min(needed, _MOST_GAIN / sieve.rate(top), _MOST_DEGREE))
            list(map_chunks(sieve.apply, spans(width, LANES), block, degree))
            block[:, :settled] = sieve.settled
            products += width * degree
            advance(1)
    return None, products


def _ends(matrix: csr_array, random: np.random.Generator) -> tuple[float, float]:
    """A little beyond the least and the greatest eigenvalue."""
    from scipy.sparse.linalg import eigsh

    start = random.standard_normal(matrix.shape[0])
    low, high = eigsh(
        matrix, 2, which="BE", v0=start, tol=_LOOSE_TOLERANCE, return_eigenvectors=False, rng=random
    )
    return min(low, high) - _LOOSE_TOLERANCE, max(low, high) + _LOOSE_TOLERANCE


def _rayleigh_ritz(matrix: csr_array, block: Array) -> tuple[Array, Array, Array]:
    """The best eigenpairs within the block's span, largest first, and their residuals."""
    from scipy.linalg import eigh

    images, chunks = np.empty_like(block), spans(len(block), _ROWS)

    def project(start: int, stop: int) -> Array:
        rows = block[start:stop]
        images[start:stop] = matrix[start:stop] @ block
        return np.stack([rows.T @ images[start:stop], rows.T @ rows])

    def rotate(start: int, stop: int) -> Array:
        block[start:stop] = rows = block[start:stop] @ turn
        errors = images[start:stop] @ turn - rows * values
        return np.einsum("ij,ij->j", errors, errors)

    values, turn = eigh(*np.sum(list(map_chunks(project, chunks)), axis=0))
    values, turn = values[::-1], np.ascontiguousarray(turn[:, ::-1])
    return values, block, np.sqrt(sum(map_chunks(rotate, chunks)))


class _Filter:
    """Polynomials that stay within 1 from `low` to `cut`, and rise as fast as any can beyond."""

    def __init__(
        self, matrix: csr_array, low: float, cut: float, high: float, settled: Array
    ) -> None:
        self._rows, self.settled = (*arcs_of(matrix), matrix.data), settled
        self._centre, self._radius = (cut + low) / 2, (cut - low) / 2
        self._stride = ceil(_MOST_GAIN / self.rate(high))

    def rate(self, value: float) -> float:
        """The logarithm of what each degree multiplies this eigenvalue's direction by."""
        return acosh(max((value - self._centre) / self._radius, 1 + 1e-15))

    def apply(self, block: Array, degree: int, start: int, stop: int) -> None:
        """In place, on some columns. The settled directions are taken out before they grow back."""
        from netcd.kernels.algebra.chebyshev import recur
        from netcd.kernels.simd import zero_rows

        newer, older = (zero_rows(len(block), stop - start, np.float64) for _ in range(2))
        newer[:] = block[:, start:stop]
        for step in range(1, degree + 1):
            recur(self._rows, min(step, 2) / self._radius, self._centre, newer, older)
            newer, older = older, newer
            if self.settled.size and step % self._stride == 0:
                for columns in (newer, older):
                    shares = self.settled.T @ columns
                    for first, last in spans(len(block), _ROWS):
                        columns[first:last] -= np.dot(self.settled[first:last], shares)
        block[:, start:stop] = newer
