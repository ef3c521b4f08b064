"""PageRank and eigenvector centrality, from two arrays of edge ends, at equal accuracy.

Each library runs at the loosest tolerance, in powers of ten, that brings its scores close enough to
the reference (in the 1-norm for PageRank, the 2-norm for eigenvectors). The reference is netcd at
its tightest. igraph has no tolerance to set, and must agree with it to `AGREEMENT`.
"""

import math
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any

import networkx as nx
import numpy as np
import rustworkx as rx
from harness import MAIN_NETWORKS, as_built, load, timed
from networkit import centrality as nk
from peers import PEERS, Ends
from report import STOPPED, Row, Section, Time

import netcd
from netcd.core.network import Array

ACCURACY, AGREEMENT = 1e-9, 1e-6
NORMS = {"pagerank": 1, "eigenvector": 2}
LOOSEST, TIGHTEST, NETWORKIT_TIGHTEST = 1e-2, 1e-18, 1e-12
MAX_STEPS = 2000
NETWORKX_NODES = 10_000
BUILT = "netcd, matrix built"

Solver = Callable[[float], Any]


class Contest:
    def __init__(self, network: netcd.Network) -> None:
        self.ends = Ends.of(network.adjacency, network.directed)
        # rustworkx ranks only directed graphs. It is given both directions for free.
        self.arcs = Ends.of(network.adjacency, directed=True)
        # An undirected loop counts twice, which NetworKit and rustworkx need two edges for.
        for node in np.flatnonzero(network.adjacency.diagonal() == 2).tolist():
            self.ends.built("NetworKit")[1].addEdge(node, node)
            self.arcs.built("rustworkx")[1].add_edge(node, node, None)

    def solvers(self, measure: str) -> Iterator[tuple[str, float, Solver]]:
        """For each peer but igraph: the time to build its graph, and from a tolerance to scores."""
        ranks = measure == "pagerank"
        name = "pagerank" if ranks else "eigenvector_centrality"
        ways = [
            ("NetworKit", self.ends, _networkit_rank if ranks else _networkit_perron),
            ("rustworkx", self.arcs, partial(_power_iteration, getattr(rx, name))),
        ]
        if self.ends.size <= NETWORKX_NODES:
            ways.append(("NetworkX", self.ends, partial(_power_iteration, getattr(nx, name))))
        for peer, ends, solve in ways:
            seconds, graph = ends.built(peer)
            yield peer, seconds, partial(solve, graph)


def _networkit_rank(graph: Any, tol: float) -> Any:
    measure = nk.PageRank(graph, tol=tol)  # Mass lost at dead ends changes only the scale.
    measure.maxIterations = MAX_STEPS
    return measure.run().scores()


def _networkit_perron(graph: Any, tol: float) -> Any:
    # It has no limit on steps, and would never end below the rounding of its eigenvalue.
    return nk.EigenvectorCentrality(graph, max(tol, NETWORKIT_TIGHTEST)).run().scores()


def _power_iteration(measure: Callable[..., Any], graph: Any, tol: float) -> Any:
    try:
        return list(measure(graph, tol=tol, max_iter=MAX_STEPS).values())
    except (rx.FailedToConverge, nx.PowerIterationFailedConvergence):
        return None


def _error(scores: Any, reference: Array, norm: int) -> float:
    return np.linalg.norm(np.divide(scores, np.linalg.norm(scores, norm)) - reference, norm)


def _loosest(
    solve: Solver, error_of: Callable[[Any], float], limit: float = math.inf
) -> tuple[float, Time] | None:
    """The loosest accurate tolerance and its time, if any. Trials end once one exceeds `limit`."""
    tol, previous = LOOSEST, None
    while tol >= TIGHTEST:
        seconds, scores = timed(partial(solve, tol), most=1)
        error = math.inf if scores is None else error_of(scores)
        if error <= ACCURACY:
            if seconds < limit:
                seconds = timed(partial(solve, tol), most=15, patience=0.3)[0]
            return tol, Time(seconds)
        if seconds > limit:
            return tol, Time(seconds, STOPPED)
        if scores is None or (error == previous and tol < NETWORKIT_TIGHTEST):
            break
        tol, previous = tol / 10 ** np.clip(int(np.log10(error / ACCURACY)) - 1, 1, 2), error
    return None


@cache
def contest_on(name: str) -> Contest:
    return Contest(load(name))


def compare(measure: str, name: str, full: bool) -> Row:
    contest, method = contest_on(name), getattr(netcd.centrality, measure)
    ends, network = contest.ends, contest.ends.network()
    reference = method(network, tol=1e-14).values[ends.places]
    error_of = partial(_error, reference=reference, norm=NORMS[measure])
    tol, ours = _loosest(
        lambda tol: method(ends.network(), tol=tol).values,
        lambda scores: error_of(scores[ends.places]),
    )
    row = {"netcd": ours, BUILT: Time(timed(lambda: method(as_built(network), tol=tol))[0])}

    building, graph = ends.built("igraph")
    call = graph.pagerank if measure == "pagerank" else graph.eigenvector_centrality
    seconds, scores = timed(call, most=15, patience=0.3)
    # igraph cannot be the reference: on web-NotreDame its own runs differ by more than 1e-9.
    np.testing.assert_array_less(error_of(scores), AGREEMENT, "igraph and netcd")
    row["igraph"] = Time(best := building + seconds)
    for peer, building, solve in contest.solvers(measure):
        if found := _loosest(solve, error_of, math.inf if full else best - building):
            row[peer] = Time(building + found[1].seconds, found[1].mark)
            best = min(best, row[peer].seconds)
    return row


NETWORKS = ("ca-GrQc", *MAIN_NETWORKS, "web-NotreDame")
SECTIONS = [
    Section(name, NETWORKS, partial(compare, name), PEERS, 2, 1.2, "ms", [BUILT]) for name in NORMS
]
