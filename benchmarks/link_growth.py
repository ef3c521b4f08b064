"""The growth of the global link scores, what their estimates keep, and PathSim's memory.

An estimate's share counts the pairs whose true score reaches that of the tenth in the exact list.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

import networkx as nx
import numpy as np
import report
from harness import as_built, load, machine, table, timed

import netcd
from netcd.linalg.ordering import taken
from netcd.links._candidates import eligible

METHODS = ("katz", "rooted-pagerank", "commute-time", "low-rank", "pathsim")
ESTIMATED = METHODS[:3]
EDGES, TIES = (20_000, 200_000), 5
GROWN = "Barabási-Albert"
NETWORKS = (GROWN, "ca-CondMat", "pubmed", "wiki-Vote")
SOURCES, CHECKED, K = 1000, 192, 10
AUTHORS, PAPERS, VENUES = 14_000, 14_000, 20
MOST_RATIO, LEAST_SHARE, MOST_MEGABYTES = 20, 0.95, 300


@cache
def grown(edges: int) -> netcd.Network:
    return netcd.from_networkx(nx.barabasi_albert_graph(edges // TIES, TIES, seed=1))


def method_of(name: str):
    return getattr(netcd.links, name.replace("-", "_"))


def seconds(name: str, edges: int, **options) -> float:
    return timed(lambda: method_of(name)(as_built(grown(edges)), **options), patience=1)[0]


def times(methods, **options) -> str:
    rows = []
    for name in methods:
        method_of(name)(grown(EDGES[1]), for_="0")  # loads the kernels
        small, large = (seconds(name, edges, **options) for edges in EDGES)
        report.judge(name, f"a ratio of at most {MOST_RATIO}", large <= MOST_RATIO * small)
        rows.append([name, small, large, large / small])
    title = "Best 10 of each node (s)" if options else "Best 10 overall (s)"
    return table([title, *(f"{e:,} edges" for e in EDGES), "ratio"], rows)


def shares(name: str, network: netcd.Network) -> tuple[float, float]:
    """Overall among a sample of sources, and in the lists of some of those."""
    method, random = method_of(name), np.random.default_rng(1)
    sample = random.choice(network.node_count, SOURCES, replace=False)
    sources, exact = network.ids.gather(sample).to_list(), method.scorer(network, exact=True)
    found, truth = (method(network, sources=sources, exact=flag).values for flag in (False, True))
    overall = np.count_nonzero(found >= truth[-1] * (1 - 1e-8)) / len(truth)
    links, checked = method(network, sources=sources, per_node=K), sample[:CHECKED]
    lists = taken((links.sources, links.targets, links.values), np.isin(links.sources, checked))
    true_lists = exact.best(checked, K, eligible(network))
    return overall, exact.recall(lists, true_lists)


def kept(methods, networks) -> str:
    rows = []
    for title in networks:
        network = grown(EDGES[1]) if title == GROWN else load(title)
        for name in (name for name in methods if name in ESTIMATED):
            found = shares(name, network)
            met = min(found) >= LEAST_SHARE
            report.judge(f"{name} on {title}", f"at least {LEAST_SHARE:.0%}", met)
            rows.append([title, name, *(f"{share:.1%}" for share in found)])
    return table(["Share of the exact best 10", "method", "overall", "of each node"], rows)


def write_bibliography(folder: Path) -> Path:
    random = np.random.default_rng(1)
    authors = np.r_[np.arange(AUTHORS), random.integers(AUTHORS, size=2 * AUTHORS)]
    wrote = zip(authors, random.integers(PAPERS, size=len(authors)), strict=True)
    appeared = enumerate(random.integers(VENUES, size=PAPERS))
    mapping = ""
    for type, source, target, rows in (
        ("WROTE", "Author", "Paper", wrote),
        ("IN", "Paper", "Venue", appeared),
    ):
        lines = "".join(f"{source[0]}{a},{target[0]}{b}\n" for a, b in rows)
        (folder / f"{type}.csv").write_text(f"source,target\n{lines}")
        mapping += f'[[edges]]\nfile = "{type}.csv"\ntype = "{type}"\n'
        mapping += f'source_label = "{source}"\ntarget_label = "{target}"\n'
    (file := folder / "bibliography.toml").write_text(mapping)
    return file


def memory() -> str:
    """Linux counts a child's peak from its parent's size, so this runs before all else."""
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "netcd", "links", "pathsim", "--for", "A0"]
        command += ["--metapath", "Author-Paper-Venue-Paper-Author"]
        command += ["--file", str(write_bibliography(Path(folder)))]

        def peak() -> float:
            with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
                _, status, usage = os.wait4(process.pid, 0)
            if status:
                raise SystemExit("PathSim failed.")
            return usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6

        peak()  # compiles
        took, megabytes = timed(peak, most=1)
    row = [f"{AUTHORS:,} authors, {VENUES} venues", took, megabytes]
    report.judge("PathSim", f"under {MOST_MEGABYTES} MB", megabytes < MOST_MEGABYTES)
    return table(["PathSim for one author", "whole command (s)", "peak (MB)"], [row])


if __name__ == "__main__":
    sections = {
        "memory": memory,
        "overall": lambda: times(arguments.methods),
        "lists": lambda: times(arguments.methods, per_node=K),
        "kept": lambda: kept(arguments.methods, arguments.networks),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"of {', '.join(sections)}; by default all")
    parser.add_argument("--methods", nargs="+", choices=METHODS, default=METHODS)
    parser.add_argument("--networks", nargs="+", choices=NETWORKS, default=NETWORKS)
    parser.add_argument("--write", action="store_true", help=f"update docs/{report.PAGE.name}")
    arguments = parser.parse_args()
    if unknown := set(arguments.sections) - set(sections):
        parser.error(f"there is no section {min(unknown)}")
    if arguments.write and (arguments.methods, arguments.networks) != (METHODS, NETWORKS):
        parser.error("--write needs every method and network")
    print(f"Measured on {machine()}.")
    for section in (name for name in sections if name in (arguments.sections or sections)):
        print("", text := sections[section](), sep="\n", flush=True)
        if arguments.write:
            report.write({f"link-growth-{section}": text})
