"""What scripts/dump_format.py kept of format 1 still opens. Those files never change."""

import json
import shutil
from datetime import UTC, date, datetime
from pathlib import Path

import numpy as np
import pytest

import netcd
from netcd import centrality, decomposition, study
from scripts.dump_format import DUMP, load

pytestmark = pytest.mark.keyless

KEPT = Path(__file__).with_name("format-1")


@pytest.fixture
def old(db, server):
    load(server.start(), (KEPT / DUMP).read_text("utf-8"))
    return db


def summary(db):
    return {row["name"]: (row["count"], row["about"], row["written"]) for row in db.schema()}


def indexes(db):
    return [row["name"] for row in db.query("SHOW VECTOR INDEXES YIELD name")]


def test_the_database_is_described_and_its_results_are_still_current(old, cli):
    assert summary(old) == {
        "Film": (2, "key id", []),
        "Genre": (2, "key id", []),
        "Paper": (6, "key id", ["citations", "topics"]),
        "Person": (6, "key id", ["chosen", "circle", "degree", "pagerank"]),
        "Town": (5, "key id", []),
        "User": (2, "key id", ["peers"]),
        "CITES": (7, "(Paper)-->(Paper)", []),
        "IN_GENRE": (3, "(Film)--(Genre)", []),
        "KNOWS": (9, "(Person)--(Person)", ["load"]),
        "MAY_KNOW": (6, "(Person)-->(Person), predicted", ["rank", "score"]),
        "RATED": (3, "(User)--(Film)", []),
        "ROAD": (2, "(Town)-->(Town)", []),
    }
    statuses = ["replaced", *["finished"] * 12, "dropped", "unfinished", "unfinished"]
    assert [row["status"] for row in reversed(cli("runs").rows)] == statuses
    for run, status in enumerate(statuses, 1):
        about = old.explain(run)
        assert about.values.state == ("current" if status == "finished" else status)
        assert about.network.state == ("unknown" if about.record.kind == "import" else "unchanged")
    assert "netcd communities leiden --label Person" in cli("runs", "show", "circle").out

    friends = old.project(labels=["Person"], weight="hours")
    assert (friends.directed, friends.edge_count, friends.weights.sum()) == (False, 9, 15)
    papers = old.project(labels=["Paper"], attributes=["*"])
    first = papers.nodes.row(0, named=True)
    assert (first["title"], first["open"], first["venue"]) == ("Étude 1", False, "North")
    assert first["published"] == date(2001, 3, 1)
    assert first["seen"] == datetime(2024, 3, 1, 9, 30, tzinfo=UTC)
    assert papers.nodes["w200"].to_list() == [200 * n % 7 for n in range(1, 7)]
    assert papers.nodes["g52"].to_list() == [None, 2.5, None, None, None, None]


def test_its_imports_are_recognised_and_its_results_rewritten_and_dropped(old):
    assert old.import_file(KEPT / "films.toml").outcome == "unchanged"
    papers = {"nodes": [KEPT / "papers.csv"], "label": "Paper", "type": "CITES"}
    assert old.import_file(KEPT / "cites.csv", **papers).outcome == "unchanged"
    assert old.import_file(KEPT / "roads.csv", label="Town", type="ROAD").run == 15
    roads = old.query("MATCH (a)-[:ROAD]->(b) RETURN a.id + b.id AS road ORDER BY road")
    assert [row["road"] for row in roads] == ["t1t2", "t2t3", "t3t4", "t4t5", "t5t1"]

    # Without force, netcd overwrites only what the old records call its own.
    assert old.write(centrality.degree(old.project(labels=["Paper"])), "citations").written == 6
    friends = old.project(labels=["Person"], weight="hours")
    old.write(centrality.degree(friends), "pagerank")
    stored = old.query("MATCH (n:Person) RETURN n.pagerank = n.degree AS same")
    assert stored == [{"same": True}] * 6
    with pytest.raises(netcd.NetcdError, match="--force"):
        old.write(centrality.degree(old.project(labels=["Paper"])), "year")

    assert indexes(old) == ["netcd_Paper_topics"]
    for name in ("topics", "load", "MAY_KNOW", "circle", "degree", "films.toml"):
        old.drop(name)
    left = {name: (count, written) for name, (count, _, written) in summary(old).items() if count}
    assert left == {
        "Paper": (6, ["citations"]),
        "Person": (6, ["chosen", "pagerank"]),
        "Town": (5, []),
        "CITES": (7, []),
        "KNOWS": (9, []),
        "ROAD": (5, []),
    }
    assert indexes(old) == []


@pytest.mark.parametrize("name", ["pca", "nmf", "svd"])
def test_a_model_places_its_nodes_where_they_were_fitted(name):
    if name == "svd":
        ends = {"source_label": "User", "target_label": "Film"}
        network = netcd.read(KEPT / "ratings.csv", **ends, weight="stars")
    else:
        network = netcd.read(KEPT / "cites.csv", nodes=[KEPT / "papers.csv"])
    placed = decomposition.apply(network, model=KEPT / f"{name}.model")
    fitted = json.loads((KEPT / "coordinates.json").read_text("utf-8"))[name]
    np.testing.assert_allclose(placed.coordinates, fitted, atol=0.01)  # NMF stops short


def test_a_study_runs(db, tmp_path):
    folder = shutil.copytree(KEPT, tmp_path / "study")
    assert study.check(folder / "study.toml") == []
    outcome = study.run(folder / "study.toml", {"since": 2003}, db=db)
    scored = db.query("MATCH (n:Paper) WHERE n.degree IS NOT NULL RETURN n.id AS id ORDER BY id")
    assert [row["id"] for row in scored] == ["p3", "p4", "p5", "p6"]
    assert summary(db)["RATED"][0] == 3
    chosen = sorted(outcome.results["spokespeople"].to_frame()["node"])
    assert chosen[0] in "abc"
    assert chosen[1] in "def"
    assert len((folder / "spokespeople.csv").read_text("utf-8").splitlines()) == 3
