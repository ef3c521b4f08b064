"""Single-linkage clustering, by a minimum spanning tree of the node vectors."""

from typing import Annotated

import numpy as np
from scipy.sparse import csr_array, triu

from netcd.communities._partitions import pieces
from netcd.communities._points import MOST_SUGGESTED, NodePoints
from netcd.communities._tree_cuts import (
    as_linkage,
    merges_below_cut,
    report_gap,
    require_one_cut,
    widest_gap,
)
from netcd.core.method_facts import ON_VECTORS
from netcd.core.network import Array, Network
from netcd.core.parameters import Help
from netcd.embeddings._default_distance import Distance
from netcd.embeddings._vectors import Embedded
from netcd.executor import expect, map_chunks, spans
from netcd.features.distances import Points
from netcd.features.near_pairs import near_pairs
from netcd.features.options import Impute, Patterns, Scale
from netcd.features.rows import Values
from netcd.linalg.blas import one_blas_thread
from netcd.linalg.operators import rounded
from netcd.mentions import arg
from netcd.method import method
from netcd.results import Partition

_QUERIES = 256
_FIRST_EXACT = 8
_FIRST_DOUBTED, _DOUBT_GROWTH = 4, 4
_SAMPLE, _LARGE_GROUP = 1024, 32
_SECONDS_A_PAIR = 5e-9
_QUICKER = "Use kmeans, or select fewer nodes."

Count = Annotated[
    int | None,
    Help("The number of communities. By default the widest gap suggests one.", at_least=1),
]
Within = Annotated[
    float | None,
    Help(f"Instead of {arg('k')}, the distance threshold for merging.", at_least=0),
]


@ON_VECTORS
@method(weights="signed")
def single_link(
    network: Network,
    *,
    k: Count = None,
    within: Within = None,
    embedding: Embedded = None,
    attributes: Patterns = (),
    scale: Scale = (),
    impute: Impute = None,
    metric: Distance = None,
) -> Partition:
    """Single-linkage clustering of node vectors.

    Merges the two clusters with the nearest pair of vectors until k are left. Clusters can have any
    shape, and an outlier becomes a singleton. By default it stops at the widest gap between merges
    of large clusters. The default vectors are a diffusion map of the network. The result is exact.
    Time grows with the nodes times those outside the largest cluster.

    >>> network = netcd.from_networkx(nx.barbell_graph(4, 0))
    >>> netcd.communities.single_link(network, k=2).values.tolist()
    [0, 0, 0, 0, 1, 1, 1, 1]

    Gower and Ross, Minimum spanning trees and single linkage cluster analysis (1969).
    """
    require_one_cut(k, within)
    cloud = NodePoints.of(network, k, attributes, embedding, scale, impute, metric, distance=within)
    if suggested := k is None and within is None:
        ends, lengths, count = _to_widest_gap(cloud)
    else:
        count = k or 1
        ends, lengths = spanning_tree(cloud, count, within)
    joins = merges_below_cut(lengths, count, within)
    groups = joined_by(ends[:, :joins], len(cloud.nodes))
    if suggested:
        report_gap(groups)
    details = {"separation": float(lengths[joins])} if joins < len(lengths) else {}
    return cloud.partition(groups, k, **details)


def _to_widest_gap(cloud: NodePoints) -> tuple[Array, Array, int]:
    """A spanning tree, exact down to its widest gap, and how many groups that leaves."""
    count = _FIRST_EXACT
    while True:
        ends, lengths = spanning_tree(cloud, count)
        if (k := widest_gap(as_linkage(ends, lengths))) <= count:
            return ends, lengths, k
        count = 2 * k


def spanning_tree(
    cloud: NodePoints, count: int, within: float | None = None
) -> tuple[Array, Array]:
    """As `_spanning_tree`. With a `count` of all the points, the whole tree is minimal."""
    size, network = len(cloud.nodes), cloud.network
    # Most vectors come from the network, and then adjacent nodes tend to lie close.
    adjacent = np.array(triu(network.undirected.merged[cloud.nodes][:, cloud.nodes], 1).coords)
    with one_blas_thread():
        if count >= size:
            expect("Joining groups", 2 * size * size * _SECONDS_A_PAIR, _QUICKER)
        elif within is None and size > 16 * _SAMPLE:
            _foresee(cloud.values, min(count, MOST_SUGGESTED))
        points = Points(cloud.values)
        return _spanning_tree(points, size, near_pairs(points, size, adjacent), count, within)


def _foresee(values: Values, count: int) -> None:
    """Warn at once if a sample has several large groups, whose nodes are all compared."""
    size = values.shape[0]
    sample = Points(values[np.random.default_rng(0).choice(size, _SAMPLE, replace=False)])
    ends, _ = _forest(*_joining_edges(sample, np.arange(_SAMPLE)), _SAMPLE)
    others = np.sort(np.bincount(joined_by(ends[:, :-count], _SAMPLE)))[:-1]
    outside = size * others[others >= _LARGE_GROUP].sum() / _SAMPLE
    expect("Joining groups", outside * size * _SECONDS_A_PAIR, _QUICKER)


def _spanning_tree(
    points: Points, size: int, pairs: tuple[Array, Array], count: int, within: float | None
) -> tuple[Array, Array]:
    """The two ends and the length of each edge, shortest first.

    The `count` longest edges, or else those beyond `within`, are those of a minimum spanning tree.
    Shorter ones only have to join the same nodes, so any of the near `pairs` will do for them.
    """
    ends, lengths = _forest(*pairs, size)
    doubted = _FIRST_DOUBTED * count
    while True:
        if within is None:
            kept = max(len(lengths) - doubted, int((lengths == 0).sum()))
        else:
            kept = int((lengths <= within).sum())
        links, reach = _joining_edges(points, joined_by(ends[:, :kept], size))
        longest_kept = lengths[:kept].max(initial=0)
        tree = _forest(np.c_[ends[:, :kept], links], np.r_[lengths[:kept] ** 2, reach], size)
        if within is not None or not longest_kept or (tree[1] > longest_kept).sum() >= count:
            return tree
        (ends, lengths), doubted = tree, doubted * _DOUBT_GROWTH


def _joining_edges(points: Points, parts: Array) -> tuple[Array, Array]:
    """The ends and squared lengths of the shortest edges that join the parts, by Borůvka's rounds.

    In a round each part but the largest joins the nearest point outside it. A point's distance to
    the outside only grows, so it is measured again only if it could still be its part's least.
    """
    size, first = len(parts), parts
    nearest, reach = np.arange(size), np.zeros(size)
    ends, squares = np.empty((2, 0), np.int64), np.empty(0)
    while parts.any():
        joining, outside = parts != np.bincount(parts).argmax(), parts[nearest] != parts
        least = np.full(size, np.inf)
        np.minimum.at(least, parts[outside], reach[outside])
        if len(stale := np.flatnonzero(joining & ~outside & (reach < least[parts]))):
            nearest[stale], reach[stale] = _nearest_outside(points, parts, stale)
        able = np.flatnonzero(joining & (parts[nearest] != parts))
        able = able[np.argsort(reach[able], kind="stable")]
        able = able[np.unique(parts[able], return_index=True)[1]]
        ends, squares = np.c_[ends, [able, nearest[able]]], np.r_[squares, reach[able]]
        parts = joined_by(first[ends], first.max() + 1)[first]
    return ends, squares


def _forest(ends: Array, squares: Array, size: int) -> tuple[Array, Array]:
    """The ends and lengths of a minimum spanning forest of these edges, shortest first."""
    from scipy.sparse.csgraph import minimum_spanning_tree

    lengths = rounded(np.sqrt(squares))
    order = np.lexsort((ends.max(axis=0), ends.min(axis=0), lengths))
    ranks = csr_array((np.arange(1.0, len(order) + 1), tuple(ends[:, order])), (size, size))
    kept = order[np.sort(minimum_spanning_tree(ranks).data).astype(np.int64) - 1]
    return ends[:, kept], lengths[kept]


def _nearest_outside(points: Points, parts: Array, nodes: Array) -> tuple[Array, Array]:
    """For each node, the nearest in another part and its squared distance."""

    def search(start: int, stop: int) -> tuple[Array, Array]:
        asked = nodes[start:stop]
        found, least = np.zeros(len(asked), np.int64), np.full(len(asked), np.inf)
        for place, squares in points.squares(asked):
            np.putmask(squares, parts[place, None] == parts[asked], np.inf)
            lowest = squares.min(axis=0)
            nearer = np.flatnonzero(lowest < least)
            found[nearer] = place.start + squares[:, nearer].argmin(axis=0)
            least[nearer] = lowest[nearer]
        return found, least

    chunks = map_chunks(
        search, spans(len(nodes), _QUERIES), description="Joining groups", hint=_QUICKER
    )
    found, least = map(np.concatenate, zip(*chunks, strict=True))
    return found, least


def joined_by(ends: Array, size: int) -> Array:
    return pieces(csr_array((np.ones(ends.shape[1]), tuple(ends)), (size, size)))
