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


def test_movielens_has_its_users_films_genres_and_tags(mapped):
    tables = mapped("MovieLens", "movielens-small")
    assert tables.summary["labels"] == {"Genre": 19, "Movie": 9742, "User": 610}
    assert tables.summary["types"] == {"IN_GENRE": 22050, "RATED": 100836, "TAGGED": 3683}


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


@pytest.mark.large
def test_acm_is_stored_with_its_three_kinds_of_node_its_classes_and_terms(mapped, db):
    tables = mapped("ACM", "acm")
    assert tables.summary["labels"] == {"Author": 7167, "Paper": 4019, "Subject": 60}
    assert tables.summary["types"] == {"ABOUT": 4019, "BY": 13407}
    assert not tables.directed
    papers = frame(tables, "Paper")
    assert papers["label"].n_unique() == 3
    assert papers["term"].explode().drop_nulls().n_unique() == 1902
    assert papers["term"].list.len().sum() == papers["term_values"].list.len().sum() == 340377

    db.import_tables(tables)
    (row,) = db.query(
        "MATCH (p:Paper {id: '0'})-[:BY]->(a:Author) WITH p, a ORDER BY a.id "
        "RETURN p.label AS label, p.term[0] AS term, collect(a.id) AS authors"
    )
    assert row == {"label": 2, "term": "0", "authors": ["2036", "2336", "5450"]}
    stored = db.project().summary
    assert (stored["nodes"], stored["edges"]) == (4019 + 7167 + 60, 13407 + 4019)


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
