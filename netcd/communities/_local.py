"""The community around some nodes: personalised PageRank by pushes, and a conductance sweep."""

import logging
from collections.abc import Sequence
from typing import Annotated

import numpy as np
from scipy.sparse import csr_array

from netcd.communities._matrix_leiden import rows_in
from netcd.core.method_facts import Facts
from netcd.core.network import Array, Network
from netcd.core.parameters import Help
from netcd.errors import UsageError
from netcd.features.node_sets import NodeSet, nodes_in_any
from netcd.mentions import arg
from netcd.method import method
from netcd.results.cover import Cover

log = logging.getLogger(__name__)

Sources = Annotated[
    Sequence[str],
    NodeSet("The seed nodes: keys, names, a label, where:CONDITION or @FILE."),
]
MinSize = Annotated[int, Help("Pass over communities with fewer nodes than this.", at_least=1)]
MaxSize = Annotated[int, Help("The most nodes that the community may have.", at_least=1)]
Damping = Annotated[
    float,
    Help("Damping factor: the probability that the walk follows an edge.", above=0, at_most=0.999),
]

_RISE = 1.1
"""A minimum of conductance counts once the sweep has risen to this multiple of it."""
_COHESIVE = 0.5
_PRECISION = 0.02
"""Pushes go on until at most this share of the walk can be left unspread in the community."""
_FINEST = 1e-12


@Facts(title="Local community")
@method(weights="strength")
def local(
    network: Network,
    *,
    sources: Sources,
    min_size: MinSize = 1,
    max_size: MaxSize = 5000,
    damping: Damping = 0.95,
) -> Cover:
    """The community around seed nodes, found without visiting the rest.

    Nodes are ranked by personalised PageRank over degree, and the ranking is cut at the first
    clear minimum of conductance: the weight that leaves a set, over that at its nodes. Members
    whose removal lowers it are dropped, but never a seed. Strength is the share of a member's edge
    weight that stays inside. Direction is ignored.

    >>> network = netcd.from_networkx(nx.ring_of_cliques(5, 4))
    >>> sorted(netcd.communities.local(network, sources=["2"]).to_dict())
    ['0', '1', '2', '3']

    Andersen, Chung and Lang, Local graph partitioning using PageRank vectors (2006).
    """
    seeds = np.flatnonzero(nodes_in_any(network, sources))
    if not len(seeds):
        raise UsageError("There is no seed node.", f"Name at least one with {arg('sources')}.")
    if (least := max(len(seeds), min_size)) > max_size:
        raise UsageError(
            f"A community cannot have at least {least:,} nodes and at most {max_size:,}.",
            f"Raise {arg('max_size')}.",
        )
    ties, degrees = network.undirected.adjacency, network.undirected.out_degrees
    members, visited, total = seeds, len(seeds), degrees.sum()
    if degrees[seeds].any():
        members, visited = _grown(ties, degrees, seeds, least, max_size, damping)
    while True:
        rows, _, weights = _among(ties, members)
        inside, own = np.bincount(rows, weights, len(members)), degrees[members]
        strengths = np.divide(inside, own, out=np.ones(len(own)), where=own > 0).clip(max=1)
        cut = float((own - inside).sum())
        weak = (2 * strengths < 1 - cut / (own.sum() or 1)) & ~np.isin(members, seeds)
        if not weak.any() or len(members) - weak.sum() < least:
            break
        members = members[~weak]
    conductance = float(cut / min(own.sum(), total - own.sum())) if cut > _FINEST * total else 0.0
    log.info("Members: %s. Conductance: %.4f.", f"{len(members):,}", conductance)
    details = {"members": len(members), "conductance": conductance, "visited": visited}
    return Cover(network, members, np.zeros(len(members), np.int64), strengths, details=details)


def _grown(
    ties: csr_array, degrees: Array, seeds: Array, least: int, max_size: int, damping: float
) -> tuple[Array, int]:
    """The best cut, and the number of nodes that were pushed. The tolerance halves in turn."""
    scores, residuals = np.zeros((2, len(degrees)))
    volume, total = degrees[seeds].sum(), degrees.sum()
    residuals[seeds] = degrees[seeds] / volume
    reached, tolerance = seeds[degrees[seeds] > 0], _PRECISION / volume
    while True:
        touched = [reached]
        while len(active := touched[-1][residuals[touched[-1]] > tolerance * degrees[touched[-1]]]):
            rows, amounts = ties[active], residuals[active]
            scores[active] += amounts
            residuals[active] = 0
            steps = (damping * amounts / degrees[active])[rows_in(rows)] * rows.data
            np.add.at(residuals, rows.indices, steps)
            touched.append(np.unique(rows.indices))
        reached = np.unique(np.concatenate(touched))
        pushed = reached[scores[reached] > 0]
        others = np.setdiff1d(pushed, seeds, assume_unique=True)
        order = np.r_[seeds, others[np.argsort(-scores[others] / degrees[others], kind="stable")]]
        curve = _conductances(ties, degrees, order[: 2 * max_size], total)
        # A cut is a candidate where conductance has just fallen. Cohesive seeds are one too.
        falls = np.diff(curve, prepend=1) < -_FINEST
        falls[len(seeds) - 1] = curve[len(seeds) - 1] < _COHESIVE
        falls[: least - 1] = falls[max_size:] = False
        lowest = np.minimum.accumulate(np.where(falls, curve, np.inf))
        # Just past the least size, a small dip is no boundary.
        risen = np.flatnonzero((curve > _RISE * lowest) & (np.arange(len(curve)) >= 2 * least))
        best = int(lowest[: risen[0] + 1 if len(risen) else None].argmin())
        members = order[: best + 1 if lowest[best] < np.inf else max_size]
        precise = tolerance * degrees[members].sum() <= _PRECISION
        exhausted = len(pushed) == len(reached) or len(pushed) >= 2 * max_size
        if (precise and (len(risen) or exhausted)) or tolerance * volume < _FINEST:
            if not len(risen) and len(pushed) > max_size:
                log.warning("No clear boundary was found. Try a higher %s.", arg("max_size"))
            return members, len(pushed)
        tolerance /= 2


def _among(ties: csr_array, nodes: Array) -> tuple[Array, Array, Array]:
    """The arcs between these nodes, by their places. Picking columns would read every node."""
    rows, order = ties[nodes], np.argsort(nodes)
    places = order[np.searchsorted(nodes[order], rows.indices).clip(max=len(nodes) - 1)]
    kept = nodes[places] == rows.indices
    return rows_in(rows)[kept], places[kept], rows.data[kept]


def _conductances(ties: csr_array, degrees: Array, order: Array, total: float) -> Array:
    """Of each beginning of the order. That of the whole network counts as 1."""
    rows, columns, weights = _among(ties, order)
    inside = np.bincount(np.maximum(rows, columns), weights, len(order))
    volumes = degrees[order].cumsum()
    smaller = np.minimum(volumes, total - volumes)
    cuts = (volumes - inside.cumsum()).clip(0)
    defined = smaller > _FINEST * volumes
    return np.asarray(np.divide(cuts, smaller, out=np.ones(len(order)), where=defined))
