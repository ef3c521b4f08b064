"""How the methods of a network study grow with the edges, and their peak memory.

Each runs in a process of its own on a seeded network of a million edges, and must stay under 1 GB.
Those that should be linear also run on a tenth of that, and may take 20 times as long on the whole.
"""

import argparse
import logging
import resource
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import Any, NamedTuple

import numpy as np
import polars as pl
import report
from harness import machine, table, timed, versions

import netcd
from netcd import catalog

SMALL, LARGE = 100_000, 1_000_000
MOST_RATIO = 20
MOST_MEGABYTES = 1000
CITED = 10
GROUPS = 8


def citations(edges: int, **options: Any) -> netcd.Network:
    """Each node points to up to ten earlier ones, the oldest most often, so that there are hubs.

    Every tenth node also closes triangles with the two before it. Every hundredth points to just
    one, so that there are bridges.
    """
    rng = np.random.default_rng(0)
    sources = np.arange(edges) // CITED + CITED
    targets = (sources * rng.random(edges) ** 2).astype(np.int64)
    for back in (1, 2):
        targets[back :: 10 * CITED] = sources[back :: 10 * CITED] - back
    leaves = sources % 100 == 55
    targets[leaves] = sources[leaves] // 100
    weights = 1 + rng.pareto(1.5, edges)
    frame = pl.DataFrame({"source": sources, "target": targets, "w": weights})
    count = sources[-1] + 1
    nodes = pl.DataFrame({"id": np.arange(count), "group": rng.integers(GROUPS, size=count)})
    nodes = nodes.with_columns(group=pl.format("g{}", "group"))
    nodes = nodes.with_columns(tags=pl.concat_list("group", pl.format("t{}", pl.col("id") % 3)))
    nodes = nodes.with_columns(tags=pl.when(pl.col("id") % 7 > 0).then("tags"))  # some to predict
    return netcd.from_frames(frame, nodes, attributes=["group", "tags"], **options)


def plain(edges: int) -> netcd.Network:
    return citations(edges, directed=False, unweighted=True)


def directed(edges: int) -> netcd.Network:
    return citations(edges, directed=True, unweighted=True)


def weighted(edges: int) -> netcd.Network:
    return citations(edges, directed=False, weight="w")


def two_mode(edges: int) -> netcd.Network:
    """Papers of four authors, who come from one team of eight."""
    papers = np.arange(edges) // 4
    authors = papers // 50 * 8 + np.random.default_rng(0).integers(8, size=edges)
    frame = pl.DataFrame({"source": authors, "target": papers})
    return netcd.from_frames(frame, source_label="Author", target_label="Paper")


class Case(NamedTuple):
    method: str
    network: Callable[[int], netcd.Network] = plain
    arguments: dict[str, Any] = {}  # noqa: RUF012 (never changed)
    linear: bool = False


FEW: dict[str, Any] = {"samples": 2}
PERMUTED = {"statistic": "assortativity", "by": "property:group"}
SHARED = {"test": "hypergeometric"}
ENDS: dict[str, Any] = {"from_": "900", "to": "500"}
BY_GROUP = {"groups": "property:group"}
CASES = {
    "bridges": Case("structure.bridges"),
    "articulation-points": Case("structure.articulation_points"),
    "biconnected-components": Case("structure.biconnected_components"),
    "truss": Case("centrality.truss"),
    "edge-truss": Case("centrality.edge_truss"),
    "robustness": Case("structure.robustness", linear=True),
    "backbone-disparity": Case("structure.backbone", weighted, linear=True),
    "backbone-threshold": Case("structure.backbone", weighted, {"threshold": 5}, linear=True),
    "backbone-hypergeometric": Case("structure.backbone", two_mode, SHARED, linear=True),
    "triads": Case("structure.triads", directed),
    "significance-rewired": Case(
        "structure.significance", plain, FEW | {"statistic": "clustering"}
    ),
    "significance-triads": Case("structure.significance", directed, FEW | {"statistic": "triads"}),
    "significance-permuted": Case("structure.significance", plain, FEW | PERMUTED),
    "mixing": Case("structure.mixing", plain, {"by": "property:group"}),
    "constraint": Case("centrality.constraint"),
    "effective-size": Case("centrality.effective_size"),
    "participation": Case("centrality.participation", plain, BY_GROUP),
    "brokerage": Case("centrality.brokerage", directed, BY_GROUP),
    "shortest": Case("paths.shortest", plain, ENDS),
    "k-shortest": Case("paths.shortest", plain, ENDS | {"k": 5}),
    "distances": Case("paths.distances", plain, {"from_": ENDS["from_"]}),
    "main-path": Case("paths.main", directed),
    "article-rank": Case("centrality.article_rank", directed),
    "disruption": Case("centrality.disruption", directed),
    "several-labels": Case("classify.propagation", plain, {"predict": "tags", "folds": 2}),
}


def measure(name: str, edges: int) -> tuple[float, float]:
    """Seconds for the method and its rows, and this process's peak in MB, network included."""
    logging.disable(logging.WARNING)
    case = CASES[name]
    method = catalog.find(*case.method.split("."))
    method(case.network(SMALL // 10), **case.arguments)  # loads kernels and libraries
    times = []
    for _ in range(3 if case.linear else 1):
        network = case.network(edges)  # anew, so that no matrix is cached
        seconds, rows = timed(lambda n=network: len(method(n, **case.arguments)), most=1)
        times.append(seconds)
    assert rows, f"{name} gave no rows"
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return min(times), peak * (1 if sys.platform == "darwin" else 1024) / 1e6


def apart(name: str, edges: int) -> tuple[float, float]:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(measure, name, edges).result()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=CASES, metavar="ROW", help="such as truss")
    parser.add_argument("--write", action="store_true", help=f"update docs/{report.PAGE.name}")
    arguments = parser.parse_args()
    if arguments.only and arguments.write:
        parser.error("--write needs all rows")
    rows = []
    for name in arguments.only or CASES:
        seconds, peak = apart(name, LARGE)
        report.judge(f"{name} ({peak:.0f} MB)", f"under {MOST_MEGABYTES} MB", peak < MOST_MEGABYTES)
        small = ratio = None
        if CASES[name].linear:
            small, _ = apart(name, SMALL)
            ratio = seconds / small
            report.judge(name, f"at most {MOST_RATIO} times the time", ratio <= MOST_RATIO)
        rows.append([name, small, seconds, ratio, round(peak)])
    header = ["Method", f"{SMALL:,} edges (s)", f"{LARGE:,} edges (s)", "ratio", "peak (MB)"]
    text = f"{table(header, rows)}\n\nMeasured on {machine()}, with {versions(['netcd'])}."
    print("", text, sep="\n")
    if arguments.write:
        report.write({"structure": text})


if __name__ == "__main__":
    main()
