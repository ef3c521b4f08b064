"""Nested Leiden with a maximum size of 10, beside graspologic-native's, without direction."""

from dataclasses import replace
from functools import partial
from statistics import mean, median

import numpy as np
import polars as pl
from graspologic_native import hierarchical_leiden
from harness import NETWORKS, load, table, timed
from peers import simplified
from report import Row, Section, Time, main
from scipy.sparse import triu

import netcd
from netcd.communities._partitions import modularity
from netcd.core.tables import SOURCE, TARGET

PEER, DESCRIBED = "graspologic-native", "netcd, with members"
MAX_SIZE = 10
SEEDS = 3
SHORTFALL = 0.005
"""The share by which our mean modularity at level 0 may lie below the peer's."""
CHANGE = 0.02


def _ours(network: netcd.Network, seed: int) -> netcd.results.Hierarchy:
    """From the edges, as the peer starts."""
    return netcd.communities.hierarchy(replace(network), max_size=MAX_SIZE, seed=seed)


def _their_levels(entries: list, size: int) -> tuple[np.ndarray, np.ndarray]:
    """Each node's community at level 0 and its leaf. Nodes without edges are alone."""
    top, leaves = np.full((2, size), -1)
    for entry in entries:
        if entry.level == 0:
            top[int(entry.node)] = entry.cluster
        if entry.is_final_cluster:
            leaves[int(entry.node)] = entry.cluster
    alone = leaves.max() + 1 + np.arange(size)
    return np.where(top < 0, alone, top), np.where(leaves < 0, alone, leaves)


def compare(name: str, full: bool) -> Row:
    """The median time over the seeds, since the work depends on them."""
    network = simplified(load(name))
    ends = zip(*triu(network.adjacency).nonzero(), strict=True)
    edges = [(str(source), str(target), 1.0) for source, target in ends]
    times = {"netcd": [], PEER: [], DESCRIBED: []}
    quality, oversized = ({"netcd": [], PEER: []} for _ in range(2))
    _ours(network, 0)
    for seed in range(SEEDS):
        own, ours = timed(partial(_ours, network, seed), most=3, patience=0.3)
        # The peer also divides a community of exactly its maximum.
        other, theirs = timed(
            partial(hierarchical_leiden, edges, max_cluster_size=MAX_SIZE + 1, seed=seed),
            most=3,
            patience=0.3,
        )
        times[DESCRIBED].append(own + timed(partial(getattr, ours, "communities"), most=1)[0])
        for who, seconds, (top, leaves) in (
            ("netcd", own, (ours.at(0).values, ours.values)),
            (PEER, other, _their_levels(theirs, network.node_count)),
        ):
            times[who].append(seconds)
            quality[who].append(modularity(network, top))
            oversized[who].append((np.unique(leaves, return_counts=True)[1] > MAX_SIZE).mean())
    for who in quality:
        print(
            f"{name}, {who}: modularity {mean(quality[who]):.4f}, "
            f"{mean(oversized[who]):.1%} of the leaves above {MAX_SIZE}"
        )
    assert mean(quality["netcd"]) >= (1 - SHORTFALL) * mean(quality[PEER]), name
    return {who: Time(median(seconds)) for who, seconds in times.items()}


def _changed(network: netcd.Network) -> tuple[netcd.Network, np.ndarray]:
    """Half of the change removes edges, and half adds random ones. Also who is untouched."""
    rng = np.random.default_rng(0)
    ends = rng.permutation(np.column_stack(triu(network.adjacency).nonzero()))
    count = round(CHANGE / 2 * len(ends))
    added = rng.integers(network.node_count, size=(count, 2))
    untouched = np.ones(network.node_count, bool)
    untouched[np.r_[ends[:count], added]] = False
    kept = np.sort(np.r_[ends[count:], added]).astype(np.int32)
    edges = pl.DataFrame(kept, [SOURCE, TARGET], orient="row").unique().sort(SOURCE, TARGET)
    return replace(network, edges=edges), untouched


def _moved(before: np.ndarray, after: np.ndarray) -> float:
    """The share of nodes outside the pairs of groups that are each other's largest overlap."""
    pairs = pl.DataFrame({"a": before, "b": after}).group_by("a", "b").len()
    pairs = pairs.sort("len", "a", "b", descending=True)
    same = pairs.filter(pl.col("a").is_first_distinct(), pl.col("b").is_first_distinct())
    return 1 - same["len"].sum() / len(before)


def stability() -> str:
    rows = []
    for name in NETWORKS:
        network = simplified(load(name))
        before, (changed, untouched) = _ours(network, 0), _changed(network)
        row = [name]
        for start in (before, None):
            after = netcd.communities.hierarchy(changed, max_size=MAX_SIZE, start=start)
            depth = max(len(found.memberships) for found in (before, after))
            shares = [
                _moved(*(found.at(level).values[untouched] for found in (before, after)))
                for level in range(depth)
            ]
            row += [f"{shares[0]:.1%}", f"{max(shares):.1%}"]
        rows.append(row)
    header = ["untouched nodes that move", "level 0", "worst level", "0, cold", "worst, cold"]
    return table(header, rows)


SECTIONS = [Section("hierarchy", list(NETWORKS), compare, [PEER], 2, 2, "ms", [DESCRIBED])]

if __name__ == "__main__":
    main("hierarchy", SECTIONS, [PEER], stability)
