"""What scripts/dump_format.py kept of each format still opens. Those files never change."""

import json
import shutil
from datetime import UTC, date, datetime
from pathlib import Path

import numpy as np
import pytest

import netcd
from netcd import centrality, decomposition, study
from scripts.dump_format import DUMP, load

# Every dump has this schema.
pytestmark = pytest.mark.keyless(
    but=["Film", "Genre", "Paper", "Person", "Town", "User"], indexes=["netcd_Paper_topics"]
)

KEPT = Path(__file__).with_name("format-1")


@pytest.fixture(params=["format-1", "format-2"])
def old(db, server, request):
    load(server.start(), (KEPT.with_name(request.param) / DUMP).read_text("utf-8"))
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
    old.write(centrality.degree(old.project(labels=["Paper"])), "citations")
    papers = old.project(labels=["Paper"], attributes=["*"])
    assert papers.origin.from_edges["citations"] == "centrality.degree"
    people = old.project(labels=["Person"], attributes=["circle"])
    assert people.origin.from_edges == {"circle": "communities.leiden"}
    first = papers.nodes.row(0, named=True)
    assert (first["title"], first["open"], first["venue"]) == ("Étude 1", False, "North")
    assert first["published"] == date(2001, 3, 1)
    assert first["seen"] == datetime(2024, 3, 1, 9, 30, tzinfo=UTC)
    assert papers.nodes["w200"].to_list() == [200 * n % 7 for n in range(1, 7)]
    assert papers.nodes["g52"].to_list() == [None, 2.5, None, None, None, None]


def test_it_is_updated_and_what_was_edited_in_it_is_kept(old, file, monkeypatch):
    # Format 1 doubts all six degrees, and internal ids decide which of them come first.
    monkeypatch.setattr("netcd.store.merge.changes._EXAMPLES", 6)

    def friends(**options):
        rows = (KEPT / "friends.csv").read_text("utf-8").replace("e,f,1.0\n", "a,f,7.0\n")
        people = {"label": "Person", "type": "KNOWS", "directed": False}
        return old.import_file(file(rows), **people, replace=True, **options)

    edit = """MATCH (c:Person {id: 'c'})-[r:KNOWS]->({id: 'd'}), (p:Paper {id: 'p1'})
        SET c.degree = 99, r.note = 'mine', p.title = 'Mine'"""
    old.query(edit, write=True)
    changes = friends().changes
    assert (changes["created"]["relationships"], changes["removed"]["relationships"]) == (1, 1)
    assert old.query("MATCH ()-[r:KNOWS]->() RETURN collect(r.note) AS n") == [{"n": ["mine"]}]
    old.undo()
    assert old.project(labels=["Person"], weight="hours").weights.sum() == 15

    with pytest.raises(netcd.NetcdError, match="Paper 'p1' has 'title' = 'Mine'"):
        old.import_file(nodes=[file("id,title\np1,New\n")], label="Paper")
    with pytest.raises(netcd.NetcdError, match="Person 'c' has 'degree' = 99"):
        old.drop("degree", dry_run=True)
    old.drop("degree", force=True)
    assert summary(old)["Person"][2] == ["chosen", "circle"]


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
    with pytest.raises(netcd.NetcdError, match="force=True"):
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
@pytest.mark.parametrize("folder", ["format-1", "format-2"])
def test_a_model_places_its_nodes_where_they_were_fitted(name, folder):
    kept = KEPT.with_name(folder)
    if name == "svd":
        ends = {"source_label": "User", "target_label": "Film"}
        network = netcd.read(KEPT / "ratings.csv", **ends, weight="stars")
    else:
        network = netcd.read(KEPT / "cites.csv", nodes=[KEPT / "papers.csv"])
    placed = decomposition.apply(network, model=kept / f"{name}.model")
    fitted = json.loads((kept / "coordinates.json").read_text("utf-8"))[name]
    np.testing.assert_allclose(placed.coordinates, fitted, atol=0.01)  # NMF stops short


@pytest.mark.keyless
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
