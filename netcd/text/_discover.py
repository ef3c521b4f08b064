"""ATHENS: discovery of novel topics related to known terms."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import islice, zip_longest
from typing import Annotated, Any, NamedTuple

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from netcd.communities._laplacian_spectrum import normalized
from netcd.core.memory import check_memory
from netcd.core.method_facts import Facts
from netcd.core.network import Array, Network
from netcd.core.parameters import Help, Seed
from netcd.errors import UsageError
from netcd.features.kmeans import kmeans
from netcd.features.rows import unit_rows
from netcd.linalg.eigen import eigenpairs
from netcd.linalg.operators import rounded
from netcd.mentions import arg
from netcd.method import method
from netcd.results.topics import Topics
from netcd.selection._candidates import in_order
from netcd.text._analyzer import Analyzer
from netcd.text._leads import leads_to
from netcd.text._options import Among, EdgeText, Stem, StopWords, Text
from netcd.text._tfidf import Corpus
from netcd.text._tokenize import BOUNDARY

log = logging.getLogger(__name__)

_CLOSURE_TERMS = 12
_NAME_TERMS = 3
_MOST_TRIED = 50
"""Each term that is tried costs a pass over the corpus."""
_MOST_CLUSTERS = 8
_LEAST_STAYING = 0.5
_LEAST_STRENGTH = 0.1
"""Of the most over-represented term's. Weaker terms are common everywhere, and lead anywhere."""
_BROAD = 0.05
"""A name that fits this share of all nodes is no discovery."""
_BOUND = 2 / 3
"""A two-word term stands for a word if this share of the nodes with the word hold it."""

Known = Annotated[
    Sequence[str], Help("Terms that you know already.", metavar="WORDS", takes="words")
]
Clusters = Annotated[
    int | None,
    Help("Maximum clusters. By default chosen from the spectrum, up to 8.", at_least=1),
]
PerCluster = Annotated[int, Help("Maximum nodes per cluster.", at_least=1)]
Rounds = Annotated[
    int, Help("With 2, start again from each topic, to go further.", at_least=1, at_most=2)
]
Depth = Annotated[int, Help("Nodes retrieved per intermediate query.", at_least=2)]


@Facts(reads_names=True)
@method(weights="ignored")
def discover(
    network: Network,
    *,
    known: Known,
    k: Clusters = None,
    per_cluster: PerCluster = 5,
    text: Text = (),
    edge_text: EdgeText = (),
    depth: Depth = 30,
    rounds: Rounds = 1,
    stem: Stem = "none",
    stop_words: StopWords = ("english",),
    among: Among = (),
    seed: Seed = 0,
) -> Topics:
    """ATHENS: discover related topics, on nodes that hold no known term.

    The closure is the words and two-word terms over-represented on the nodes that match the known
    terms. Each leads to the nodes that have it as a tag, or share other words too. The best of
    those are clustered spectrally by shared terms. Each cluster is named by three over-represented
    terms, which a write stores. A second round does the same from each name. A node's score is its
    cosine to name and closure, times the share of the name's terms that it holds.

    >>> texts = ["rye dough, oven", "rye dough, hot oven", "oven, pizza dough", "soil", "seed"]
    >>> graph = nx.path_graph(texts)
    >>> nx.set_node_attributes(graph, {text: text for text in texts}, "name")
    >>> "oven, pizza dough" in netcd.text.discover(netcd.from_networkx(graph), known="rye")
    True

    Skillicorn and Vats, Novel information discovery for intelligence and counterterrorism (2007).
    """
    if not known:
        raise UsageError("There are no terms to start from.", f"Give some with {arg('known')}.")
    corpus = Corpus.of(network, text, edge_text, Analyzer(stop_words, stem, "bigrams"), among)
    start = corpus.columns_of(BOUNDARY.join(map(str, known)), arg("known"))
    novel = corpus.held(start) == 0
    athens = _Athens(corpus, novel, _telling(corpus, novel), depth, k, seed)

    matches = _known_nodes(corpus, start, len(known) == 1, depth)
    closure = athens.closure(matches, least=2 if len(matches) > len(known) else 1)
    first = athens.topics(start, closure)
    topics = athens.second_round(first) if rounds == 2 else first

    frame = _listed(corpus, topics, novel, per_cluster)
    terms = corpus.terms[list(closure)].tolist()
    if terms:
        log.info("The closure: %s.", ", ".join(terms))
    if frame.is_empty():
        log.warning("There is no topic. %s", _why_none(corpus, novel, closure, bool(first), stem))
    details = {"closure": terms, "clusters": frame["cluster"].n_unique()}
    return Topics(network, frame, details=corpus.details | details)


def _why_none(
    corpus: Corpus, novel: Array, closure: dict[int, Array], first_round: bool, stem: str
) -> str:
    """Which step came to nothing, and the ways on."""
    if not novel.any():
        return f"Every node holds a known term, so none is new. Give narrower {arg('known')} terms."
    if first_round:
        return f"The first round's topics lead no further. {arg('rounds', 1)} lists those."
    if closure:
        reached = int((np.logical_or.reduce(list(closure.values())) & novel).sum())
        why = f"The closure leads to {reached:,} of the nodes, too few or too unlike for one."
    else:
        words = np.median((corpus.vectors[~novel] > 0) @ (1 * (corpus.topical & ~corpus.is_bigram)))
        why = (
            f"The known terms are on {(~novel).sum():,} of the nodes, whose median length in "
            f"words is {words:.0f}. No other node shares a tag with them, or words beyond chance."
        )
    ways = [
        f"Read more properties with {arg('text')}, or those of edges with {arg('edge_text')}.",
        f"Add related terms to {arg('known')}.",
        *[f"{arg('stem', 'english')} also matches other forms of a word."] * (stem == "none"),
    ]
    return " ".join([why, *ways])


class _Topic(NamedTuple):
    name: Array
    context: Array
    """The terms that led to it, and their closure."""
    reached: Array
    """A mask of the nodes that the closure leads to."""


@dataclass(frozen=True)
class _Athens:
    corpus: Corpus
    novel: Array
    telling: Array
    depth: int
    k: int | None
    seed: int

    def closure(self, rows: Array, least: int = 1) -> dict[int, Array]:
        """The terms that lead on from these rows, each with a mask of the nodes it leads to.

        A word on only one of a subject's rows is about that row alone. So `least` rows must hold
        it, unless it was given as a tag.
        """
        beyond = self.novel.copy()
        beyond[rows] = False

        def leads_on(term: int, reached: Array) -> bool:
            shared = self.corpus.held(np.array([term]))[rows].sum() >= least
            return bool(reached[beyond].any() and (shared or self.corpus.tagged(term)[rows].any()))

        return self._terms(rows, _CLOSURE_TERMS, leads_on)

    def name(self, rows: Array) -> Array:
        """Terms that stand for these rows' subject on most of the nodes that hold them."""
        holders = self.corpus.holders
        terms = self._terms(rows, _NAME_TERMS, lambda term, to: 2 * to.sum() > holders[term])
        return np.array(list(terms), np.int64)

    def topics(self, start: Array, closure: dict[int, Array]) -> list[_Topic]:
        """The clusters of the best nodes that the closure leads to, the largest first."""
        if not closure:
            return []
        corpus, context = self.corpus, np.union1d(start, list(closure))
        cosines = corpus.cosines(context)
        hits = self._hits([cosines * reached for reached in closure.values()])
        vectors = corpus.vectors[hits][:, np.flatnonzero(self.telling)]
        # What most hits share sets none apart, so terms are weighed again among the hits alone.
        holders = np.bincount(vectors.indices, minlength=vectors.shape[1])
        vectors = csr_array(vectors * np.log((len(hits) + 1) / holders.clip(min=1)))
        names = [self.name(hits[members]) for members in _clusters(vectors, self.k, self.seed)]
        names = [name for name in names if len(name)]
        most = max(self.depth, _BROAD * len(corpus.positions))
        narrow = [name for name in names if (corpus.held(name) == len(name)).sum() <= most]
        reached = np.logical_or.reduce(list(closure.values()))
        return [_Topic(name, context, reached) for name in narrow or names]

    def second_round(self, first: list[_Topic]) -> list[_Topic]:
        """From each topic, by the terms of its closure that named none in the first round.

        A closure without one takes the best such term beyond it. Each topic gives its largest
        cluster, then each its next. A name counts once.
        """
        found, unseen = [], self.telling.copy()
        for topic in first:
            unseen[np.isin(self.corpus.words, self.corpus.words[topic.name]).any(axis=1)] = False
        for name, context, reached in first:
            queries = [np.union1d(name, term) for term in context]
            hits = self._hits([_scores(self.corpus, name, query) * reached for query in queries])
            onward = {term: to for term, to in self.closure(hits).items() if unseen[term]}
            if not onward:
                onward = dict(islice(replace(self, telling=unseen).closure(hits).items(), 1))
            found.append(self.topics(name, onward))
        distinct: dict[frozenset[int], _Topic] = {}
        for topic in (topic for turn in zip_longest(*found) for topic in turn if topic):
            distinct.setdefault(frozenset(topic.name.tolist()), topic)
        return list(distinct.values())[: self.k or _MOST_CLUSTERS]

    def _terms(self, rows: Array, most: int, fits: Callable[[int, Array], Any]) -> dict[int, Array]:
        """The most over-represented terms that fit, with where they lead. No two share a word."""
        words = self.corpus.words
        chosen: dict[int, Array] = {}
        for term in _over_represented(self.corpus, rows, self.telling)[:_MOST_TRIED].tolist():
            if len(chosen) < most and not np.isin(words[term], words[list(chosen)]).any():
                reached = leads_to(self.corpus, term, rows, self.novel)
                if fits(term, reached):
                    chosen[term] = reached
        return chosen

    def _hits(self, queries: list[Array]) -> Array:
        found = [in_order(scores, scores > 0)[: self.depth] for scores in queries]
        return np.unique(np.concatenate([np.empty(0, np.int64), *found]))


def _telling(corpus: Corpus, novel: Array) -> Array:
    """A mask of the terms that can lead on: no numbers or letters, and held by some novel node."""
    letters = np.array([len(term) == 1 and term.isascii() for term in corpus.terms])
    chance = corpus.is_bigram & (corpus.holders < 2)
    return corpus.topical & ~letters & ~chance & (corpus.by_term @ novel > 0)


def _known_nodes(corpus: Corpus, start: Array, one_query: bool, depth: int) -> Array:
    """The best matches. Those of `time travel` need both words, if two nodes hold both."""
    scores, words = _scores(corpus, start, start), start[~corpus.is_bigram[start]]
    complete = corpus.held(words) == len(words)
    return in_order(scores, complete if one_query and complete.sum() > 1 else scores > 0)[:depth]


def _scores(corpus: Corpus, query: Array, context: Array) -> Array:
    """By the cosine alone, a short text with one of the terms would beat a long one with all."""
    return corpus.cosines(np.union1d(query, context)) * corpus.held(query) / len(query)


def _over_represented(corpus: Corpus, rows: Array, allowed: Array) -> Array:
    """Terms by p ln p/q, for the share p of these nodes that hold one, and the share q of all."""
    counts = np.bincount(corpus.vectors[rows].indices, minlength=len(allowed))
    here, everywhere = counts / len(rows), corpus.holders / len(corpus.positions)
    allowed = allowed & (here > everywhere)
    if (repeated := allowed & (counts > 1)).any():
        allowed = repeated
    bound = (allowed & corpus.is_bigram)[:, None] & (
        counts[:, None] >= _BOUND * counts[corpus.words]
    )
    allowed = np.where(corpus.is_bigram, bound.any(axis=1), allowed)
    allowed[corpus.words[bound]] = False
    strength = here * np.log(np.where(allowed, here / everywhere, 1))
    return in_order(strength, allowed & (strength >= _LEAST_STRENGTH * strength.max()))


def _clusters(vectors: csr_array, k: int | None, seed: int) -> list[Array]:
    """The rows of each cluster, the largest first. A row that shares no term is in none."""
    check_memory("The graph of shared terms", vectors.shape[0] ** 2, 40, f"Lower {arg('depth')}.")
    similarities = csr_array(vectors @ vectors.T)
    similarities.setdiag(0)
    connected = np.flatnonzero(similarities.sum(axis=1))
    if not len(connected):
        return []
    values, points, _ = eigenpairs(
        normalized(similarities[connected][:, connected]), k or _MOST_CLUSTERS, "largest"
    )
    # These are the walk's eigenvalues: about its chance of staying within a cluster for a step.
    count = k or int(np.count_nonzero(rounded(values) > _LEAST_STAYING))
    # Its eigenvectors differ by a factor on each row, which row normalisation removes.
    labels = kmeans(unit_rows(points[:, :count]).round(9), count, seed=seed)
    clusters = [connected[labels == label] for label in np.unique(labels)]
    return sorted(clusters, key=lambda rows: (-len(rows), rows[0]))


def _listed(corpus: Corpus, topics: list[_Topic], novel: Array, most: int) -> pl.DataFrame:
    """Each novel node goes to the name that it matches best. A name that gets none is dropped."""
    highest, owner = np.zeros(len(novel)), np.full(len(novel), -1)
    for number, topic in enumerate(topics):
        scores = rounded(_scores(corpus, topic.name, topic.context) * (novel & topic.reached))
        owner[scores > highest] = number
        highest = np.maximum(highest, scores)
    names = [corpus.terms[topic.name].tolist() for topic in topics]
    rows = [
        (cluster, names[number], corpus.positions[row], rank, highest[row])
        for cluster, number in enumerate(np.unique(owner[owner >= 0]))
        for rank, row in enumerate(in_order(highest, owner == number)[:most], start=1)
    ]
    schema = {"cluster": int, "terms": list[str], "position": int, "rank": int, "score": float}
    return pl.DataFrame(rows, schema, orient="row")
