"""Bridges (cut edges)."""

import numpy as np

from netcd.core.method_facts import Facts
from netcd.core.network import Network
from netcd.core.simple_edges import simple_adjacency
from netcd.kernels.csr import arcs_of
from netcd.method import method
from netcd.results import EdgeList
from netcd.results.base import pairs


@Facts(table=("Bridges", "Each edge is the only way between the nodes on its two sides."))
@method(weights="ignored")
def bridges(network: Network) -> EdgeList:
    """Bridges: the edges whose removal splits a component.

    A bridge is an edge on no cycle. Direction is ignored, and parallel edges count as one.

    >>> network = netcd.from_networkx(nx.barbell_graph(4, 0))
    >>> netcd.structure.bridges(network).details["bridges"]
    1

    Tarjan, A note on finding the bridges of a graph (1974).
    """
    from netcd.kernels.structure.biconnected import find_blocks

    _, _, home, top, _ = find_blocks(*arcs_of(simple_adjacency(network)))
    # A bridge is a block with one node besides its top.
    housed = np.flatnonzero(home >= 0)
    alone = housed[np.bincount(home[housed])[home[housed]] == 1]
    ends = np.sort(np.column_stack([alone, top[home[alone]]]))
    found = ends[np.lexsort(ends.T[::-1])]
    return EdgeList(network, pairs(network, *found.T), *found.T, details={"bridges": len(found)})
