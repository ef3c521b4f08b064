"""What counts as a term, a sentence and a node's text."""

import random

import polars as pl
import pytest

import netcd
from netcd.errors import InputError
from netcd.text import discover, search, summarize
from netcd.text._tokenize import sentences_in, terms_in


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("Crème BRÛLÉE, cre\u0300me", ["creme", "brulee", "creme"]),
        ("Straße Łódź İzmir ﬁn", ["strasse", "lodz", "izmir", "fin"]),
        ("The cook's oven isn't hot", ["the", "cook", "oven", "hot"]),
        ("sci-fi|Drama snake_case 1995", ["sci", "fi", "drama", "snake", "case", "1995"]),
        ("Жизнь हिन्दी भाषा 한국어", ["жизнь", "हिन्दी", "भाषा", "한국어"]),
        ("3D黒猫だ", ["3d", "黒猫", "猫だ", "黒", "猫"]),
        ("?! --", []),
    ],
)
def test_terms_are_folded_in_any_script(text, terms):
    assert terms_in(pl.Series([text])) == [terms]


@pytest.mark.parametrize(
    "sentences",
    [
        ["It rose 2.5 cm.", "Why?", '"Élan!"', "Да."],
        ["See Fig. A, e.g. Table B, or St. Ives etc. for more.", "Then stop."],
        ["Monsters, Inc. (2001)"],
        ["雨だ。", "寒い。"],
    ],
)
def test_sentences_end_at_stops_but_not_at_abbreviations(sentences):
    assert sentences_in(" ".join(sentences)) == sentences


def test_empty_lines_and_bullets_end_sentences_and_wrapped_lines_do_not():
    text = "Title\r\n\r\none\nline.\n\nnext\n- an item"
    assert sentences_in(text) == ["Title", "one line.", "next", "- an item"]


def test_a_word_is_found_inside_text_without_spaces(texts):
    network = texts("東京の天気", "京都の寺", "ΟΔΟΣ")
    assert search(network, query="天気", text="body").nodes == ["n00"]
    assert search(network, query="οδός", text="body").nodes == ["n02"]


def test_stop_words_can_be_dropped_or_added(texts, file):
    network = texts("The Who", "the fire film", "a film")
    with pytest.raises(InputError, match=r"only stop words.*stop_words=.none"):
        search(network, query="the who", text="body")
    assert search(network, query="who", text="body", stop_words="none").nodes == ["n00"]
    own = ["english", file("Film", "stop.txt")]
    assert search(network, query="fire film", text="body", stop_words=own).nodes == ["n01"]


def test_nodes_without_text_are_reported(texts, caplog):
    network = texts("salt", "", "of the")
    assert search(network, query="salt", text="body").summary["nodes_without_text"] == 2
    assert "2 of 3 nodes have no text, stop words aside, such as n01" in caplog.text
    with pytest.raises(InputError, match="None of the 1 nodes has any text"):
        summarize(network, text="body", among="n01")


def test_an_empty_list_of_nodes_to_read_does_not_read_all(texts):
    with pytest.raises(InputError, match="names no nodes"):
        search(texts("salt", "pepper"), query="salt", text="body", among=[])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "no names.*`text`.*'body'"),
        ({"text": "bdy"}, "Did you mean 'body'"),
        ({"text": "size"}, "'size' holds values such as 3, which are not text"),
        ({"edge_text": "tag"}, "no edge property 'tag'"),
    ],
)
def test_what_holds_no_text_is_refused_by_name(texts, options, message):
    with pytest.raises(InputError, match=message):
        search(texts("salt", size=[3]), query="salt", **options)


def test_names_are_the_default_and_patterns_take_only_text(texts):
    network = texts("salt", "sugar", title=["sugar", "salt"], size=[1, 2])
    assert search(network, query="salt").nodes == ["n01"]
    assert search(network, query="salt", text="*").nodes == ["n00", "n01"]


def test_the_text_of_an_edge_counts_once_for_each_end(file):
    network = netcd.read(file("source,target,tag\na,b,salt\nb,b,sugar\nb,c,\nc,d,salt"))
    assert set(search(network, query="salt", edge_text="tag").nodes) == set("abcd")
    summary = summarize(network, edge_text="tag", among="b").to_frame()
    assert summary.select("sentence", "count").sort("sentence").rows() == [
        ("salt", 1),
        ("sugar", 1),
    ]


def test_no_result_depends_on_the_order_of_rows_or_on_threads(fixtures, file, notes):
    def shuffled(name):
        header, *rows = (fixtures / "notes" / name).read_text("utf-8").splitlines()
        return file("\n".join([header, *random.Random(1).sample(rows, len(rows))]), name)

    other = netcd.read(shuffled("links.csv"), nodes=shuffled("notes.csv"))
    for method, options in [
        (search, {"query": "salt dough", "rank": 4}),
        (summarize, {"groups": "property:shelf"}),
        (discover, {"known": "sourdough"}),
    ]:
        with netcd.running(threads=1):
            frame = method(notes, text="body", **options).to_frame()
        assert frame.height
        assert frame.equals(method(other, text="body", **options).to_frame())


def test_lists_and_edge_text_come_from_the_database_and_ranks_go_back(db, cli, file):
    films = file("id,kinds\n1,war|drama\n2,comedy\n3,drama", "films.csv")
    tags = file("user,film,tag\nu,2,war\nu,3,slow")
    loaded = cli("import", "--nodes", f"Film={films}", "--split", "kinds")
    assert loaded.code == 0, loaded.err
    assert cli("import", "--edges", f"User-TAGGED->Film={tags}").code == 0
    asked = ["text", "search", "--query", "war", "--text", "kinds", "--among", "Film"]
    assert [row["node"] for row in cli(*asked).rows] == ["Film:1"]
    rows = cli(*asked, "--edge-text", "tag", "--write", "hit").rows
    stored = db.query("MATCH (f:Film) WHERE f.hit IS NOT NULL RETURN f.id AS id ORDER BY f.hit")
    assert [f"Film:{row['id']}" for row in stored] == [row["node"] for row in rows]
    assert {row["id"] for row in stored} == {"1", "2"}
