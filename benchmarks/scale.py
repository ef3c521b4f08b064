"""Importing and analysing ten million edges, beside a tenth of that.

    python benchmarks/scale.py [STEP ...] [--nodes N ...] [--write]

The networks are Barabasi-Albert, with ten edges for each new node. Every step runs in a process of
its own, whose peak memory includes reading the file or projecting the network. The files and the
imported databases stay in the user's cache folder, so that a step can be run again alone.

The steps `projection` and `write-back` run only when named.
The smaller network has just under a million edges, so both of its imports go in batches.
"""

import argparse
import math
import multiprocessing
import os
import random
import resource
import shutil
import sys
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from time import perf_counter, process_time
from typing import NamedTuple

import numpy as np
from harness import machine, table, versions
from report import judge, write

import netcd
from netcd.server.local import LocalServer, cache_folder

SIZES = (100_000, 1_000_000)
TIES = 10
SAMPLES, TOP, CHOSEN = 256, 10, 100
MOST_GROWTH, MOST_MEMORY = 15, 2e9
WARM_UP = 2_000


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_bytes: int


class Case:
    """The network of one size, and what the step that was timed on it cost."""

    def __init__(self, folder: Path, nodes: int) -> None:
        self.nodes, self.edges = nodes, TIES * nodes - TIES * (TIES + 1) // 2
        self.file = folder / f"barabasi-albert-{nodes}.txt"
        self.home = folder / f"home-{nodes}"

    def generate(self) -> None:
        import igraph

        random.seed(0)
        graph = igraph.Graph.Barabasi(self.nodes, TIES)
        graph.write_edgelist(str(unfinished := self.file.with_suffix(".part")))
        unfinished.rename(self.file)

    def read(self):
        return netcd.read(self.file, directed=False)

    @contextmanager
    def database(self, *, empty=False):
        os.environ.pop("NEO4J_URI", None)
        os.environ["NETCD_HOME"] = str(self.home)
        server = LocalServer(self.home, heap="4g", page_cache="2g")
        if empty:
            server.stop()
            shutil.rmtree(self.home, ignore_errors=True)
        try:
            server.start()
            with netcd.connect() as db:
                yield db
        finally:
            server.stop()

    def timed(self, work, runs=1):
        times = []
        for _ in range(runs):
            result = None  # or two would count towards the peak
            started, worked = perf_counter(), process_time()
            result = work()
            times.append((perf_counter() - started, process_time() - worked))
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        self.cost = Cost(*min(times), peak * (1 if sys.platform == "darwin" else 1024))
        return result


def importing(case, **options):
    with case.database(empty=True) as db:
        case.timed(lambda: db.import_file(case.file, directed=False, **options))
        counts = {row["name"]: row["count"] for row in db.schema()}
        assert counts == {"Node": case.nodes, "LINK": case.edges}


def projection(case):
    def project():
        network = db.project()
        return network.adjacency.nnz, network.fingerprint

    with case.database() as db:
        project()  # fills the server's page cache
        entries, fingerprint = case.timed(project)
    assert entries == 2 * case.edges
    assert fingerprint == case.read().fingerprint


def built(case):
    """The network with its matrix, which is the projection's work."""
    network = case.read()
    assert network.adjacency.nnz == 2 * case.edges
    assert network.fingerprint
    return network


def pagerank(case):
    network = built(case)
    ranks = case.timed(lambda: netcd.centrality.pagerank(network), runs=3).values
    stepped = 0.15 / case.nodes + 0.85 * (network.adjacency @ (ranks / network.out_degrees))
    assert np.abs(stepped - ranks).sum() < 1e-8


def betweenness(case):
    from scipy.sparse.csgraph import shortest_path

    network = built(case)
    scores = case.timed(
        lambda: netcd.centrality.betweenness(network, samples=SAMPLES), runs=3
    ).values
    # A shortest path of d hops passes d - 1 nodes, so the scores tell the mean distance.
    sources = np.random.default_rng(0).choice(case.nodes, 8)
    distance = shortest_path(network.adjacency, unweighted=True, indices=sources).mean()
    assert math.isclose(scores.sum() / math.comb(case.nodes, 2) + 1, distance, rel_tol=0.1)


def leiden(case):
    network = built(case)
    found = case.timed(lambda: netcd.communities.leiden(network), runs=3)
    groups = found.values
    inside = np.mean(groups[network.sources] == groups[network.targets])
    modularity = inside - np.sum((np.bincount(groups, network.out_degrees) / 2 / case.edges) ** 2)
    assert modularity > 0.18
    assert math.isclose(modularity, found.details["modularity"])


def adamic_adar(case):
    network = built(case)
    links = case.timed(lambda: netcd.links.adamic_adar(network, per_node=TOP), runs=3)
    assert len(links.values) == TOP * case.nodes
    ties, discounts = network.adjacency, 1 / np.log(network.out_degrees)
    for node in np.random.default_rng(0).choice(case.nodes, 10):
        near = ties[[node]].toarray()[0]
        scores = np.where(near, 0, ties @ (near * discounts))
        scores[node] = 0
        assert np.allclose(links.values[links.sources == node], np.sort(scores)[::-1][:TOP])


def coverage(case):
    network = built(case)
    chosen = case.timed(lambda: netcd.selection.coverage(network, k=CHOSEN), runs=3)
    covered = np.union1d(chosen.positions, network.adjacency[chosen.positions].indices)
    assert math.isclose(chosen.details["covered"], len(covered) / case.nodes)
    assert chosen.positions[0] == network.out_degrees.argmax()


def write_back(case):
    with case.database() as db:
        network = db.project()
        # New values each time, since the server skips those that are unchanged.
        first, scores = np.random.default_rng().random((2, case.nodes))
        db.write(netcd.NodeScores(network, first), "score")
        case.timed(lambda: db.write(netcd.NodeScores(network, scores), "score"))
        (row,) = db.query("MATCH (n:Node) WITH n ORDER BY n.id RETURN collect(n.score) AS scores")
    assert np.array_equal(row["scores"], scores)


ON_THE_SERVER = {
    "import-online": partial(importing, online=True),
    "import": importing,
    "projection": projection,
    "write-back": write_back,
}
IN_MEMORY = {
    "pagerank": pagerank,
    "betweenness": betweenness,
    "leiden": leiden,
    "adamic-adar": adamic_adar,
    "coverage": coverage,
}
STEPS = ON_THE_SERVER | IN_MEMORY
TRANSFERS = ("projection", "write-back")
"""The page has these from `scale_transfer.py`."""
USUAL = [step for step in STEPS if step not in TRANSFERS]


def measure(step, case, warm_up):
    if step in IN_MEMORY:  # compiles the kernels, or loads them
        STEPS[step](warm_up)
    STEPS[step](case)
    return case.cost


def apart(function, *arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(function, *arguments).result()


def summary(costs, cases):
    rows = []
    for step, (small, large) in costs.items():
        growth = large.seconds / small.seconds
        judge(step, f"a ratio of at most {MOST_GROWTH}", growth <= MOST_GROWTH)
        judge(step, f"under {MOST_MEMORY / 1e9:g} GB", large.peak_bytes < MOST_MEMORY)
        rows.append([step, small.seconds, large.seconds, growth, large.peak_bytes / 1e9])
    sizes = (f"{case.nodes:,} nodes (s)" for case in cases)
    header = ["Step", *sizes, "ratio", "client's peak (GB)"]
    setting = f"Measured on {machine()}, with {versions(['netcd', 'neo4j'])}."
    return f"{table(header, rows)}\n\n{setting}"


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("steps", nargs="*", help=f"by default all of {', '.join(USUAL)}")
    parser.add_argument("--nodes", nargs="+", type=int, default=SIZES, metavar="N")
    parser.add_argument("--folder", type=Path, default=cache_folder() / "scale")
    parser.add_argument("--write", action="store_true", help="update docs/performance.md")
    arguments = parser.parse_args()
    if unknown := set(arguments.steps) - set(STEPS):
        parser.error(f"there is no step {min(unknown)}; choose from {', '.join(STEPS)}")
    if arguments.write and (arguments.steps or arguments.nodes != SIZES):
        parser.error("--write needs a whole run")

    arguments.folder.mkdir(parents=True, exist_ok=True)
    warm_up, *cases = (Case(arguments.folder, nodes) for nodes in (WARM_UP, *arguments.nodes))
    for case in (warm_up, *cases):
        if not case.file.exists():
            apart(case.generate)
    costs = {}
    for step in arguments.steps or USUAL:
        for case in cases:
            if step in TRANSFERS and not case.home.exists():
                apart(importing, case)
            costs.setdefault(step, []).append(cost := apart(measure, step, case, warm_up))
            figures = f"{cost.seconds:.3g} s, {cost.cpu_seconds:.3g} s of the client's CPU"
            print(f"{step}, {case.nodes:,} nodes: {figures}, {cost.peak_bytes / 1e9:.2f} GB")
    if len(cases) == 2:
        print("", text := summary(costs, cases), sep="\n")
        if arguments.write:
            write({"scale": text})


if __name__ == "__main__":
    main()
