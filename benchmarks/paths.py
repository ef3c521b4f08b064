"""Closeness, harmonic centrality and betweenness, for which peers search from every node in turn.

The peers first race on a piece of the network. The winner then scores the whole network, and so
does any other that should need only seconds. Every time that is shown is that of a whole run.
"""

from collections.abc import Callable
from functools import cache, cached_property, partial
from typing import Any

import networkx as nx
import numpy as np
import rustworkx as rx
from harness import MAIN_NETWORKS, as_built, load, timed
from networkit import centrality as nk
from peers import PEERS, Graphs, grid, network_of, with_distances
from report import Row, Section, Time
from scipy.sparse.csgraph import breadth_first_order

import netcd
from netcd.core.network import Array

MEASURES = ("closeness", "harmonic", "betweenness")
BUDGET = 2.0
"""The seconds that a peer which lost the race may be expected to take, and still be run."""
PIECE_WORK = 3e7
"""Nodes times arcs in the piece."""
NETWORKX_NODES = 5_000


class Contest:
    """One network in every library. All score a node by the paths that lead to it."""

    def __init__(self, network: netcd.Network) -> None:
        self.network, self.size = network, network.node_count
        kind = {"directed": network.directed, "weighted": network.weighted}
        self.graphs = Graphs(network.lengths, **kind)
        # NetworKit's searches look outwards.
        self.reversed = Graphs(network.lengths.T.tocsr(), **kind)

    def ours(self, measure: str) -> Array:
        return getattr(netcd.centrality, measure)(as_built(self.network)).values

    def peers(self, measure: str, *, with_networkx: bool = False) -> dict[str, Callable[[], Any]]:
        """The call of each peer that has this measure, on a graph that is already built."""
        graphs, outwards = self.graphs, self.reversed.networkit
        calls = {"igraph": self._igraph(measure)}
        if measure == "closeness":
            variant = nk.ClosenessVariant.GENERALIZED
            calls["NetworKit"] = lambda: nk.Closeness(outwards, True, variant).run().scores()
        elif measure == "harmonic":
            calls["NetworKit"] = lambda: nk.HarmonicCloseness(outwards, False).run().scores()
        else:
            repeats = 1 if graphs.directed else 2
            calls["NetworKit"] = lambda: np.divide(nk.Betweenness(outwards).run().scores(), repeats)
        if call := self._rustworkx(measure):
            calls["rustworkx"] = lambda: self._in_order(call())
        if with_networkx and self.size <= NETWORKX_NODES:
            weight = "weight" if graphs.weighted else None
            options = {"distance": weight}
            if measure == "betweenness":
                options = {"weight": weight, "normalized": False}
            method = partial(getattr(nx, f"{measure}_centrality"), graphs.networkx, **options)
            calls["NetworkX"] = lambda: self._in_order(method())
        return calls

    def _igraph(self, measure: str) -> Callable[[], Any]:
        graph, weights = self.graphs.igraph, self.graphs.weights
        if measure == "betweenness":
            return partial(graph.betweenness, weights=weights)
        if measure == "harmonic":
            return partial(graph.harmonic_centrality, None, "in", None, weights, False)
        # igraph leaves out the share of nodes in reach, which is supplied here and not timed.
        share = self.reach / (self.size - 1)
        return lambda: np.nan_to_num(graph.closeness(None, "in", weights=weights)) * share

    def _rustworkx(self, measure: str) -> Callable[[], Any] | None:
        graph, weighted = self.graphs.rustworkx, self.graphs.weighted
        if measure == "closeness" and weighted:
            return partial(rx.newman_weighted_closeness_centrality, graph, lambda d: 1 / d)
        if measure == "closeness":
            return partial(rx.closeness_centrality, graph)
        if measure == "betweenness" and not weighted:
            return partial(rx.betweenness_centrality, graph, normalized=False)
        return None

    def _in_order(self, scores: Any) -> list[float]:
        return [scores[node] for node in range(self.size)]

    @cached_property
    def reach(self) -> Array:
        """For each node, how many others have a path to it."""
        graph = self.graphs.igraph
        if graph.is_directed():
            return np.array(graph.neighborhood_size(order=self.size, mode="in")) - 1
        components = graph.components()
        return np.take(components.sizes(), components.membership) - 1

    @cached_property
    def piece(self) -> "Contest":
        """The neighbourhood of a seeded node of the largest component."""
        network = self.network
        start = np.random.default_rng(0).choice(np.flatnonzero(self.reach == self.reach.max()))
        order = breadth_first_order(network.lengths, start, False, return_predecessors=False)
        arcs = network.lengths[order][:, order].tocoo()
        among_first = np.bincount(np.maximum(*arcs.coords), minlength=len(order)).cumsum()
        nodes = np.sort(order[among_first * np.arange(len(order)) <= PIECE_WORK])
        lengths = network.lengths[nodes][:, nodes]
        return Contest(network_of(lengths, directed=network.directed, weighted=network.weighted))

    def race(self, measure: str) -> dict[str, float]:
        """Each peer's time on the piece, as a multiple of the winner's, with the winner first."""
        ours, times = self.piece.ours(measure), {}
        for name, call in self.piece.peers(measure).items():
            times[name], scores = timed(call, most=3, patience=0.15)
            require_equal(ours, scores, name)
        return {name: times[name] / min(times.values()) for name in sorted(times, key=times.get)}


def require_equal(ours: Any, theirs: Any, name: str) -> None:
    np.testing.assert_allclose(ours, theirs, rtol=1e-9, atol=1e-12, err_msg=f"{name} and netcd")


@cache
def contest_on(name: str, weighted: bool = False) -> Contest:
    network = grid() if name == "grid" else load(name)
    return Contest(with_distances(network) if weighted else network)


def compare(measure: str, name: str, full: bool, *, weighted: bool = False) -> Row:
    contest = contest_on(name, weighted)
    contest.ours(measure)  # compiles
    seconds, ours = timed(partial(contest.ours, measure), most=25, patience=0.7)
    row, calls = {"netcd": Time(seconds)}, contest.peers(measure, with_networkx=full)
    winner = 0.0
    for peer, handicap in (dict.fromkeys(calls, 0) if full else contest.race(measure)).items():
        if handicap * winner <= BUDGET:
            seconds, theirs = timed(calls[peer], most=25, patience=0.7)
            require_equal(ours, theirs, peer)
            row[peer], winner = Time(seconds), winner or seconds
    return row


def _section(
    name: str, cases: tuple[str, ...], measure: str, *targets: float, **more: Any
) -> Section:
    run = partial(compare, measure, weighted=name.startswith("weighted"))
    return Section(name, cases, run, PEERS, *targets, **more)


GDS_COLUMN = {"asides": ["GDS closeness"], "borrowed": {"GDS closeness": "gds"}}
SMALL_NETWORKS = ("facebook-combined", "ca-GrQc", "wiki-Vote")
LONG_PATHS = ("grid", "roads")
SECTIONS = [
    _section("closeness", MAIN_NETWORKS, "closeness", 60, 25, **GDS_COLUMN),
    _section("harmonic", ("pubmed", *SMALL_NETWORKS), "harmonic", 60, 25),
    _section("betweenness", MAIN_NETWORKS, "betweenness", 20, 10),
    *(_section(f"weighted-{m}", SMALL_NETWORKS, m, 3, 2) for m in MEASURES),
    _section("long-closeness", LONG_PATHS, "closeness", 20, 20),
    _section("long-harmonic", LONG_PATHS, "harmonic", 3, 3),
    _section("long-betweenness", LONG_PATHS, "betweenness", 3, 3),
]
