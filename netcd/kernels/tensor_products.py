"""A sparse three-way tensor times the factors of two of its modes.

The entries come grouped by the remaining mode: those of slice i lie from `indptr[i]` to
`indptr[i + 1]`, at places (j, k) in the other two. Both kernels add to rows `start:stop` of `out`.
"""

from numba import njit

from netcd.kernels.job import Array

Slices = tuple[Array, Array, Array, Array]


@njit(cache=True, nogil=True)
def matched_columns(slices: Slices, b: Array, c: Array, out: Array, start: int, stop: int) -> None:
    """out[i, r] += x[i, j, k] b[j, r] c[k, r]: the unfolding times the Khatri-Rao product."""
    indptr, js, ks, values = slices
    for i in range(start, stop):
        for entry in range(indptr[i], indptr[i + 1]):
            j, k, value = js[entry], ks[entry], values[entry]
            for r in range(b.shape[1]):
                out[i, r] += value * b[j, r] * c[k, r]


@njit(cache=True, nogil=True)
def all_columns(slices: Slices, b: Array, c: Array, out: Array, start: int, stop: int) -> None:
    """out[i, q, r] += x[i, j, k] b[j, q] c[k, r]: the unfolding times the Kronecker product."""
    indptr, js, ks, values = slices
    for i in range(start, stop):
        for entry in range(indptr[i], indptr[i + 1]):
            j, k = js[entry], ks[entry]
            for q in range(b.shape[1]):
                scaled = values[entry] * b[j, q]
                for r in range(c.shape[1]):
                    out[i, q, r] += scaled * c[k, r]
