"""DBSCAN and HDBSCAN on node vectors."""

import logging
from typing import Annotated

import numpy as np
import polars as pl

from netcd.communities._partitions import by_size
from netcd.communities._points import NodePoints, least_group
from netcd.core.memory import check_memory
from netcd.core.method_facts import ON_VECTORS
from netcd.core.network import Array, Network
from netcd.core.parameters import Help
from netcd.embeddings._default_distance import Distance
from netcd.embeddings._vectors import Embedded
from netcd.executor import expect, thread_count
from netcd.features.distances import Points
from netcd.features.fitting import narrow_indices
from netcd.features.options import Impute, Patterns, Scale
from netcd.features.rows import Values
from netcd.linalg.blas import one_thread
from netcd.mentions import arg
from netcd.method import method
from netcd.results import DensityClusters

log = logging.getLogger(__name__)

_LEAST_SIZE = 5
_SAMPLE = 256
_MOST, _LEAST_IN_PARTS = 0.9, 0.5
_TREE_DIMENSIONS = 15
"""Beyond these, scikit-learn compares all pairs to find neighbours."""
_SECONDS_A_PAIR, _SECONDS_A_TERM = 4e-9, 5e-10
_QUICKER = "Use kmeans, or select fewer nodes."

Radius = Annotated[
    float | None, Help("DBSCAN's neighbourhood radius, eps. Without it, HDBSCAN runs.", above=0)
]
MinSamples = Annotated[
    int, Help("The nodes in a dense neighbourhood, with the one at its centre.", at_least=1)
]
MinSize = Annotated[
    int | None,
    Help(
        "The fewest nodes in a community. HDBSCAN's default is half the square root of the "
        f"number of nodes, and at least {_LEAST_SIZE}.",
        at_least=2,
    ),
]


@ON_VECTORS
@method(weights="signed")
def dbscan(
    network: Network,
    *,
    radius: Radius = None,
    min_samples: MinSamples = 5,
    min_size: MinSize = None,
    embedding: Embedded = None,
    attributes: Patterns = (),
    scale: Scale = (),
    impute: Impute = None,
    metric: Distance = None,
) -> DensityClusters:
    """DBSCAN and HDBSCAN: dense regions of node vectors, and noise.

    DBSCAN joins the nodes that have ``min_samples`` nodes within the ``radius``, and their
    neighbours. HDBSCAN keeps the clusters that last longest over all radii. Other nodes are noise,
    and have no community. The default vectors are a diffusion map of the network.

    >>> network = netcd.from_networkx(nx.ring_of_cliques(3, 8))
    >>> netcd.communities.dbscan(network).summary["sizes"]
    [8, 8, 8]

    Ester, Kriegel, Sander and Xu, A density-based algorithm for discovering clusters (1996).
    Campello, Moulavi and Sander, Density-based clustering based on hierarchical density estimates
    (2013).
    """
    sources = attributes, embedding, scale, impute, metric
    cloud = NodePoints.of(network, None, *sources, distance=radius, absent="They count as noise.")
    if radius is None:
        min_size = min_size or max(_LEAST_SIZE, least_group(len(cloud.nodes)))
    with one_thread():
        if len(cloud.nodes) < max(min_samples, min_size or 1):
            labels = np.full(len(cloud.nodes), -1)
        elif radius is None:
            labels = _hdbscan(cloud.reduced(), min_samples, min_size)
        else:
            labels = _dbscan(cloud.values, min_samples, radius)
    kept = (labels >= 0) & (np.bincount(labels + 1)[labels + 1] >= (min_size or 1))
    numbers = by_size(labels[kept]) if kept.any() else np.empty(0, np.int64)
    values = pl.Series([], dtype=pl.Int64).clear(network.node_count)
    sizes, noise = np.bincount(numbers).tolist(), network.node_count - len(numbers)
    if sizes:
        values = values.scatter(cloud.nodes[kept], numbers)
        log.info(
            "%s, the largest with %s of the nodes; noise: %s.",
            f"{len(sizes):,} communities" if len(sizes) > 1 else "1 community",
            f"{sizes[0]:,}",
            f"{noise:,}",
        )
    else:
        hint = f"Lower {arg('min_size')} or {arg('min_samples')}, or use kmeans."
        hint = f"Raise {arg('radius')}." if radius else hint
        log.warning(f"No dense region stands out, so every node is noise. {hint}")
    if radius and (len(sizes) < 2 or noise > _MOST * network.node_count):
        _describe_reach(cloud.values, min_samples)
    details = {"communities": len(sizes), "noise": noise, "sizes": sizes}
    details |= {"without_vector": network.node_count - len(cloud.nodes), "min_size": min_size or 1}
    return DensityClusters(network, values, details=details)


def _hdbscan(values: Array, min_samples: int, min_size: int | None) -> Array:
    from sklearn.cluster import HDBSCAN

    _foresee("HDBSCAN", values)
    labels: Array = HDBSCAN(min_size, min_samples, copy=True).fit_predict(values)
    if np.bincount(labels + 1)[1:].max(initial=0) > (most := int(_MOST * len(values))):
        # A few distant nodes make the rest last long as one. Its parts count if they hold up.
        model = HDBSCAN(min_size, min_samples, max_cluster_size=most, copy=True)
        if np.mean((parts := model.fit_predict(values)) >= 0) > _LEAST_IN_PARTS:
            return np.asarray(parts)
    return labels


def _describe_reach(values: Values, min_samples: int) -> None:
    """Tell the scale of the distances, from a sample, since a radius is hard to guess."""
    size = values.shape[0]
    sample = np.random.default_rng(0).permutation(size)[:_SAMPLE]
    if size >= min_samples:
        blocks = Points(values).squares(np.arange(size), sample)
        reach = [np.partition(block, min_samples - 1)[:, min_samples - 1] for _, block in blocks]
        log.info(
            f"Half of the nodes have a dense neighbourhood at a {arg('radius')} of %.3g. "
            f"Without {arg('radius')}, HDBSCAN tries all.",
            np.sqrt(np.median(np.concatenate(reach))),
        )


def _dbscan(values: Values, min_samples: int, radius: float) -> Array:
    from sklearn.cluster import DBSCAN

    size = values.shape[0]
    sample = np.random.default_rng(0).permutation(size)[:_SAMPLE]
    near = sum((np.sqrt(block) <= radius).sum() for _, block in Points(values).squares(sample))
    check_memory("The neighbourhoods", near * size / len(sample), 16, f"Lower {arg('radius')}.")
    if _is_wide(values):
        _foresee("DBSCAN", values)
    labels: Array = DBSCAN(radius, min_samples=min_samples).fit_predict(_prepared(values))
    return labels


def _is_wide(values: Values) -> bool:
    return not isinstance(values, np.ndarray) or values.shape[1] > _TREE_DIMENSIONS


def _prepared(values: Values) -> Values:
    """Far from the origin, distances that come from dot products lose their digits."""
    if isinstance(values, np.ndarray) and _is_wide(values):
        return np.asarray(values - np.median(values, axis=0))
    return narrow_indices(values)


def _foresee(name: str, values: Values) -> None:
    """All pairs are compared, on one thread."""
    size = values.shape[0]
    seconds = size * (size * _SECONDS_A_PAIR + values.size * _SECONDS_A_TERM)
    expect(f"{name} on {size:,} vectors", seconds * thread_count(), _QUICKER)
