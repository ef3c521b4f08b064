"""The time of one request for one source, on a network of a million edges kept in memory."""

import argparse
import logging
from random import Random
from time import perf_counter

import igraph
import numpy as np
import report
from harness import as_built, machine, table

import netcd

NODES, TIES, K, EXCLUDED = 100_000, 10, 10, 100
METHODS = ("adamic-adar", "jaccard", "pathsim", "preferential-attachment", "graph-distance")
SLOWER = ("low-rank", "rooted-pagerank")


def grown() -> netcd.Network:
    igraph.set_random_number_generator(Random(0))
    return netcd.from_igraph(igraph.Graph.Barabasi(NODES, TIES))


def row(network: netcd.Network, name: str, requests: int) -> list:
    method, network = getattr(netcd.links, name.replace("-", "_")), as_built(network)
    random, ids = np.random.default_rng(0), network.ids

    def timed(**options) -> tuple[float, list[str]]:
        started = perf_counter()
        targets = method(network, **{"k": K} | options).to_frame()["target"].to_list()
        return 1000 * (perf_counter() - started), targets

    first, times = timed(for_=ids[0], exclude=["new"], explain=True)[0], []
    for source in ids.gather(random.choice(NODES, requests)):
        plain, best = timed(for_=source)
        seen = [*best[:3], "new", *ids.gather(random.choice(NODES, EXCLUDED - 4))]
        excluding, rest = timed(for_=source, exclude=seen)
        longer = timed(for_=source, k=K + EXCLUDED)[1]
        np.testing.assert_equal(rest, [node for node in longer if node not in seen][:K])
        times.append([plain, excluding, timed(for_=source, exclude=seen, explain=True)[0]])
    return [name, first, *np.median(times, axis=0).tolist()]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("methods", nargs="*", default=METHODS + SLOWER)
    parser.add_argument("--write", action="store_true", help=f"update docs/{report.PAGE.name}")
    arguments = parser.parse_args()
    logging.disable(logging.WARNING)
    network = grown()
    netcd.links.jaccard(as_built(network), for_=network.ids[0], explain=True)  # loads the kernels
    rows = [row(network, name, 5 if name in SLOWER else 31) for name in arguments.methods]
    header = ["One request (ms)", "the first", "later", f"excluding {EXCLUDED}", "and explained"]
    print(text := f"{table(header, rows)}\n\nMeasured on {machine()}.")
    if arguments.write:
        report.write({"link-serving": text})
