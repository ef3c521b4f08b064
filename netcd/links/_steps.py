"""The steps that a short path may take, as matrices and as the kernels read them."""

import numpy as np
from scipy.sparse import csr_array

from netcd.core.network import Array, Network
from netcd.core.tables import LABEL
from netcd.kernels.csr import Rows, rows_of
from netcd.matrices._adjacency import without_loops


def sides_of(network: Network) -> Array:
    """The number of each node's label, which never falls from one node to the next."""
    labels = network.nodes[LABEL]
    if labels[0] == labels[-1]:
        return np.zeros(len(labels), np.uint32)
    return labels.rle_id().to_numpy().astype(np.uint32)


def steps_of(network: Network) -> tuple[csr_array, csr_array]:
    """Strengths without loops, by source and by target.

    An edge between two labels can be taken both ways: its direction only says which end is which.
    """
    forward = network.adjacency
    if network.directed and (sides := sides_of(network)).any():
        both = network.undirected.adjacency
        forward = only(forward, ~_across(forward, sides)) + only(both, _across(both, sides))
    if (network.sources == network.targets).any():
        forward = without_loops(forward)
    return forward, forward.T.tocsr() if network.directed else forward


def packed(matrix: csr_array) -> Rows:
    matrix.sort_indices()
    return rows_of(matrix)


def _across(matrix: csr_array, groups: Array) -> Array:
    return np.repeat(groups, np.diff(matrix.indptr)) != groups[matrix.indices]


def only(matrix: csr_array, kept: Array) -> csr_array:
    starts = matrix.indptr - np.searchsorted(np.flatnonzero(~kept), matrix.indptr).astype(np.int32)
    return csr_array((matrix.data[kept], matrix.indices[kept], starts), shape=matrix.shape)
