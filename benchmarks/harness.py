"""What the benchmarks share: the networks, a stopwatch and a table."""

import math
import os
import platform
import re
import subprocess
import sys
import venv
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from time import perf_counter
from typing import Any

import numpy as np
import polars as pl
from platformdirs import user_cache_path
from scipy.spatial import Delaunay

import netcd
from netcd.core.projection import Projection
from netcd.core.tables import KEY, LABEL, SOURCE, TARGET
from netcd.executor import thread_count

DATA = Path(__file__).parents[2] / "shared" / "data"

NETWORKS = {
    "facebook-combined": ("facebook-combined/facebook_combined.txt.gz", False),
    "pubmed": ("pubmed/edges.csv", False),
    "ca-GrQc": ("ca-GrQc/ca-GrQc.txt", False),
    "ca-CondMat": ("ca-CondMat/ca-CondMat.txt.gz", False),
    "email-Enron": ("email-Enron/email-Enron.txt.gz", False),
    "wiki-Vote": ("wiki-Vote/wiki-Vote.txt.gz", True),
    "web-NotreDame": ("web-NotreDame/edges.tsv.gz", True),
}
"""For each name, the file and whether the network is directed."""

MAIN_NETWORKS = ("facebook-combined", "pubmed", "ca-CondMat", "email-Enron", "wiki-Vote")

_BUILT = ("merged", "adjacency", "transpose", "fingerprint")


def data_file(relative: str) -> Path:
    if not DATA.is_dir():
        print("Skipped: there is no shared/data folder beside the checkout.")
        sys.exit(0)
    return DATA / relative


def load(name: str, **options: Any) -> netcd.Network:
    if name == "roads":
        return roads()
    relative, directed = NETWORKS[name]
    return netcd.read(data_file(relative), **{"directed": directed} | options)


def roads(size: int = 15_000) -> netcd.Network:
    """Seeded points in a square, triangulated, without the longest side of each triangle.

    Like a road map, this Urquhart graph is planar and connected, with about 2.6 edges at a node.
    """
    points = np.random.default_rng(0).random((size, 2))
    sides = np.sort(Delaunay(points).simplices[:, [[0, 1], [1, 2], [2, 0]]]).astype(np.int64)
    lengths = np.linalg.norm(points[sides[..., 0]] - points[sides[..., 1]], axis=2)
    codes = sides @ [size, 1]
    kept = np.setdiff1d(codes, codes[np.arange(len(codes)), lengths.argmax(axis=1)])
    nodes = pl.DataFrame({LABEL: "Node", KEY: [f"{node:07}" for node in range(size)]})
    edges = pl.DataFrame({SOURCE: kept // size, TARGET: kept % size}).cast(pl.Int32)
    return netcd.Network(nodes, edges, False, Projection())


def as_built(network: netcd.Network) -> netcd.Network:
    """A copy that holds what a peer's graph holds, the ties by source and by target, and the
    digest that names it. Whatever else a method derived and cached is gone."""
    copy = replace(network)
    vars(copy).update({name: getattr(network, name) for name in _BUILT})
    return copy


def timed(work: Callable[[], Any], *, most: int = 5, patience: float = 2.0) -> tuple[float, Any]:
    """The best of up to `most` runs, stopping once `patience` seconds are spent, and the result."""
    times: list[float] = []
    while len(times) < most and sum(times) < patience:
        started = perf_counter()
        result = work()
        times.append(perf_counter() - started)
    return min(times), result


def peer_python(package: str, *requirements: str) -> Path:
    """The Python of a peer's own environment: in the cache, or where PACKAGE_ENV says."""
    folder = Path(os.environ.get(f"{package.upper()}_ENV") or user_cache_path("netcd") / package)
    python = folder / "bin" / "python"
    if not any(folder.glob(f"lib/*/site-packages/{package}")):
        venv.create(folder, with_pip=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", *requirements], check=True)
    return python


def geometric_mean(values: Iterable[float]) -> float:
    logs = [math.log(value) for value in values]
    return math.exp(sum(logs) / len(logs))


def cell(value: Any) -> str:
    """Floats have three significant digits."""
    if isinstance(value, float):
        return f"{value:,.0f}" if value >= 999 else f"{value:.3g}"
    return "" if value is None else str(value)


def table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    """A table in Markdown."""
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(map(cell, line)) + " |" for line in lines)


def machine() -> str:
    info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.+)", info.read_text()) if info.exists() else None
    processor = model[1] if model else platform.machine()
    return f"{thread_count()} cores ({processor}), Python {platform.python_version()}"


def versions(packages: Iterable[str]) -> str:
    return ", ".join(f"{package} {version(package)}" for package in packages)
