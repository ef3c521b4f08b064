"""Top-k pairs of a scorer, overall or for each source."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from netcd.core.network import Array, Network
from netcd.errors import InputError
from netcd.features.node_sets import nodes_among
from netcd.linalg.ordering import NO_PAIRS, Pairs, first_mentions, in_order, joined, taken
from netcd.links._candidates import default_sources, eligible
from netcd.links._pairs import asked_pairs
from netcd.links._peers import Peers
from netcd.links._request import Request
from netcd.links._scorer import Eligible, Scorer
from netcd.mentions import arg
from netcd.results import Links

log = logging.getLogger(__name__)

_FIRST_LOOK = 8
_GROWTH = 8


def answer(
    network: Network, request: Request, fit: Callable[[], Scorer], peers: Peers | None = None
) -> Links:
    """Whatever the request names is looked up before the work of fitting.

    Without `peers`, the pairs are those that could become edges.
    """
    for flag, texts in ((arg("sources"), request.sources), (arg("candidates"), request.candidates)):
        if texts and not nodes_among(network, texts).any():
            raise InputError(f"No node meets {flag} {' and '.join(map(repr, texts))}.")
    form = _suggested if request.pairs is None else _asked
    links, scorer = form(network, request, fit, peers)
    links = replace(links, details=dict(scorer.details))
    if request.explain:
        return replace(links, columns=(_explanations(links, scorer),))
    return links


def _suggested(
    network: Network, request: Request, fit: Callable[[], Scorer], peers: Peers | None
) -> tuple[Links, Scorer]:
    sources = _sources(network, request, peers)
    directed = network.directed and not peers
    diversifier = None
    if request.diversify:
        from netcd.links._diversify import Diversifier

        diversifier = Diversifier(network, request.diversify, request.attributes)
    scorer = fit()
    allowed = _eligible(network, request.candidates, scorer, peers)
    k = request.length
    if not (request.per_node or request.for_):
        pairs = best_overall(scorer, sources, k, allowed, directed=directed)
    elif diversifier:
        pairs = diversifier.best(scorer, sources, k, allowed)
    else:
        pairs = scorer.best(sources, min(k, network.node_count), allowed)
    if request.for_ and not request.per_node:
        pairs = taken(pairs, first_mentions(*pairs[:2], directed=directed))
    _note_the_unserved(network, sources if request.for_ else None, pairs)
    once = not (directed or request.per_node)
    asked = sources if request.for_ or request.sources else None
    return Links(network, *pairs, symmetric=once, asked_for=asked), scorer


def _note_the_unserved(network: Network, named: Array | None, pairs: Pairs) -> None:
    if named is not None and len(unserved := np.setdiff1d(named, np.r_[pairs[0], pairs[1]])):
        more = f" and {len(unserved) - 1:,} more" if len(unserved) > 1 else ""
        log.warning("There is nothing to suggest for %s%s.", network.ids[int(unserved[0])], more)
    elif not len(pairs[0]):
        log.warning(
            "There is nothing to suggest: nothing speaks for any eligible pair. If the edges "
            f"join two kinds of node, name them with {arg('source_label')} and "
            f"{arg('target_label')}."
        )


def _eligible(
    network: Network, candidates: Sequence[str], scorer: Scorer, peers: Peers | None
) -> Eligible:
    if peers:
        return peers.eligible(network, candidates)
    return eligible(network, candidates, scores_ties=scorer.scores_ties)


def _sources(network: Network, request: Request, peers: Peers | None) -> Array:
    if request.for_:
        return np.array(list(dict.fromkeys(network.find(request.for_).tolist())), np.int64)
    if request.sources:
        return np.flatnonzero(nodes_among(network, request.sources))
    return np.flatnonzero(
        (peers.sources if peers else default_sources)(network, request.candidates)
    )


def best_overall(
    scorer: Scorer, sources: Array, k: int, allowed: Eligible, *, directed: bool
) -> Pairs:
    """Ask each source for a short list, then for longer ones those whose whole list made the cut.

    At most 2k / length lists of one length can, so no later round holds more than 16k rows.
    """
    most = min(k, len(allowed.kind))
    sources, best = scorer.for_best_overall(sources, k, allowed)
    length = min(most, _FIRST_LOOK + 2 * k // len(sources))
    settled = NO_PAIRS
    while True:
        rows = in_order(joined(settled, best(sources, length, allowed)))
        kept = first_mentions(rows[0][: 2 * k], rows[1][: 2 * k], directed=directed)[:k]
        leading = taken(rows, np.arange(kept[-1] + 1)) if len(kept) == k else rows
        sources = np.flatnonzero(np.bincount(leading[0]) == length)
        if length == most or not len(sources):
            return taken(rows, kept)
        settled = taken(leading, ~np.isin(leading[0], sources))
        length = min(most, length * _GROWTH)


def _asked(
    network: Network, request: Request, fit: Callable[[], Scorer], peers: Peers | None
) -> tuple[Links, Scorer]:
    assert request.pairs is not None
    usual = peers.sources(network, request.sources or request.candidates) if peers else None
    sources, targets = asked_pairs(network, request.pairs, usual)
    directed = network.directed and not peers
    inside = nodes_among(network, request.sources)[sources]
    asked = np.unique(sources[inside])
    inside &= nodes_among(network, request.candidates)[targets]
    scorer = fit()
    known = _eligible(network, (), scorer, peers).known
    kept, repeated = np.ones((2, len(sources)), bool)
    repeated[first_mentions(sources, targets, directed=directed)] = False
    for reason, marked in {
        "repeats": repeated,
        f"outside {arg('sources')} or {arg('candidates')}": ~inside,
        "self-pairs": sources == targets,
        "excluded": network.excluded_pairs[sources, targets] if len(sources) else repeated,
        "existing edges": known[sources, targets] if len(sources) else repeated,
    }.items():
        if len(rows := np.flatnonzero(marked & kept)):
            ends = " and ".join(network.ids.gather([sources[rows[0]], targets[rows[0]]]))
            log.warning("Pairs left out as %s: %s, such as %s.", reason, f"{len(rows):,}", ends)
            kept[rows] = False
    sources, targets = sources[kept], targets[kept]
    scores = scorer.pairs(sources, targets) if len(sources) else np.empty(0)
    pairs = in_order((sources, targets, scores.astype(np.float64)))
    return Links(network, *pairs, symmetric=not directed, asked_for=asked), scorer


def _explanations(links: Links, scorer: Scorer) -> pl.Series:
    texts = scorer.explain(links.sources, links.targets) if len(links.sources) else []
    if texts is None:
        from netcd.links._explain import paths_between

        texts = paths_between(links.network, links.sources, links.targets)
    return pl.Series("explanation", texts, pl.String)
