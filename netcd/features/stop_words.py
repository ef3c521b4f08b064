"""English words that say nothing of a text's subject."""

_MEANINGFUL = """amount back bill bottom call cry describe detail empty fill find fire found front
full interest mill move name serious show side sincere system thick thin top"""
"""On scikit-learn's English list, yet people search for them."""


def english_stop_words() -> frozenset[str]:
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    return frozenset(ENGLISH_STOP_WORDS).difference(_MEANINGFUL.split())
