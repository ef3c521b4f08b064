import datetime
from concurrent.futures import ThreadPoolExecutor

import pytest

import netcd
from netcd.errors import ConflictError, InputError, UsageError


@pytest.mark.changes_schema
def test_ids_stay_text_and_other_columns_get_types(db, file):
    nodes = file("id,age,ok,born\n007,3,true,2020-01-31\n7,,false,\nlone,5,,\n", "nodes.csv")
    db.import_file(file("source,target,w\n007,7,0.5\n"), nodes=nodes, label="P", type="T")
    assert [row["n"] for row in db.query("MATCH (n:P) RETURN n ORDER BY n.id")] == [
        {"id": "007", "age": 3, "ok": True, "born": datetime.date(2020, 1, 31)},
        {"id": "7", "ok": False},
        {"id": "lone", "age": 5},
    ]
    edges = db.query("MATCH (a)-[r:T]->(b) RETURN a.id, r.w, b.id")
    assert edges == [{"a.id": "007", "r.w": 0.5, "b.id": "7"}]


@pytest.mark.keyless
def test_a_first_import_makes_its_key_unique(db, path_graph):
    rows = db.query("SHOW CONSTRAINTS YIELD labelsOrTypes, properties")
    assert {"labelsOrTypes": ["Node"], "properties": ["id"]} in list(rows)


def test_parallel_edges_and_loops_survive(db, file, counts):
    db.import_file(file("source,target\na,b\na,b\nb,a\nb,b\n"), directed=False)
    assert counts() == (2, 4)


def test_keys_are_unique_within_a_label_only(db, file, counts):
    db.import_file(file("user,movie\n1,1\n1,2\n"), source_label="User", target_label="Movie")
    assert counts() == (3, 2)
    with pytest.raises(netcd.NetcdError, match="already exists"):
        db.query("CREATE (:User {id: '1'})", write=True)


@pytest.mark.parametrize("append", [False, True])
def test_the_same_import_in_any_row_order_changes_nothing(db, file, path_graph, counts, append):
    again = file("target,source\nd,c\nb,a\nc,b\n", "again.csv")
    assert db.import_file(again, directed=False, append=append).outcome == "unchanged"
    assert counts() == (4, 3)
    assert len(db.runs()) == 1


def test_other_edges_under_the_same_names_need_a_decision(db, file, path_graph, counts):
    more = file("source,target\nd,e\n", "more.csv")
    with pytest.raises(ConflictError, match=r"3 LINK.*replace=True.*append=True"):
        db.import_file(more)
    with pytest.raises(ConflictError, match="undirected"):
        db.import_file(more, append=True, directed=True)
    assert counts() == (4, 3)
    db.import_file(more, append=True)
    assert counts() == (5, 4)
    assert not db.project().directed


def test_another_type_joins_the_stored_nodes(db, file, path_graph, counts):
    db.import_file(file("source,target\na,e\n", "more.csv"), type="OTHER")
    assert counts() == (5, 4)


def test_a_dry_run_stores_nothing(db, file):
    report = db.import_file(file("source,target\na,b\n"), dry_run=True)
    assert str(report) == "Would store 2 Node nodes and 1 LINK relationships, directed."
    assert db.query("MATCH (n) RETURN n") == []


@pytest.mark.parametrize("last_row", ["c,", "c," + "x" * 8001])
def test_a_fault_on_the_last_line_stops_even_a_replace(db, file, path_graph, counts, last_row):
    with pytest.raises(InputError):
        db.import_file(file(f"source,target\nx,y\n{last_row}\n", "bad.csv"), replace=True)
    assert counts() == (4, 3)


def test_the_longest_id_fits_the_index(db, file, counts):
    db.import_file(file(f"source,target\na,{'x' * 8000}\n"))
    assert counts() == (2, 1)


@pytest.mark.changes_schema
def test_replace_deletes_only_what_netcd_imported_there(db, file, path_graph, stored, counts):
    db.import_file(path_graph, label="Other")
    db.query("CREATE (:Node {id: 'mine'})-[:LINK]->(:Node {id: 'too'})", write=True)
    db.import_file(file("source,target\nx,y\n", "new.csv"), replace=True, accept_change=True)
    assert set(stored("id", "Node")) == {"mine", "too", "x", "y"}
    assert counts() == (8, 5)


@pytest.mark.parametrize("type", ["OWNS", "LINK"])
def test_replace_refuses_to_take_other_relationships_along(db, file, path_graph, counts, type):
    db.query(f"MATCH (a {{id: 'a'}}) CREATE (:Mine)-[:{type}]->(a)", write=True)
    with pytest.raises(ConflictError, match=type):
        db.import_file(file("source,target\nb,c\nc,d\n", "new.csv"), replace=True)
    assert counts() == (5, 4)


def test_replacing_one_type_keeps_another_import_whole(db, file, path_graph):
    db.import_file(file("source,target\na,d\n", "likes.csv"), type="LIKES")
    db.import_file(file("source,target\nb,a\n", "new.csv"), replace=True, accept_change=True)
    rows = db.query("MATCH (a)-[r]->(b) RETURN a.id + type(r) + b.id AS edge ORDER BY edge")
    assert [row["edge"] for row in rows] == ["aLIKESd", "bLINKa"]


def test_an_import_deleted_by_hand_loads_again(db, path_graph, counts):
    db.query("MATCH (n {id: 'a'}) DETACH DELETE n", write=True)
    assert db.import_file(path_graph, directed=False).changes["spared"]["nodes"] == 1
    db.query("MATCH (n:Node) DETACH DELETE n", write=True)
    db.import_file(path_graph, directed=False)
    assert counts() == (4, 3)


def test_properties_that_netcd_did_not_store_need_force(db, file, stored):
    db.query("CREATE (:Node {id: 1, age: 30})", write=True)
    edges, nodes = file("source,target\n1,2\n"), file("id,age\n1,31\n", "nodes.csv")
    with pytest.raises(ConflictError, match=r"'age'.*force=True"):
        db.import_file(edges, nodes=nodes)
    db.import_file(edges, nodes=nodes, force=True)
    assert stored("age") == {1: 31}


def test_a_column_called_id_is_kept_beside_the_key(db, file, stored):
    nodes = file("name,id\nann,1\n", "nodes.csv")
    db.import_file(file("source,target\nann,ann\n"), nodes=nodes, id="name")
    assert stored("id_") == {"ann": 1}


@pytest.mark.parametrize("name", ["a`b", "x\\u0060) DETACH DELETE (n", "two\nlines", "@type $run"])
@pytest.mark.changes_schema
def test_names_stay_text(db, file, stored, name):
    db.import_file(file("source,target\na,b\n"), label=name, type=name)
    db.write(netcd.centrality.degree(db.project(labels=[name], types=[name])), name)
    assert stored(name) == {"a": 1, "b": 1}
    assert [row["name"] for row in db.schema() if row["count"]] == [name, name]


def test_reserved_and_impossible_names_are_refused(db, file, counts):
    path = file("source,target\na,b\n")
    with pytest.raises(InputError, match="reserved"):
        db.import_file(path, label="_NetcdRun")
    with pytest.raises(UsageError, match="NUL"):
        db.import_file(path, type="a\0b")
    assert counts() == (0, 0)


@pytest.mark.keyless
def test_two_imports_at_once_store_one_network(db, file, counts):
    path = file("source,target\n" + "".join(f"hub,s{i}\n" for i in range(200)))

    def load(_):
        with netcd.connect() as own:
            return own.import_file(path, batch_size=20).outcome

    with ThreadPoolExecutor(2) as pool:
        assert sorted(pool.map(load, range(2))) == ["stored", "unchanged"]
    assert counts() == (201, 200)
