"""Public data sets, read by the very mappings that the manual prints."""

import re
import tomllib
from pathlib import Path

import pytest

from netcd.formats import Reading, read_mapping, read_tables

MANUAL = Path(__file__).parents[2] / "docs" / "heterogeneous.md"


@pytest.fixture
def mapped(shared):
    def read(heading, folder):
        text = re.search(rf"(?s)### {heading}\n.*?```toml\n(.*?)```", MANUAL.read_text("utf-8"))[1]
        return read_mapping(tomllib.loads(text), shared / "data" / folder)

    return read


def frame(tables, label):
    return next(table.frame for table in tables.nodes if table.label == label)


def test_movielens_is_stored_with_its_users_films_genres_and_tags(mapped, db):
    tables = mapped("MovieLens", "movielens-small")
    assert tables.summary["labels"] == {"Genre": 19, "Movie": 9742, "User": 610}
    assert tables.summary["types"] == {"IN_GENRE": 22050, "RATED": 100836, "TAGGED": 3683}
    db.import_tables(tables)
    (row,) = db.query(
        "MATCH (:User {id: '1'})-[r:RATED]->(m:Movie {id: '1'}) "
        "RETURN m.title AS title, r.rating AS rating, COUNT { (m)-[:IN_GENRE]->() } AS genres"
    )
    assert row == {"title": "Toy Story (1995)", "rating": 4.0, "genres": 5}
    assert db.project(types=["RATED"]).summary["edges"] == 100836


def test_openflights_joins_airlines_airports_and_countries(mapped):
    tables = mapped("OpenFlights", "openflights")
    airports = frame(tables, "Airport")
    assert airports["name"].count() == 7698 - 1626  # those with a code
    assert airports["name"].null_count() == 163
    assert frame(tables, "Airline").height == 6162
    (routes,) = (table.frame for table in tables.edges if table.type == "ROUTE")
    assert routes.height == 67663
    assert len({*routes[":source"], *routes[":target"]}) == 3425
    assert routes["airline"].n_unique() == 568
    assert tables.summary["types"]["IN"] == 7698 - 1626
    assert "Iceland" in frame(tables, "Country")[":key"]


def test_acm_has_its_three_kinds_of_node_with_classes_and_terms(mapped):
    tables = mapped("ACM", "acm")
    assert tables.summary["labels"] == {"Author": 7167, "Paper": 4019, "Subject": 60}
    assert tables.summary["types"] == {"ABOUT": 4019, "BY": 13407}
    assert not tables.directed
    papers = frame(tables, "Paper")
    assert papers["label"].n_unique() == 3
    assert papers["term"].explode().drop_nulls().n_unique() == 1902
    assert papers["term"].list.len().sum() == papers["term_values"].list.len().sum() == 340377


def test_hep_th_takes_its_dates_from_vectors(shared):
    folder = shared / "data" / "cit-HepTh"
    tables = read_tables(folder / "hep-th-new.net.gz", Reading(nodes=sorted(folder.glob("*.vec"))))
    papers = frame(tables, "Node")
    assert (papers.height, tables.summary["edges"]) == (27770, 352807)
    assert papers["date-new"].count() == 27770
    assert papers.filter(papers[":key"] == "1")["label", "year-new"].rows() == [("0001001", 2000)]


def test_facebook_pages_take_their_features_from_json(shared):
    folder = shared / "data" / "facebook-pages"
    nodes = [folder / "target.csv.gz", folder / "features.json.gz"]
    pages = frame(read_tables(folder / "edges.csv.gz", Reading(nodes=nodes)), "Node")
    assert (pages.height, pages["page_type"].n_unique()) == (22470, 4)
    assert pages["features"].explode().drop_nulls().n_unique() == 4714
    assert pages["features"].list.unique().list.len().sum() == 314583


def test_blogcatalog_keeps_every_group_of_a_node(shared):
    reading = Reading(nodes=[shared / "data" / "blogcatalog" / "labels.csv"], collect="group")
    groups = frame(read_tables(None, reading), "Node")["group"]
    assert (len(groups), groups.list.len().sum(), groups.explode().n_unique()) == (10312, 14476, 39)
