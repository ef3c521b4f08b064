import logging

import polars as pl
import pytest

import netcd
from netcd.errors import InputError
from netcd.store.by_id import RowsById
from netcd.store.projecting.edge_windows import SOURCES_A_WINDOW

pytestmark = pytest.mark.keyless

PEOPLE = """
CREATE (a:Person:Actor {name: 'Ann', town: 'Ayr'}), (b:Person {name: 'Bo', town: 'Ayr'}),
       (c:Person {name: 'Cy', age: 4}), (m:Movie {title: 'Up'}),
       (a)-[:KNOWS {since: 2001}]->(b), (b)-[:KNOWS {since: 2.5}]->(c), (a)-[:SAW]->(m)
"""


@pytest.fixture
def people(db):
    db.query(PEOPLE, write=True)
    return db


def test_the_database_gives_the_same_network_as_the_file(db, fixtures):
    path = fixtures / "miserables" / "edges.csv"
    db.import_file(path, directed=False)
    expected = netcd.read(path, directed=False, weight="weight")
    network = db.project(weight="weight")
    assert network.nodes.select(expected.nodes.columns).equals(expected.nodes)
    assert network.edges.select(expected.edges.columns).equals(expected.edges)
    assert network.fingerprint == expected.fingerprint


def test_an_import_remembers_its_direction_for_each_label(db, file):
    path = file("source,target\na,b\n")
    db.import_file(path, label="Friend", directed=False)
    db.import_file(path, label="Paper")
    assert not db.project(labels=["Friend"]).directed
    assert db.project(labels=["Paper"]).directed
    assert db.project(labels=["Friend"], directed=True).directed
    assert not db.project(labels=["Paper"], directed=False).directed
    mixed = netcd.centrality.degree(db.project(), direction="out").to_dict()
    assert mixed == {"Friend:a": 1, "Friend:b": 1, "Paper:a": 1, "Paper:b": 0}


def test_a_long_run_of_nodes_may_have_no_edge_of_its_own(db, file):
    leaves = 2 * SOURCES_A_WINDOW
    db.import_file(file("source,target,weight\n" + "".join(f"hub,{n},2\n" for n in range(leaves))))
    for weight, name in [(None, "load"), ("weight", "weighted_load")]:
        network = db.project(weight=weight)
        assert (network.node_count, network.edge_count) == (leaves + 1, leaves)
        assert db.write(netcd.centrality.edge_betweenness(network), name).written == leaves


def test_labels_and_types_select(people):
    def size(**options):
        network = people.project(**options)
        return network.node_count, network.edge_count, network.directed

    assert size() == (4, 3, True)
    assert size(labels="Person") == (3, 2, True)
    assert size(labels=["Person", "Actor"]) == (3, 2, True)
    assert size(types="KNOWS") == (3, 2, True)
    assert size(labels=["Person", "Movie"], types="SAW") == (4, 1, False)


def test_a_unique_property_is_the_key_even_through_another_label(people):
    people.query("CREATE CONSTRAINT FOR (n:Person) REQUIRE n.name IS UNIQUE", write=True)
    assert list(people.project(labels="Person").ids) == ["Ann", "Bo", "Cy"]
    assert list(people.project(labels="Actor").ids) == ["Ann"]


def test_a_stated_key_must_identify_each_node(people):
    network = people.project(labels=["Person", "Movie"], keys=["name", "Movie=title"])
    assert list(network.ids) == ["Movie:Up", "Person:Ann", "Person:Bo", "Person:Cy"]
    with pytest.raises(InputError, match="'age' is missing on 2 Person"):
        people.project(labels="Person", keys="age")
    people.query("MATCH (n {name: 'Cy'}) SET n.town = 'Ely'", write=True)
    with pytest.raises(InputError, match=r"repeated.*'Ayr'"):
        people.project(labels="Person", keys="town")


def test_without_a_key_nodes_go_by_element_id_with_a_note(people, caplog):
    people.query("CREATE ()", write=True)
    with caplog.at_level(logging.INFO):
        network = people.project()
    assert "element id" in caplog.text
    assert network.node_count == 5
    assert set(network.names) == {"Ann", "Bo", "Cy", "Up", None}


def test_properties_stay_aligned_where_some_are_absent(people):
    network = people.project(
        labels="Person", keys="name", attributes=["a*", "town"], weight="SINCE"
    )
    assert network.attributes.to_dict(as_series=False) == {
        "age": [None, None, 4],
        "town": ["Ayr", "Ayr", None],
    }
    assert network.weights.tolist() == [2001, 2.5]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"labels": "person"}, "no label 'person'. Did you mean 'Person'"),
        ({"types": "KNOW"}, "Did you mean 'KNOWS'"),
        ({"weight": "sinse"}, "Did you mean 'since'"),
        ({"attributes": "twon"}, "Did you mean 'town'"),
    ],
)
def test_an_unknown_name_suggests_the_near_one(people, options, message):
    with pytest.raises(InputError, match=message):
        people.project(**options)


def test_an_empty_database_says_how_to_fill_it(db):
    with pytest.raises(InputError, match="netcd import"):
        db.project()


@pytest.mark.parametrize("last", [5, 10**12])
def test_rows_are_found_among_dense_and_sparse_ids(last):
    rows = RowsById(pl.Series([last, 0, 3]))
    assert rows.of(pl.Series([3, last, 1, last + 9, 0])).to_list() == [2, 0, None, None, 1]
