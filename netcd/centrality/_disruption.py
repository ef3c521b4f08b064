"""The disruption index."""

import logging
from typing import Annotated

import numpy as np
from scipy.sparse import csr_array

from netcd.core.method_facts import Facts
from netcd.core.network import Array, Network
from netcd.core.parameters import Help
from netcd.features.citations import Dates, citations_of, date_ranks, pattern
from netcd.kernels.csr import Arcs, arcs_of, unsigned
from netcd.mentions import arg
from netcd.method import method
from netcd.results import NodeScores

log = logging.getLogger(__name__)

MinCitations = Annotated[int, Help("Score no work that is cited less often.", at_least=0)]
MinReferences = Annotated[int, Help("Score no work that cites fewer others.", at_least=0)]

_SORTED_BY = 4
"""Works are taken in the order of so many of their most cited references."""


@Facts(title="Disruption index")
@method(weights="ignored")
def disruption(
    network: Network,
    *,
    dates: Dates = None,
    min_citations: MinCitations = 5,
    min_references: MinReferences = 3,
) -> NodeScores:
    """The disruption (CD) index: whether a work eclipses its references or is cited with them.

    Edges must point from the citing work to the cited. Of the other works, i cite it and none of
    its references, j cite it and a reference, and k cite only a reference. The score is
    (i - j) / (i + j + k), from -1 for consolidating to 1 for disruptive. With ``dates``, only
    later works count, as in the published index, and a work without a date has no score.

    A work without references would score 1 whatever it did, and one with few references or
    citations may by chance. Those get no score, and come last.

    >>> cites = netcd.from_networkx(nx.DiGraph(["ba", "cb", "db", "eb", "ea", "fa"]))
    >>> netcd.centrality.disruption(cites, min_citations=1, min_references=1)["b"]
    0.25

    Funk and Owen-Smith, A dynamic network measure of technological change (2017).
    """
    from netcd.kernels.structure.disruption import BLOCK, count_followers

    n = network.node_count
    citing, cited = citations_of(network, "The disruption index")
    place, first_later = _by_date(network, dates)
    citers = pattern(place[cited], place[citing], n)
    cited, citing = citers.nonzero()
    citations = np.bincount(cited[citing >= first_later[cited]], minlength=n)
    enough = (citations >= min_citations) & (np.bincount(citing, minlength=n) >= min_references)

    references, order = _references(citers)
    both, union, cover = np.zeros((3, n), np.int32)
    blocks = np.zeros(n // BLOCK + 1, np.int32)
    focal = order[enough[order]]
    count_followers(focal, references, arcs_of(citers), first_later, cover, blocks, both, union)
    followers = citations - both + union
    scored = enough & (followers > 0)
    scores = np.divide(citations - 2 * both, followers, out=np.full(n, np.nan), where=scored)
    if not scored.all():
        log.info(
            "%s of %s works get no score: they have %stoo few citations or references.%s",
            f"{n - scored.sum():,}",
            f"{n:,}",
            "no date, or " * (dates is not None),
            f" See {arg('min_citations')} and {arg('min_references')}.",
        )
    return NodeScores(network, scores[place], details={"scored": int(scored.sum())})


def _by_date(network: Network, dates: str | None) -> tuple[Array, Array]:
    """Each node's place in time, and for each place the first that counts as later."""
    n = network.node_count
    if dates is None:
        return np.arange(n), np.zeros(n, np.int64)
    when = date_ranks(network, dates)
    order = np.argsort(when, kind="stable")
    when = when[order]
    return np.argsort(order), np.where(when > 0, np.searchsorted(when, when, "right"), n)


def _references(citers: csr_array) -> tuple[Arcs, Array]:
    """Each work's references, the most cited first, and the works in the order of those lists."""
    popular = np.argsort(-np.diff(citers.indptr), kind="stable")
    ranked = citers[popular].T.tocsr()
    starts, ends = ranked.indptr[:-1], ranked.indptr[1:]
    padded = np.r_[ranked.indices, -1]
    keys = [padded[np.where(starts + i < ends, starts + i, -1)] for i in range(_SORTED_BY)]
    return (ranked.indptr.astype(np.int64), unsigned(popular[ranked.indices])), np.lexsort(
        keys[::-1]
    )
