"""k-means and k-medoids on node vectors."""

import logging
from typing import Annotated, Any

import numpy as np
from scipy.sparse import csr_array

from netcd.communities._partitions import by_size
from netcd.communities._points import MOST_SUGGESTED, NodePoints, widest_silhouette
from netcd.core.memory import check_memory
from netcd.core.method_facts import ON_VECTORS
from netcd.core.network import Array, Network
from netcd.core.parameters import Help, Seed
from netcd.embeddings._default_distance import Distance
from netcd.embeddings._vectors import Embedded
from netcd.features.distances import Points
from netcd.features.kmeans import kmeans as tightest
from netcd.features.options import Impute, Patterns, Scale
from netcd.features.rows import Values, as_array
from netcd.mentions import arg
from netcd.method import method
from netcd.results import CentredPartition, Partition
from netcd.results.base import display_names

log = logging.getLogger(__name__)

_TELLING = 6
"""How many attributes of a centre the summary names."""

Count = Annotated[
    int | None,
    Help(
        f"The number of communities. By default the silhouette picks from 2 to {MOST_SUGGESTED}.",
        at_least=1,
    ),
]
Restarts = Annotated[int, Help("k-means restarts; the lowest inertia is kept.", at_least=1)]


@ON_VECTORS
@method(weights="signed")
def kmeans(
    network: Network,
    *,
    k: Count = None,
    embedding: Embedded = None,
    attributes: Patterns = (),
    scale: Scale = (),
    impute: Impute = None,
    metric: Distance = None,
    restarts: Restarts = 10,
    seed: Seed = 0,
) -> CentredPartition:
    """k-means clustering of node vectors.

    Minimises the inertia: the sum of squared distances to the cluster means, which are the
    result's centres. The default vectors are a diffusion map of the network.

    >>> network = netcd.from_networkx(nx.barbell_graph(4, 0))
    >>> netcd.communities.kmeans(network, k=2).values.tolist()
    [0, 0, 0, 0, 1, 1, 1, 1]

    Arthur and Vassilvitskii, k-means++: the advantages of careful seeding (2007).
    """
    cloud = NodePoints.of(network, k, attributes, embedding, scale, impute, metric)
    check_memory("The centres", (k or 1) * cloud.values.shape[1], 48, f"Lower {arg('k')}.")
    points = Points(cloud.values)
    groups = by_size(_groups(cloud.values, k, seed, restarts))
    sizes, inertia, nearest = np.bincount(groups), 0.0, []
    for members in np.split(np.argsort(groups, kind="stable"), sizes.cumsum()[:-1]):
        squares, size = points.from_mean(members, members)
        inertia += float(squares.sum())
        nearest.append(members[(squares <= squares.min() + 1e-12 * size).argmax()])
    sums = csr_array((np.ones(len(groups)), (groups, np.arange(len(groups)))))
    means, scaled = (
        as_array(sums @ rows) / sizes[:, None] for rows in (cloud.unscaled, cloud.values)
    )
    apart, typical = np.abs(scaled - sizes @ scaled / sizes.sum()), cloud.nodes[nearest]
    found = cloud.partition(groups, k, inertia=max(0.0, inertia))
    details = {**found.details, **_described(cloud, means, apart, sizes, typical)}
    return CentredPartition(network, found.values, cloud.features, means, typical, details=details)


def _described(
    cloud: NodePoints, means: Array, apart: Array, sizes: Array, nearest: Array
) -> dict[str, Any]:
    """Name each centre's nearest member, and the attributes in which it is least like the whole."""
    names = display_names(cloud.network, nearest).to_list()
    details: dict[str, Any] = {"nearest": cloud.network.ids.gather(nearest).to_list()}
    lines = [f"{size:,} around {name}" for size, name in zip(sizes, names, strict=True)]
    if cloud.attributes is not None:
        telling = np.sort(np.argsort(-apart, axis=1, kind="stable")[:, :_TELLING], axis=1)
        details["centres"] = [
            dict(zip(cloud.attributes.gather(columns), mean[columns].tolist(), strict=True))
            for mean, columns in zip(means, telling, strict=True)
        ]
        for place, centre in enumerate(details["centres"]):
            lines[place] += ": " + ", ".join(f"{name} {x:.4g}" for name, x in centre.items())
    log.info("The centres, largest group first:")
    for line in lines[:MOST_SUGGESTED] + ["..."] * (len(lines) > MOST_SUGGESTED):
        log.info("  %s", line)
    return details


@ON_VECTORS
@method(weights="signed")
def medoids(
    network: Network,
    *,
    k: Count = None,
    embedding: Embedded = None,
    attributes: Patterns = (),
    scale: Scale = (),
    impute: Impute = None,
    metric: Distance = None,
    restarts: Restarts = 10,
    seed: Seed = 0,
) -> Partition:
    """k-medoids clustering of node vectors.

    A medoid is the member with the least total distance to its cluster. Starting from k-means,
    medoids move while the total distance falls. The summary names them. The default vectors are
    a diffusion map of the network.

    >>> network = netcd.from_networkx(nx.barbell_graph(4, 0))
    >>> netcd.communities.medoids(network, k=2).values.tolist()
    [0, 0, 0, 0, 1, 1, 1, 1]

    Park and Jun, A simple and fast algorithm for k-medoids clustering (2009).
    """
    cloud = NodePoints.of(network, k, attributes, embedding, scale, impute, metric)
    points, everyone = Points(cloud.values), np.ones(len(cloud.nodes), bool)
    groups = _groups(cloud.values, k, seed, restarts)
    firsts = np.unique(groups, return_index=True)[1]
    chosen, groups = points.medoids(firsts, everyone.astype(np.float64), everyone, groups=groups)
    total = sum(np.sqrt(squares.min(axis=1)).sum() for _, squares in points.squares(chosen))
    order = np.lexsort((np.unique(groups, return_index=True)[1], -np.bincount(groups)))
    names = network.ids.gather(cloud.nodes[chosen[order]]).to_list()
    more = " ..." if len(names) > MOST_SUGGESTED else "."
    log.info("The medoids, largest group first: %s%s", ", ".join(names[:MOST_SUGGESTED]), more)
    return cloud.partition(groups, k, medoids=names, total_distance=float(total))


def _groups(values: Values, k: int | None, seed: int, restarts: int) -> Array:
    """Numbered from 0, with no number left out."""

    def grouped(rows: Array, count: int) -> Array:
        return tightest(values[rows], count, seed=seed, restarts=3)

    k = k or widest_silhouette(values, seed, grouped)
    return np.unique(tightest(values, k, seed=seed, restarts=restarts), return_inverse=True)[1]
