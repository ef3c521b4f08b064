import numpy as np
import pytest

from netcd.centrality import degree
from netcd.errors import ConflictError, InputError
from netcd.results import EdgeScores, Embedding, Links
from tests.store.interrupting import during, interrupt


def change(db, text):
    db.query(text, write=True)


def link(network, source, target, **options):
    return Links(network, np.array([source]), np.array([target]), np.ones(1), **options)


def test_a_dropped_name_is_free_for_the_user(db, path_graph, stored, cli):
    scores = degree(db.project())
    db.write(scores, "d")
    db.write(scores, "d")
    assert db.drop(2).values == {}
    assert cli("runs", "drop", "d", "--dry-run", "--json").json["values"] == {"d": 4}
    assert len(stored("d")) == 4
    assert "Dropped run 3: 4 d values." in cli("runs", "drop", "d").err
    assert (stored("d"), db.record("d")) == ({}, None)

    change(db, "MATCH (n {id: 'a'}) SET n.d = 'mine'")
    assert db.drop("d").outcome == "already dropped"
    with pytest.raises(ConflictError):
        db.write(scores, "d")
    assert stored("d") == {"a": "mine"}
    with pytest.raises(InputError, match="no run 9"):
        db.drop("9")


def test_values_of_the_user_and_of_later_runs_stay(db, path_graph, stored):
    change(db, "MATCH (n {id: 'd'}) SET n.d = 'mine'")
    db.write(degree(db.project(around="b")), "d")
    change(db, "MATCH (n {id: 'a'}) SET n.d = 7")
    assert db.explain("d").values.state == "altered"
    with pytest.raises(ConflictError, match="force=True"):
        db.drop("d")
    change(db, "MATCH (n:Node) WHERE n.id < 'c' SET n:Star")
    db.write(degree(db.project(labels="Star")), "d", force=True)
    standing = db.explain(2).values
    assert (standing.state, standing.left, standing.later) == ("partly replaced", 1, [3])
    db.drop(2)
    assert stored("d") == {"a": 1, "b": 1, "d": "mine"}


@pytest.mark.changes_schema
def test_an_interrupted_drop_is_completed(db, path_graph, stored):
    vectors = Embedding(db.project(), np.arange(8.0).reshape(4, 2) / 3)
    db.write(vectors, "dropped", vector_index=True)

    with during("Dropping", interrupt, step=2), pytest.raises(KeyboardInterrupt):
        db.drop("dropped", batch_size=1)
    assert db.explain("dropped").values.state == "dropping"
    assert db.drop("dropped", batch_size=1).values == {"dropped": 3}
    assert not stored("dropped")
    assert not db.query("SHOW VECTOR INDEXES YIELD name WHERE name ENDS WITH 'dropped'")
    assert not db.write(vectors, "dropped").indexes


def test_edge_scores_go_and_their_relationships_stay(db, path_graph, counts):
    scores = EdgeScores(db.project(), np.arange(3.0))
    db.write(scores, "e")
    db.write(scores, "e")
    assert [db.explain(run).values.state for run in (2, 3)] == ["replaced", "current"]
    assert db.drop("e").values == {"e": 3}
    assert counts() == (4, 3)
    assert not db.query("MATCH ()-[r]->() WHERE 'e' IN keys(r) RETURN r")
    change(db, "MATCH ({id: 'a'})-[r]->() SET r.e = 1")
    with pytest.raises(ConflictError):
        db.write(scores, "e")


def test_predictions_go_run_by_run_and_free_their_type(db, path_graph, counts):
    network = db.project()
    db.write(link(network, 0, 2), "NEXT")
    db.write(link(network, 1, 3, asked_for=np.array([1])), "NEXT")
    assert db.drop("NEXT").relationships == {"NEXT": 1}
    assert (counts(), db.project().edge_count) == ((4, 4), 3)
    db.drop(2)
    change(db, "MATCH (a {id: 'a'}), (d {id: 'd'}) CREATE (a)-[:NEXT]->(d)")
    assert db.project(directed=False).edge_count == 4


def test_an_import_takes_only_its_own_along(db, path_graph, file, counts):
    more = file("source,target\nd,e\n", "more.csv")
    db.import_file(more, append=True)
    db.write(link(db.project(), 0, 4), "NEXT")
    change(db, "MATCH (e {id: 'e'}) CREATE (e)-[:MINE]->(:Node {id: 'z'})")
    with pytest.raises(ConflictError, match="MINE"):
        db.drop(2)
    assert counts() == (6, 6)
    change(db, "MATCH ()-[r:MINE]->() DELETE r")
    assert db.drop(2).nodes == {"Node": 1}
    assert counts() == (5, 3)

    assert db.import_file(more, append=True).outcome == "stored"
    assert "leaves 1 node that" in str(db.drop(1))
    assert counts() == (3, 1)
    db.drop(4)
    assert counts() == (1, 0)
