"""The fixed point of fairness and goodness (Kumar, Spezzano, Subrahmanian and Faloutsos 2016)."""

from typing import NamedTuple

import numpy as np

from netcd.core.network import Array
from netcd.core.ratings import Ratings


class FixedPoint(NamedTuple):
    fairness: Array
    goodness: Array
    iterations: int
    residual: float


def fixed_point(ratings: Ratings, tol: float = 1e-10, max_iterations: int = 100) -> FixedPoint:
    """Each step at least halves the error, so 35 steps reach the default tolerance."""
    n, raters, rated = ratings.node_count, ratings.raters, ratings.rated
    weights = ratings.values / ratings.scale
    given, received = np.maximum(ratings.given, 1), np.maximum(ratings.received, 1)
    fairness: Array = np.ones(n)
    goodness: Array = np.zeros(n)
    iterations, residual = 0, np.inf
    while residual > tol and iterations < max_iterations:
        before = fairness
        goodness = np.bincount(rated, fairness[raters] * weights, n) / received
        fairness = 1 - np.bincount(raters, np.abs(weights - goodness[rated]), n) / (2 * given)
        iterations, residual = iterations + 1, float(np.abs(fairness - before).max())
    return FixedPoint(fairness, goodness, iterations, residual)
