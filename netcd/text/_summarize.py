"""Extractive summarisation."""

import logging
from typing import Annotated

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from netcd.centrality._relevance import relevance_of
from netcd.communities._grouping import groups_of, numbered
from netcd.core.method_facts import Facts
from netcd.core.network import Array, Network
from netcd.core.parameters import Help
from netcd.errors import InputError
from netcd.executor import tracking
from netcd.features.references import Reference, ReferenceHelp
from netcd.mentions import arg
from netcd.method import method
from netcd.results import Table
from netcd.selection._candidates import in_order
from netcd.selection._mmr import Diversity
from netcd.selection._options import EvenRelevance
from netcd.text._analyzer import Analyzer
from netcd.text._mmr import narrowed, varied
from netcd.text._options import Among, EdgeText, Stem, StopWords, Text
from netcd.text._passages import nodes_to_read, passages, report_wordless
from netcd.text._tfidf import weighted
from netcd.text._tokenize import is_number, sentences_in

log = logging.getLogger(__name__)

Length = Annotated[int, Help("Maximum sentences per summary.", at_least=1)]
Groups = Annotated[
    Reference | None,
    ReferenceHelp(
        "Summarise each group: a community method's name, or property:NAME.",
        metavar="GROUPS",
        takes="groups",
    ),
]


@Facts(reads_names=True)
@method(weights="signed")
def summarize(
    network: Network,
    *,
    k: Length = 5,
    text: Text = (),
    edge_text: EdgeText = (),
    among: Among = (),
    groups: Groups = None,
    relevance: EvenRelevance = None,
    diversity: Diversity = 0.5,
    stem: Stem = "none",
    stop_words: StopWords = ("english",),
) -> Table:
    """Centroid-based extractive summary of the text on some nodes.

    A sentence's score is its mean TF-IDF cosine to all sentences of those nodes, weighted by node
    relevance. IDF is over the whole network, and numbers are ignored. Maximal marginal relevance
    (MMR) picks the sentences. Those with the same terms are listed once, with their count and their
    most relevant node.

    >>> texts = ["Rye bread.", "Rye dough.", "Rye bread dough.", "Tomato soup."]
    >>> graph = nx.path_graph(texts)
    >>> nx.set_node_attributes(graph, {text: text for text in texts}, "name")
    >>> netcd.text.summarize(netcd.from_networkx(graph), k=1).to_frame()["sentence"][0]
    'Rye bread dough.'

    Radev et al., Centroid-based summarization of multiple documents (2004).
    """
    wanted = nodes_to_read(network, among)
    sentences, documents = _sentences(
        passages(network, text, edge_text), Analyzer(stop_words, stem)
    )
    owners = sentences["position"].to_numpy()
    without_text = report_wordless(network, wanted, owners)
    names = None if groups is None else groups_of(network, groups).alias("group")
    group = np.zeros(len(owners), np.int64) if names is None else numbered(names)[owners]
    weights = relevance_of(network, relevance)[owners]
    sets = _sets(in_order(weights, wanted[owners]), group)

    vectors, wordings = weighted(documents)[0], sentences["wording"].to_numpy()
    summaries = []
    with tracking("Summarising", len(sets)) as advance:
        for rows in sets:
            own = narrowed(vectors[rows])
            chosen, scores, counts = _summary(own, weights[rows], wordings[rows], k, diversity)
            summaries.append((rows[chosen], np.arange(1, len(chosen) + 1), scores, counts))
            advance(1)

    rows, ranks, scores, counts = map(np.concatenate, zip(*summaries, strict=True))
    columns = [
        *([] if names is None else [names.gather(owners[rows])]),
        network.ids.gather(owners[rows]),
        pl.Series("rank", ranks),
        pl.Series("score", scores),
        pl.Series("count", counts),
        sentences["text"].gather(rows).alias("sentence"),
        *([] if network.names is None else [network.names.gather(owners[rows]).alias("name")]),
    ]
    details = {"sentences": sum(map(len, sets)), "nodes_without_text": without_text}
    return Table(network, pl.DataFrame(columns), details=details)


def _sentences(rows: pl.DataFrame, analyzer: Analyzer) -> tuple[pl.DataFrame, list[list[str]]]:
    """Those that hold a word, and their words. `wording` numbers the distinct bags of terms."""
    split = pl.Series("text", list(map(sentences_in, rows["text"])), pl.List(pl.String))
    rows = rows.with_columns(split).explode("text").drop_nulls()
    documents = analyzer.keys(analyzer.terms(rows["text"]))
    bags = pl.Series("wording", [" ".join(sorted(terms)) for terms in documents], pl.String)
    documents = [[term for term in terms if not is_number(term)] for terms in documents]
    worded = pl.Series(map(bool, documents), dtype=pl.Boolean)
    return rows.with_columns(bags.rank("dense")).filter(worded), [*filter(None, documents)]


def _sets(rows: Array, group: Array) -> list[Array]:
    """The rows of each group, still in their order."""
    grouped = rows[group[rows] >= 0]
    if not len(grouped):
        raise InputError(
            "No node with text is in a group.", f"Check {arg('groups')} and {arg('among')}."
        )
    if left := len(rows) - len(grouped):
        log.warning("%s sentences are on nodes in no group: they are passed over.", f"{left:,}")
    grouped = grouped[np.argsort(group[grouped], kind="stable")]
    return np.split(grouped, np.flatnonzero(np.diff(group[grouped])) + 1)


def _summary(
    vectors: csr_array, weights: Array, wordings: Array, k: int, diversity: float
) -> tuple[Array, Array, Array]:
    """The chosen rows, their scores, and how often each is said."""
    weights = weights / weights.max() if weights.any() else np.ones(len(weights))
    # The mean cosine to all sentences is the product with their mean: no pair is ever compared.
    centre = weights @ vectors / weights.sum()
    _, first, counts = np.unique(wordings, return_index=True, return_counts=True)
    first, counts = np.sort(first), counts[first.argsort()]
    distinct = vectors[first]
    scores = distinct @ centre
    chosen = varied(distinct, scores, k, diversity)
    return first[chosen], scores[chosen], counts[chosen]
