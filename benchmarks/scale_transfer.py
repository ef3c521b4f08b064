"""Projection and write-back on ten million edges, beside an earlier commit of netcd.

    python benchmarks/scale_transfer.py [--rounds N] [--nodes N] [--write]

The earlier commit is taken from this repository's history. Each version runs in a process of its
own, and they take turns on one warm server as the earlier commit starts it, which stands for a
user's own. Today's then runs on its own settings. The network and its database are those of
`scale.py`, and are made if they are missing.
"""

import argparse
import multiprocessing
import os
import resource
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from time import perf_counter

import numpy as np

EARLIER = "5a814d8"
STATE = {}


def use(source, home):
    """In a worker: take the netcd in `source`."""
    sys.path.insert(0, source)
    import netcd
    from netcd.server import LocalServer

    assert netcd.__file__.startswith(source)
    os.environ.pop("NEO4J_URI", None)
    os.environ["NETCD_HOME"] = str(home)
    STATE["server"] = LocalServer(home, heap="4g", page_cache="2g")


def server(action):
    getattr(STATE["server"], action)()


def turn():
    """The seconds of a projection and of a write, once both are checked."""
    import netcd

    with netcd.connect() as db:
        started = perf_counter()
        network = db.project()
        found = network.adjacency.nnz, network.fingerprint
        projection = perf_counter() - started
        assert found == STATE["expected"]

        scores = np.random.default_rng().random(network.node_count)
        started = perf_counter()
        db.write(netcd.NodeScores(network, scores), "score")
        write = perf_counter() - started
        (row,) = db.query("MATCH (n:Node) RETURN collect(n.id) AS ids, collect(n.score) AS scores")
    assert np.array_equal(np.array(row["scores"])[np.argsort(row["ids"])], scores)
    return projection, write


def expect(file):
    """Each version has its own way to the fingerprint."""
    import netcd

    network = netcd.read(file, directed=False)
    STATE["expected"] = network.adjacency.nnz, network.fingerprint


def peak_bytes():
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak * (1 if sys.platform == "darwin" else 1024)


def measure(case, scratch, rounds):
    """The best seconds by server and client, with the earlier version as 0, and both peaks."""
    here = Path(__file__).resolve().parents[1]
    archive = subprocess.run(["git", "archive", EARLIER], cwd=here, capture_output=True, check=True)
    subprocess.run(["tar", "-x", "-C", scratch], input=archive.stdout, check=True)
    spawn, times = multiprocessing.get_context("spawn"), defaultdict(list)
    with ExitStack() as stack:
        workers = [
            stack.enter_context(ProcessPoolExecutor(1, spawn, use, (str(source), case.home)))
            for source in (scratch, here)
        ]
        for reading in [worker.submit(expect, case.file) for worker in workers]:
            reading.result()
        stack.callback(lambda: workers[1].submit(server, "stop").result())
        for host, starter in enumerate(workers):
            for action in ("stop", "start"):
                starter.submit(server, action).result()
            workers[1].submit(turn).result()  # warms the server for both
            for client in [0, 1][host:] * rounds:
                times[host, client].append(seconds := workers[client].submit(turn).result())
                print(f"server {host}, client {client}: {seconds[0]:.2f} s, {seconds[1]:.2f} s")
        peaks = [worker.submit(peak_bytes).result() for worker in workers]
    return {pair: np.min(seconds, axis=0).tolist() for pair, seconds in times.items()}, peaks


def main():
    import scale
    from harness import machine, table, versions
    from report import write

    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--nodes", type=int, default=scale.SIZES[-1])
    parser.add_argument("--folder", type=Path, default=scale.cache_folder() / "scale")
    parser.add_argument("--write", action="store_true", help="update docs/performance.md")
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    case = scale.Case(arguments.folder, arguments.nodes)
    if not case.file.exists():
        scale.apart(case.generate)
    if not case.home.exists():
        scale.apart(scale.importing, case)
    with tempfile.TemporaryDirectory() as scratch:
        best, peaks = measure(case, scratch, arguments.rounds)

    servers = {"each its own": (0, 1), "the earlier, for both": (0, 0)}
    rows = [
        (step, name, now := best[new, 1][at], then := best[old, 0][at], then / now)
        for at, step in enumerate(["Projection", "Write-back"])
        for name, (old, new) in servers.items()
    ]
    header = ["Step", "Server's settings", "netcd (s)", "earlier (s)", "times faster"]
    text = (
        f"{table(header, rows)}\n\nOn {case.edges:,} edges the client's peak is "
        f"{peaks[1] / 1e9:.2f} GB, and the earlier one's {peaks[0] / 1e9:.2f} GB. "
        f"Measured on {machine()}, with {versions(['netcd', 'neo4j'])}."
    )
    print(text)
    if arguments.write:
        write({"scale-transfer": text})


if __name__ == "__main__":
    main()
