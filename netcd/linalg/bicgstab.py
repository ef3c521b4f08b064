"""BiCGSTAB, for systems so small that loading a compiled kernel would take longer than solving.

SciPy's own is slow to import, and sums through BLAS, whose rounding changes with its threads.
Van der Vorst, "Bi-CGSTAB: a fast and smoothly converging variant of Bi-CG" (1992).
"""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from netcd.core.network import Array
from netcd.executor.repetition import is_repeated
from netcd.kernels.csr import rows_of
from netcd.results import Convergence


@np.errstate(all="ignore")
def bicgstab(
    product: Callable[[Array], Array], source: Array, tol: float, max_steps: int
) -> tuple[Array, Convergence]:
    """x with product(x) = source. It can break down, and has then not converged.

    The residual is a share of x, in the 1-norm, and is measured anew at the end.
    """
    x, residual, direction = np.zeros(len(source)), source.copy(), source.copy()
    shadow = _shadow(len(source))
    overlap, steps, share = _dot(shadow, residual), 0, np.inf
    while share > tol and steps < max_steps:
        steps += 1
        image = product(direction)
        alpha = overlap / _dot(shadow, image)
        x += alpha * direction
        residual -= alpha * image
        smoothed = product(residual)
        omega = _dot(smoothed, residual) / (_dot(smoothed, smoothed) or 1)
        x += omega * residual
        residual -= omega * smoothed
        previous, overlap = overlap, _dot(shadow, residual)
        direction -= omega * image
        direction *= overlap / previous * alpha / omega
        direction += residual
        share = np.abs(residual).sum() / abs(x.sum())
    return x, _ending(source - product(x), x, tol, steps)


@np.errstate(all="ignore")
def solve_walk(
    inward: csr_array, shares: Array, source: Array, tol: float, max_steps: int
) -> tuple[Array, Convergence]:
    """y with y - inward (shares * y) = source. One of many such calls takes its steps compiled."""

    def product(y: Array) -> Array:
        image: Array = y - inward @ (shares * y)
        return image

    if not is_repeated():
        return bicgstab(product, source, tol, max_steps)
    from netcd.kernels.algebra.bicgstab import iterate

    vectors = np.zeros((7, len(source)))
    vectors[1:3], vectors[3] = source, _shadow(len(source))
    steps = iterate(rows_of(inward), shares, vectors, tol, max_steps)
    return vectors[0], _ending(source - product(vectors[0]), vectors[0], tol, steps)


def _shadow(size: int) -> Array:
    """The usual choice, the source, may be a left eigenvector, which ends the method at once."""
    return np.arange(1, size + 1) * 40503 % 65537 / 65537


def _ending(residual: Array, x: Array, tol: float, steps: int) -> Convergence:
    share = float(np.abs(residual).sum() / abs(x.sum()))
    return Convergence(share <= tol, steps, share)


def _dot(x: Array, y: Array) -> np.float64:
    total: np.float64 = np.einsum("i,i", x, y)
    return total
