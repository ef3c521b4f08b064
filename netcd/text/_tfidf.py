"""Nodes as TF-IDF vectors."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from netcd.core.network import Array, Network
from netcd.errors import InputError, UsageError
from netcd.mentions import arg
from netcd.text._analyzer import Analyzer
from netcd.text._passages import nodes_to_read, passages, report_wordless
from netcd.text._tokenize import BOUNDARY, LONGEST_TAG, is_number, terms_in

log = logging.getLogger(__name__)

_MOST_EXPLAINED = 5


def weighted(documents: Sequence[list[str]]) -> tuple[csr_array, Any]:
    """Unit TF-IDF rows, (1 + ln tf) (1 + ln (1 + n) / (1 + df)), and their model."""
    from sklearn.feature_extraction.text import TfidfVectorizer

    model = TfidfVectorizer(analyzer=iter, sublinear_tf=True)
    return csr_array(model.fit_transform(documents)).sorted_indices(), model


@dataclass(frozen=True)
class Corpus:
    positions: Array
    """The nodes that have text, in order."""
    vectors: csr_array
    """A row for each of them, and a column for each term."""
    terms: Array
    """Each in its commonest spelling, in the alphabetical order of their keys."""
    without_text: int
    _model: Any
    _analyzer: Analyzer
    _documents: list[list[str]]
    _texts: pl.Series

    @classmethod
    def of(
        cls,
        network: Network,
        text: Sequence[str],
        edge_text: Sequence[str],
        analyzer: Analyzer,
        among: Sequence[str],
    ) -> "Corpus":
        wanted = nodes_to_read(network, among)
        rows = passages(network, text, edge_text)
        rows = rows.filter(wanted[rows["position"].to_numpy()])
        rows = rows.group_by("position", maintain_order=True).agg(pl.col("text").str.join(BOUNDARY))
        documents = analyzer.terms(rows["text"])
        rows = rows.filter(pl.Series(map(bool, documents), dtype=pl.Boolean))
        positions = rows["position"].to_numpy().astype(np.int64)
        without_text = report_wordless(network, wanted, positions)
        keys, spellings = analyzer.keys(filter(None, documents)), analyzer.spellings(documents)
        vectors, model = weighted(keys)
        terms = np.array([spellings[key] for key in model.get_feature_names_out()], object)
        return cls(positions, vectors, terms, without_text, model, analyzer, keys, rows["text"])

    @property
    def details(self) -> dict[str, int]:
        return {"terms": len(self.terms), "nodes_without_text": self.without_text}

    @cached_property
    def by_term(self) -> csr_array:
        return self.vectors.T.tocsr()

    @cached_property
    def holders(self) -> Array:
        """Document frequency of each term."""
        return np.diff(self.by_term.indptr)

    @cached_property
    def topical(self) -> Array:
        """A mask of the terms that hold no number."""
        numbers = np.array([is_number(term) for term in self.terms])
        return ~(numbers[self.words[:, 0]] | numbers[self.words[:, 1]])

    @cached_property
    def words(self) -> Array:
        """The columns of each term's first and last word. A single word has its own twice."""
        column = self._model.vocabulary_
        split = map(str.split, self._model.get_feature_names_out())
        return np.array([(column[words[0]], column[words[-1]]) for words in split])

    @cached_property
    def is_bigram(self) -> Array:
        return self.words[:, 0] != np.arange(len(self.terms))

    def sequence(self, kept: Array) -> Array:
        """The columns of these terms in the order of the text, with -1 after each node."""
        column = self._model.vocabulary_ | {None: -1}
        found = (column[key] for keys in self._documents for key in (*keys, None))
        columns = np.fromiter(found, np.int32)
        return columns[np.append(kept, True)[columns]]

    def columns_of(self, query: str, flag: str, *, all_words: bool = False) -> Array:
        """A query's distinct terms, as far as some node holds them. There is at least one."""
        if not terms_in(pl.Series([query]))[0]:
            raise UsageError(f"{flag} holds no word.")
        terms = {self._analyzer.key(t): t for t in self._analyzer.terms(pl.Series([query]))[0]}
        if not terms:
            raise InputError(
                f"{query!r:.80} holds only stop words.", f"Add {arg('stop_words', 'none')}."
            )
        known = self._model.vocabulary_
        columns = [known[key] for key in terms if key in known]
        if unknown := [term for key, term in terms.items() if key not in known and " " not in key]:
            message, hint = self._about_unknown(unknown)
            if all_words or not columns:
                raise InputError(
                    message, hint or f"Try other words, or more text with {arg('text')}."
                )
            log.warning("%s", f"{message} {hint}".strip())
        return np.array(columns)

    def weights_of(self, columns: Array) -> Array:
        """The entries of the unit vector of a query."""
        weights: Array = self._model.idf_[columns]
        return weights / np.sqrt((weights**2).sum())

    def cosines(self, columns: Array) -> Array:
        return self.weights_of(columns) @ self.by_term[columns]

    def held(self, columns: Array) -> Array:
        """How many of these terms each node holds."""
        return np.bincount(self.by_term[columns].indices, minlength=len(self.positions))

    def tagged(self, column: int) -> Array:
        """A mask of the nodes on which the term is a whole value, or all between two bars."""
        tags = self._tags.filter(column=column)
        return np.bincount(tags["row"].to_numpy(), minlength=len(self.positions)) > 0

    @cached_property
    def _tags(self) -> pl.DataFrame:
        parts = self._texts.str.split("|").to_frame("part").with_row_index("row")
        parts = parts.explode("part").filter(pl.col("part").str.len_chars() <= LONGEST_TAG)
        distinct, known = parts["part"].unique(), self._model.vocabulary_
        keys = self._analyzer.keys(self._analyzer.terms(distinct))
        columns = [known.get(" ".join(key for key in some if " " not in key)) for some in keys]
        return parts.join(pl.DataFrame([distinct, pl.Series("column", columns, pl.Int64)]), "part")

    def _about_unknown(self, unknown: list[str]) -> tuple[str, str]:
        shown, more = unknown[:_MOST_EXPLAINED], len(unknown) - _MOST_EXPLAINED
        named = " or ".join(map(repr, shown)) + (f" or {more:,} more terms" if more > 0 else "")
        near = dict.fromkeys(t for u in shown for t in get_close_matches(u, self.terms, 2, 0.75))
        hint = f"Did you mean {' or '.join(map(repr, near))}?" if near else ""
        return f"No node's text holds {named}.", hint
