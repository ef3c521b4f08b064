"""Reading a compressed edge list into a network, beside NetworkX."""

import networkx as nx
from harness import NETWORKS, data_file, machine, table, timed

import netcd

NAME = "web-NotreDame"
TARGET = 5


def main() -> None:
    path = data_file(NETWORKS[NAME][0])
    ours, network = timed(lambda: netcd.read(path, directed=True), patience=10)
    theirs, graph = timed(lambda: nx.read_edgelist(path, create_using=nx.DiGraph), patience=10)
    keys = network.nodes[":key"]
    arcs = zip(*(keys.gather(network.edges[end]) for end in (":source", ":target")), strict=True)
    if set(keys) != set(graph) or set(arcs) != set(graph.edges):
        raise SystemExit("The two readers disagree.")
    print(f"{machine()}. Both give the same nodes and arcs.\n")
    header = ["network", "netcd (s)", "NetworkX (s)", "times faster", "target"]
    print(table(header, [[NAME, ours, theirs, theirs / ours, TARGET]]))


if __name__ == "__main__":
    main()
