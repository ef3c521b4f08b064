"""Suggestions as relationships."""

import pytest

import netcd

PATH = "source,target\na,b\nb,c\nc,d"
COMMAND = ("links", "preferential-attachment")


@pytest.fixture
def path(db, file):
    db.import_file(file(PATH), directed=False)
    return db


def stored(db):
    rows = db.query("MATCH (a)-[r:MAY]->(b) RETURN a.id + b.id AS pair, r.score AS s, r.rank AS r")
    return sorted((row["pair"], row["s"], row["r"]) for row in rows)


def test_running_twice_doubles_nothing_and_feeds_no_later_run(db, shared, cli):
    db.import_file(shared / "cases" / "db-rerun-stale-scores" / "edges.csv", directed=False)
    for _ in range(2):
        assert len(cli("links", "adamic-adar", "--write", "MAY").rows) == 2
    assert [pair for pair, _, _ in stored(db)] == ["ac", "bd"]
    assert netcd.centrality.degree(db.project()).to_dict() == {"a": 1, "b": 2, "c": 2, "d": 1}


def test_each_row_is_a_relationship_and_a_smaller_run_leaves_nothing_old(path, cli):
    cli(*COMMAND, "--per-node", 2, "--write", "MAY")
    assert stored(path) == [
        *[("ac", 2, 1), ("ad", 1, 2), ("bd", 2, 1)],
        *[("ca", 2, 1), ("da", 1, 2), ("db", 2, 1)],
    ]
    cli(*COMMAND, "--k", 1, "--write", "MAY")
    assert stored(path) == [("ac", 2, 1)]


@pytest.mark.parametrize(
    ("request_", "left"),
    [
        ({"for_": "a", "k": 1}, ["ac"]),
        ({"sources": "a", "per_node": 1}, ["ac"]),
        ({"pairs": [("a", "d")]}, ["ad"]),
        ({"pairs": [("a", "b")]}, []),
    ],
)
def test_a_request_about_some_nodes_replaces_only_theirs(path, request_, left):
    predict, network = netcd.links.preferential_attachment, path.project()
    path.write(predict(network, per_node=2), "MAY")
    path.write(predict(network, **request_), "MAY")
    assert [pair for pair, _, _ in stored(path)] == [*left, "bd", "ca", "da", "db"]


def test_a_type_that_holds_other_edges_is_refused_before_any_work(path, cli):
    outcome = cli(*COMMAND, "--for", "nobody", "--write", "LINK")
    assert outcome.code == 1
    assert "not netcd's predictions" in outcome.err


def test_earlier_suggestions_can_be_excluded(path, cli):
    cli(*COMMAND, "--k", 2, "--write", "MAY")
    rows = cli(*COMMAND, "--exclude-type", "MAY").rows
    assert [(row["source"], row["target"]) for row in rows] == [("a", "d")]
