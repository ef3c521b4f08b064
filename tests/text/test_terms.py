"""Queries that need all words, two-word terms and stems."""

import polars as pl
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

import netcd
from netcd.errors import InputError, UsageError
from netcd.text import discover, search, summarize
from netcd.text._tokenize import terms_in


def test_all_words_gives_the_intersection(texts, about):
    bodies = [about("tide", 4) for _ in range(30)]
    both = {f"n{i:02}" for i, body in enumerate(bodies) if "tide1" in body and "tide2" in body}
    network, asked = texts(*bodies), {"query": "tide1 tide2", "text": "body", "k": 30}
    assert set() < both < set(search(network, **asked).nodes)
    for more in ({}, {"bigrams": True}, {"rank": 3}):
        assert set(search(network, all_words=True, **asked, **more).nodes) == both


def test_all_words_may_match_nothing_and_names_a_word_that_no_node_holds(texts):
    network = texts("salt", "sugar")
    assert search(network, query="salt sugar", text="body", all_words=True).to_frame().is_empty()
    with pytest.raises(InputError, match="'pepper'"):
        search(network, query="salt pepper", text="body", all_words=True)


def test_bigram_cosines_are_those_of_scikit_learn(texts, about):
    bodies = [about("tide", 5) for _ in range(20)]
    model = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True)
    query = " ".join(bodies[0].split()[:2])
    cosines = (model.fit_transform(bodies) @ model.transform([query]).T).toarray().ravel()
    found = search(texts(*bodies), query=query, text="body", bigrams=True).to_frame()
    assert found["similarity"].to_numpy() == pytest.approx(
        cosines[[int(node[1:]) for node in found["node"]]]
    )


def test_no_bigram_crosses_a_mark_or_a_stop_word_or_takes_half_a_compound():
    text = pl.Series(["classic sci-fi|time travel, war of worlds - end"])
    words = terms_in(text, frozenset(["of"]))[0]
    assert terms_in(text, frozenset(["of"]), "bigrams") == [[*words, "sci-fi", "time travel"]]


def test_stems_match_and_the_commonest_spelling_is_shown(texts):
    network = texts("ponies", "ponies graze", "a pony", "pond")
    found = search(network, query="pony", text="body", stem="english").to_frame()
    assert sorted(found["node"]) == ["n00", "n01", "n02"]
    assert found["terms"].to_list() == [["ponies"]] * 3
    assert search(network, query="pony", text="body").nodes == ["n02"]
    assert summarize(network, text="body", stem="english").to_frame()["count"].max() == 2
    with pytest.raises(UsageError, match="'english'"):
        search(network, query="pony", text="body", stem="englsh")


def test_no_form_of_a_known_word_is_discovered(texts):
    network = texts("pony stables", "ponies, stables", "stable", "moss", "iron", "wool")
    frame = discover(network, known="pony", text="body", stem="english").to_frame()
    assert frame.select("terms", "node").rows() == [(["stables"], "n02")]


def test_stop_words_name_no_topic(texts):
    films = texts("the war of the worlds", "the love of war", "of love and the war")
    columns = netcd.decomposition.nmf(films, attributes="body", rank=2).fit.data.columns
    assert columns.to_list() == ["body=love", "body=war", "body=worlds"]


def test_a_model_splits_text_as_it_did_when_it_was_saved(texts, tmp_path):
    path, old = tmp_path / "model", tmp_path / "old"
    apart, joined = (texts(f"sci{c}fi war", f"sci{c}fi love", "love war war") for c in " -")
    assert "body=sci-fi" in str(
        netcd.decomposition.svd(joined, attributes="body", rank=2).fit.data.columns.to_list()
    )
    fitted = netcd.decomposition.svd(apart, attributes="body", rank=2)
    netcd.decomposition.save_model(fitted, path)
    old.write_bytes(path.read_bytes().replace(b'"terms"', b'"words"'))
    expected = pytest.approx(fitted.coordinates)
    assert netcd.decomposition.apply(joined, model=old).coordinates == expected
    assert netcd.decomposition.apply(joined, model=path).coordinates != expected
