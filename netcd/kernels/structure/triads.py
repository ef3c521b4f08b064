"""Directed triangles by type, found as in `triangles`."""

import numpy as np

from netcd.kernels.compiling import kernel
from netcd.kernels.csr import Array


@kernel()
def count_closed_triads(indptr: Array, indices: Array, dyads: Array) -> Array:
    """The triangles v, u, w at 16 vu + 4 uw + vw. A dyad is 1 forth, 2 back or 3 mutual."""
    n = len(indptr) - 1
    counts, dyad_to = np.zeros(64, np.int64), np.zeros(n, np.uint8)
    for v in range(n):
        for vu in range(indptr[v], indptr[v + 1]):
            dyad_to[indices[vu]] = dyads[vu]
        for vu in range(indptr[v], indptr[v + 1]):
            u = indices[vu]
            for uw in range(indptr[u], indptr[u + 1]):
                vw = dyad_to[indices[uw]]
                if vw > 0:
                    counts[16 * dyads[vu] + 4 * dyads[uw] + vw] += 1
        for vu in range(indptr[v], indptr[v + 1]):
            dyad_to[indices[vu]] = 0
    return counts
