"""The networks that nested Leiden works on: communities cut loose from each other."""

import numpy as np
from numba import uint64

from netcd.kernels.communities.leiden_aggregation import weight
from netcd.kernels.compiling import kernel
from netcd.kernels.csr import Array, Rows

_kernel = kernel(_nrt=False, error_model="numpy")
_ONE = np.uint64(1)


def induced(rows: Rows, nodes: Array, groups: Array, places: Array) -> tuple[Rows, Array]:
    """The arcs from `nodes` that stay within a group, and their total weight at each node.

    `groups` and `places`, the new numbers, are given for all nodes.
    """
    indptr, _, weights = rows
    room = int((indptr[1:][nodes] - indptr[nodes]).sum()) + 1
    starts, targets = np.zeros(len(nodes) + 1, np.uint32), np.empty(room, np.uint32)
    kept, degrees = np.empty(room * bool(len(weights))), np.empty(len(nodes))
    _induce(rows, nodes, groups, places, (starts, targets, kept), degrees)
    return (starts, targets[: starts[-1]], kept[: starts[-1]]), degrees


@_kernel
def _induce(
    rows: Rows, nodes: Array, groups: Array, places: Array, inside: Rows, degrees: Array
) -> None:
    indptr, indices, weights = rows
    starts, targets, kept = inside
    end = uint64(0)
    for at in range(len(nodes)):
        v, degree = nodes[at], 0.0
        for arc in range(uint64(indptr[v]), uint64(indptr[v + _ONE])):
            # Always written and kept only within a group, which spares a branch.
            targets[end] = places[indices[arc]]
            if len(weights):
                kept[end] = weights[arc]
            within = groups[indices[arc]] == groups[v]
            degree += weight(weights, arc) * within
            end += uint64(within)
        starts[at + 1], degrees[at] = end, degree
