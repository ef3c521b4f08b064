"""PageRank and eigenvector centrality beside igraph, NetworKit and rustworkx, at equal accuracy.

    python benchmarks/spectral.py [pubmed web-NotreDame ...] [--accuracy 1e-6]

Each library runs at the loosest tolerance, in powers of ten, that brings its scores close enough to
the reference (in the 1-norm for PageRank, the 2-norm for eigenvectors); a blank means that none
did. The reference is netcd at its tightest. igraph has no tolerance to set, and must agree with it
to 1e-6. Compilation, loading and building a graph are not timed.
"""

import argparse
import logging
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import igraph
import networkit
import numpy as np
import rustworkx
from harness import NETWORKS, geometric_mean, load, machine, table, timed
from scipy.sparse import triu

import netcd
from netcd.centrality.eigenvector import eigenvector
from netcd.centrality.pagerank import pagerank

NORMS = {"PageRank": 1, "Eigenvector": 2}
TIGHTEST, NETWORKIT_TIGHTEST = 1e-18, 1e-12
MAX_STEPS = 2000
AGREEMENT = 1e-6
Library = dict[str, Callable[[float], Any]]


def edges_of(network: netcd.Network) -> Any:
    ties = network.adjacency.tocoo() if network.directed else triu(network.adjacency)
    return np.column_stack(ties.coords).tolist()


def with_netcd(network: netcd.Network) -> Library:
    return {
        "PageRank": lambda tol: pagerank(network, tol=tol).values,
        "Eigenvector": lambda tol: eigenvector(network, tol=tol).values,
    }


def with_igraph(network: netcd.Network) -> Library:
    graph = igraph.Graph(network.node_count, edges_of(network), network.directed)
    return {
        "PageRank": lambda tol: graph.pagerank(),
        "Eigenvector": lambda tol: graph.eigenvector_centrality(),
    }


def with_networkit(network: netcd.Network) -> Library:
    graph = networkit.Graph(network.node_count, directed=network.directed)
    for source, target in edges_of(network):
        graph.addEdge(source, target)
        if source == target and not network.directed:  # To count twice, as it does elsewhere.
            graph.addEdge(source, target)

    def rank(tol: float) -> Any:
        # Mass lost at dead ends changes only the scale.
        measure = networkit.centrality.PageRank(graph, tol=tol)
        measure.maxIterations = MAX_STEPS
        return measure.run().scores()

    def perron(tol: float) -> Any:
        # It has no limit on steps, and would never end below the rounding of its eigenvalue.
        tol = max(tol, NETWORKIT_TIGHTEST)
        return networkit.centrality.EigenvectorCentrality(graph, tol).run().scores()

    return {"PageRank": rank, "Eigenvector": perron}


def with_rustworkx(network: netcd.Network) -> Library:
    graph = rustworkx.PyDiGraph()
    graph.add_nodes_from(range(network.node_count))
    arcs = network.adjacency.tocoo()
    pairs = np.repeat(np.column_stack(arcs.coords), arcs.data.astype(int), axis=0)
    graph.add_edges_from_no_data(list(map(tuple, pairs.tolist())))

    def scores(measure: Callable[..., Any], tol: float) -> Any:
        try:
            return list(measure(graph, tol=tol, max_iter=MAX_STEPS).values())
        except rustworkx.FailedToConverge:
            return None

    return {
        "PageRank": partial(scores, rustworkx.pagerank),
        "Eigenvector": partial(scores, rustworkx.eigenvector_centrality),
    }


LIBRARIES = {
    "netcd": with_netcd,
    "igraph": with_igraph,
    "NetworKit": with_networkit,
    "rustworkx": with_rustworkx,
}


def scaled(scores: Any, norm: int) -> Any:
    return np.divide(scores, np.linalg.norm(scores, norm))


def seconds(work: Callable[[float], Any], reference: Any, norm: int, goal: float) -> float | None:
    """The time at the loosest tolerance that is accurate enough, if there is one."""
    tol, previous = 10 * goal, None
    while (scores := work(tol)) is not None:
        error = np.linalg.norm(scaled(scores, norm) - reference, norm)
        if error <= goal:
            return timed(partial(work, tol), most=7, patience=1)[0]
        hopeless = error > 0.1 and tol < 2e-8
        if hopeless or tol < TIGHTEST or (error == previous and tol < NETWORKIT_TIGHTEST):
            break
        tol, previous = tol / 10 ** np.clip(int(np.log10(error / goal)), 1, 3), error
    return None


def compare(libraries: list[Library], measure: str, goal: float) -> list[float | None]:
    """Milliseconds for each library, then how many times faster netcd is than the fastest peer."""
    norm = NORMS[measure]
    # igraph cannot be the reference: on web-NotreDame its own runs differ by more than 1e-9.
    reference = libraries[0][measure](1e-14)
    goals = [AGREEMENT if name == "igraph" else goal for name in LIBRARIES]
    ours, *theirs = (
        seconds(library[measure], reference, norm, allowed)
        for library, allowed in zip(libraries, goals, strict=True)
    )
    assert ours, f"netcd's {measure} did not converge"
    assert theirs[0], f"netcd's {measure} differs from igraph's"
    return [*(time and 1000 * time for time in (ours, *theirs)), min(filter(None, theirs)) / ours]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("networks", nargs="*", help=f"of {', '.join(NETWORKS)}")
    parser.add_argument("--accuracy", type=float, default=1e-9, help="the error allowed")
    arguments = parser.parse_args()
    names = arguments.networks or [name for name in NETWORKS if name != "ca-GrQc"]
    # Both netcd and igraph warn of networks that are not connected.
    logging.disable(logging.WARNING)
    warnings.simplefilter("ignore", RuntimeWarning)

    rows: dict[str, list[list[Any]]] = {measure: [] for measure in NORMS}
    for name in names:
        network = load(name)
        libraries = [prepare(network) for prepare in LIBRARIES.values()]
        for measure in NORMS:
            rows[measure].append([name, *compare(libraries, measure, arguments.accuracy)])

    print(f"Milliseconds to within {arguments.accuracy:g}, on {machine()}")
    for measure, lines in rows.items():
        mean = ["geometric mean", *[None] * len(LIBRARIES), geometric_mean(r[-1] for r in lines)]
        header = [measure, *LIBRARIES, "times faster"]
        print(f"\n{table(header, [*lines, mean] if len(lines) > 1 else lines)}")


if __name__ == "__main__":
    main()
