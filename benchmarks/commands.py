"""Whole commands, from the start of the process to its end, beside a script with csv and igraph."""

import csv
import json
import math
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from time import perf_counter

from harness import NETWORKS, data_file
from report import Row, Section, Time, main

from netcd.cli import outline

NETCD = str(Path(sys.executable).with_name("netcd"))
NETWORK, PEER = "ca-GrQc", "igraph script"
ROUNDS = 9

SCRIPT = """
import sys
sys.modules["matplotlib"] = None  # or igraph would import it, and take twice as long
import csv, igraph
rows = [row for row in csv.reader(open(sys.argv[1]), delimiter="\\t") if row[0][0] != "#"]
graph = igraph.Graph.TupleList(rows).simplify(loops=False)
for score, name in sorted(zip(graph.pagerank(), graph.vs["name"]), reverse=True)[:20]:
    print(name, score)
"""

ASIDES = {
    "leiden": ["communities", "leiden"],
    "betweenness": ["centrality", "betweenness"],
    "score": ["score"],
}


def output(command: Sequence[str]) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def best_times(commands: Mapping[str, Sequence[str]], rounds: int) -> Row:
    """The commands take turns, so that a busy moment does not fall on one alone."""
    best = dict.fromkeys(commands, math.inf)
    for _ in range(rounds):
        for name, command in commands.items():
            started = perf_counter()
            output(command)
            best[name] = min(best[name], perf_counter() - started)
    return {name: Time(seconds) for name, seconds in best.items()}


def script(network: str) -> list[str]:
    return [sys.executable, "-c", SCRIPT, str(data_file(NETWORKS[network][0]))]


def whole_command(network: str, full: bool) -> Row:
    peer = script(network)
    commands = {
        name: [NETCD, *words, "--file", peer[-1]]
        for name, words in ({"netcd": ["centrality", "pagerank"]} | ASIDES).items()
    }
    # This first run also compiles.
    rows = {name: list(csv.reader(output(c).splitlines()))[1:] for name, c in commands.items()}
    theirs = [line.split() for line in output(peer).splitlines()]
    for (node, score), (name, expected) in zip(rows["netcd"][:20], theirs, strict=True):
        if node != name or not math.isclose(float(score), float(expected), rel_tol=1e-6):
            raise SystemExit(f"netcd has {node} at {score}, and igraph {name} at {expected}.")
    if len(set(map(len, rows.values()))) > 1:
        raise SystemExit("A command left out some nodes.")
    paired = best_times({"netcd": commands.pop("netcd"), PEER: peer}, ROUNDS)
    return paired | best_times(commands, 3)


def slowest_help(_: str, full: bool) -> Row:
    """Every page is timed once, and the five slowest again."""
    commands = json.loads(outline.FILE.read_bytes())["commands"]
    lines = ["--help", *(f"{words} --help" for words in commands)]
    lines += [f"{words} --help-all" for words, entry in commands.items() if "common" in entry]
    pages = {line: [NETCD, *line.split()] for line in lines}
    first = best_times(pages, 1)
    slowest = {line: pages[line] for line in sorted(first, key=first.get)[-5:]}
    if not all(output(page).startswith("Usage: netcd") for page in slowest.values()):
        raise SystemExit("A help page is missing.")
    times = best_times(slowest | {PEER: script(NETWORK)}, ROUNDS)
    return {PEER: times.pop(PEER), "netcd": max(times.values())}


if __name__ == "__main__":
    sections = [
        Section("command", [NETWORK], whole_command, [PEER], 0.4, 0.4, asides=list(ASIDES)),
        Section("help", ["slowest page"], slowest_help, [PEER], 2, 2),
    ]
    main("commands", sections, ["numba", "polars", "igraph"])
