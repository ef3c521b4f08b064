"""Real titles and tags, judged by the genres, which the methods do not read."""

import polars as pl
import pytest

import netcd
from netcd.text import discover, search, summarize

TAGS = {"edge_text": "tag", "among": "Movie"}


@pytest.fixture(scope="module")
def movies(shared):
    folder = shared / "data" / "movielens-small"
    return netcd.read(
        folder / "tags.csv",
        source="userId",
        target="movieId",
        source_label="User",
        target_label="Movie",
        nodes=f"Movie={folder / 'movies.csv'}",
    )


def share_in(genre, movies, nodes):
    return movies.nodes["genres"].filter(movies.ids.is_in(list(nodes))).str.contains(genre).mean()


def test_time_travel_finds_science_fiction(movies):
    found = search(movies, query="time travel", **TAGS)
    assert "Back to the Future (1985)" in found.to_frame()["name"]
    assert share_in("Sci-Fi", movies, found.nodes) >= 0.8


def test_pixar_leads_to_other_animated_films(movies):
    frame = discover(movies, known="pixar", **TAGS).to_frame()
    nodes = frame.filter(pl.col("terms").list.contains("animation"))["node"]
    assert share_in("Animation", movies, nodes) >= 0.8


def test_zombies_lead_to_horror_and_sci_fi_stays_whole(movies):
    frame = discover(movies, known="zombies", text=["title", "genres"], **TAGS).to_frame()
    terms = {term for name in frame["terms"] for term in name}
    assert {"horror", "sci-fi"} <= terms
    assert terms.isdisjoint({"comedy", "romance", "sci", "fi"})


def test_time_travel_leads_to_robots_and_not_to_other_bills(movies):
    frame = discover(movies, known="time travel", **TAGS).to_frame()
    assert "robots" in frame["terms"].explode()
    assert not frame["name"].str.contains("Bill|Ted").any()


def test_the_summary_of_animated_films_names_disney(movies):
    animated = movies.ids.filter(movies.nodes["genres"].str.contains("Animation")).to_list()
    frame = summarize(movies, edge_text="tag", among=animated).to_frame()
    assert "disney" in frame["sentence"].str.to_lowercase()


def test_a_rare_term_finds_its_films_in_a_space_that_barely_holds_it(movies):
    found = search(movies, query="mafia", rank=100, text=["title", "genres"], **TAGS).to_frame()
    assert "Godfather: Part II, The (1974)" in found["name"][:3]
    assert found["terms"].list.contains("mafia").all()
