"""The largest eigenvalue of one strong component, and its eigenvector, which is positive.

Krylov methods find the eigenvalue that lies furthest right, so bipartite and periodic networks
need no care. They converge slowly on networks of low bandwidth, which factorise cheaply.
"""

import math
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
from scipy.linalg import eigh_tridiagonal, schur
from scipy.sparse import coo_array

from netcd.core.network import Array
from netcd.kernels.algebra.band_elimination import solve_in_band
from netcd.kernels.algebra.gauss_seidel import add_multiple, dot, multiply
from netcd.kernels.csr import Rows
from netcd.linalg.gauss_seidel import matrix_of

_PATIENCE = 300
"""Krylov steps before elimination is considered."""
_BASIS = 32
"""The most Krylov vectors that are held at once."""
_NARROW, _AFFORDABLE = 16, 3e8
"""Elimination needs a band this narrow, or no more than this many operations."""
_ROUNDING = 1e-15


class Eigenpair(NamedTuple):
    value: float
    vector: Array
    """Non-negative, of length 1."""
    residual: float
    """The length of M x / value - x."""
    steps: int


def perron(rows: Rows, tol: float, max_steps: int, *, symmetric: bool) -> Eigenpair:
    krylov = _lanczos if symmetric else _arnoldi
    tol = max(tol, 4 * _ROUNDING)
    uniform = _unit(np.ones(len(rows[0]) - 1))
    pair = measured(rows, *krylov(rows, uniform, tol / 2, min(max_steps, _PATIENCE)))
    converged, left = pair.residual <= tol, max_steps - pair.steps
    if not left or (converged and (symmetric or not _doubtful(rows, pair))):
        return pair
    if band := _Band.of(rows):
        vector, steps = band.noda(tol / 2, left)
    elif converged:
        return pair
    else:
        vector, steps = krylov(rows, pair.vector, tol / 2, left)
    second = measured(rows, vector, steps)
    better = second if second.residual <= max(tol, pair.residual) else pair
    return better._replace(steps=pair.steps + steps)


def _doubtful(rows: Rows, pair: Eigenpair) -> bool:
    """Whether a small residual may hide a wrong eigenvalue, as on a long chain with a drift.

    It cannot if the equation holds at each node, however small its score (Collatz and Wielandt).
    """
    thin = np.diff(rows[0]).max() <= _NARROW or pair.steps > 2 * _BASIS
    return thin and not np.allclose(_times(rows, pair.vector), pair.value * pair.vector, 1e-7, 0)


def measured(rows: Rows, vector: Array, steps: int) -> Eigenpair:
    """An approximate eigenvector, of either sign, with its Rayleigh quotient and true residual."""
    vector = _unit(np.abs(vector))
    image = _times(rows, vector)
    value = dot(vector, image)
    add_multiple(image, -value, vector)
    return Eigenpair(value, vector, _length(image) / value if value else math.inf, steps)


def _lanczos(rows: Rows, start: Array, tol: float, max_steps: int) -> tuple[Array, int]:
    """Never restarted: the vectors that there is no room for are made a second time."""
    basis, alphas, betas, next_check = [], [], [], 8
    for steps, (vector, alpha, beta) in enumerate(_recurrence(rows, start, start, 0.0), start=1):
        alphas.append(alpha)
        betas.append(beta)
        if steps <= _BASIS:
            basis.append(vector)
        if steps in (next_check, max_steps) or beta <= tol * alphas[0]:
            top = steps - 1, steps - 1
            (value,), mix = eigh_tridiagonal(alphas, betas[:-1], select="i", select_range=top)
            if beta * abs(mix[-1, 0]) <= tol * value or steps == max_steps:
                break
            next_check = steps + max(2, steps // 10)

    ritz = _combination(basis, mix[: len(basis), 0])
    if steps > _BASIS:
        again = islice(_recurrence(rows, basis[-1], basis[-2], betas[_BASIS - 2]), 1, None)
        for factor, (vector, _, _) in zip(mix[_BASIS:, 0], again, strict=False):
            add_multiple(ritz, factor, vector)
    return ritz, steps


def _recurrence(
    rows: Rows, vector: Array, previous: Array, beta: float
) -> Iterator[tuple[Array, float, float]]:
    """Each Lanczos vector q, with the alpha and beta of M q = (...) + alpha q + beta q_next."""
    while True:
        image = _times(rows, vector)
        add_multiple(image, -beta, previous)
        alpha = dot(vector, image)
        add_multiple(image, -alpha, vector)
        beta = _length(image)
        yield vector, alpha, beta
        image *= 1 / beta
        previous, vector = vector, image


def _arnoldi(rows: Rows, start: Array, tol: float, max_steps: int) -> tuple[Array, int]:
    """Restarted from the rightmost Schur vectors (Stewart, "A Krylov-Schur algorithm", 2002)."""
    basis, projected = [start], np.zeros((_BASIS + 1, _BASIS))
    for steps in range(1, max_steps + 1):
        size = len(basis)
        image = _times(rows, basis[-1])
        beta = whole = _length(image)
        for _ in range(2):  # Reorthogonalise, to undo cancellation.
            for i, vector in enumerate(basis):
                overlap = dot(vector, image)
                add_multiple(image, -overlap, vector)
                projected[i, size - 1] += overlap
            if (beta := _length(image)) > whole / 4:
                break
        projected[size, size - 1] = beta

        last = steps == max_steps or beta <= _ROUNDING * whole
        if size % 4 == 0 or last:
            values, vectors = np.linalg.eig(projected[:size, :size])
            top = values.real.argmax()
            mix = vectors[:, top]
            if last or beta * abs(mix[-1]) <= tol * values[top].real:
                break
        if size == _BASIS:
            basis, projected = _restarted(basis, projected)
        basis.append(image / beta)
    return _combination(basis, mix.real), steps


def _restarted(basis: list[Array], projected: Array) -> tuple[list[Array], Array]:
    # The cut falls in a wide gap, so that rounding cannot move an eigenvalue across it.
    reals = np.sort(np.linalg.eigvals(projected[:-1]).real)[_BASIS // 2 : -_BASIS // 8]
    gap = np.diff(reals).argmax()
    cut = reals[gap : gap + 2].mean()
    form, vectors, kept = schur(projected[:-1], sort=lambda real, imaginary: real > cut)
    smaller = np.zeros_like(projected)
    smaller[:kept, :kept] = form[:kept, :kept]
    smaller[kept, :kept] = projected[-1, -1] * vectors[-1, :kept]
    return [_combination(basis, mix) for mix in vectors.T[:kept]], smaller


class _Band(NamedTuple):
    """A matrix renumbered so that its entries lie near the diagonal."""

    entries: coo_array
    place: Array
    width: int

    @classmethod
    def of(cls, rows: Rows) -> "_Band | None":
        """None if elimination would cost too much."""
        from scipy.sparse.csgraph import reverse_cuthill_mckee

        matrix = matrix_of(rows)
        order = reverse_cuthill_mckee(matrix)
        entries = matrix[order][:, order].tocoo()
        width = int(np.abs(entries.row - entries.col).max())
        cheap = width <= _NARROW or len(order) * width**2 <= _AFFORDABLE
        return cls(entries, np.argsort(order), width) if cheap else None

    def noda(self, tol: float, max_steps: int) -> tuple[Array, int]:
        """Inverse iteration, shifted by a bound that falls to the eigenvalue (Noda, 1971)."""
        (row, column), weights, width = self.entries.coords, self.entries.data, self.width
        n = len(self.place)
        # Each iterate is divided into the weights and kept as logarithms, so that none underflows.
        x, logs, steps, moved = np.ones(n), np.zeros(n), 0, math.inf
        while moved > tol and steps < max_steps:
            bound = np.bincount(row, weights).max()
            band = np.zeros((n, 2 * width + 1))
            band[row, width + column - row] = -weights
            band[:, width] += bound * (1 + 100 * _ROUNDING)
            growth = np.ones(n)
            solve_in_band(band, growth)
            if not 0 < growth.min() <= growth.max() < math.inf:
                break
            weights = weights * (growth[column] / growth[row])
            logs += np.log(growth / growth[logs.argmax()])
            previous, x = x, np.exp(logs - logs.max())
            steps, moved = steps + 1, np.abs(x - previous).max()
        return x[self.place], steps


def _times(rows: Rows, vector: Array) -> Array:
    product = np.empty_like(vector)
    multiply(rows, vector, product)
    return product


def _combination(basis: list[Array], factors: Array) -> Array:
    total = np.zeros_like(basis[0])
    for vector, factor in zip(basis, factors, strict=True):
        add_multiple(total, factor, vector)
    return total


def _length(vector: Array) -> float:
    return math.sqrt(dot(vector, vector))


def _unit(vector: Array) -> Array:
    return vector / _length(vector)
