import numpy as np
import pytest

from netcd.errors import UndefinedError
from netcd.text import nearest_words, word2vec

KINDS = ["tide", "moss", "iron"] * 20


def test_texts_of_one_topic_are_alike_even_without_a_shared_word(texts, about):
    network = texts(*(about(kind, 3) for kind in KINDS), "", "1999")
    vectors = word2vec(network, text="body", dimensions=16).values
    assert np.isnan(vectors[60:]).all()
    cosines, same = vectors[:60] @ vectors[:60].T, np.equal.outer(KINDS, KINDS)
    assert np.allclose(cosines.diagonal(), 1)
    assert cosines[same].min() > cosines[~same].max()


def test_words_that_never_meet_but_share_contexts_are_nearest(texts, about):
    twins = [f"{about('tide', 3)} {word}" for word in ("sea-bed", "ocean") * 10]
    network = texts(*twins, *(about(kind, 4) for kind in KINDS))
    frame = nearest_words(network, query="ocean", text="body", k=9, dimensions=16).to_frame()
    assert set(frame["neighbor"]) == {"sea-bed", *(f"tide{n}" for n in range(8))}


def test_a_word_without_context_is_refused(texts):
    with pytest.raises(UndefinedError, match="no word has a context"):
        word2vec(texts("salt", "sugar"), text="body")
    with pytest.raises(UndefinedError, match=r"'salt'.*never stands"):
        nearest_words(texts("salt", "rye dough"), query="salt", text="body")
