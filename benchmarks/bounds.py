"""Betweenness within an error and the best nodes by closeness, beside NetworKit's."""

from functools import partial

import networkit
import numpy as np
from harness import MAIN_NETWORKS, as_built, timed
from networkit import centrality as nk
from paths import LONG_PATHS, contest_on, require_equal
from report import Row, Section, Time

import netcd

ERROR, RISK, BEST = 0.005, 0.05, 10
best_of = partial(timed, most=10, patience=0.7)


def within_error(name: str, full: bool) -> Row:
    """netcd must be within ERROR of the exact scores. NetworKit, which can miss it, gets twice."""
    contest = contest_on(name)
    network, graph, n = contest.network, contest.graphs.networkit, contest.size
    exact = 2 * contest.ours("betweenness")

    def ours() -> netcd.NodeScores:
        return netcd.centrality.betweenness(as_built(network), error=ERROR)

    ours()  # compiles
    seconds, result = best_of(ours)
    np.testing.assert_array_less(np.abs(2 * result.values - exact) / ((n - 1) * (n - 2)), ERROR)
    networkit.setSeed(0, True)
    theirs, peer = best_of(lambda: nk.KadabraBetweenness(graph, ERROR, RISK).run())
    # NetworKit doubles the shares of an undirected network after it has bounded their error.
    misses = np.abs(np.divide(peer.scores(), 2) - exact / (n * n - n))
    np.testing.assert_array_less(misses, 2 * ERROR)
    return {"netcd": Time(seconds), "NetworKit": Time(theirs)}


def closest(name: str, full: bool) -> Row:
    """NetworKit runs with the pair of heuristics that is quickest on the network."""
    contest = contest_on(name)
    exact = np.sort(contest.ours("closeness"))[::-1][:BEST]

    def ours() -> netcd.NodeScores:
        return netcd.centrality.closeness(as_built(contest.network), best=BEST)

    ours()  # compiles
    seconds, result = best_of(ours)
    require_equal(result.to_frame()["score"], exact, "All scores")
    graph, times = contest.reversed.networkit, []
    # It advises the second heuristic for long paths only, and is far slower with it elsewhere.
    for second in (False, True) if full or name in LONG_PATHS else (False,):
        for first in (False, True):
            theirs, peer = best_of(partial(_top_closeness, graph, first, second))
            require_equal(exact, peer.topkScoresList(), "NetworKit")
            times.append(theirs)
    return {"netcd": Time(seconds), "NetworKit": Time(min(times))}


def _top_closeness(graph: networkit.Graph, first: bool, second: bool) -> nk.TopCloseness:
    return nk.TopCloseness(graph, BEST, first, second).run()


UNDIRECTED = tuple(name for name in MAIN_NETWORKS if name != "wiki-Vote")
SECTIONS = [
    Section("betweenness-error", UNDIRECTED, within_error, ["NetworKit"], 3, 3),
    Section("closeness-best", (*MAIN_NETWORKS, *LONG_PATHS), closest, ["NetworKit"], 3, 3),
]
