"""Small seeded networks of every kind, each beside the same graph in NetworkX."""

import random

import networkx as nx

import netcd

KINDS = ["undirected", "directed", "weighted", "two-mode", "scattered"]


def drawn(kind, seed=0):
    """Nodes have a `worth`, a `team` and coordinates. Keys sort as the nodes do."""
    chance = random.Random(seed)
    if kind == "two-mode":
        graph = nx.bipartite.random_graph(15, 25, 0.12, seed)
    else:
        size = 25 if kind == "scattered" else 90
        graph = nx.gnm_random_graph(40, size, seed, directed=kind in ("directed", "weighted"))
        graph.add_edge(3, 3)
    graph = nx.relabel_nodes(graph, "{:02}".format)
    for _, about in graph.nodes(data=True):
        about.clear()
        about.update(worth=chance.randint(0, 9), team=chance.choice("aaaabbc"))
        about.update(x1=chance.gauss(0, 1), x2=chance.gauss(0, 1), x3=chance.gauss(0, 1))
    for *_, about in graph.edges(data=True):
        about["weight"] = chance.uniform(0.5, 4) if kind == "weighted" else 1
    return netcd.from_networkx(graph, weight="weight" if kind == "weighted" else None), graph


def flowing(graph, flow):
    """The graph with an edge from each node to those that it influences."""
    if not graph.is_directed() or flow == "with":
        return graph
    return graph.reverse() if flow == "against" else graph.to_undirected()
