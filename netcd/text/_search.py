"""TF-IDF and LSI search."""

import logging
from typing import Annotated

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from netcd.centrality._relevance import relevance_of
from netcd.core.method_facts import Facts
from netcd.core.network import Array, Network
from netcd.core.parameters import Help
from netcd.errors import UndefinedError
from netcd.features.rows import Values
from netcd.linalg.als import truncated_svd
from netcd.mentions import arg
from netcd.method import method
from netcd.results import Selection
from netcd.selection._mmr import Diversity
from netcd.selection._options import Relevance
from netcd.text._analyzer import Analyzer
from netcd.text._mmr import products, varied
from netcd.text._options import Among, EdgeText, Stem, StopWords, Text
from netcd.text._tfidf import Corpus

log = logging.getLogger(__name__)

_NOISE = 1e-6
_LEAST_LATENT_COSINE = 0.3
_LEAST_SHARE = 0.1

Query = Annotated[str, Help("The words to look for.", metavar="WORDS")]
Most = Annotated[int, Help("Maximum number of hits.", at_least=1)]
AllWords = Annotated[bool, Help("Match only nodes that hold every word.")]
Bigrams = Annotated[bool, Help("Count two neighbouring words as a term too.")]
Rank = Annotated[
    int | None,
    Help("LSI dimensions, with which related words match too.", at_least=2),
]
RelevanceWeight = Annotated[
    float, Help("Weight of relevance: 0 is text alone, 1 relevance alone.", at_least=0, at_most=1)
]


@Facts(chart="matches", reads_names=True)
@method(weights="signed")
def search(
    network: Network,
    *,
    query: Query,
    k: Most = 10,
    text: Text = (),
    edge_text: EdgeText = (),
    all_words: AllWords = False,
    bigrams: Bigrams = False,
    stem: Stem = "none",
    rank: Rank = None,
    relevance: Relevance = "pagerank",
    relevance_weight: RelevanceWeight = 0.2,
    diversity: Diversity = 0.2,
    stop_words: StopWords = ("english",),
    among: Among = (),
) -> Selection:
    """TF-IDF or latent semantic (LSI) search, ranked with centrality and diversity.

    Similarity is the cosine of TF-IDF vectors or, with a rank, of their LSI projections, which omit
    numbers. Agreement is the plain cosine plus, with a rank, the projections' dot product. A node
    matches if it holds a query term, or has a similarity of 0.3 and a tenth of the best agreement.
    The score mixes agreement and relevance, each relative to the best match. Maximal marginal
    relevance (MMR) picks among the matches, so scores need not fall down the list.

    >>> texts = ["rye bread", "pizza dough", "tomato soup"]
    >>> graph = nx.path_graph(texts)
    >>> nx.set_node_attributes(graph, {text: text for text in texts}, "name")
    >>> netcd.text.search(netcd.from_networkx(graph), query="dough").to_frame()["node"][0]
    'pizza dough'

    Deerwester et al., Indexing by latent semantic analysis (1990).
    """
    analyzer = Analyzer(stop_words, stem, "bigrams" if bigrams else "words")
    corpus = Corpus.of(network, text, edge_text, analyzer, among)
    asked = corpus.columns_of(query, arg("query"), all_words=all_words)
    units: Values = corpus.vectors
    agreement = similarity = corpus.cosines(asked)
    if rank is not None:
        units, similarity, rebuilt = _latent(corpus, asked, rank)
        agreement = (agreement + rebuilt).clip(min=0)
    related = (similarity >= _LEAST_LATENT_COSINE) & (_shares(agreement) >= _LEAST_SHARE)
    matches = np.flatnonzero((corpus.held(asked) > 0) | related)
    if all_words:
        words = asked[~corpus.is_bigram[asked]]
        matches = np.flatnonzero(corpus.held(words) == len(words))
    scores = (1 - relevance_weight) * _shares(agreement[matches])
    if relevance_weight:
        worth = relevance_of(network, relevance)[corpus.positions[matches]]
        scores += relevance_weight * _shares(worth)

    chosen = varied(units[matches], scores, k, diversity)
    rows = matches[chosen]
    log.info("%s of %s nodes match.", f"{len(matches):,}", f"{len(corpus.positions):,}")
    return Selection(
        network,
        corpus.positions[rows],
        scores[chosen],
        columns=(pl.Series("similarity", similarity[rows]), _terms_held(corpus, rows, asked)),
        details=corpus.details | {"matches": len(matches)},
    )


def _latent(corpus: Corpus, asked: Array, rank: int) -> tuple[Array, Array, Array]:
    """The nodes' directions in the latent space, and their cosines and products with the query.

    A cosine can be high where next to nothing is left of the text or the query. A product cannot.
    """
    topical = csr_array(corpus.vectors * corpus.topical)
    basis = truncated_svd(topical, rank, symmetric=False).right
    projected = products(basis[asked].T, corpus.weights_of(asked))
    query = _directions(projected[None])[0]
    if not query.any():
        raise UndefinedError(
            f"The terms of the query lie outside the first {rank:,} dimensions.",
            f"Raise {arg('rank')}, or leave it out.",
        )
    points = corpus.vectors @ basis
    units = _directions(points)
    return units, products(units, query), products(points, projected)


def _directions(points: Array) -> Array:
    """A text that the basis misses has a projection of rounding errors, and no direction."""
    lengths = np.linalg.norm(points, axis=1, keepdims=True)
    return points / np.where(lengths > _NOISE, lengths, np.inf)


def _shares(values: Array) -> Array:
    return values / (values.max(initial=0) or 1)


def _terms_held(corpus: Corpus, rows: Array, asked: Array) -> pl.Series:
    held = corpus.vectors[rows][:, asked].tolil().rows
    terms = [corpus.terms[asked[sorted(places)]].tolist() for places in held]
    return pl.Series("terms", terms, pl.List(pl.String))
