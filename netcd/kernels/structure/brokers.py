"""What triangles add to constraint and take from brokerage.

Both kernels take each edge once, as `triangles.upward` gives them, and the triangles found from
the nodes `first`, `first + stride` and so on. The work is at most edges^1.5, whatever the hubs.
"""

import numpy as np

from netcd.kernels.compiling import kernel
from netcd.kernels.csr import Array


@kernel()
def indirect_ties(
    indptr: Array, indices: Array, weights: Array, through: Array, first: int, stride: int
) -> Array:
    """For each edge ij, the sum of w_iq w_qj through_q over the common neighbours q."""
    n = len(indptr) - 1
    totals, arc_to = np.zeros(len(indices)), np.full(n, -1)
    for v in range(first, n, stride):
        start, stop = np.int64(indptr[v]), np.int64(indptr[v + 1])
        for arc in range(start, stop):
            arc_to[indices[arc]] = arc
        for vu in range(start, stop):
            u = indices[vu]
            for uw in range(indptr[u], indptr[u + 1]):
                w = indices[uw]
                vw = arc_to[w]
                if vw >= start:
                    totals[vu] += weights[vw] * weights[uw] * through[w]
                    totals[vw] += weights[vu] * weights[uw] * through[u]
                    totals[uw] += weights[vu] * weights[vw] * through[v]
    return totals


@kernel()
def closed_paths(
    indptr: Array, indices: Array, up: Array, down: Array, groups: Array, first: int, stride: int
) -> Array:
    """For each node b and role, the paths a -> b -> c that an edge a -> c cuts short.

    `up` marks the edges that run from their row's node, and `down` those that run to it.
    """
    n = len(indptr) - 1
    counts, arc_to = np.zeros((n, 5), np.int64), np.full(n, -1)
    for v in range(first, n, stride):
        start, stop = np.int64(indptr[v]), np.int64(indptr[v + 1])
        for arc in range(start, stop):
            arc_to[indices[arc]] = arc
        for vu in range(start, stop):
            u = indices[vu]
            for uw in range(indptr[u], indptr[u + 1]):
                w = indices[uw]
                vw = arc_to[w]
                if vw >= start:
                    of_v, of_u, of_w = groups[v], groups[u], groups[w]
                    counts[v, _role(of_u, of_v, of_w)] += down[vu] & up[vw] & up[uw]
                    counts[v, _role(of_w, of_v, of_u)] += down[vw] & up[vu] & down[uw]
                    counts[u, _role(of_v, of_u, of_w)] += up[vu] & up[uw] & up[vw]
                    counts[u, _role(of_w, of_u, of_v)] += down[uw] & down[vu] & down[vw]
                    counts[w, _role(of_v, of_w, of_u)] += up[vw] & down[uw] & up[vu]
                    counts[w, _role(of_u, of_w, of_v)] += up[uw] & down[vw] & down[vu]
    return counts


@kernel()
def _role(source: int, broker: int, target: int) -> int:
    """Coordinator, gatekeeper, representative, consultant or liaison, from 0."""
    if broker == target:
        return 0 if source == broker else 1
    if source == broker:
        return 2
    return 3 if source == target else 4
