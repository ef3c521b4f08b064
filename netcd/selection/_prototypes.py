"""Prototype selection by condensed nearest neighbour, modified or as Hart gave it."""

import logging
from itertools import islice
from typing import Annotated, Any, Literal

import numpy as np

from netcd.centrality._relevance import relevance_of
from netcd.communities._grouping import Groups, groups_of, numbered
from netcd.core.network import Array, Network
from netcd.core.parameters import Help
from netcd.embeddings._vectors import Embedded
from netcd.executor import map_chunks, spans, tracking
from netcd.features.condensing import condensed
from netcd.features.distances import Points
from netcd.features.options import Impute, Patterns, Scale
from netcd.linalg.blas import one_blas_thread
from netcd.mentions import arg
from netcd.method import method
from netcd.results import Selection
from netcd.selection._candidates import CandidatePool, best, in_order
from netcd.selection._options import Among, Exclude, Include, Relevance
from netcd.selection._vectors import vectors_of

log = logging.getLogger(__name__)

Most = Annotated[int | None, Help("Maximum number of prototypes. By default no limit.", at_least=1)]

Variant = Annotated[
    Literal["modified", "hart"], Help("Add typical misclassified nodes, or each in its turn.")
]
Exact = Annotated[bool, Help("Add one prototype a group in each round, however many it takes.")]

_NOISE = 1e-10
_EXACT_UP_TO = 1024
_STANDS_FOR = 16
"""Beyond the exact ones, a group gets a prototype for so many misclassified nodes in a round."""
_ROWS = 4096


@method(weights="signed")
def prototypes(
    network: Network,
    *,
    k: Most = None,
    variant: Variant = "modified",
    groups: Groups = "leiden",
    relevance: Relevance = "pagerank",
    attributes: Patterns = (),
    embedding: Embedded = None,
    scale: Scale = (),
    impute: Impute = None,
    among: Among = (),
    include: Include = (),
    exclude: Exclude = (),
    exact: Exact = False,
) -> Selection:
    """Prototype selection by condensed nearest neighbour.

    Starts with the member nearest to each group's mean. While the nearest prototype misclassifies
    some nodes, adds for each group the one nearest to the mean of those. The score is how many such
    nodes a prototype stood for, and the summary has the accuracy. Relevance only breaks ties. The
    default vectors are sketches of short random walks.

    After 1,024 prototypes, a round adds one for every 16 misclassified nodes of a group, unless
    ``exact`` is set. The accuracy is still measured exactly. Hart's ``variant`` goes round the
    nodes, the most relevant first, and keeps each that is misclassified.

    >>> network = netcd.from_networkx(nx.barbell_graph(4, 0))
    >>> netcd.selection.prototypes(network).details["accuracy"]
    1.0

    Devi and Murty, An incremental prototype set building technique (2002).
    """
    worth, names = relevance_of(network, relevance), groups_of(network, groups)
    group = numbered(names)
    grouped = group >= 0
    if not grouped.all():
        log.warning("%s nodes are in no group: they are passed over.", f"{(~grouped).sum():,}")
    vectors = vectors_of(network, attributes, embedding, scale, impute, include, smooth=True)
    group, grouped = np.where(vectors.known, group, -1), grouped & vectors.known
    # With no limit, only the forced nodes are asked for, so that a short list is no shortfall.
    pool = CandidatePool.of(
        network, k or len(network.find(include)) or 1, among, include, exclude, grouped
    )
    most = k or network.node_count
    points = Points(vectors.values)

    with one_blas_thread():
        if variant == "hart":
            chosen, scores, details = _harts(points, group, pool, worth, most)
        else:
            chosen, scores, details = _condensed(points, group, pool, worth, most, exact)
    shown = (names.gather(chosen).alias("group"),)
    return Selection(network, np.array(chosen), np.array(scores), columns=shown, details=details)


def _harts(
    points: Points, group: Array, pool: CandidatePool, worth: Array, most: int
) -> tuple[list[int], list[int], dict[str, Any]]:
    chosen, scores = pool.forced.tolist(), [0] * len(pool.forced)
    start = pool.forced[group[pool.forced] >= 0].tolist()
    found = condensed(points.distances, group, in_order(worth, pool.free), start)
    room = min(most - len(chosen), int(pool.free.sum()))
    with tracking("Choosing prototypes", room, f"Stop sooner with {arg('k')}.") as advance:
        for node, corrected in islice(found, room):
            chosen.append(node)
            scores.append(corrected)
            advance(1)
    classifier, nodes = _NearestPrototype(points, group), np.array(chosen, np.int64)
    classifier.add(nodes[group[nodes] >= 0])
    return chosen, scores, {"accuracy": float(1 - classifier.wrong.sum() / (group >= 0).sum())}


def _condensed(
    points: Points, group: Array, pool: CandidatePool, worth: Array, most: int, exact: bool
) -> tuple[list[int], list[int], dict[str, Any]]:
    """The prototypes, their scores, and the figures for the summary."""
    free, chosen, scores = pool.free.copy(), pool.forced.tolist(), [0] * len(pool.forced)
    classifier, details = _NearestPrototype(points, group), {}
    classifier.add(pool.forced[group[pool.forced] >= 0])

    def add_round() -> int:
        before = len(chosen)
        for members in _by_group(classifier.wrong, group, free)[: most - before]:
            count = 1 if exact or before < _EXACT_UP_TO else len(members) // _STANDS_FOR or 1
            added = _typical(points, members, free, worth, count)
            stood_for, added = len(members) // len(added), added[: most - len(chosen)]
            chosen.extend(added)
            scores.extend([stood_for] * len(added))
            if added and count > 1:
                details["approximate"] = True
        free[chosen[before:]] = False
        classifier.add(np.array(chosen[before:], np.int64))
        return len(chosen) - before

    add_round()
    # It takes about as many more, at the most, as the first prototypes misclassify.
    expected = min(most - len(chosen), int((classifier.wrong & free).sum()))
    with tracking("Choosing prototypes", expected, f"Stop sooner with {arg('k')}.") as advance:
        while added := add_round():
            advance(min(added, expected))
            expected -= min(added, expected)
    if details:
        log.info(
            "After the first %s, prototypes were added in batches, so the list is approximate. "
            f"{arg('exact', True)} adds them one by one.",
            f"{_EXACT_UP_TO:,}",
        )
    accuracy = float(1 - classifier.wrong.sum() / (group >= 0).sum())
    return chosen, scores, {"accuracy": accuracy, **details}


class _NearestPrototype:
    """Each node's squared distance to the nearest prototype, overall and in its group.

    The second is kept up only where it is as short as the first.
    """

    def __init__(self, points: Points, group: Array) -> None:
        self._points, self._group = points, group
        self._any, self._own = np.full((2, len(group)), np.inf)

    @property
    def wrong(self) -> Array:
        """A tie goes to the node's own group."""
        return (self._group >= 0) & (np.isinf(self._own) | (self._own > self._any * (1 + _NOISE)))

    def add(self, nodes: Array) -> None:
        if not len(nodes):
            return
        self._own[nodes] = self._any[nodes] = 0
        unsettled = np.flatnonzero((self._own > 0) & (self._group >= 0))

        def update(start: int, stop: int) -> None:
            part = unsettled[start:stop]
            near = self._points.reached(nodes, part, self._any[part])
            for place, squares in self._points.squares(nodes, near):
                rows = near[place]
                alike = self._group[rows, None] == self._group[nodes]
                own = squares.min(axis=1, where=alike, initial=np.inf)
                self._own[rows] = np.minimum(self._own[rows], own)
                self._any[rows] = np.minimum(self._any[rows], squares.min(axis=1))

        list(map_chunks(update, spans(len(unsettled), _ROWS)))


def _by_group(marked: Array, group: Array, free: Array) -> list[Array]:
    """The marked nodes of each group in which one of them is free, the most first."""
    nodes = np.flatnonzero(marked)
    nodes = nodes[np.argsort(group[nodes], kind="stable")]
    sets = np.split(nodes, np.flatnonzero(np.diff(group[nodes])) + 1)
    return sorted((members for members in sets if free[members].any()), key=len, reverse=True)


def _typical(points: Points, members: Array, free: Array, worth: Array, count: int) -> list[int]:
    """The free member nearest to the mean, and others at even steps from there outwards."""
    candidates = members[free[members]]
    squares, size = points.from_mean(members, candidates)
    first = best(worth[candidates], squares <= squares.min() + 1e-12 * size)
    if count == 1:
        return [int(candidates[first])]
    squares[first] = -np.inf
    outwards = candidates[np.argsort(squares, kind="stable")]
    return outwards[:: max(len(outwards) // count, 1)][:count].tolist()
