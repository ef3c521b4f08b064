"""Agglomerative clustering of node vectors, with its tree."""

from typing import Annotated, Literal

import numpy as np

from netcd.communities._points import MOST_SUGGESTED, NodePoints, least_group, widest_silhouette
from netcd.communities._single_linkage import Within, joined_by, spanning_tree
from netcd.communities._tree_cuts import (
    as_linkage,
    merges_below_cut,
    report_gap,
    require_one_cut,
    widest_gap,
)
from netcd.core.memory import check_memory
from netcd.core.method_facts import ON_VECTORS
from netcd.core.network import Array, Network
from netcd.core.parameters import Help
from netcd.embeddings._default_distance import Distance
from netcd.embeddings._vectors import Embedded
from netcd.executor import expect, spans, thread_count
from netcd.features.distances import Points
from netcd.features.options import Impute, Patterns, Scale
from netcd.features.rows import Values
from netcd.linalg.blas import one_blas_thread
from netcd.linalg.operators import rounded
from netcd.mentions import arg
from netcd.method import method
from netcd.results import Dendrogram

_SECONDS_A_PAIR, _SECONDS_A_TERM = 3e-8, 3e-10
_CHUNK = 2**20
_INSTEAD = f"Use kmeans, or select fewer nodes. {arg('linkage', 'single')} keeps no distances."

Count = Annotated[
    int | None,
    Help(f"The number of communities. By default, up to {MOST_SUGGESTED} large ones.", at_least=1),
]
Linkage = Annotated[
    Literal["ward", "average", "complete", "centroid", "single"],
    Help("How the distance between two clusters is measured."),
]


@ON_VECTORS
@method(weights="signed")
def agglomerative(
    network: Network,
    *,
    linkage: Linkage = "ward",
    k: Count = None,
    within: Within = None,
    embedding: Embedded = None,
    attributes: Patterns = (),
    scale: Scale = (),
    impute: Impute = None,
    metric: Distance = None,
) -> Dendrogram:
    """Agglomerative hierarchical clustering of node vectors, with its dendrogram.

    Merges the two nearest clusters until one is left, and cuts that tree: by default at the widest
    silhouette for ward and complete, or else at the widest gap between merges of large clusters.
    Time grows with the square of the nodes. The default vectors are a diffusion map of the network.

    >>> network = netcd.from_networkx(nx.barbell_graph(4, 0))
    >>> netcd.communities.agglomerative(network).values.tolist()
    [0, 0, 0, 0, 1, 1, 1, 1]

    Müllner, Modern hierarchical, agglomerative clustering algorithms (2011).
    """
    require_one_cut(k, within)
    if linkage != "single":
        count = network.node_count
        check_memory(f"The distances among {count:,} nodes", count**2 / 2, 16, _INSTEAD)
    cloud = NodePoints.of(network, k, attributes, embedding, scale, impute, metric, distance=within)
    size = len(cloud.nodes)
    if size == 1:
        tree = np.empty((0, 4))
    elif linkage == "single":
        tree = as_linkage(*spanning_tree(cloud, size))
    else:
        tree = _linked(cloud.values, linkage)
    heights = np.maximum.accumulate(tree[:, 2])  # a centroid merge can lie below an earlier one

    def cut(k: int | None) -> Array:
        joins = merges_below_cut(heights, k, within)
        ends = np.array([tree[:joins, :2].ravel(), size + np.arange(joins).repeat(2)], np.int64)
        return np.unique(joined_by(ends, size + joins)[:size], return_inverse=True)[1]

    def beyond_outliers(sample: Array, k: int) -> Array:
        """A cut that parts only outliers from the rest counts as none."""
        groups = cut(k)
        return np.asarray(groups[sample] * ((np.bincount(groups) >= least_group(size)).sum() > 1))

    if k is not None or within is not None:
        groups = cut(k)
    elif linkage in ("ward", "complete"):
        groups = cut(widest_silhouette(cloud.values, 0, beyond_outliers))
    else:
        report_gap(groups := cut(widest_gap(tree)))
    found = cloud.partition(groups, k)
    return Dendrogram(network, found.values, tree, cloud.nodes, details=found.details)


def _linked(values: Values, linkage: str) -> Array:
    from scipy.cluster import hierarchy
    from scipy.spatial.distance import pdist

    size = values.shape[0]
    seconds = size * (size * _SECONDS_A_PAIR + values.size * _SECONDS_A_TERM)
    expect(f"The linkage of {size:,} vectors", seconds * thread_count(), _INSTEAD)
    distances = pdist(values) if isinstance(values, np.ndarray) else _condensed(values)
    # Ties must fall the same way in any unit, so rounding may not break them.
    unit = distances.max() or 1.0
    for start, stop in spans(len(distances), _CHUNK):
        distances[start:stop] = rounded(distances[start:stop] / unit)
    tree: Array = hierarchy.linkage(distances, linkage)
    tree[:, 2] *= unit
    return tree


def _condensed(values: Values) -> Array:
    """What `pdist` gives, of rows that stay sparse."""
    everyone = np.arange(size := values.shape[0])
    distances, start = np.empty(size * (size - 1) // 2), 0
    with one_blas_thread():
        for place, squares in Points(values).squares(everyone):
            upper = squares[everyone[place, None] < everyone]
            distances[start : start + len(upper)] = np.sqrt(upper)
            start += len(upper)
    return distances
