"""From text to the terms that are counted: stop words, stems and bigrams."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cache

import polars as pl

from netcd.errors import UsageError, suggest
from netcd.mentions import arg
from netcd.text._tokenize import Unit, ignored_terms, terms_in


class Analyzer:
    """A term is a word as it is spelt. Terms with one `key` count as one."""

    def __init__(self, stop_words: Sequence[str], stem: str, unit: Unit = "words") -> None:
        self._stem = _stemmer(stem.casefold())
        self._ignored, self._unit = ignored_terms(stop_words), unit
        self.key = cache(self._key)

    def terms(self, texts: pl.Series) -> list[list[str]]:
        return terms_in(texts, self._ignored, self._unit)

    def keys(self, documents: Iterable[list[str]]) -> list[list[str]]:
        return [list(map(self.key, terms)) for terms in documents]

    def spellings(self, documents: Iterable[list[str]]) -> dict[str, str]:
        """The commonest term of each key, and of equally common ones the shortest."""
        counts = Counter(term for terms in documents for term in terms)
        best_last = sorted(counts, key=lambda term: (counts[term], -len(term), term))
        return {self.key(term): term for term in best_last}

    def _key(self, term: str) -> str:
        words = term.replace("-", " ").split() if self._unit == "bigrams" else [term]
        return (self._stem(term) or term) if len(words) == 1 else " ".join(map(self.key, words))


def _stemmer(language: str) -> Callable[[str], str]:
    if language == "none":
        return str
    import snowballstemmer

    if language not in (languages := sorted(snowballstemmer.algorithms())):
        raise UsageError(
            f"There is no stemmer for {language!r}.",
            f"Set {arg('stem')} to a language, or to none. {suggest(language, languages)}",
        )
    return snowballstemmer.stemmer(language).stemWord
