"""How well the block model and overlapping communities recover planted groups, by default."""

import argparse
from collections.abc import Sequence
from time import perf_counter
from typing import Any

import numpy as np
import polars as pl
from harness import table
from report import judge, write

import netcd

TARGET = 0.9


def assortative(k: int, outside: float) -> np.ndarray:
    return np.where(np.eye(k), 1 - outside, outside / (k - 1))


def mixed(k: int) -> np.ndarray:
    """Half the groups are communities, and the others are pairs of sides."""
    partners = np.r_[: k // 2, k // 2 + (np.arange(k // 2) ^ 1)]
    return assortative(k, 0.2)[partners]


BLOCKS: dict[str, dict[str, Any]] = {
    "4 communities": {"mixing": assortative(4, 0.25)},
    "20 communities": {"mixing": assortative(20, 0.3)},
    "2 sides": {"mixing": assortative(2, 0.95), "degree": 10},
    "4 sides": {"mixing": assortative(4, 0.99), "degree": 30},
    "4 communities and 4 sides": {"mixing": mixed(8)},
    "8 communities, heavy tail": {"mixing": assortative(8, 0.2), "tail": 2.5},
    "8 mixed, heavy tail": {"mixing": mixed(8), "tail": 2.5},
    "8 communities, sizes 1 to 10": {"mixing": assortative(8, 0.2), "spread": 10},
    "Directed cycle of 6": {"mixing": np.roll(assortative(6, 0.2), 1, 1), "directed": True},
    "24 mixed, 100,000 edges": {"mixing": mixed(24), "n": 10_000},
}
COVERS: dict[str, dict[str, Any]] = {
    "20 groups, 10% in two": {"n": 1000, "k": 20, "shared": 0.1},
    "20 groups, 30% in two": {"n": 1000, "k": 20, "shared": 0.3},
    "4 groups, 20% in two": {"n": 400, "k": 4, "shared": 0.2, "degree": 20},
    "40 groups, 10% in three": {"n": 2000, "k": 40, "shared": 0.1, "each": 3},
    "20 sparse groups, 10% in two": {"n": 4000, "k": 20, "shared": 0.1},
}


def network_of(ends: np.ndarray, truth: Sequence[Any], directed: bool = False) -> netcd.Network:
    edges = pl.DataFrame(ends[ends[:, 0] != ends[:, 1]], ["source", "target"], orient="row")
    nodes = pl.DataFrame({"id": range(len(truth)), "truth": truth})
    return netcd.from_frames(edges, nodes, directed=directed, attributes=["truth"])


def blocks(
    seed: int,
    mixing: np.ndarray,
    n: int = 2000,
    degree: int = 20,
    tail: float | None = None,
    spread: float = 1,
    directed: bool = False,
) -> netcd.Network:
    """Edges leave nodes by propensity, and enter groups by the source's row of `mixing`."""
    rng, k = np.random.default_rng(seed), len(mixing)
    sizes = np.geomspace(1, spread, k)
    truth = rng.choice(k, n, p=sizes / sizes.sum())
    propensity = 1 + rng.pareto(tail - 1, n) if tail else np.ones(n)
    sources = rng.choice(n, n * degree // 2, p=propensity / propensity.sum())
    targets = np.empty_like(sources)
    for group, row in enumerate(mixing):
        odds, own = row[truth] * propensity, truth[sources] == group
        targets[own] = rng.choice(n, own.sum(), p=odds / odds.sum())
    return network_of(np.column_stack([sources, targets]), truth.tolist(), directed)


def cover(
    seed: int, n: int, k: int, shared: float, each: int = 2, degree: int = 16
) -> netcd.Network:
    """Each membership brings `degree` edge ends, and each node two more that lead anywhere."""
    rng = np.random.default_rng(seed)
    truth = [rng.choice(k, each if rng.random() < shared else 1, False).tolist() for _ in range(n)]
    groups = [[v for v in range(n) if group in truth[v]] for group in range(k)]
    ends = [rng.choice(group, (len(group) * degree // 2, 2)) for group in groups]
    return network_of(np.vstack([*ends, rng.integers(n, size=(n, 2))]), truth)


def measured(method: str, cases: dict[str, Any], plant: Any, seeds: range) -> str:
    rows = []
    for name, options in cases.items():
        runs = []
        for seed in seeds:
            network, started = plant(seed, **options), perf_counter()
            found = getattr(netcd.communities, method)(network)
            seconds = perf_counter() - started
            compared = netcd.communities.compare(
                network, groups=["property:truth", found, "leiden"]
            )
            ours, leiden, _ = compared.frame["nmi"]
            runs.append((ours, leiden, seconds, found.details["communities"]))
        ours, leiden, seconds, counts = np.array(runs).T
        judge(f"{method}, {name}", f"NMI of {TARGET} on every seed", ours.min() >= TARGET)
        counted = ", ".join(str(int(count)) for count in counts)
        rows.append([name, ours.mean(), ours.min(), leiden.mean(), counted, np.median(seconds)])
    return table(["Planted", "Mean NMI", "Lowest", "Leiden", "Groups found", "Seconds"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--write", action="store_true", help="fill docs/performance.md")
    parser.add_argument("--first-seed", type=int, default=100, help="those below were for tuning")
    parser.add_argument("--seeds", type=int, default=3)
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + options.seeds)
    texts = {
        "planted-blocks": measured("sbm", BLOCKS, blocks, seeds),
        "planted-overlapping": measured("overlapping", COVERS, cover, seeds),
    }
    print(*texts.values(), sep="\n\n")
    if options.write:
        write(texts)


if __name__ == "__main__":
    main()
