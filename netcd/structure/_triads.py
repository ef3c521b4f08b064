"""The triad census: triangles are counted, and the other triads follow from the degrees."""

from itertools import product
from math import comb

import numpy as np
import polars as pl

from netcd.centrality._clustering_coefficient import SimpleGraph
from netcd.core.method_facts import Facts
from netcd.core.network import Network
from netcd.method import method
from netcd.results import Table

_UNDIRECTED = ("003", "102", "201", "300")
_CLOSED = ("030T", "030C", "120D", "120U", "120C", "210", "300")
_DIRECTED = ("003", "012", "102", "021D", "021U", "021C", "111D", "111U", "030T", "030C", "201")
_DIRECTED_ORDER = (*_DIRECTED, *_CLOSED[2:])
_FORTH, _BACK, _MUTUAL = 1, 2, 3


@Facts(
    title="Triad census",
    table=("Triads", "The digits count a triad's mutual, one-way and unjoined pairs."),
    chart="triads",
)
@method(weights="ignored")
def triads(network: Network) -> Table:
    """Triad census: how many triples of nodes are joined in each way.

    A type's digits count its mutual, one-way and unjoined pairs, and its letter stands for down,
    up, cyclic or transitive: 030T is the feed-forward loop. A directed network has 16 types. An
    undirected one has 003, 102, 201 and the triangle, 300. Self-loops are ignored, and parallel
    edges count as one.

    >>> network = netcd.from_networkx(nx.lollipop_graph(3, 1))
    >>> netcd.structure.triads(network).to_dict()
    {'triad': ['003', '102', '201', '300'], 'count': [0, 1, 2, 1]}

    Holland and Leinhardt, A method for detecting structure in sociometric data (1970).
    """
    counts = census(network)
    # From 3.8 million nodes on, the empty triads outnumber what a 64-bit integer holds.
    kind = int if max(counts.values()) < 2**63 else float
    return Table(
        network, pl.DataFrame({"triad": [*counts], "count": [*map(kind, counts.values())]})
    )


def census(network: Network) -> dict[str, int]:
    """Moody, Matrix methods for calculating the triad census (1998)."""
    from netcd.kernels.structure.triads import count_closed_triads

    n, graph = network.node_count, SimpleGraph.of(network)
    rows, columns = np.repeat(np.arange(n), np.diff(graph.indptr)), graph.indices
    dyads = np.full(len(rows), _MUTUAL, np.uint8)
    if network.directed and len(rows):
        dyads[network.adjacency[rows, columns] == 0] = _BACK
        dyads[network.adjacency[columns, rows] == 0] = _FORTH
    found = count_closed_triads(graph.indptr, columns, dyads).reshape(4, 4, 4)
    t = dict.fromkeys(_DIRECTED_ORDER, 0)
    for sides in product((_FORTH, _BACK, _MUTUAL), repeat=3):
        t[_closed_type(*sides)] += int(found[sides])

    out, into, mutual = (
        np.bincount(np.r_[rows[dyads == own], columns[dyads == other]], minlength=n)
        for own, other in ((_FORTH, _BACK), (_BACK, _FORTH), (_MUTUAL, _MUTUAL))
    )
    # The pairs of dyads that meet at a node, less those that a triangle closes.
    t["021D"] = int(out @ (out - 1)) // 2 - t["030T"] - t["120D"]
    t["021U"] = int(into @ (into - 1)) // 2 - t["030T"] - t["120U"]
    t["021C"] = int(out @ into) - t["030T"] - 3 * t["030C"] - t["120C"]
    t["111D"] = int(mutual @ into) - 2 * t["120D"] - t["120C"] - t["210"]
    t["111U"] = int(mutual @ out) - 2 * t["120U"] - t["120C"] - t["210"]
    t["201"] = int(mutual @ (mutual - 1)) // 2 - t["210"] - 3 * t["300"]
    # Each dyad lies in n - 2 triads.
    t["012"] = int(out.sum()) * (n - 2) - sum(int(name[1]) * t[name] for name in t)
    t["102"] = int(mutual.sum()) // 2 * (n - 2) - sum(int(name[0]) * t[name] for name in t)
    t["003"] = comb(n, 3) - sum(t.values())
    return t if network.directed else {name: t[name] for name in _UNDIRECTED}


def _closed_type(vu: int, uw: int, vw: int) -> str:
    """A triangle is known by its one-way arcs, and by how many nodes send and receive them."""
    dyads = {("v", "u"): vu, ("u", "w"): uw, ("v", "w"): vw}
    arcs = [ends[:: 1 if d == _FORTH else -1] for ends, d in dyads.items() if d != _MUTUAL]
    senders, receivers = (len({arc[end] for arc in arcs}) for end in (0, 1))
    if len(arcs) == 3:
        return "030C" if senders == 3 else "030T"
    if len(arcs) == 2:
        return "120D" if senders == 1 else "120U" if receivers == 1 else "120C"
    return "210" if arcs else "300"
