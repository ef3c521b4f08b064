"""PageRank and Leiden on each window of a million timed edges, beside loops with igraph."""

import argparse
import logging
import random
import resource
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from typing import Any

import numpy as np
import polars as pl
import report
from harness import machine, table, timed, versions

import netcd

EDGES, NODES, GROUP, STEPS, WINDOWS = 1_000_000, 20_000, 100, 1_000, 100
TIMES_FASTER, MOST_GROWTH = 5, 1.5
MEMORY = {
    "10 windows": {"every": 100},
    "100 windows": {"every": 10},
    "1,000 windows": {"every": 1},
    "10 growing windows": {"every": 100, "growing": True},
    "100 growing windows": {"every": 10, "growing": True},
}


def messages() -> pl.DataFrame:
    """Seeded, in order of time. A few senders are busy, and four in five stay in their group."""
    rng = np.random.default_rng(0)
    activity = rng.permutation(np.arange(1, NODES + 1) ** -0.75)
    source, far = rng.choice(NODES, (2, EDGES), p=activity / activity.sum())
    near = source // GROUP * GROUP + (GROUP * rng.random(EDGES) ** 2).astype(int)
    target = np.where(rng.random(EDGES) < 0.8, near, far)
    target = np.where(target == source, (source + 1) % NODES, target)
    ends = pl.DataFrame({"source": source, "target": target}).cast(pl.String)
    return ends.with_columns(time=np.sort(rng.integers(0, STEPS, EDGES)))


def network_of(edges: pl.DataFrame) -> netcd.Network:
    return netcd.from_frames(edges, directed=False, time="time")


def both(window: netcd.Network) -> netcd.Table:
    found = {
        "node": window.ids,
        "score": netcd.centrality.pagerank(window).values,
        "community": netcd.communities.leiden(window).values,
    }
    return netcd.Table(window, pl.DataFrame(found))


def in_one_pass(edges: pl.DataFrame) -> list[pl.DataFrame]:
    """As in the loops, each window is built once for both methods."""
    return [netcd.over_time(network_of(edges), both, every=STEPS // WINDOWS).to_frame()] * 2


def in_two_passes(edges: pl.DataFrame) -> list[pl.DataFrame]:
    network, every = network_of(edges), STEPS // WINDOWS
    methods = netcd.centrality.pagerank, netcd.communities.leiden
    return [netcd.over_time(network, method, every=every).to_frame() for method in methods]


def by_name(part: pl.DataFrame) -> Any:
    import igraph

    return igraph.Graph.TupleList(part.select("source", "target").iter_rows())


def by_number(part: pl.DataFrame) -> Any:
    import igraph

    ends = pl.concat([part["source"], part["target"]])
    names = ends.unique().sort()
    numbers = ends.cast(pl.Enum(names)).to_physical().to_numpy().reshape(2, -1).tolist()
    pairs = list(zip(*numbers, strict=True))
    return igraph.Graph(len(names), pairs, vertex_attrs={"name": names.to_list()})


def parts_of(edges: pl.DataFrame) -> dict[tuple[Any, ...], pl.DataFrame]:
    every = STEPS // WINDOWS
    return edges.with_columns(window=pl.col("time") // every * every).partition_by(
        "window", as_dict=True
    )


def with_igraph(edges: pl.DataFrame, build: Callable[[pl.DataFrame], Any]) -> pl.DataFrame:
    random.seed(0)
    rows = []
    for (start,), part in parts_of(edges).items():
        graph = build(part).simplify()
        found = {
            "node": graph.vs["name"],
            "score": graph.pagerank(),
            "community": graph.community_leiden("modularity").membership,
        }
        rows.append(pl.DataFrame(found).with_columns(window=pl.lit(start, pl.Int64)))
    return pl.concat(rows)


def modularity(edges: pl.DataFrame, rows: pl.DataFrame) -> float:
    """The mean over the windows, as igraph counts it."""
    found, by_window = [], rows.partition_by("window", as_dict=True)
    for start, part in parts_of(edges).items():
        groups = by_window[start].sort("node")["community"].to_list()
        found.append(by_number(part).simplify().modularity(groups))
    return float(np.mean(found))


def speed() -> str:
    edges = messages()
    in_one_pass(edges[::100])  # loads kernels and libraries
    loops = [
        timed(partial(with_igraph, edges, build), most=2, patience=5)
        for build in (by_name, by_number)
    ]
    theirs = loops[0][1]
    qualities = [modularity(edges, found) for _, found in loops]
    reached = max(qualities)
    rows: list[list[Any]] = []
    for name, run in (("both in one pass", in_one_pass), ("a pass for each", in_two_passes)):
        seconds, (scores, groups) = timed(partial(run, edges), most=3, patience=4)
        joined = scores.join(theirs, ["window", "node"])
        assert joined.height == scores.height == groups.height == theirs.height
        assert (joined["score"] - joined["score_right"]).abs().max() < 1e-6
        quality = modularity(edges, groups)
        assert quality > 0.99 * reached, (quality, reached)
        faster = [slower / seconds for slower, _ in loops]
        rows.append([f"netcd, {name}", seconds, *faster, f"{quality:.4f}"])
        report.judge(name, f"{TIMES_FASTER} times the plain loop", faster[0] >= TIMES_FASTER)
    for name, (seconds, _), quality in zip(("plain", "tuned"), loops, qualities, strict=True):
        rows.append([f"igraph, {name} loop", seconds, None, None, f"{quality:.4f}"])
    making, _ = timed(partial(network_of, edges), most=2)
    rows.insert(2, ["of each, making the network", making, None, None, None])
    header = ["", "seconds", "times faster than plain", "than tuned", "mean modularity"]
    return table(header, rows)


def peak(options: dict[str, Any]) -> tuple[int, float, float]:
    """The rows, their MB, and this process's peak in MB."""
    logging.disable(logging.WARNING)
    rows = netcd.over_time(network_of(messages()), netcd.centrality.pagerank, **options).to_frame()
    most = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return (
        rows.height,
        rows.estimated_size() / 1e6,
        most * (1 if sys.platform == "darwin" else 1024) / 1e6,
    )


def memory() -> str:
    rows = []
    for name, options in MEMORY.items():
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            count, size, most = pool.submit(peak, options).result()
        rows.append([name, f"{count:,}", round(size), round(most)])
    for fewest, most in ((rows[0], rows[2]), (rows[3], rows[4])):
        report.judge(most[0], f"the memory of {fewest[0]}", most[3] < MOST_GROWTH * fewest[3])
    return table(["PageRank of", "rows", "rows (MB)", "peak (MB)"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--write", action="store_true", help=f"update docs/{report.PAGE.name}")
    arguments = parser.parse_args()
    logging.disable(logging.WARNING)
    peaks = memory()  # first, since a child's peak starts from that of its parent
    about = f"Measured on {machine()}, with {versions(['netcd', 'igraph'])}."
    text = f"{speed()}\n\n{peaks}\n\n{about}"
    print("", text, sep="\n")
    if arguments.write:
        report.write({"windows": text})


if __name__ == "__main__":
    main()
