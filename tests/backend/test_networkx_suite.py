"""NetworkX's own tests, with every call of a function that netcd has sent to netcd."""

import json
import os
import subprocess
import sys
from pathlib import Path

import networkx as nx

from netcd.backend import info

CENTRALITIES = "betweenness", "closeness", "harmonic", "eigenvector", "katz"
FILES = [
    *(f"centrality/tests/test_{name}_centrality.py" for name in CENTRALITIES),
    "link_analysis/tests/test_pagerank.py",
    "link_analysis/tests/test_hits.py",
    "tests/test_cluster.py",
    "tests/test_core.py",
]


def test_the_tests_of_networkx_pass_and_none_falls_back(tmp_path):
    package = Path(nx.__file__).parent
    options = ["-q", "--runslow", "--assert=plain", "-p", "no:cacheprovider", "-c", os.devnull]
    options += [f"--rootdir={package}", f"--confcutdir={package}", "-p", "dispatch_counts"]
    settings = {
        "NETWORKX_TEST_BACKEND": "netcd",
        "NETWORKX_FALLBACK_TO_NX": "True",  # for what builds and inspects the tests' graphs
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
        "PYTEST_ADDOPTS": "",
        "PYTHONPATH": str(Path(__file__).parent),
    }
    run = subprocess.run(
        [sys.executable, "-m", "pytest", *options, *(package / "algorithms" / f for f in FILES)],
        cwd=tmp_path,
        env=os.environ | settings,
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stdout + run.stderr

    counts = json.loads((tmp_path / "counts.json").read_text())
    assert {kind for kind, count in counts["outcomes"].items() if count} == {"passed"}
    assert counts["fallbacks"] == {}
    assert set(counts["calls"]) == set(info()["functions"])
    assert counts["dispatching"] > 140
