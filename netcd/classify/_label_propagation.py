"""Label propagation by harmonic functions."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.sparse import csr_array, diags_array

from netcd.classify._cross_validation import Asked, Folds, Learner, Predict, TaskOptions, tried
from netcd.classify._target import Target, target_of
from netcd.core.network import Array, Network
from netcd.core.parameters import Seed
from netcd.errors import UndefinedError
from netcd.matrices._laplacian import laplacian_of
from netcd.matrices.solving import components
from netcd.mentions import arg
from netcd.method import method
from netcd.results import Predictions

_TOLERANCE = 1e-11
DECIMALS = 7


@method(weights="strength")
def propagation(
    network: Network, *, predict: Predict, task: Asked = None, folds: Folds = 5, seed: Seed = 0
) -> Predictions:
    """Label propagation: make each unlabelled node the mean of its neighbours.

    This is the harmonic function with the known values fixed. A node's confidence in a class is the
    probability that a random walk from it reaches that class first. Weights count and direction
    does not. A node with no path to a known value gets no prediction.

    >>> network = netcd.from_networkx(nx.karate_club_graph())
    >>> result = netcd.classify.propagation(network, predict="club")
    >>> result.summary["accuracy"] > result.summary["baseline"]["accuracy"]
    True

    Zhu, Ghahramani and Lafferty, Semi-supervised learning using Gaussian fields and harmonic
    functions (2003).
    """
    question = TaskOptions(predict=predict, task=task, folds=folds, seed=seed)
    return propagated(network, question, target_of(network, predict, task))


def propagated(network: Network, question: TaskOptions, target: Target) -> Predictions:
    network.require_no_negative_weights("propagation")
    if not network.edge_count:
        raise UndefinedError(
            "The network has no edges to spread values along.",
            f"Learn from {arg('attributes')} instead, with `netcd classify auto`.",
        )
    parts = components(network)
    reach = np.isin(parts, parts[~np.isnan(target.values)])
    fit_predict = partial(_harmonic, laplacian_of(network.undirected), parts, target)
    reason = f"have no path to a node with {target.column.name!r}."
    return tried(network, question, target, Learner(fit_predict, reach, reason))


def _harmonic(
    laplacian: csr_array, parts: Array, target: Target, seen: Array, asked: Array
) -> tuple[Array, Array]:
    spread, known = spreading(laplacian, parts, seen, asked), target.values[seen]
    guesses, best = np.full((2, len(asked)), np.nan)
    if target.held is not None:
        scores = np.column_stack([spread(members) for members in target.held[seen].T])
        return scores.round(DECIMALS).clip(0, 1), best
    if target.classes is None:
        return spread(known - known.mean()) + known.mean(), best
    for code in np.unique(known):
        chances = spread(known == code).round(DECIMALS).clip(0, 1)  # the first class wins a tie
        better = chances > np.nan_to_num(best, nan=-1)
        guesses[better], best[better] = code, chances[better]
    return guesses, best


def spreading(
    laplacian: csr_array, parts: Array, seen: Array, asked: Array
) -> Callable[[Array], Array]:
    """From values y on the nodes seen to those of the asked ones, with NaN where no path leads.

    It solves L_ff x = -L_fs y, where s are the nodes seen and f the others in their components.
    """
    from scipy.sparse.linalg import cg

    is_free = np.isin(parts, parts[seen])
    is_free[seen] = False
    free, rows = np.flatnonzero(is_free), laplacian[is_free]
    inner, border = rows[:, free], -rows[:, seen]
    jacobi = diags_array(1 / inner.diagonal())

    def spread(values: Array) -> Array:
        everywhere = np.full(len(parts), np.nan)
        if len(free):
            everywhere[free], failed = cg(inner, border @ values, rtol=_TOLERANCE, M=jacobi)
            if failed:
                raise UndefinedError(
                    "The propagation did not converge.", "Use weights that differ less in size."
                )
        return everywhere[asked]

    return spread
