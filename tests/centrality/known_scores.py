"""The real networks and awkward cases that degree, eigenvector and PageRank are checked on."""

import hashlib
import json
import os
import subprocess
import sys
from pathlib import Path

import igraph
import networkx as nx
import numpy as np
import pytest

import netcd
from tests.centrality.awkward_networks import network_of

REAL = {
    "cora": ("cora/cora.cites", False),
    "cora, directed": ("cora/cora.cites", True),
    "pubmed": ("pubmed/edges.csv", False),
    "wiki-Vote": ("wiki-Vote/wiki-Vote.txt.gz", True),
}


def karate():
    return network_of(nx.Graph(list(nx.karate_club_graph().edges)))


def strengths(graph):
    return network_of(graph, "strength")


def real(shared, name):
    """The network, and the same in igraph."""
    path, directed = REAL[name]
    network = netcd.read(shared / "data" / path, directed=directed)
    edges = np.column_stack([network.sources, network.targets]).tolist()
    return network, igraph.Graph(network.node_count, edges, directed).simplify(loops=False)


def case(shared, name, measure):
    """A case's network, projected as its check of `measure` asks, and that check."""
    folder = shared / "cases" / name
    expected = json.loads((folder / "expected.json").read_text())
    check = next(check for check in expected["checks"] if check["measure"] == measure)
    asked = {
        k: v for k, v in check["params"].items() if k in ("weight", "weight_means", "parallel")
    }
    files = {file["role"]: folder / file["path"] for file in expected["files"]}
    return netcd.read(files.pop("edges"), **files, **expected["options"], **asked), check


def assert_meets(check, result):
    scores = {node: result.to_dict()[node] for node in check["values"]}
    assert scores == pytest.approx(check["values"], abs=check["tolerance"])


def digest(measure):
    """Of the scores on networks so large that BLAS would share out its sums."""
    graphs = (nx.gnm_random_graph(12_000, 40_000, 0, directed) for directed in (False, True))
    scores = np.concatenate([measure(network_of(graph)).values for graph in graphs])
    return hashlib.sha256(scores).hexdigest()


def digest_on_one_thread(measure):
    script = f"""
from tests.centrality.known_scores import digest, netcd
from {measure.__module__} import {measure.__name__} as measure
with netcd.running(threads=1):
    print(digest(measure), end="")
"""
    limits = dict.fromkeys(["OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"], "1")
    command, root = [sys.executable, "-c", script], Path(__file__).parents[2]
    return subprocess.check_output(command, env=os.environ | limits, cwd=root, text=True)
