"""Every check that the awkward cases and LDBC Graphalytics make of these measures."""

import json

import networkx as nx
import numpy as np
import pytest

import netcd
from netcd import centrality
from tests.centrality.known_scores import assert_meets

MEASURES = ["degree", "strength", "eigenvector", "pagerank", "katz", "core_number", "clustering"]


def computed(folder, case, check):
    def among(*names):
        return {name: value for name, value in check["params"].items() if name in names}

    files = {file["role"]: folder / file["path"] for file in case["files"]}
    nodes = {"nodes": files.pop("nodes")} if "nodes" in files else {}
    projection = among("weight", "weight_means", "parallel") or {"unweighted": True}
    network = netcd.read(*files.values(), **nodes, **case["options"], **projection)
    method = getattr(centrality, check["measure"].replace("strength", "degree"))
    return method(network, **among("direction", "alpha", "damping"))


@pytest.mark.parametrize("measure", MEASURES)
def test_every_case_holds(shared, measure, caplog):
    checks = [
        (path.parent, case, check)
        for path in sorted(shared.glob("cases/*/expected.json"))
        for case in [json.loads(path.read_text())]
        for check in case["checks"]
        if check["measure"] == measure
    ]
    assert checks
    for folder, case, check in checks:
        caplog.clear()
        try:
            result = computed(folder, case, check)
        except netcd.NetcdError as error:
            outcome, said = "error", str(error)
        else:
            said = "".join(r.message for r in caplog.records if r.levelname == "WARNING")
            outcome = "warning" if said else "ok"
            assert np.isfinite(result.values).all()
            assert result.values.min() >= 0
            if check["values"]:
                assert_meets(check, result)
        assert outcome in check["accept"], (folder.name, said)
        for names in check["message_names"] if said else []:
            assert any(name.lower() in said.lower() for name in names), (folder.name, said)


@pytest.mark.parametrize("kind", ["dir", "undir"])
@pytest.mark.parametrize(
    ("folder", "measure", "tolerance"), [("pr", "pagerank", 1e-4), ("lcc", "clustering", 1e-6)]
)
def test_graphalytics_outputs_hold(shared, folder, measure, tolerance, kind):
    folder = shared / "data" / "graphalytics" / folder
    graph = nx.read_adjlist(
        folder / f"{kind}-input", create_using=nx.DiGraph if kind == "dir" else nx.Graph
    )
    lines = (folder / f"{kind}-output").read_text().splitlines()
    expected = {node: float(value) for node, value in map(str.split, lines)}
    scores = getattr(centrality, measure)(netcd.from_networkx(graph)).to_dict()
    assert scores == pytest.approx(expected, rel=tolerance)
