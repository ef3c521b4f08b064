"""The two sides of a two-mode network, such as viewers and films."""

import numpy as np
from scipy.sparse import block_array, csr_array

from netcd.core.network import Array, Network
from netcd.core.tables import LABEL


def starting_side(network: Network) -> Array | None:
    """A mask of the side that most edges start from, if every edge joins the labels of two sides.

    A side may have several labels: films lie opposite viewers, genres and studios alike.
    """
    labels = network.nodes[LABEL]
    if not network.edge_count or labels[0] == labels[-1]:  # nodes are sorted by label
        return None
    count, kind = len(network.labels), labels.rle_id().to_numpy()
    ends = kind[network.sources], kind[network.targets]
    if (ends[0] == ends[1]).any():
        return None
    from scipy.sparse.csgraph import connected_components

    joins = csr_array((np.ones(network.edge_count), ends), shape=(count, count))
    # Each label stands twice, once for either side. An odd cycle connects the two copies.
    _, parts = connected_components(block_array([[None, joins], [joins, None]]), directed=False)
    if (parts[:count] == parts[count:]).any():
        return None
    starts = np.bincount(parts[ends[0]], minlength=2 * count)
    order = np.lexsort((-np.arange(2 * count), starts)).argsort()
    side: Array = (order[parts[:count]] > order[parts[count:]])[kind]
    return side
