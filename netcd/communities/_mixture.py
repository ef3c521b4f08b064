"""Gaussian mixtures of node vectors."""

import logging
from typing import Annotated, Any, Literal, get_args

import numpy as np

from netcd.communities._points import NodePoints
from netcd.core.memory import check_memory
from netcd.core.method_facts import ON_VECTORS
from netcd.core.network import Array, Network
from netcd.core.parameters import Help, MaxIterations, Seed
from netcd.embeddings._default_distance import Distance
from netcd.embeddings._vectors import Embedded
from netcd.features.fitting import caught_warnings
from netcd.features.options import Impute, Patterns, Scale
from netcd.linalg.blas import one_thread
from netcd.mentions import arg
from netcd.method import method
from netcd.results import Convergence, SoftPartition

log = logging.getLogger(__name__)

_MOST_SUGGESTED, _PATIENCE = 12, 3
_SAMPLE = 2000
_VARIANCE_FLOOR = 1e-4
"""As a share of the features' mean variance, so that the unit does not matter."""

Shape = Literal["spherical", "diag", "tied", "full"]
Count = Annotated[
    int | None,
    Help(f"The number of Gaussians. By default BIC picks from 1 to {_MOST_SUGGESTED}.", at_least=1),
]
Covariance = Annotated[Shape | None, Help("The form of the covariances. By default BIC picks it.")]
Restarts = Annotated[int, Help("EM restarts; the highest likelihood is kept.", at_least=1)]


@ON_VECTORS
@method(weights="signed")
def mixture(
    network: Network,
    *,
    k: Count = None,
    covariance: Covariance = None,
    embedding: Embedded = None,
    attributes: Patterns = (),
    scale: Scale = (),
    impute: Impute = None,
    metric: Distance = None,
    restarts: Restarts = 3,
    max_iterations: MaxIterations = 200,
    seed: Seed = 0,
) -> SoftPartition:
    """Gaussian mixture model of node vectors, with soft memberships.

    Fitted by expectation-maximisation. A membership is the probability that a Gaussian produced
    the node's vector. The default vectors are a diffusion map of the network.

    >>> network = netcd.from_networkx(nx.barbell_graph(4, 0))
    >>> netcd.communities.mixture(network, k=2).values.tolist()
    [0, 0, 0, 0, 1, 1, 1, 1]

    Fraley and Raftery, Model-based clustering, discriminant analysis, and density estimation
    (2002).
    """
    cloud = NodePoints.of(network, k, attributes, embedding, scale, impute, metric)
    size, alone = len(cloud.nodes), network.node_count - len(cloud.nodes)
    hint = f"Lower {arg('k')}. Fill in missing vectors with {arg('impute')}."
    check_memory("The memberships", network.node_count * ((k or 1) + alone), 32, hint)
    with one_thread(), caught_warnings():
        points = cloud.reduced()
        if (distinct := len(np.unique(points, axis=0))) == 1:
            return _soft(cloud, k, np.ones((size, 1)), None)
        points = points - points.mean(axis=0)
        unit = np.sqrt(points.var(axis=0).mean())
        points /= unit
        count = min(k, distinct) if k else None
        if not (count and covariance):
            count, covariance = _lowest_bic(points, count, covariance, seed)
        model = _fitted(points, count, covariance, seed, n_init=restarts, max_iter=max_iterations)
        shares = model.predict_proba(points)
        bic = float(model.bic(points) + 2 * points.size * np.log(unit))
        change = abs(model.score(points) - model.lower_bound_)
    ended = Convergence(bool(model.converged_), int(model.n_iter_), float(change))
    return _soft(cloud, k, shares, ended, covariance=covariance, bic=bic)


def _fitted(points: Array, k: int, covariance: Shape, seed: int, **effort: int) -> Any:
    from sklearn.mixture import GaussianMixture

    random = np.random.RandomState(np.random.MT19937(seed))  # takes seeds of any size
    return GaussianMixture(
        k, covariance_type=covariance, reg_covar=_VARIANCE_FLOOR, random_state=random, **effort
    ).fit(points)


def _lowest_bic(
    points: Array, k: int | None, covariance: Shape | None, seed: int
) -> tuple[int, Shape]:
    """On a sample. A Gaussian on too few nodes for its covariance could fit them arbitrarily well,
    so such models come last.
    """
    sample = points[np.random.default_rng(seed).permutation(len(points))[: _SAMPLE + 10 * (k or 0)]]
    counts = [k] if k else range(1, min(_MOST_SUGGESTED, len(sample)) + 1)
    tried: dict[tuple[int, Shape], tuple[bool, float]] = {}
    for shape in [covariance] if covariance else get_args(Shape):
        fewest = sample.shape[1] + 1 if shape == "full" else 2
        for count in counts:
            model = _fitted(sample, count, shape, seed)
            sizes = np.bincount(model.predict(sample), minlength=count)
            lone = sizes.min() < (1 if shape == "tied" else fewest)
            tried[count, shape] = bool(lone or 2 * count > len(sample)), model.bic(sample)
            best = min((key for key in tried if key[1] == shape), key=tried.__getitem__)
            if count - best[0] >= _PATIENCE:
                break
    count, shape = min(tried, key=tried.__getitem__)
    if not k:
        log.info(
            f"BIC is lowest with k = %d%s and %s covariances. {arg('k')} sets another.",
            count,
            ", the most that are tried," * (count == _MOST_SUGGESTED),
            shape,
        )
    return count, shape


def _soft(
    cloud: NodePoints, k: int | None, shares: Array, ended: Convergence | None, **details: Any
) -> SoftPartition:
    """Without the Gaussians that are no node's likeliest. A node without a vector has its own."""
    used, groups = np.unique(shares.argmax(axis=1), return_inverse=True)
    hard, count = cloud.partition(groups, k, **details), cloud.network.node_count
    alone = np.setdiff1d(np.arange(count), cloud.nodes)
    columns = np.empty(count, np.int64)
    columns[cloud.nodes], columns[alone] = groups, len(used) + np.arange(len(alone))
    whole = np.zeros((count, len(used) + len(alone)))
    whole[cloud.nodes, : len(used)] = shares[:, used] / shares[:, used].sum(axis=1, keepdims=True)
    whole[alone, columns[alone]] = 1
    return SoftPartition(
        cloud.network, hard.values, whole, columns, details=hard.details, convergence=ended
    )
