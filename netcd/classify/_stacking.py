"""Stacking of a linear model and label propagation."""

from functools import partial

import numpy as np
from scipy.sparse import csr_array

from netcd.classify._cross_validation import Learner, TaskOptions, tried
from netcd.classify._estimator import TrainingSet, one_vs_rest
from netcd.classify._inputs import Features
from netcd.classify._label_propagation import DECIMALS, spreading
from netcd.classify._models import linear_model
from netcd.classify._target import Target
from netcd.core.network import Array, Network
from netcd.features.rows import squared_lengths
from netcd.features.scaling import extremes
from netcd.matrices._laplacian import laplacian_of
from netcd.matrices.solving import components
from netcd.results import Predictions

_INNER_FOLDS = 3
_ENOUGH_FOR_A_WEIGHT = 1000


def stacked(
    network: Network, question: TaskOptions, target: Target, features: Features
) -> Predictions:
    parts = components(network)
    reach = features.complete | np.isin(parts, parts[~np.isnan(target.values)])
    fit_predict = partial(_fit_predict, features, laplacian_of(network.undirected), parts, target)
    reason = f"lack a score or a vector, and a path to a node with {target.column.name!r}."
    return tried(network, question, target, Learner(fit_predict, reach, reason))


def _fit_predict(
    features: Features,
    laplacian: csr_array,
    parts: Array,
    target: Target,
    seen: Array,
    asked: Array,
) -> tuple[Array, Array]:
    """An estimate is a row: of one number, or of the chance of each class that was seen."""
    known = target.values[seen]
    codes = None if target.classes is None else np.unique(known)
    truth = (known - known.mean())[:, None] if codes is None else 1.0 * (known[:, None] == codes)
    if target.held is not None:
        truth = 1.0 * target.held[seen]

    def estimates(taught: Array, nodes: Array) -> Array:
        """By features and by edges, from a part of `seen`. Each fills the other's gaps."""
        spread = spreading(laplacian, parts, seen[taught], nodes)
        by_edges = np.column_stack([spread(column) for column in truth[taught].T])
        by_features = _regressed(features, target, seen[taught], truth[taught], nodes)
        both = np.array([by_features, by_edges])
        return np.where(np.isnan(both), both[::-1], both)

    fold = np.argsort(known, kind="stable").argsort() % _INNER_FOLDS
    tested = np.full((2, *truth.shape), np.nan)
    for number in range(_INNER_FOLDS if len(seen) >= 2 * _INNER_FOLDS else 0):
        tested[:, fold == number] = estimates(fold != number, seen[fold == number])
        if target.held is not None and (fold <= number).sum() >= _ENOUGH_FOR_A_WEIGHT:
            break  # each further fold would cost a model for every class

    # Features tell less about a node whose row is blank, so such nodes have their own weight.
    blank = squared_lengths(features.values) == 0
    weights = [_edge_weight(tested[:, rows], truth[rows]) for rows in (~blank[seen], blank[seen])]
    by_features, by_edges = estimates(np.ones(len(seen), bool), asked)
    mixed = by_features + np.take(weights, blank[asked])[:, None] * (by_edges - by_features)
    if codes is None:
        return mixed[:, 0] + known.mean(), np.full(len(asked), np.nan)
    mixed = mixed.round(DECIMALS).clip(0, 1)  # the first class wins a tie
    if target.held is not None:
        return mixed, np.full(len(asked), np.nan)
    best = mixed.max(axis=1)
    return np.where(np.isnan(best), np.nan, codes[mixed.argmax(axis=1)]), best


def _regressed(
    features: Features, target: Target, seen: Array, truth: Array, asked: Array
) -> Array:
    """The linear model's estimates, with NaN for the nodes that lack features."""
    from threadpoolctl import threadpool_limits

    estimates = np.full((len(asked), truth.shape[1]), np.nan)
    usable, able = features.complete[seen], features.complete[asked]
    if not (usable.any() and able.any()):
        return estimates
    (rows, queries), truth = features.split(seen[usable], asked[able]), truth[usable]
    estimates[able] = truth.mean(axis=0)
    numbers = target.classes is None
    if target.held is not None:
        estimates[able] = one_vs_rest(linear_model, TrainingSet(rows, False, 0), truth > 0, queries)
    elif np.ptp(truth, axis=0).any() and not np.array_equal(*extremes(rows)):
        with threadpool_limits(1, "openmp"):  # each thread has its own limit
            model = linear_model(TrainingSet(rows, numbers, 0))
            if numbers:
                estimates[able, 0] = model.fit(rows, truth[:, 0]).predict(queries)
            else:
                model.fit(rows, truth.argmax(axis=1))
                estimates[np.ix_(able, model.classes_)] = model.predict_proba(queries)
    return estimates


def _edge_weight(tested: Array, truth: Array) -> float:
    """The share of the second estimate, from 0 to 1, that gives the least squared error."""
    by_features, by_edges = tested
    gap = by_edges - by_features
    size = np.nansum(gap**2)
    return float(np.clip(np.nansum(gap * (truth - by_features)) / size, 0, 1)) if size else 0.5
