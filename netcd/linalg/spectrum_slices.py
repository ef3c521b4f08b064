"""The interior of a symmetric matrix's spectrum: slices by filtering, and whole eigenspaces."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.polynomial.chebyshev import chebinterpolate
from scipy.sparse import csr_array

from netcd.core.network import Array

WIDTH = 0.05
"""The standard deviation of a slice's Gaussian filter."""

_DEGREE = 48
_BLOCKS, _BLOCK_WIDTH = 4, 4
_REPEATED = 1e-9


def slice_weights(matrix: csr_array, centres: Array, seed: int) -> Array:
    """For each centre and row, the sum of squares of its entries in the eigenvectors nearby.

    That is the diagonal of f(M)^2 for a Gaussian f, estimated as the mean square of f(M) times
    noise. The eigenvalues must lie in [-1, 1]. All slices share the Chebyshev terms, and nothing
    is factorised, so repeated eigenvalues do no harm.

    Weisse et al., The kernel polynomial method (2006).
    """
    bells: list[Any] = [partial(gaussian, centre=centre) for centre in centres]
    filters = np.array([chebinterpolate(bell, _DEGREE) for bell in bells], np.float32)
    n, random = matrix.shape[0], np.random.default_rng(seed)
    doubled = (2 * matrix).astype(np.float32)
    terms = np.empty((_DEGREE + 1, n, _BLOCK_WIDTH), np.float32)
    weights = np.zeros((len(centres), n), np.float32)
    for _ in range(_BLOCKS):
        terms[0] = random.choice([-1, 1], (n, _BLOCK_WIDTH))
        terms[1] = doubled @ terms[0] / 2
        for degree in range(2, _DEGREE + 1):
            np.subtract(doubled @ terms[degree - 1], terms[degree - 2], out=terms[degree])
        filtered = np.tensordot(filters, terms, 1)
        weights += np.einsum("cnb,cnb->cn", filtered, filtered)
    return weights / (_BLOCKS * _BLOCK_WIDTH)


def gaussian(values: Array, centre: float) -> Array:
    """The filter of a slice."""
    return np.exp(-0.5 * ((values - centre) / WIDTH) ** 2)


def eigenspaces(dense: Array) -> Iterator[tuple[float, Array]]:
    """Each distinct eigenvalue, with an orthonormal basis in columns.

    The basis of a repeated eigenvalue is arbitrary. Its rows' lengths and `peaked_at` are not.
    """
    values, vectors = np.linalg.eigh(dense)
    starts = np.flatnonzero(np.diff(values, prepend=-np.inf) > _REPEATED)
    yield from zip(values[starts].tolist(), np.split(vectors, starts[1:], axis=1), strict=False)


def peaked_at(basis: Array, row: int) -> Array:
    """The unit vector of a space with the largest entry in this row."""
    return basis @ basis[row] / np.linalg.norm(basis[row])
