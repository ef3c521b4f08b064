"""Fold-in: projecting new rows on fitted components."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
from scipy.sparse import csr_array, sparray

from netcd.core.network import Array
from netcd.decomposition._bumps import BumpRule
from netcd.decomposition._data import Data
from netcd.decomposition._nmf_updates import Cells
from netcd.decomposition._svd_missing import Ridge
from netcd.features.rows import as_array

_MOST_ROUNDS, _TOLERANCE = 2000, 1e-6


@dataclass(frozen=True)
class Mixture:
    """Maximum-likelihood allocation of each row's counts to the components.

    With a `prior` that is the variational step of LDA. With 0 it minimises the KL divergence.
    """

    prior: float

    def coordinates(self, counts: Cells, right: Array) -> Array:
        from scipy.special import digamma, softmax

        sums, lengths = right.sum(axis=0), counts.values.sum(axis=1)[:, None]
        sums = np.where(sums > 0, sums, 1)
        topics, amounts = right / sums, np.ones((len(lengths), len(sums)))
        moving = np.ones((len(lengths), 1), bool)  # a row's result must not depend on the others
        for _ in range(_MOST_ROUNDS):
            left = softmax(digamma(amounts), axis=1) if self.prior else amounts
            better = self.prior + left * (counts.ratios(left, topics) @ topics)
            change = np.abs(better - amounts).max(axis=1, keepdims=True)
            amounts = np.where(moving, better, amounts)
            moving &= change > _TOLERANCE * lengths
            if not moving.any():
                break
        if self.prior:
            amounts *= lengths / amounts.sum(axis=1, keepdims=True)
        return np.asarray(amounts / sums)


Rule = Literal["nnls"]
Fold: TypeAlias = Array | sparray | Ridge | Mixture | BumpRule | Rule
"""A matrix that rows are multiplied by, or a way of solving for each."""


def folded(data: Data, weights: Array, right: Array, fold: Fold) -> Array:
    """The rows' coordinates, with the data about `coordinates @ right.T`."""
    if isinstance(fold, Ridge):
        return fold.coordinates(csr_array(data.values), weights, right)
    if isinstance(fold, Mixture):
        data.require_non_negative("Placing nodes among topics")
        return fold.coordinates(Cells(data.values if data.shift is None else data.dense()), right)
    if isinstance(fold, BumpRule):
        return fold.coordinates(data, weights, right)
    if isinstance(fold, str):
        return _observed_nnls(csr_array(data.values), right) if data.missing else _nnls(data, right)
    return np.asarray(data.operator() @ as_array(fold))


def _nnls(data: Data, right: Array) -> Array:
    """With right = Q R, |a - right x| is least where |Q'a - R x| is, which is a small problem."""
    from scipy.optimize import nnls

    basis, triangle = np.linalg.qr(right)
    return np.array([nnls(triangle, row)[0] for row in data.operator() @ basis])


def _observed_nnls(values: csr_array, right: Array) -> Array:
    from scipy.optimize import nnls

    coordinates = np.zeros((values.shape[0], right.shape[1]))
    for row in np.flatnonzero(np.diff(values.indptr)):
        cells = slice(values.indptr[row], values.indptr[row + 1])
        coordinates[row] = nnls(right[values.indices[cells]], values.data[cells])[0]
    return coordinates
