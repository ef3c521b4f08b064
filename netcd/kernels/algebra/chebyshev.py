"""The Chebyshev recurrence of a sparse matrix, on 32 columns at once."""

from netcd.kernels.compiling import kernel
from netcd.kernels.csr import Array
from netcd.kernels.simd import load, spread, store


@kernel(_nrt=False)
def recur(
    matrix: tuple[Array, Array, Array], scale: float, centre: float, newer: Array, older: Array
) -> None:
    """older = scale (M - centre I) newer - older."""
    indptr, indices, weights = matrix
    for v in range(len(newer)):
        sums = spread(0.0)
        for arc in range(indptr[v], indptr[v + 1]):
            sums = sums + load(newer, indices[arc]) * weights[arc]
        store(older, v, (sums - load(newer, v) * centre) * scale - load(older, v))
