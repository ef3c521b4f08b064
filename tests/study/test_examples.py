"""The social study on its sample is part of the demo's test."""

import shlex

import networkx as nx
import polars as pl
import pytest

from netcd.study import run


def test_the_citation_study_stores_what_networkx_computes(db, cli, fixtures, tmp_path):
    path, page = fixtures / "studies/citation.toml", tmp_path / "page.html"
    rows = cli("study", "run", path, "--param", "k=5", "--report", page).rows
    assert all(row["status"] == ("written" if row["write"] else "computed") for row in rows)
    assert all(len(row["seconds"].partition(".")[2]) <= 3 for row in rows)
    for text in ("What to read first", "<h2>citations</h2>", "<h2>cocited</h2>"):
        assert text in page.read_text(encoding="utf-8")
    assert "Step reading-list of" in cli("runs", "show", "reading_order").out
    repeat = cli("runs", "show", "reading_order", "--json").json["command"]
    assert shlex.split(repeat) == ["netcd", "study", "run", str(path), "--param", "k=5"]
    stored = db.query(
        "MATCH (p:DemoPaper) RETURN p.id AS id, p.pagerank AS r, p.reading_order AS o"
    )
    graph = nx.DiGraph(pl.read_csv(fixtures / "papers/cites.csv").iter_rows())
    expected = nx.pagerank(graph, tol=1e-12, max_iter=1000)
    assert {row["id"]: row["r"] for row in stored} == pytest.approx(expected, abs=1e-8)
    assert sorted(row["o"] for row in stored if row["o"]) == [1, 2, 3, 4, 5]


def test_the_heterogeneous_study_finds_the_four_tastes_and_suggests_films(db, cli, fixtures):
    results = run(fixtures / "studies/heterogeneous.toml", db=db).results
    tastes = db.query("MATCH (u:DemoUser) RETURN DISTINCT toInteger(u.id) % 4 AS planted, u.taste")
    assert len(tastes) == 4
    auc = results["trial"].summary["auc"]
    assert auc["low-rank"] > auc["popularity"]
    suggested = "MATCH (:DemoUser)-[r:DEMO_MAY_LIKE]->(:DemoFilm) RETURN count(r) AS n"
    assert db.query(suggested) == [{"n": 3 * 72}]
    assert cli("runs").rows[0]["what"] == "links.low-rank"


def test_the_social_study_takes_other_files(db, fixtures):
    files = {name: fixtures / f"karate/{name}.csv" for name in ("edges", "nodes")}
    run(fixtures / "studies/social.toml", files | {"label": "Member", "k": 4}, db=db)
    chosen = db.query("MATCH (m:Member) WHERE m.spokesperson > 0 RETURN m.id AS id, m.circle AS c")
    assert {"0", "33"} < {row["id"] for row in chosen}
    assert len({row["c"] for row in chosen}) == 4
