"""Constraints and indexes on labels and types that nothing has, such as those that `db` leaves."""

import pytest

import netcd
from netcd.errors import EmptyError


@pytest.fixture
def indexed_type(db):
    db.query("CREATE INDEX likely FOR ()-[r:LIKELY]-() ON r.score", write=True)
    yield "LIKELY"
    db.query("DROP INDEX likely", write=True)


def test_a_database_with_nothing_but_constraints_holds_no_nodes(db):
    assert {row["count"] for row in db.schema()} == {0}
    with pytest.raises(EmptyError, match="holds no nodes"):
        db.project()


@pytest.mark.parametrize("label", [None, "Person"])
def test_a_node_table_fills_a_label_that_has_only_its_constraint(db, file, stored, label):
    assert db.import_file(nodes=file("id,age\na,3\nb,4\n"), label=label).unmatched == []
    assert stored("age") == {"a": 3, "b": 4}


def test_an_empty_label_is_no_second_kind_of_node(db, file, stored):
    db.import_file(file("source,target\na,b\na,c\n"), label="Person")
    db.import_file(nodes=file("id,pagerank\na,3\nb,2\nc,1\n", "ranks.csv"))
    assert stored("pagerank") == {"a": 3, "b": 2, "c": 1}
    assert [next(iter(row.values())) for row in db.query("top", {"limit": 2})] == ["a", "b"]


def test_an_empty_label_may_still_be_named(db, path_graph):
    assert len(db.project(labels=["Node", "Film"]).ids) == 4


def test_an_index_on_a_type_keeps_neither_predictions_nor_an_import_out(
    db, file, path_graph, indexed_type
):
    count = "MATCH ()-[r:LIKELY]->() RETURN count(r) AS n"
    db.write(netcd.links.adamic_adar(db.project()), indexed_type)
    assert db.query(count)[0]["n"] > 0
    db.query("MATCH ()-[r:LIKELY]->() DELETE r", write=True)
    db.import_file(file("source,target\na,d\n", "likely.csv"), type=indexed_type)
    assert db.query(count)[0]["n"] == 1
