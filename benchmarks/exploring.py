"""The report of a large network: its size, and how soon headless Chromium lets one explore it."""

import argparse
import os
import shutil
import tempfile
from pathlib import Path
from time import perf_counter
from typing import Any

import numpy as np
import polars as pl
from harness import machine, table
from playwright.sync_api import Browser, sync_playwright
from report import judge, write

import netcd
from netcd.core.projection import Projection
from netcd.core.tables import KEY, LABEL, NAME, SOURCE, TARGET

SIZES = {40_000: 300_000, 200_000: 1_000_000}
"""Edges, by nodes."""
MOST_MEGABYTES = 30
MOST_SECONDS = {40_000: 5}
GROUPS = 40
PRESENT = "selector => document.querySelector(selector)"
"""Asked at every frame, where waiting for a selector would ask only twice a second."""


def planted(nodes: int, edges: int) -> netcd.Network:
    """With communities, hubs, random names and weights that do not compress."""
    rng, size = np.random.default_rng(0), nodes // GROUPS
    sources = rng.integers(nodes, size=2 * edges)
    inside = rng.random(2 * edges) < 0.85
    groups = np.where(inside, sources // size, rng.integers(GROUPS, size=2 * edges))
    targets = groups * size + (size * rng.random(2 * edges) ** 2).astype(int)
    shuffled = rng.permutation(nodes)
    ends = np.sort(shuffled[np.c_[sources, targets]])
    ties = pl.DataFrame(ends, [SOURCE, TARGET]).cast(pl.Int32)
    ties = ties.filter(pl.col(SOURCE) != pl.col(TARGET)).unique(maintain_order=True).head(edges)
    ties = ties.with_columns(weight=0.5 + rng.random(edges))
    names = rng.integers(97, 123, (nodes, 14), np.uint8).view("S14").ravel().astype(str)
    about = pl.DataFrame({KEY: [f"{node:07}" for node in range(nodes)], NAME: names})
    about = about.with_columns(pl.lit("Node").alias(LABEL)).select(LABEL, KEY, NAME)
    return netcd.Network(about, ties, False, Projection(weight="weight"))


def saved(network: netcd.Network, folder: Path) -> Path:
    results = {
        "Centralities": netcd.score(network, samples=20),
        "Communities": netcd.communities.leiden(network),
        "Selection": netcd.selection.coverage(network, k=10),
    }
    return netcd.save_report(folder / f"{network.node_count}.html", results)


def measured(browser: Browser, network: netcd.Network, path: Path) -> list[Any]:
    page = browser.new_page(viewport={"width": 1280, "height": 900}, offline=True)
    page.set_default_timeout(120_000)
    last = network.node_count - 1
    started = perf_counter()
    page.goto(f"{path.as_uri()}#s1-2", wait_until="commit")
    page.wait_for_function(PRESENT, arg=".explorer.drawn")
    shown = perf_counter() - started
    page.fill(".explorer .search input", network.nodes[NAME][last])
    page.keyboard.press("Enter")
    neighbours = page.text_content(".explorer .chosen div > h5 small")
    usable = perf_counter() - started
    page.wait_for_function(PRESENT, arg=".explorer canvas[aria-busy=false]")
    painted = perf_counter() - started

    assert neighbours == f"{network.merged[[last]].nnz:,}, by weight", neighbours
    counts = f"{network.node_count:,} nodes and {network.edge_count:,} edges."
    assert page.text_content(".explorer .status [role=status]").startswith(counts)
    page.close()
    megabytes = path.stat().st_size / 1e6
    nodes, edges = f"{network.node_count:,}", f"{network.edge_count:,}"
    judge(f"{nodes} nodes", f"at most {MOST_MEGABYTES} MB", megabytes <= MOST_MEGABYTES)
    if most := MOST_SECONDS.get(network.node_count):
        judge(f"{nodes} nodes", f"one found within {most} s", usable <= most)
    return [nodes, edges, megabytes, shown, usable, painted]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", type=int, choices=SIZES, help="the number of nodes")
    parser.add_argument("--write", action="store_true", help="update docs/performance.md")
    arguments = parser.parse_args()
    if arguments.write and arguments.only:
        parser.error("--write needs a whole run")
    networks = [planted(n, edges) for n, edges in SIZES.items() if arguments.only in (None, n)]
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        paths = [saved(network, Path(folder)) for network in networks]
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), chromium_sandbox=os.geteuid() != 0
        )
        rows = [measured(browser, *case) for case in zip(networks, paths, strict=True)]
        setting = f"Measured on {machine()}, with Chromium {browser.version}."
    header = ["Nodes", "Edges", "MB", "Nodes shown (s)", "One found (s)", "All painted (s)"]
    print(text := f"{table(header, rows)}\n\n{setting}")
    if arguments.write:
        write({"exploring": text})


if __name__ == "__main__":
    main()
