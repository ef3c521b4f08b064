"""Nearest-neighbour rules: a vote of the k nearest nodes, or the nearest of some prototypes."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal, Self

import numpy as np
from scipy.sparse import csr_array, vstack

from netcd.classify._estimator import TrainingSet, model
from netcd.classify._inputs import Features
from netcd.classify._target import Target
from netcd.core.network import Array
from netcd.core.parameters import Help
from netcd.embeddings._default_distance import suits_cosine
from netcd.errors import UsageError
from netcd.executor import expect
from netcd.features.condensing import condensed
from netcd.features.distances import Points
from netcd.features.minkowski import Minkowski, Power, power_of
from netcd.features.nearest_neighbors import NearestNeighbors
from netcd.features.rows import Values, dense_row, unit_rows
from netcd.mentions import arg

log = logging.getLogger(__name__)

Neighbors = Annotated[int | None, Help("Number of nearest neighbours. By default 5.", at_least=1)]
Vote = Annotated[Literal["equal", "distance"], Help("Neighbours count alike, or by 1 / distance.")]
Metric = Annotated[
    Literal["euclidean", "cosine", "manhattan", "minkowski"] | None,
    Help("The distance between nodes. By default cosine for sparse features, else euclidean."),
]
Prototypes = Annotated[
    Literal["all", "condensed", "centroids"],
    Help("Compare with all known nodes, Hart's condensed set, or each class's mean."),
]

_USUAL_K = 5
_SECONDS_A_PAIR, _SECONDS_A_TERM, _SECONDS_A_POWER = 5e-9, 1e-9, 2e-8


def _planned(
    features: Features, target: Target, folds: int, options: dict[str, Any]
) -> tuple[Features, bool]:
    if options["metric"] is None:
        options["metric"] = "cosine" if suits_cosine(features.values) else "euclidean"
        if options["metric"] == "cosine":
            log.info(f"Using {arg('metric', 'cosine')}, since the features are sparse.")
    power, prototypes = power_of(options["metric"], options["power"]), options["prototypes"]
    if prototypes != "all" and target.classes is None:
        raise UsageError(
            "Prototypes stand for classes, and these values are numbers.",
            f"Leave out {arg('prototypes')}, or add {arg('task', 'classes')}.",
        )
    if prototypes != "all" and (options["k"] not in (None, 1) or options["vote"] != "equal"):
        raise UsageError(
            "The nearest prototype decides alone, so there is no vote.",
            f"Leave out {arg('k')} and {arg('vote')}, or {arg('prototypes')}.",
        )
    nodes, known = len(target.values), int((~np.isnan(target.values)).sum())
    terms = features.values.size / nodes  # of a sparse matrix, those that are stored
    each = _SECONDS_A_PAIR + terms * {1.0: _SECONDS_A_TERM, 2.0: 0}.get(power, _SECONDS_A_POWER)
    if prototypes == "condensed":  # up to half of the nodes are kept, in each fold and each class
        models = folds * (1 if target.held is None else target.held.shape[1])
        seconds = models * known**2 / 2 * (each + _SECONDS_A_PAIR + terms * _SECONDS_A_TERM)
    else:
        seconds = known * nodes * each * (prototypes == "all" and features.values.shape[1] > 10)
    hint = f"Select fewer nodes, or use {arg('prototypes', 'centroids')}."
    expect(f"Comparing {nodes:,} nodes with {known:,}", seconds, hint)
    return replace(features, by_mean=options["metric"] == "cosine"), prototypes != "all"


@model(plan=_planned)
def knn(
    lesson: TrainingSet,
    *,
    k: Neighbors = None,
    vote: Vote = "equal",
    metric: Metric = None,
    power: Power = None,
    prototypes: Prototypes = "all",
) -> Any:
    """k-nearest neighbours or nearest centroid, for classes or numbers.

    The prediction is the vote, or the mean, of the k labelled nodes with the nearest features. With
    ``prototypes``, it is the class of the nearest centroid or member of Hart's condensed set.

    >>> network = netcd.from_networkx(nx.karate_club_graph())
    >>> result = netcd.classify.knn(network, predict="club", embeddings=["pca"])
    >>> result.summary["accuracy"] > result.summary["baseline"]["accuracy"]
    True

    Cover and Hart, Nearest neighbor pattern classification (1967).
    """
    distance = _Distance(metric == "cosine", power_of(str(metric), power))
    if prototypes == "all":
        return _Vote(distance, min(k or _USUAL_K, lesson.rows.shape[0]), vote == "distance")
    return _NearestPrototype(distance, prototypes == "centroids", lesson.seed)


@dataclass(frozen=True)
class _Distance:
    cosine: bool
    power: float

    def nearest(self, rows: Values, queries: Values, k: int) -> tuple[Array, Array]:
        """For each query, the distances of its k nearest rows, and which they are."""
        if self.power == 2:
            from sklearn import neighbors

            metric = "cosine" if self.cosine else "euclidean"
            search = neighbors.NearestNeighbors(n_neighbors=k, metric=metric).fit(rows)
            apart, found = search.kneighbors(queries)
            return apart, found
        dense = isinstance(rows, np.ndarray)
        both = np.vstack([rows, queries]) if dense else vstack([rows, queries], "csr")
        pool, asked = np.split(np.arange(both.shape[0]), [rows.shape[0]])
        nothing = csr_array((both.shape[0],) * 2, dtype=bool)
        space = NearestNeighbors(both, "euclidean", power=self.power)
        pairs = space.nearest_among(asked, pool, k, nothing)
        return pairs.distances.reshape(-1, k), pairs.targets.reshape(-1, k)

    def among(self, rows: Values) -> Callable[[int], Array]:
        """From a row to numbers that order all rows by their distance from it."""
        if self.cosine:
            units = unit_rows(rows)
            return lambda row: (1 - units @ dense_row(units, row)).round(12)
        if self.power == 2:
            return Points(rows).distances
        space = Minkowski(rows, self.power, abs(rows).max())
        return lambda row: space.sums(rows[[row]])[0][0].clip(min=0)


@dataclass
class _Vote:
    distance: _Distance
    k: int
    weighted: bool
    learns_lists = True

    def fit(self, rows: Values, values: Array) -> Self:
        self._rows, self._values, self.classes_ = rows, values, np.unique(values)
        return self

    def predict(self, queries: Values) -> Array:
        return self._mean(queries, self._values)

    def predict_proba(self, queries: Values) -> Array:
        values = self._values
        return self._mean(queries, values if values.ndim > 1 else values[:, None] == self.classes_)

    def _mean(self, queries: Values, values: Array) -> Array:
        apart, found = self.distance.nearest(self._rows, queries, self.k)
        weights = np.ones(apart.shape)
        if self.weighted:  # neighbours at distance 0 share the whole vote
            np.divide(apart.min(axis=1, keepdims=True), apart, out=weights, where=apart > 0)
        starts = np.arange(len(found) + 1) * self.k
        votes = csr_array((weights.ravel(), found.ravel(), starts), (len(found), len(values)))
        return np.asarray(((votes @ values).T / weights.sum(axis=1)).T)


@dataclass
class _NearestPrototype:
    distance: _Distance
    centroids: bool
    seed: int

    def fit(self, rows: Values, values: Array) -> Self:
        self.classes_, codes, sizes = np.unique(values, return_inverse=True, return_counts=True)
        if self.centroids:
            shares = csr_array((1 / sizes[codes], (codes, np.arange(len(codes)))))
            self._rows, self._codes = shares @ rows, np.arange(len(sizes))
        else:
            order = np.random.default_rng(self.seed).permutation(len(codes))
            kept = [row for row, _ in condensed(self.distance.among(rows), codes, order)]
            self._rows, self._codes = rows[kept], codes[kept]
        return self

    def decision_function(self, queries: Values) -> Array:
        """How near each class's nearest prototype is, in units of the mean of those distances."""
        parts = (self._rows[self._codes == code] for code in range(len(self.classes_)))
        apart = np.hstack([self.distance.nearest(part, queries, 1)[0] for part in parts])
        means = apart.mean(axis=1, keepdims=True)
        near = -apart / np.where(means > 0, means, 1)
        return np.asarray(near[:, 1] - near[:, 0] if len(self.classes_) == 2 else near)
