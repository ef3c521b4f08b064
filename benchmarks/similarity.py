"""The ten most similar nodes of each, stored in Neo4j, beside its Graph Data Science plugin."""

import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

import gds
import numpy as np
import polars as pl
from harness import as_built, data_file, table, timed
from report import Row, Section, Time, judge, main

import netcd
from netcd.executor import thread_count

K = 10
FILES = {
    "blogcatalog": "blogcatalog/edges.csv.gz",
    "facebook-pages": "facebook-pages/edges.csv.gz",
}
OURS, THEIRS = "SIMILAR", "GDS_SIMILAR"
ROUNDS = 3
NODES, EDGES, EXPONENT, HUBS = 1_000_000, 10_000_000, 3.0, (500_000, 200_000)
MOST_MEGABYTES, CHECKED = 2000, 10

# A process of its own starts the command, since Linux counts a child's peak from its parent's size.
_PEAK = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


@cache
def database() -> netcd.Database:
    """Both sides warm up on a small network."""
    db = gds.with_plugin()
    label = gds.store(db, gds.WARM_UP)
    for _ in range(ROUNDS):
        with_gds(db, label)
        with_netcd(db, label)
        clear(db, label)
    return db


def clear(db: netcd.Database, label: str) -> None:
    """So that every write has all its relationships to create."""
    db.query(f"MATCH ()-[r:{THEIRS}_{label}]->() DELETE r", write=True)
    db.drop(f"{OURS}_{label}")


def with_netcd(db: netcd.Database, label: str) -> None:
    network = db.project(labels=label, types=label, directed=False)
    db.write(netcd.links.similar(network, per_node=K), f"{OURS}_{label}")


def with_gds(db: netcd.Database, label: str) -> float:
    """Project and write. Gives the seconds that computing took."""
    threads = thread_count()
    projection = [label, {label: {"orientation": "UNDIRECTED"}}, {"readConcurrency": threads}]
    db.query("CALL gds.graph.project('g', $p[0], $p[1], $p[2])", {"p": projection}, write=True)
    config = {"writeRelationshipType": f"{THEIRS}_{label}", "writeProperty": "score"}
    config |= {"topK": K, "concurrency": threads}
    call = "CALL gds.nodeSimilarity.write('g', $config) YIELD computeMillis"
    milliseconds = db.query(call, {"config": config}, write=True)[0]["computeMillis"]
    db.query("CALL gds.graph.drop('g') YIELD graphName", write=True)
    return milliseconds / 1000


def stored(db: netcd.Database, type: str) -> pl.DataFrame:
    """Each node's scores in order. Among equal scores the two sides may choose other targets."""
    columns = "collect(a.id) AS source, collect(r.score) AS score"
    return pl.DataFrame(db.query(f"MATCH (a)-[r:{type}]->() RETURN {columns}")[0]).sort(pl.all())


@cache
def measured(name: str) -> tuple[Row, Row]:
    db = database()
    network = netcd.read(data_file(FILES[name]), directed=False, largest_component=True)
    label = gds.store(db, name, network)
    theirs, computing = timed(lambda: with_gds(db, label), most=1)
    expected, times = stored(db, f"{THEIRS}_{label}"), []
    for _ in range(ROUNDS):
        if times:
            clear(db, label)
        times.append(timed(lambda: with_netcd(db, label), most=1)[0])
    found = stored(db, f"{OURS}_{label}")
    assert found.height, "netcd stored nothing"
    assert found["source"].equals(expected["source"]), "the lists' lengths differ"
    np.testing.assert_allclose(found["score"], expected["score"], 1e-9)
    network = db.project(labels=label, types=label, directed=False)
    ours, _ = timed(lambda: netcd.links.similar(as_built(network), per_node=K), patience=1)
    return (
        {"netcd": Time(min(times)), "GDS": Time(theirs)},
        {"netcd": Time(ours), "GDS": Time(computing)},
    )


def power_law() -> pl.DataFrame:
    """Chung and Lu's model with some far larger hubs, each tie once and no loops."""
    random = np.random.default_rng(1)
    power = (EXPONENT - 1) / (EXPONENT - 2)
    ends = (NODES * random.random((2, EDGES + EDGES // 20)) ** power).astype(np.int32)
    ends[0, : sum(HUBS)] = np.repeat(np.arange(len(HUBS)), HUBS)
    ends = random.permutation(NODES)[ends]
    ties = pl.DataFrame({"source": ends.min(axis=0), "target": ends.max(axis=0)})
    return ties.filter(pl.col("source") != pl.col("target")).unique(maintain_order=True)[:EDGES]


def check(ties: pl.DataFrame, found: pl.LazyFrame) -> int:
    """Counts shared neighbours for the largest hub and some other nodes. Gives its degree."""
    arcs = pl.concat([ties, ties.select(source="target", target="source")])
    degrees = np.bincount(arcs["source"], minlength=NODES)
    sources = [int(degrees.argmax()), *ties["source"].gather_every(EDGES // CHECKED)]
    lists = found.filter(pl.col("source").is_in(sources)).collect()
    for source in sources:
        near = arcs.filter(source=source)["target"].implode()
        shared = np.bincount(arcs.filter(pl.col("source").is_in(near))["target"], minlength=NODES)
        shared[source] = 0
        best = np.sort(shared / (degrees + degrees[source] - shared))[::-1][:K]
        np.testing.assert_allclose(lists.filter(source=source)["score"], best[best > 0], 1e-9)
    return int(degrees.max())


def growth() -> str:
    """The whole command, from a file to a file."""
    ties = power_law()
    with tempfile.TemporaryDirectory() as folder:
        edges, output = Path(folder, "edges.csv"), Path(folder, "similar.csv")
        ties.write_csv(edges)
        command = [sys.executable, "-c", _PEAK, sys.executable, "-m", "netcd", "links", "similar"]
        command += ["--file", str(edges), "--undirected", "-o", str(output)]
        seconds, peak = timed(lambda: int(subprocess.check_output(command)), most=1)
        largest = check(ties, pl.scan_csv(output))
    megabytes = peak * (1 if sys.platform == "darwin" else 1024) / 1e6
    judge("Node similarity", f"under {MOST_MEGABYTES} MB", megabytes < MOST_MEGABYTES)
    row = [f"{NODES:,} nodes, {ties.height:,} edges", f"{largest:,}", seconds, megabytes]
    return table(
        ["Best 10 of each node", "largest degree", "whole command (s)", "peak (MB)"], [row]
    )


SECTIONS = [
    Section("similar-stored", list(FILES), lambda name, _: measured(name)[0], ["GDS"], 10, 10),
    Section("similar-computed", list(FILES), lambda name, _: measured(name)[1], ["GDS"], 10, 10),
]

if __name__ == "__main__":
    main("similarity", SECTIONS, ["neo4j"], growth)
