"""Tokenisation and sentence splitting."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Literal

import polars as pl

from netcd.core.parameters import as_argument, inline_or_file
from netcd.features.stop_words import english_stop_words

Unit = Literal["words", "compounds", "bigrams"]
"""`sci-fi` is two words, or one compound. With bigrams it is two words and a two-word term."""

BOUNDARY = " | "
"""No two-word term reaches across it."""
LONGEST_TAG = 60
"""In characters. Bars between parts no longer than this make a list, such as `Crime|Drama`."""

_ACCENTS = r"[\u0300-\u036f\u00ad]"
_PLAIN = {
    "ß": "ss",
    "æ": "ae",
    "œ": "oe",
    "ø": "o",
    "ł": "l",
    "đ": "d",
    "\u0131": "i",
    "\u2010": "-",
    "ς": "\u03c3",
}
"""Letters that Unicode does not take apart, and its own hyphen."""
_CONTRACTIONS = r"\b\w+n['\u2019]t\b|\b['\u2019](?:s|d|m|ll|re|ve)\b"

_UNSPACED = r"\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30fa\u30fc\u3400-\u9fff"
"""Thai, Lao, Burmese, Khmer, kana and Han, which put no space between words."""
_WORD = rf"[[{_UNSPACED}]&&\w]+|[\p{{L}}\p{{N}}--[{_UNSPACED}]][\w--[_{_UNSPACED}]]*"
_COMPOUND = rf"(?:{_WORD})(?:-(?:{_WORD}))*"
_COMPOUND_OR_MARK = rf"{_COMPOUND}|[^\w\s]|_"
_IS_UNSPACED = re.compile(f"[{_UNSPACED}]")
_FIRST_HAN = "\u3400"

_SEQUELS = frozenset(["ii", "iii", "iv", "vi", "vii", "viii", "ix"])

_BREAK = re.compile(
    r"""[.!?…؟।]["'\u201d\u2019)]{0,2}\s+(?=["'\u201c\u2018¿¡]?([^\W\d_]))"""
    r"|[。\uff01\uff1f]」?|\n[ \t\r]*(?:\n|(?=[-*•] ))"
)
_ABBREVIATION = re.compile(r"\b(?:[^\W\d_]|Mrs?|Ms|Dr|Prof|St|Mt|Jr|Sr|Vol|Fig|vs|cf|al)$")


def terms_in(
    texts: pl.Series, ignored: frozenset[str] = frozenset(), unit: Unit = "words"
) -> list[list[str]]:
    """Each text's words, without case or accents, and after them any two-word terms."""
    folded = (
        texts.str.normalize("NFKD")
        .str.to_lowercase()
        .str.replace_all(_ACCENTS, "")
        .str.replace_many(_PLAIN)
        .str.normalize("NFC")
        .str.replace_all(_CONTRACTIONS, BOUNDARY)
    )
    words = folded.str.extract_all(_COMPOUND if unit == "compounds" else _WORD).to_list()
    documents = [[term for term in _cut(some) if term not in ignored] for some in words]
    if unit == "bigrams":
        pieces = folded.str.extract_all(_COMPOUND_OR_MARK).to_list()
        for terms, some in zip(documents, pieces, strict=True):
            terms += _bigrams(some, ignored)
    return documents


def _bigrams(pieces: list[str], ignored: frozenset[str]) -> Iterator[str]:
    """Two words with only a hyphen or space between them. Half of `sci-fi` pairs with no other."""

    def is_word(piece: str) -> bool:
        spaced = piece[:1].isalnum() and not _IS_UNSPACED.match(piece)
        return spaced and "-" not in piece and piece not in ignored

    for piece, following in pairwise([*pieces, ""]):
        if is_word(piece) and is_word(following):
            yield f"{piece} {following}"
        elif piece.count("-") == 1 and all(map(is_word, piece.split("-"))):
            yield piece


def _cut(words: list[str]) -> Iterator[str]:
    """Where a script marks no words, each character bigram is a term, and each Han character."""
    for word in words:
        if word.isascii() or len(word) == 1 or not _IS_UNSPACED.match(word):
            yield word
        else:
            yield from map("".join, pairwise(word))
            yield from (character for character in word if character >= _FIRST_HAN)


def is_number(term: str) -> bool:
    """A shared year, or the numeral of a sequel, makes no shared subject."""
    return term.isdigit() or term in _SEQUELS


def ignored_terms(stop_words: Sequence[str]) -> frozenset[str]:
    lists = {"english": english_stop_words(), "none": frozenset()}
    terms: set[str] = set()
    for entry in map(as_argument, stop_words):
        if entry.casefold() in lists:
            terms |= lists[entry.casefold()]
        else:
            terms.update(*terms_in(pl.Series([inline_or_file(entry)])))
    return frozenset(terms)


def sentences_in(text: str) -> list[str]:
    """A sentence ends at a stop before a capital, at an empty line, and before a bullet."""
    if len(tags := text.split("|")) > 1 and max(map(len, tags)) <= LONGEST_TAG:
        return [sentence for tag in tags for sentence in sentences_in(tag)]
    cuts = [0, *(found.end() for found in _BREAK.finditer(text) if _ends(text, found)), len(text)]
    return [" ".join(words) for a, b in pairwise(cuts) if (words := text[a:b].split())]


def _ends(text: str, found: re.Match[str]) -> bool:
    if found[1] is None or found[0].count("\n") > 1:
        return True
    stop = found.start()
    shortened = text[stop] == "." and _ABBREVIATION.search(text, max(0, stop - 4), stop)
    return not (shortened or found[1].islower())
