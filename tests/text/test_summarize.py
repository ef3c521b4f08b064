import tracemalloc

import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics.pairwise import cosine_similarity

from netcd.errors import InputError
from netcd.text import summarize

TOPICS = ("tide", "moss", "iron")


def topics_in(frame):
    return [sentence[:4] for sentence in frame["sentence"]]


def test_the_score_is_the_weighted_mean_cosine_to_the_sentences_of_the_set(texts, about):
    bodies = [about(topic, 4) for topic in TOPICS for _ in range(5)]
    network = texts(*bodies, size=range(15))
    frame = summarize(
        network, text="body", among="where:size < 8", relevance="property:size", k=8, diversity=0
    ).to_frame()
    cosines = cosine_similarity(TfidfVectorizer().fit_transform(bodies)[:8])
    means = np.average(cosines, axis=1, weights=range(8))
    assert frame["score"].to_numpy() == pytest.approx(np.sort(means)[::-1])
    assert frame["sentence"].to_list() == [bodies[int(node[1:])] for node in frame["node"]]


def test_a_summary_covers_each_planted_topic_and_the_largest_first(texts, about):
    sizes = zip(TOPICS, (30, 24, 18), strict=True)
    network = texts(*(about(topic, 6) for topic, size in sizes for _ in range(size)), "stray words")
    assert topics_in(summarize(network, text="body", k=3).to_frame()) == list(TOPICS)
    assert topics_in(summarize(network, text="body", k=3, diversity=0).to_frame()) == ["tide"] * 3


def test_each_group_gets_its_own_summary(texts, about, caplog):
    kinds = [*TOPICS * 6, ""]
    network = texts(*(about(kind or "dust", 4) for kind in kinds), kind=kinds)
    frame = summarize(network, text="body", groups="property:kind", k=2).to_frame()
    assert frame.select("group", "rank").rows() == [(t, r) for t in sorted(TOPICS) for r in (1, 2)]
    assert topics_in(frame) == frame["group"].to_list()
    assert "1 sentences are on nodes in no group" in caplog.text
    with pytest.raises(InputError, match="No node with text is in a group"):
        summarize(network, text="body", groups="property:kind", among="n18")


def test_a_repeated_sentence_is_listed_once_with_its_most_relevant_node(texts):
    network = texts("Add salt. Stir well.", "add the SALT", size=[1, 2])
    frame = summarize(network, text="body", relevance="property:size").to_frame()
    assert frame.select("node", "count", "sentence").rows() == [
        ("n01", 2, "add the SALT"),
        ("n00", 1, "Stir well."),
    ]


def test_a_shared_number_makes_no_sentence_typical(texts):
    network = texts("Up (2009)", "Moon (2009)", "Avatar (2009)", "Sea Salt (1995)", "Salt (2010)")
    assert summarize(network, text="body", k=1).to_frame()["node"].item() in ("n03", "n04")


def test_sentences_are_never_compared_in_pairs(texts):
    count = 10_000
    network = texts(*(f"common word{number}" for number in range(count)))
    tracemalloc.start()
    summary = summarize(network, text="body")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert summary.summary["sentences"] == count
    assert peak < count**2


def test_short_parts_between_bars_are_the_items_of_a_list(texts):
    frame = summarize(texts("Crime|Drama", "Drama", "Drama|War"), text="body", k=1).to_frame()
    assert frame.select("sentence", "count").rows() == [("Drama", 3)]
    prose = "Pipe the output of the first command, whatever it may hold, with a | into the second."
    assert summarize(texts(prose), text="body").to_frame()["sentence"].to_list() == [prose]
