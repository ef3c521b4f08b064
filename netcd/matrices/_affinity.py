"""The feature matrix and its affinity graph."""

import logging
from typing import Annotated, Literal

import numpy as np

from netcd.core.network import Array, Network
from netcd.core.parameters import Help
from netcd.errors import UsageError
from netcd.features import attribute_matrix
from netcd.features.approximate_neighbors import noted
from netcd.features.nearest_neighbors import Metric, NearestNeighbors, Pairs
from netcd.features.options import Impute, Patterns, Scale
from netcd.mentions import arg
from netcd.method import method
from netcd.results import Links, Matrix
from netcd.results.ranking import levels

log = logging.getLogger(__name__)

_NEIGHBORS = 10
_TUNING_NEIGHBOR = 7
_WEAKEST = 1e-12
"""The least score: an outlier's would otherwise round to 0, which is no edge."""

Neighbors = Annotated[
    int | None,
    Help(f"Nearest neighbours per node.  [default: {_NEIGHBORS}]", at_least=1),
]
Radius = Annotated[float | None, Help("Instead, join all nodes within this distance.", at_least=0)]
Mutual = Annotated[bool, Help("Keep only mutual nearest neighbours.")]
Distance = Annotated[Metric, Help("The distance d: Euclidean, or 1 - cosine.")]
Kernel = Annotated[
    Literal["self-tuned", "heat", "binary"],
    Help(
        "Edge weight: exp(-d^2 / (t_i t_j)) with t the distance to a node's 7th neighbour, "
        "exp(-d^2 / width), or 1."
    ),
]
Width = Annotated[
    float | None, Help("The heat kernel's width. By default the edges' mean d^2.", above=0)
]
Exact = Annotated[bool, Help("Compare all pairs, however many there are.")]


@method(weights="ignored")
def attributes(
    network: Network, *, attributes: Patterns = (), scale: Scale = (), impute: Impute = None
) -> Matrix:
    """Feature matrix: nodes by their attributes, encoded as numbers.

    A number, boolean or date gives one column, and lists of numbers of one length a column for
    each place. Text and other lists give a column for each category. A list NAME beside a list
    NAME_values gives a column for each feature in the first, with the values in the second.

    >>> network = netcd.from_networkx(nx.karate_club_graph())
    >>> netcd.matrices.attributes(network, attributes="club").values.shape
    (34, 2)

    Hastie, Tibshirani and Friedman, The Elements of Statistical Learning (2009).
    """
    return attribute_matrix(network, attributes, scale=scale, impute=impute)


@method(weights="ignored")
def affinity(
    network: Network,
    *,
    attributes: Patterns = (),
    neighbors: Neighbors = None,
    radius: Radius = None,
    mutual: Mutual = False,
    metric: Distance = "euclidean",
    kernel: Kernel = "self-tuned",
    width: Width = None,
    scale: Scale = (),
    impute: Impute = None,
    exact: Exact = False,
) -> Links:
    """Affinity graph: the k-nearest-neighbour or radius graph of the attributes.

    The graph is undirected. Each pair is listed once, strongest first. Of equally near nodes, the
    first by key is taken. The network's own edges play no part. A large search for neighbours is
    approximate, unless ``exact`` is set.

    >>> graph = nx.empty_graph("abc")
    >>> nx.set_node_attributes(graph, {"a": 0, "b": 1, "c": 5}, "x")
    >>> near = netcd.matrices.affinity(netcd.from_networkx(graph), attributes="x", neighbors=1)
    >>> sorted(near.to_dict())
    [('a', 'b'), ('c', 'b')]

    Von Luxburg, A tutorial on spectral clustering (2007). Zelnik-Manor and Perona, Self-tuning
    spectral clustering (2004).
    """
    if radius is not None and (neighbors is not None or mutual):
        raise UsageError(
            f"A radius goes with neither {arg('neighbors')} nor {arg('mutual', True)}.",
            "Leave one out.",
        )
    if width is not None and kernel != "heat":
        raise UsageError("Only the heat kernel has a width.", f"Add {arg('kernel', 'heat')}.")
    features = attribute_matrix(
        network, attributes, scale=scale, impute=impute, centre=metric == "cosine"
    )
    space, n = (
        NearestNeighbors(features.values, metric, exact=exact or radius is not None),
        network.node_count,
    )
    if blank := n - len(space.members):
        log.warning("Nodes with only zeros have no cosine, and stay alone: %s.", f"{blank:,}")

    count = (neighbors or _NEIGHBORS) if radius is None else 0
    nearest = space.nearest(
        max(count, _TUNING_NEIGHBOR if kernel == "self-tuned" else 0), network.excluded_pairs
    )
    chosen = nearest[nearest.places < count] if radius is None else space.within(radius)
    pairs = _each_once(chosen.without(network.excluded_pairs), n, mutual)

    details: dict[str, float] = {"features": features.shape[1], "links": len(pairs.sources)}
    details |= noted(space.recalls)
    squares = pairs.distances**2
    if kernel == "binary" or not squares.any():
        scores = np.ones(len(squares))
    elif kernel == "heat":
        width = width or float(squares.mean())
        scores, details = np.exp(-squares / width), details | {"width": width}
    else:
        # Among duplicates a node's local scale is 0; use the shortest non-zero distance.
        reach = _local_scales(nearest, n)
        reach[reach == 0] = pairs.distances[squares > 0].min()
        scores = np.exp(-squares / (reach[pairs.sources] * reach[pairs.targets]))
    scores = np.maximum(scores, _WEAKEST)
    order = np.lexsort((levels(pairs.distances), -levels(scores)))
    ends = pairs.sources[order], pairs.targets[order]
    return Links(network, *ends, scores[order], symmetric=True, details=details)


def _each_once(pairs: Pairs, n: int, mutual: bool) -> Pairs:
    """A pair starts at the node that chose the other, or at the first if both did."""
    returned = np.isin(pairs.sources * n + pairs.targets, pairs.targets * n + pairs.sources)
    return pairs[np.where(returned, pairs.sources < pairs.targets, not mutual)]


def _local_scales(nearest: Pairs, n: int) -> Array:
    """Each node's distance to its 7th neighbour, or to its last if there are fewer."""
    near, reaches = nearest[nearest.places < _TUNING_NEIGHBOR], np.zeros(n)
    np.maximum.at(reaches, near.sources, near.distances)
    return reaches
