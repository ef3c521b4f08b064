"""Node tables on their own, and wide ones."""

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import netcd
from netcd.core.tables import KEY
from netcd.errors import InputError


def test_a_node_table_adds_to_stored_nodes_and_reports_the_rest(
    db, file, path_graph, counts, stored, caplog
):
    ages = file("id,age\na,3\nzz,4\nd,5\n", "ages.csv")
    assert db.import_file(nodes=ages).unmatched == ["zz"]
    assert "1 of 3 rows match no stored Node node" in caplog.text
    assert (counts(), stored("age")) == ((4, 3), {"a": 3, "d": 5})
    assert db.import_file(nodes=ages).outcome == "unchanged"
    assert db.import_file(nodes=ages, append=True).unmatched == []
    assert (counts(), stored("age")) == ((5, 3), {"a": 3, "zz": 4, "d": 5})


def test_a_node_table_that_matches_nothing_is_refused(db, file, path_graph):
    with pytest.raises(InputError, match=r"No row matches.*'x'.*`id`"):
        db.import_file(nodes=file("id,age\nx,3\n", "ages.csv"))


@pytest.mark.changes_schema
def test_a_node_table_under_a_new_label_makes_nodes(db, file, path_graph, stored):
    db.import_file(nodes=file("id,age\na,3\n", "ages.csv"), label="Other")
    assert (stored("age", "Other"), stored("age", "Node")) == ({"a": 3}, {})


def test_the_label_may_go_unsaid_only_where_there_is_one(db, file, stored):
    ages = file("id,age\na,3\n", "ages.csv")
    db.import_file(file("source,target\na,b\n"), label="Person")
    db.import_file(nodes=ages)
    assert stored("age", "Person") == {"a": 3}
    db.import_file(file("source,target\na,b\n"), label="Place")
    with pytest.raises(InputError, match=r"Person and of Place.*`label`"):
        db.import_file(nodes=ages)


def wide(keys, names, seed=0, gaps=0.0):
    random = np.random.default_rng(seed)
    cells = random.integers(0, 9, (len(keys), len(names))).astype(float)
    cells[random.random(cells.shape) < gaps] = np.nan
    frame = pl.DataFrame(cells, schema=names, orient="row").fill_nan(None).cast(pl.Int64)
    return frame.with_columns(id=pl.Series(list(keys))).select("id", *names)


WORDS = [f"w{number}" for number in range(1, 251)]


@pytest.mark.parametrize("gaps", [0, 0.3])
def test_wide_columns_are_stored_as_a_list_and_come_back_by_name(db, file, path_graph, gaps):
    table = wide("abc", WORDS, gaps=gaps).with_columns(year=2000)
    path = file(table.write_csv(), "wide.csv")
    db.import_file(nodes=path)
    assert db.import_file(nodes=path).outcome == "unchanged"
    names = db.query("MATCH (n:Node {id: 'a'}) RETURN n")[0]["n"].keys()
    assert names == {"id", "year", "w"} | ({"w_at"} if gaps else set())

    back = db.project(attributes="w*").attributes
    assert_frame_equal(back.head(3), table.select(WORDS))
    assert back.row(3) == (None,) * 250
    assert db.project(attributes=["w7", "year"]).attributes.columns == ["w7", "year"]
    assert set(db.project(attributes="*").attributes.columns) >= {"year", *WORDS}


def test_a_later_table_never_changes_what_an_earlier_list_means(db, file, path_graph):
    first, second = wide("ab", WORDS), wide("bc", WORDS[::-1][:220], seed=1)
    db.import_file(nodes=file(first.write_csv(), "first.csv"))
    db.import_file(nodes=file(second.write_csv(), "second.csv"))
    db.import_file(nodes=file("id,w250\na,77\n", "third.csv"))
    back = db.project(attributes=["w1", "w250"]).attributes
    assert back["w1"].to_list() == [*first["w1"], None, None]
    assert back["w250"].to_list() == [77, *second["w250"], None]


@pytest.mark.large
def test_coras_words_come_back_as_they_are_in_the_file(db, shared):
    cora = shared / "data" / "cora"
    options = {"nodes": cora / "cora.content.gz", "node_columns": "id,w*,subject"}
    db.import_file(cora / "cora.cites", **options)
    read, projected = netcd.read(cora / "cora.cites", **options), db.project(attributes="w*")
    assert projected.attributes.width == 1433
    assert projected.nodes[KEY].equals(read.nodes[KEY])
    assert projected.attributes.equals(read.attributes.drop("subject"))


def test_sparse_features_bring_their_values(db, file, path_graph):
    db.import_file(nodes=file("id,term,count\na,x,2\na,y,3\n", "terms.csv"))
    assert db.project(attributes="term").attributes.row(0) == (["x", "y"], [2, 3])
