"""The 36 temporal motifs within an hour, beside Raphtory, on the same threads.

    python benchmarks/temporal_motifs.py

Each starts from its own loaded network, and takes equal times in the order of the rows. A time
counts only if all 36 counts are equal. Raphtory is installed into a cache folder of its own, or
into the one that RAPHTORY_ENV names.
"""

import json
import subprocess
from dataclasses import replace
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl
from harness import data_file, peer_python, timed
from report import Row, Section, Time, main

import netcd
from netcd.executor import thread_count
from netcd.structure._motif_counts import Motif, lettered

PEER = "Raphtory 0.17.0"
DELTA = 3600
COLUMNS = ["source", "target", "time"]
TRIANGLES = "ij kj ik,ij kj ki,ij jk ik,ij jk ki,ij ki jk,ij ki kj,ij ik jk,ij ik kj"


def college() -> pl.DataFrame:
    path = data_file("CollegeMsg/CollegeMsg.txt.gz")
    return pl.read_csv(path, separator=" ", has_header=False, new_columns=COLUMNS)


def hubs(size: int = 1_000_000, nodes: int = 50_000) -> pl.DataFrame:
    """A month of messages in bursts of four, between nodes whose activity follows a power law."""
    random = np.random.default_rng(0)
    activity = np.arange(1, nodes + 1) ** -0.8
    ends = random.choice(nodes, (size // 3, 2), p=activity / activity.sum())
    ends = ends[ends[:, 0] != ends[:, 1]][: size // 4]
    times = random.integers(30 * 86_400, size=len(ends)).repeat(4) + random.integers(900, size=size)
    rows = np.column_stack([random.permuted(ends.repeat(4, axis=0), axis=1), times + 1_600_000_000])
    return pl.DataFrame(rows, COLUMNS).sort("time", maintain_order=True)


NETWORKS = {"CollegeMsg": college, "a million edges with hubs": hubs}


def by_peer(edges: pl.DataFrame) -> tuple[float, dict[Motif, int]]:
    python = peer_python("raphtory", "raphtory==0.17.0")
    with TemporaryDirectory() as folder:
        given = Path(folder, "edges.npz")
        np.savez(given, **{name: edges[name].to_numpy() for name in COLUMNS})
        script = Path(__file__).with_name("temporal_motifs_peer.py")
        command = [python, script, given, str(DELTA), str(thread_count())]
        printed = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    seconds, counts = json.loads(printed.splitlines()[-1])
    motifs = [
        [(leaf + "i")[::way] for leaf, way in zip(leaves, ways, strict=True)]
        for leaves in ("jjk", "jkj", "jkk", "jjj")
        for ways in product((1, -1), repeat=3)
    ] + [triangle.split() for triangle in TRIANGLES.split(",")]
    return seconds, dict(zip(map(lettered, motifs), counts, strict=True))


def race(name: str, full: bool) -> Row:
    edges = NETWORKS[name]().with_row_index("row")
    network = netcd.from_frames(edges, directed=True, time="time", edge_attributes="row")

    def count() -> netcd.Table:
        return netcd.structure.temporal_motifs(replace(network), delta=DELTA, tie_break="row")

    count()
    ours, found = timed(count)
    theirs, expected = by_peer(edges)
    rows = found.frame.select("edges", "count").rows()
    counts = {tuple(text.replace("→", "").split()): number for text, number in rows}
    if differing := {m: (n, expected[m]) for m, n in counts.items() if n != expected[m]}:
        raise SystemExit(f"The counts of netcd and {PEER} differ: {differing}")
    return {"netcd": Time(ours), PEER: Time(theirs)}


SECTIONS = [Section("temporal-motifs", list(NETWORKS), race, [PEER], 1.0, 1.0)]

if __name__ == "__main__":
    main("temporal-motifs", SECTIONS, ["numba"])
