"""The built-in statistics of a significance test. Each gives its rows by name; NaN is undefined."""

from collections.abc import Callable, Mapping

import numpy as np

from netcd.centrality._clustering_coefficient import SimpleGraph
from netcd.core.network import Network
from netcd.structure._assortativity import degree_assortativity
from netcd.structure._triads import census

Figures = Mapping[str, float]


def modularity(network: Network) -> Figures:
    from netcd.communities._leiden import leiden

    return {"modularity": leiden(network).details.get("modularity", np.nan)}


def clustering(network: Network) -> Figures:
    graph = SimpleGraph.of(network)
    pairs = graph.neighbours * (graph.neighbours - 1) / 2
    return {"clustering": float(np.mean(graph.triangles() / np.maximum(pairs, 1)))}


def transitivity(network: Network) -> Figures:
    graph = SimpleGraph.of(network)
    pairs = int(graph.neighbours @ (graph.neighbours - 1)) // 2
    return {"transitivity": _share(graph.triangles().sum(), pairs)}


def assortativity(network: Network) -> Figures:
    return {"assortativity": degree_assortativity(network)}


def reciprocity(network: Network) -> Figures:
    arcs = network.lengths
    return {"reciprocity": _share(arcs.multiply(arcs.T).nnz, arcs.nnz)}


def path_length(network: Network) -> Figures:
    from netcd.centrality._distance_sums import hop_histogram

    pairs = hop_histogram(network)[1:]
    return {"path-length": _share(float(pairs @ np.arange(1.0, len(pairs) + 1)), pairs.sum())}


def rich_club(network: Network) -> Figures:
    """The density among the nodes of degree above 1, 2, 4 and so on, while there are two."""
    arcs = network.lengths.tocoo()
    degrees = np.bincount(arcs.row, minlength=network.node_count)
    if network.directed:
        degrees += np.bincount(arcs.col, minlength=network.node_count)
    lower, found, k = np.minimum(degrees[arcs.row], degrees[arcs.col]), {}, 1
    while (members := int(np.sum(degrees > k))) > 1:
        found[f"rich-club>{k}"] = _share(int(np.sum(lower > k)), members * (members - 1))
        k *= 2
    return found


def _share(part: float, whole: float) -> float:
    return float(part / whole) if whole else np.nan


STATISTICS: dict[str, Callable[[Network], Figures]] = {
    "modularity": modularity,
    "clustering": clustering,
    "transitivity": transitivity,
    "assortativity": assortativity,
    "reciprocity": reciprocity,
    "path-length": path_length,
    "triads": census,
    "rich-club": rich_club,
}
