"""word2vec: skip-gram vectors of words, and of the nodes that hold them."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import ceil
from typing import Annotated

import numpy as np
import polars as pl

from netcd.core.memory import check_memory
from netcd.core.method_facts import Facts
from netcd.core.network import Array, Network
from netcd.core.parameters import Help, Seed
from netcd.embeddings._options import Dimensions
from netcd.embeddings._skip_gram import SkipGram
from netcd.errors import UndefinedError
from netcd.executor import tracking
from netcd.features.rows import unit_rows
from netcd.mentions import arg
from netcd.method import method
from netcd.results import Embedding, Table
from netcd.selection._candidates import in_order
from netcd.text._analyzer import Analyzer
from netcd.text._mmr import products
from netcd.text._options import Among, EdgeText, Stem, StopWords, Text
from netcd.text._tfidf import Corpus

log = logging.getLogger(__name__)

_ROW = 128
_NEGATIVES = 5
_RATE = 0.05
_WORDS_TO_READ = 1_000_000
_FEWEST_EPOCHS, _MOST_EPOCHS = 5, 50
_WELL_KNOWN = 5
"""The vector of a word that fewer nodes hold is mostly chance."""
_CHOICE = 10
"""Candidates for each neighbour, without which a short text would list unrelated words."""

Window = Annotated[int, Help("Context window size, in words either side.", at_least=1, at_most=100)]
Epochs = Annotated[
    int | None,
    Help("Passes over the text. By default 5, or up to 50 if short.", at_least=1, at_most=10_000),
]
Query = Annotated[str, Help("The words whose neighbours to list.", metavar="WORDS")]
Most = Annotated[int, Help("Maximum neighbours per word.", at_least=1)]
MinNodes = Annotated[
    int | None,
    Help("List only words that this many nodes hold. By default up to 5.", at_least=1),
]


@Facts(reads_names=True, instead_of_edges=("text",))
@method(weights="ignored")
def word2vec(
    network: Network,
    *,
    text: Text = (),
    edge_text: EdgeText = (),
    dimensions: Dimensions = 64,
    window: Window = 5,
    epochs: Epochs = None,
    stem: Stem = "none",
    stop_words: StopWords = ("english",),
    among: Among = (),
    seed: Seed = 0,
) -> Embedding:
    """word2vec: a vector for each node, from the words of its text.

    Skip-gram with negative sampling fits a vector to each word, from the words within ``window`` of
    it on the same node. A node's vector is the TF-IDF weighted sum of its words' directions, at
    length 1. Numbers are left out, and a node without words gets no vector.

    >>> texts = ["rye bread", "rye dough", "tomato soup"]
    >>> graph = nx.path_graph(texts)
    >>> nx.set_node_attributes(graph, {text: text for text in texts}, "name")
    >>> netcd.text.word2vec(netcd.from_networkx(graph), dimensions=4).values.shape
    (3, 4)

    Mikolov et al., Distributed representations of words and phrases (2013).
    """
    check_memory("The vectors", network.node_count * dimensions, 24, f"Lower {arg('dimensions')}.")
    corpus = Corpus.of(network, text, edge_text, Analyzer(stop_words, stem, "compounds"), among)
    words, _ = _trained(corpus, dimensions, window, epochs, seed)
    worded = corpus.vectors @ corpus.topical > 0
    if not worded.all():
        log.warning("%s nodes hold only numbers, and get no vector.", f"{(~worded).sum():,}")
    values = np.full((network.node_count, dimensions), np.nan)
    values[corpus.positions[worded]] = unit_rows((corpus.vectors @ words)[worded])
    return Embedding(network, values, details=corpus.details)


@Facts(
    reads_names=True,
    table=("Nearest words", "The higher the similarity, the more alike two words' contexts are."),
)
@method(weights="ignored")
def nearest_words(
    network: Network,
    *,
    query: Query,
    k: Most = 10,
    text: Text = (),
    edge_text: EdgeText = (),
    min_nodes: MinNodes = None,
    dimensions: Dimensions = 64,
    window: Window = 5,
    epochs: Epochs = None,
    stem: Stem = "none",
    stop_words: StopWords = ("english",),
    among: Among = (),
    seed: Seed = 0,
) -> Table:
    """The words that are used most like a given one, by word2vec.

    Similarity is the cosine of the word vectors that word2vec fits with the same options. Rare
    words have unsteady vectors, so those listed are held by 5 nodes, or by fewer where that leaves
    under ten times ``k`` words to choose from.

    >>> texts = ["rye bread", "rye bread", "tomato soup", "tomato soup"]
    >>> graph = nx.path_graph(4)
    >>> nx.set_node_attributes(graph, dict(enumerate(texts)), "name")
    >>> netcd.text.nearest_words(netcd.from_networkx(graph), query="rye").to_frame()["neighbor"][0]
    'bread'

    Mikolov et al., Distributed representations of words and phrases (2013).
    """
    corpus = Corpus.of(network, text, edge_text, Analyzer(stop_words, stem, "compounds"), among)
    asked = corpus.columns_of(query, arg("query"))
    words, learnt = _trained(corpus, dimensions, window, epochs, seed)
    if unlearnt := corpus.terms[asked[~learnt[asked]]].tolist():
        message = f"{unlearnt[0]!r} is a number, or never stands beside another word."
        if len(unlearnt) == len(asked):
            raise UndefinedError(message, f"Try other words, or more text with {arg('text')}.")
        log.warning("%s", message)
    least = min_nodes or min(_WELL_KNOWN, np.sort(corpus.holders[learnt])[-_CHOICE * k :][0])
    rows = []
    for word in asked[learnt[asked]]:
        cosines, listed = products(words, words[word]), learnt & (corpus.holders >= least)
        listed[word] = False
        rows += [
            (corpus.terms[word], corpus.terms[other], rank, cosines[other], corpus.holders[other])
            for rank, other in enumerate(in_order(cosines, listed)[:k], start=1)
        ]
    schema = {"word": str, "neighbor": str, "rank": int, "similarity": float, "nodes": int}
    return Table(network, pl.DataFrame(rows, schema, orient="row"), details=corpus.details)


def _trained(
    corpus: Corpus, dimensions: int, window: int, epochs: int | None, seed: int
) -> tuple[Array, Array]:
    """The direction of each term, zero for a number, and whether the term had any context."""
    stream = corpus.sequence(corpus.topical)
    paired = np.flatnonzero((stream[1:] >= 0) & (stream[:-1] >= 0))
    if not len(paired):
        raise UndefinedError(
            "No node's text holds two words, so no word has a context.",
            f"Read more with {arg('text')} or {arg('edge_text')}.",
        )
    learnt = np.zeros(len(corpus.terms), bool)
    learnt[stream[paired]] = learnt[stream[paired + 1]] = True
    laps = epochs or min(max(_WORDS_TO_READ // len(stream), _FEWEST_EPOCHS), _MOST_EPOCHS)
    hint = f"Lower {arg('epochs')}, {arg('window')} or {arg('dimensions')}."
    model = SkipGram(dimensions, window, _NEGATIVES, _RATE, "Learning from text", hint)
    values, _ = model.fit(_Rows(stream, len(corpus.terms), laps, seed))
    # All skip-gram vectors share a part, which would make any two texts look alike.
    values -= values[learnt].mean(axis=0)
    return unit_rows(values) * corpus.topical[:, None], learnt


@dataclass(frozen=True)
class _Rows:
    """The text as walks over words. Each lap cuts it at other places, and in another order."""

    stream: Array
    node_count: int
    laps: int
    seed: int
    length: int = _ROW

    @property
    def starts(self) -> Array:
        return np.arange(0, len(self.stream), self.length)

    def __len__(self) -> int:
        return ceil(len(self.stream) / self.length) * self.laps

    def walks(
        self, spans: Sequence[tuple[int, int]], description: str | None = None
    ) -> Iterator[Array]:
        random = np.random.default_rng(self.seed)
        starts = random.permutation(self.starts)
        shifts = random.integers(len(starts) * self.length, size=self.laps)
        ring = np.pad(self.stream, (0, -len(self.stream) % self.length), constant_values=-1)
        with tracking(description or "Reading", len(spans)) as advance:
            for span in spans:
                lap, row = np.divmod(np.arange(*span), len(starts))
                firsts = starts[row] + shifts[lap]
                yield ring[(firsts[:, None] + np.arange(self.length)) % len(ring)]
                advance(1)
