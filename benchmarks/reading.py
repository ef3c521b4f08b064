"""Reading a compressed edge list into a network, beside NetworkX."""

import networkx as nx
from harness import NETWORKS, data_file, timed
from report import Row, Section, Time, main

import netcd


def compare(name: str, full: bool) -> Row:
    path = data_file(NETWORKS[name][0])
    ours, network = timed(lambda: netcd.read(path, directed=True), patience=10)
    theirs, graph = timed(lambda: nx.read_edgelist(path, create_using=nx.DiGraph), patience=10)
    keys = network.nodes[":key"]
    arcs = zip(*(keys.gather(network.edges[end]) for end in (":source", ":target")), strict=True)
    if set(keys) != set(graph) or set(arcs) != set(graph.edges):
        raise SystemExit("The two readers disagree.")
    return {"netcd": Time(ours), "NetworkX": Time(theirs)}


if __name__ == "__main__":
    sections = [Section("reading", ["web-NotreDame"], compare, ["NetworkX"], 5, 5)]
    main("reading", sections, ["polars", "networkx"])
