"""Articulation points and biconnected components."""

import numpy as np

from netcd.core.method_facts import Facts
from netcd.core.network import Network
from netcd.core.simple_edges import simple_adjacency
from netcd.kernels.csr import arcs_of
from netcd.method import method
from netcd.results import ArticulationPoints, Cover


@Facts(table=("Articulation points", "The score counts the nodes that each one cuts off."))
@method(weights="ignored")
def articulation_points(network: Network) -> ArticulationPoints:
    """Articulation points: the nodes whose removal splits a component.

    Each is listed with the number of pieces that it leaves, the worst first. Its score is the
    number of nodes that it cuts off: those outside the largest piece. Direction is ignored.

    >>> network = netcd.from_networkx(nx.lollipop_graph(4, 2))
    >>> netcd.structure.articulation_points(network).to_frame().rows()
    [('3', 2, 2), ('4', 1, 2)]

    Hopcroft and Tarjan, Efficient algorithms for graph manipulation (1973).
    """
    from netcd.kernels.structure.biconnected import find_blocks

    n = network.node_count
    _, root, _, top, below = find_blocks(*arcs_of(simple_adjacency(network)))
    others = np.bincount(root)[root] - 1
    # A node leaves one piece for each block that hangs from it, and one for all that lies above.
    above = others - np.bincount(top, below, n).astype(np.int64)
    pieces = np.bincount(top, minlength=n) + (above > 0)
    largest = above.copy()
    np.maximum.at(largest, top, below.astype(np.int64))
    details = {"articulation_points": int((pieces > 1).sum())}
    return ArticulationPoints(network, others - largest, pieces, details=details)


@Facts(chart="biconnected", table=("Members", "A row for each node and each of its components."))
@method(weights="ignored")
def biconnected_components(network: Network) -> Cover:
    """Biconnected components: the largest parts that no single node's removal splits.

    They are numbered from the largest, and overlap at articulation points. A bridge is a component
    of two nodes, and a node without neighbours is in none. A membership's strength is the share of
    the node's neighbours that lie in that component. Direction is ignored.

    >>> network = netcd.from_networkx(nx.lollipop_graph(4, 1))
    >>> netcd.structure.biconnected_components(network)["3"]
    {0: 0.75, 1: 0.25}

    Hopcroft and Tarjan, Efficient algorithms for graph manipulation (1973).
    """
    from netcd.kernels.structure.biconnected import find_blocks

    matrix = simple_adjacency(network)
    _, _, home, top, _ = find_blocks(*arcs_of(matrix))
    count, degrees = len(top), np.diff(matrix.indptr)
    housed = np.flatnonzero(home >= 0)
    # Blocks are numbered from the roots down, so an edge lies in the later of its ends' homes.
    near = np.repeat(np.arange(network.node_count, dtype=np.int32), degrees)
    block = np.maximum(home[near], home[matrix.indices])
    at_home = block == home[near]
    of_housed = np.bincount(near[at_home], minlength=network.node_count)[housed]
    of_tops = np.bincount(block[~at_home], minlength=count)

    nodes, blocks = np.r_[housed, top], np.r_[home[housed], np.arange(count)]
    sizes = np.bincount(blocks, minlength=count)
    numbers = np.argsort(np.argsort(-sizes, kind="stable"))
    strengths = np.r_[of_housed, of_tops] / degrees[nodes]
    details = {"biconnected_components": count, "largest": int(sizes.max(initial=0))}
    return Cover(network, nodes, numbers[blocks], strengths, details=details)
