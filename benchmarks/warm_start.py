"""How still a warm start keeps communities, and how much modularity a maximum size leaves.

python benchmarks/warm_start.py [--write]
"""

import argparse
from statistics import mean

import igraph
import leidenalg
import numpy as np
import polars as pl
import report
from harness import data_file, load, table
from scipy.optimize import linear_sum_assignment
from scipy.sparse import coo_array, triu

import netcd
from netcd.communities import leiden
from netcd.core.tables import SOURCE, TARGET

CHANGED, TARGET_SHARE = 0.02, 0.01
SEEDS, NIGHTS = 3, 30
FILES = {
    "cora": "cora/cora.cites",
    "email-Eu-core": "email-Eu-core/email-Eu-core.txt",
    "blogcatalog": "blogcatalog/edges.csv.gz",
}
CASES = (*FILES, "wiki-Vote", "facebook-combined", "pubmed", "ca-CondMat", "email-Enron")
LIMITED = ("cora", "email-Eu-core", "ca-GrQc", "facebook-combined")
MAXIMA = (10, 50, 200)


def read(name):
    """Undirected, with one edge for each pair and no loops."""
    network = netcd.read(data_file(FILES[name])) if name in FILES else load(name)
    ends = triu(network.undirected.adjacency, 1).tocoo()
    return with_edges(network, np.c_[ends.row, ends.col])


def with_edges(network, ends):
    edges = pl.DataFrame(ends, [SOURCE, TARGET], orient="row").cast(pl.UInt32)
    return netcd.Network(network.nodes, edges.sort(SOURCE, TARGET), False)


def changed(network, rng):
    """Edges go at random, and as many come between random nodes. Also marks the untouched."""
    ends = np.c_[network.sources, network.targets]
    gone = rng.choice(len(ends), round(CHANGED * len(ends)), replace=False)
    new = rng.integers(network.node_count, size=(len(gone), 2))
    untouched = np.ones(network.node_count, bool)
    untouched[ends[gone]] = untouched[new] = False
    ends[gone] = new
    return with_edges(network, ends), untouched


def moved(before, after, untouched):
    """The share of the untouched nodes that lie outside the best matching of communities."""
    ends = (np.unique_inverse(found.values[untouched])[1] for found in (before, after))
    overlaps = coo_array((np.ones(untouched.sum()), tuple(ends))).toarray()
    return 1 - overlaps[linear_sum_assignment(overlaps, maximize=True)].sum() / untouched.sum()


def quality(found):
    return found.details["modularity"]


def one_night(name, **options):
    network, runs = read(name), []
    for seed in range(SEEDS):
        before = leiden(network, seed=seed)
        later, untouched = changed(network, np.random.default_rng(seed))
        warm, cold = leiden(later, start=before, **options), leiden(later, seed=seed)
        shares = (100 * moved(before, found, untouched) for found in (warm, cold))
        runs.append([*shares, quality(warm), quality(cold)])
    return [name, *map(float, np.mean(runs, axis=0))]


def many_nights(name, **options):
    """Real change: night by night, a third of the nodes take each other's places."""
    network, rng = read(name), np.random.default_rng(0)
    ends = np.c_[network.sources, network.targets]
    places, movers = np.arange(network.node_count), rng.permutation(network.node_count)
    movers = movers[: len(movers) // 3]
    places[movers] = np.roll(movers, 1)
    night = rng.integers(NIGHTS, size=len(ends))
    first = warm = leiden(network)
    for tonight in range(NIGHTS):
        later = with_edges(network, np.where((night <= tonight)[:, None], places[ends], ends))
        warm = leiden(later, start=warm, **options)
    return [quality(found) for found in (warm, leiden(later), leiden(later, start=first, pin=True))]


def under_maximum(name, most):
    network = read(name)
    graph = igraph.Graph(network.node_count, np.c_[network.sources, network.targets].tolist())
    ours, theirs = [], []
    for seed in range(SEEDS):
        found = leiden(network, max_size=most, seed=seed)
        assert max(found.details["sizes"]) <= most
        ours.append(graph.modularity(found.values.tolist()))
        optimiser, peer = leidenalg.Optimiser(), leidenalg.ModularityVertexPartition(graph)
        optimiser.set_rng_seed(seed)
        # Without enforcement, leidenalg ignores its maximum.
        optimiser.max_comm_size, optimiser.community_constraint_enforcement = most, 1000
        optimiser.optimise_partition(peer)
        assert max(peer.sizes()) <= most
        theirs.append(peer.modularity)
    return [name, most, mean(ours), mean(theirs)]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--write", action="store_true", help="put the tables in the docs")
    arguments = parser.parse_args()
    night = [one_night(name) for name in CASES]
    nights = [[name, *many_nights(name)] for name in CASES]
    limited = [under_maximum(name, most) for name in LIMITED for most in MAXIMA]
    shares = ["One night", "moved, warm (%)", "moved, cold (%)"]
    texts = {
        "warm-start": table([*shares, "modularity, warm", "modularity, cold"], night),
        "warm-start-nights": table(
            [f"Modularity after {NIGHTS} nights", "warm", "cold", "pinned"], nights
        ),
        "max-size": table(["Modularity", "maximum", "netcd", "leidenalg"], limited),
    }
    print(*texts.values(), sep="\n\n")
    report.judge("Warm start", "under 1% move", all(row[1] < 100 * TARGET_SHARE for row in night))
    report.judge("Maximum size", "as good as leidenalg", all(row[2] >= row[3] for row in limited))
    if arguments.write:
        report.write(texts)


if __name__ == "__main__":
    main()
