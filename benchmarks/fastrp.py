"""FastRP from a request to stored vectors, beside GDS, and its Micro-F1 beside DeepWalk's."""

from collections.abc import Callable
from functools import cache, partial

import gds
import labelled
import numpy as np
from harness import data_file, timed
from report import Row, Section, Time, judge, main

import netcd
from netcd import embeddings
from netcd.core.logs import muted
from netcd.executor import thread_count

DIMENSIONS = 128
SAME_WALKS = {"iterationWeights": [0.0] * 2 + [1.0] * 8, "normalizationStrength": -0.25}
"""netcd's defaults. GDS's own take three steps."""
ROUNDS = 3
PAIRS = 5000
LEAST_CORRELATION = 0.9
POINTS_BEHIND = 3


def project(db: netcd.Database, label: str) -> netcd.Network:
    return db.project(labels=label, types=label, directed=False)


def with_netcd(db: netcd.Database, label: str) -> None:
    db.write(embeddings.fastrp(project(db, label), dimensions=DIMENSIONS), "vector")


def with_gds(db: netcd.Database, label: str, **options: object) -> None:
    threads = thread_count()
    projection = [label, {label: {"orientation": "UNDIRECTED"}}, {"readConcurrency": threads}]
    config = {"embeddingDimension": DIMENSIONS, "writeProperty": "theirs", "concurrency": threads}
    db.query("CALL gds.graph.project('g', $p[0], $p[1], $p[2])", {"p": projection}, write=True)
    call = "CALL gds.fastRP.write('g', $config) YIELD nodeCount"
    db.query(call, {"config": config | options}, write=True)
    db.query("CALL gds.graph.drop('g') YIELD graphName", write=True)


SIDES = {"GDS": with_gds, "GDS, same walks": partial(with_gds, **SAME_WALKS), "netcd": with_netcd}


def best_of(side: Callable, db: netcd.Database, label: str, rounds: int) -> float:
    """Each run starts without vectors, since an unchanged value is not stored again."""
    times = []
    for _ in range(rounds):
        if db.record("vector"):
            db.drop("vector")
        db.query(f"MATCH (n:{label}) REMOVE n.theirs", write=True)
        times.append(timed(partial(side, db, label), most=1)[0])
    return min(times)


@cache
def database() -> netcd.Database:
    db = gds.database()
    for side in SIDES.values():
        best_of(side, db, gds.WARM_UP.replace("-", "_"), ROUNDS)
    return db


def stored(db: netcd.Database, label: str, network: netcd.Network, name: str) -> np.ndarray:
    rows = db.query(f"MATCH (n:{label}) RETURN toString(n.id) AS key, n.{name} AS vector")
    by_key = {row["key"]: row["vector"] for row in rows}
    return np.array([by_key[key] for key in network.ids])


def check_against_gds(network: netcd.Network, theirs: np.ndarray) -> None:
    """The random rows differ, so compare cosines: of edges' ends, and of random pairs."""
    random = np.random.default_rng(0)
    edges = random.integers(network.edge_count, size=PAIRS)
    first, second = (
        np.r_[ends[edges], random.integers(network.node_count, size=PAIRS)]
        for ends in (network.sources, network.targets)
    )
    ours = embeddings.fastrp(network, dimensions=DIMENSIONS, center=False).values
    units = [rows / np.linalg.norm(rows, axis=1, keepdims=True) for rows in (ours, theirs)]
    correlation = np.corrcoef([(rows[first] * rows[second]).sum(axis=1) for rows in units])[0, 1]
    assert correlation > LEAST_CORRELATION, f"the cosines correlate by {correlation:.2f}"


def compare(name: str, full: bool) -> Row:
    db, label = database(), name
    if name == "blogcatalog":
        db.import_file(data_file("blogcatalog/edges.csv.gz"), label=name, type=name, directed=False)
    else:
        label = gds.store(db, name)
    network, row = project(db, label), {}
    for title, side in SIDES.items():
        row[title] = Time(best_of(side, db, label, 10 if full else ROUNDS))
        if title == "GDS, same walks":
            check_against_gds(network, stored(db, label, network, "theirs"))
    expected = embeddings.fastrp(network, dimensions=DIMENSIONS).values
    np.testing.assert_array_equal(stored(db, label, network, "vector"), expected)
    return row


def quality() -> None:
    network = labelled.blogcatalog()
    with muted():
        report = embeddings.evaluate(
            network,
            embeddings=["fastrp", "deepwalk"],
            classes=labelled.CLASSES,
            labelled=[0.5],
            repeats=3,
        )
    ours, walks = (100 * report.details["micro_f1"][name][0] for name in ("fastrp", "deepwalk"))
    work = f"Micro-F1 on blogcatalog, {ours:.1f} against DeepWalk's {walks:.1f}"
    judge(work, f"within {POINTS_BEHIND} points", ours >= walks - POINTS_BEHIND)


CASES = ("facebook-combined", "blogcatalog", "pubmed", "ca-CondMat")
SECTIONS = [Section("fastrp", CASES, compare, ["GDS"], 2, 2, asides=["GDS, same walks"])]

if __name__ == "__main__":
    main("fastrp", SECTIONS, ["neo4j"])
    quality()
