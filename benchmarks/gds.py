"""From a request to five centralities stored in Neo4j, beside its Graph Data Science plugin."""

import atexit
import shutil
import signal
import sys
import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import numpy as np
import polars as pl
from harness import load, timed
from report import Row, Section, Time

import netcd
from netcd.centrality._score import MAIN, score
from netcd.executor import thread_count
from netcd.server import LocalServer
from netcd.server.jars import fetch, read_jars
from netcd.server.local import cache_folder
from netcd.server.release import PINNED

JARS = Path(__file__).with_name("gds-2.13.9.jars")
"""What scripts/pin_jars.py gives for the artifacts in its first line, less Neo4j's own jars."""
_OPENED = ("java.lang.invoke", "java.util.stream")
RELEASE = replace(
    PINNED,
    jvm_flags=(*PINNED.jvm_flags, *(f"--add-opens=java.base/{p}=ALL-UNNAMED" for p in _OPENED)),
    jar_lists=(*PINNED.jar_lists, JARS),
)
ITERATION = {"maxIterations": 200, "tolerance": 1e-8}
WARM_UP = "ca-GrQc"
WARM_ROUNDS = 3
# GDS stops its iterations early, by its tolerance or its limit on steps.
AGREEMENT = {"eigenvector": 1e-3, "pagerank": 1e-5}


@cache
def with_plugin() -> netcd.Database:
    """A temporary server with GDS."""
    stack = ExitStack()
    atexit.register(stack.close)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # or the server would outlive this
    home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
    plugins = home / "plugins"
    plugins.mkdir()
    jars = [jar for jar in read_jars([JARS]) if jar.group == "org.neo4j.gds"]
    for path in fetch(jars, cache_folder() / "jars"):
        shutil.copy(path, plugins)
    settings = {
        "server.directories.plugins": plugins,
        "dbms.security.procedures.unrestricted": "gds.*",
    }
    server = LocalServer(home, settings=settings, release=RELEASE)
    stack.callback(server.stop)
    login = server.start()
    return stack.enter_context(netcd.connect(login.uri, password=login.password))


@cache
def database() -> netcd.Database:
    """That server, once both sides have warmed up on the centralities."""
    db = with_plugin()
    label = store(db, WARM_UP)
    for _ in range(WARM_ROUNDS):
        for side in (with_gds, with_netcd, with_netcd, with_netcd):
            clear(db, label)
            side(db, label)
    return db


def store(db: netcd.Database, name: str, network: netcd.Network | None = None) -> str:
    """Import the largest component, each tie once and no loops, and give its label and type."""
    from peers import distinct  # not above, so that the server needs none of the other peers

    network = load(name, largest_component=True) if network is None else network
    ties = distinct(network.lengths, directed=False)
    label = name.replace("-", "_")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "edges.csv")
        pl.DataFrame({"source": ties.row, "target": ties.col}).write_csv(path)
        db.import_file(path, label=label, type=label, directed=False)
    return label


def clear(db: netcd.Database, label: str) -> None:
    """Remove all scores, since the server skips a value that is unchanged."""
    properties = ", ".join(f"n.{name}, n.gds_{name}" for name in MAIN)
    db.query(f"MATCH (n:{label}) REMOVE {properties}", write=True)


def with_netcd(db: netcd.Database, label: str) -> None:
    db.write(score(db.project(labels=label, types=label, directed=False)))


def with_gds(db: netcd.Database, label: str) -> float:
    """Project and write five scores. Gives the seconds that computing closeness took."""
    threads = thread_count()
    projection = [label, {label: {"orientation": "UNDIRECTED"}}, {"readConcurrency": threads}]
    db.query("CALL gds.graph.project('g', $p[0], $p[1], $p[2])", {"p": projection}, write=True)
    seconds = {}
    for name in MAIN:
        config = {"writeProperty": f"gds_{name}", "concurrency": threads}
        config |= ITERATION if name in AGREEMENT else {}
        procedure = "pageRank" if name == "pagerank" else name
        call = f"CALL gds.{procedure}.write('g', $config) YIELD computeMillis"
        seconds[name] = db.query(call, {"config": config}, write=True)[0]["computeMillis"] / 1000
    db.query("CALL gds.graph.drop('g') YIELD graphName", write=True)
    return seconds["closeness"]


def stored(db: netcd.Database, label: str, prefix: str = "") -> dict[str, list[float]]:
    columns = ", ".join(f"collect(n.{prefix}{name}) AS {name}" for name in MAIN)
    return db.query(f"MATCH (n:{label}) WITH n ORDER BY n.id RETURN {columns}")[0]


def check(ours: dict[str, list[float]], theirs: dict[str, list[float]]) -> None:
    for name in MAIN:
        mine, other = np.array(ours[name]), np.array(theirs[name])
        assert mine.size, f"netcd stored no {name}"
        if name == "eigenvector" and not other.any():
            print("GDS wrote an eigenvector of zeros, which leaves nothing to compare.")
        elif name in AGREEMENT:
            error = np.abs(mine / mine.sum() - other / other.sum()).sum()
            np.testing.assert_array_less(error, AGREEMENT[name], f"GDS and netcd on {name}")
        else:
            np.testing.assert_allclose(mine, other, 1e-9, 1e-12, err_msg=f"GDS and netcd on {name}")


def best_of(
    side: Callable, db: netcd.Database, label: str, patience: float
) -> tuple[float, float | None]:
    """As `timed`, with the scores removed before each run."""
    runs = []
    while len(runs) < 5 and sum(seconds for seconds, _ in runs) < patience:
        clear(db, label)
        runs.append(timed(partial(side, db, label), most=1))
    return min(runs, key=lambda run: run[0])


def compare(name: str, full: bool) -> Row:
    db = database()
    label, patience = store(db, name), 300 if full else 8
    theirs, closeness = best_of(with_gds, db, label, patience)
    expected = stored(db, label, "gds_")
    ours, _ = best_of(with_netcd, db, label, patience)
    check(stored(db, label), expected)
    return {"netcd": Time(ours), "GDS": Time(theirs), "GDS closeness": Time(closeness)}


SECTIONS = [Section("gds", ("facebook-combined", "pubmed", "ca-CondMat"), compare, ["GDS"], 20, 15)]
