"""The bumps of a fitted SDD: which rows are in them, new ones too, and how typical each is."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

import numpy as np
import polars as pl

from netcd.core.network import Array
from netcd.decomposition._data import Data
from netcd.decomposition._ternary_tree import forks_of, paths
from netcd.results import Factors
from netcd.results.bumps import BumpFactors
from netcd.results.ranking import first_highest

_TIE = 1e-9
"""A row that lies half way up a bump stays out of it, whichever way it was rounded."""
_LEAST_COSINE = 1e-6
"""What a member counts for if later bumps have left it nothing in common with its own."""


def members(along: Array, height: float, width: float) -> Array:
    """The best x for a fixed y and d: the rows whose mean on y is nearer to d or -d than to 0."""
    signs: Array = np.sign(along) * (np.abs(along) > height * width / 2 * (1 + _TIE))
    return signs


def profiles_of(data: Data, x: Array) -> Array | None:
    """For the P and then the N side of each bump, the direction from the mean row to its own mean.

    Only among amounts is a row in no bump for being short. Otherwise it is an ordinary one.
    """
    if data.recipe is None or not data.recipe.amounts or not x.size:
        return None
    sides = np.hstack([x > 0, x < 0])
    sums = data.operator().T @ (sides - sides.mean(axis=0))
    lengths = np.linalg.norm(sums, axis=0)
    profiles: Array = sums / np.where(lengths > _TIE * lengths.max(), lengths, np.inf)
    return profiles


def branches(data: Data, x: Array, profiles: Array | None) -> Array:
    """X, where a row in no bump has the side of the one whose profile is nearest in angle."""
    if profiles is None:
        return x
    norms, rank = data.row_norms(), x.shape[1]
    outside = np.flatnonzero(~x.any(axis=1) & (norms > 0))
    cosines = (data.operator() @ profiles)[outside] / norms[outside, None]
    nearest, alike, signs = first_highest(cosines), cosines.max(axis=1) > _TIE, x.copy()
    signs[outside, nearest % rank] = np.where(nearest < rank, 1, -1) * alike
    return signs


@dataclass(frozen=True, eq=False)
class BumpRule:
    """What places and labels new rows, beside D and Y."""

    order: Sequence[int]
    """The bumps as they were found. Each was fitted to what the earlier ones left."""
    share: float
    forks: Sequence[str]
    depth: int | None
    """If it is given, the tree forks everywhere above it."""
    profiles: Array | None = None

    @classmethod
    def checked(cls, fields: dict[str, Any], rank: int, profiles: Array | None) -> Self:
        """From a model's file."""
        depth = None if fields["depth"] is None else int(fields["depth"])
        order, share = list(map(int, fields["order"])), float(fields["share"])
        if sorted(order) != list(range(rank)) or not 0 < share <= 1 or (depth or 1) < 1:
            raise ValueError
        return cls(order, share, list(map(str, fields["forks"])), depth, profiles)

    def coordinates(self, data: Data, weights: Array, y: Array) -> Array:
        along, overlaps = data.operator() @ y, y.T @ y
        found = np.zeros(along.shape)
        for k in self.order:
            left = along[:, k] - found @ overlaps[k]
            found[:, k] = weights[k] * members(left, weights[k] / self.share, overlaps[k, k])
        return found

    def labelled(self, result: Factors, data: Data) -> Factors:
        """These factors of the data, with their trees and their typical members."""
        [columns] = result.loadings.values()
        x = np.sign(result.coordinates)
        forks = forks_of(x, self.depth) if self.depth else self.forks
        labels = paths(branches(data, x, self.profiles), forks)
        result = with_row_tree(result, x, result.weights, labels)
        result = with_column_tree(result, columns.values, result.weights, self.depth)
        return replace(result, typicality=partial(_typicality, data))


def with_row_tree(result: Factors, x: Array, heights: Array, labels: list[str]) -> BumpFactors:
    """With each row's label and bumpiness."""
    scores = {**result.scores, "bumpiness": np.abs(x) @ heights}
    return BumpFactors.of(result, labels=pl.Series(labels, dtype=pl.String), scores=scores)


def with_column_tree(
    result: BumpFactors, y: Array, heights: Array, depth: int | None
) -> BumpFactors:
    labels = pl.Series("cluster", paths(y, forks_of(y, depth)), pl.String)
    return replace(result, column_labels=labels, column_bumpiness=np.abs(y) @ heights)


def column_squares(data: Data) -> Array:
    values = data.values
    squares: Array = (values * values).sum(axis=0)
    if data.shift is not None:
        squares += data.shift * (data.shape[0] * data.shift - 2 * values.sum(axis=0))
    return squares


def _typicality(data: Data, coordinates: Array, y: Array) -> tuple[Array, Array]:
    """For the rows, and for the columns."""
    operator = data.operator()
    return (
        _cosines(operator @ y, data.row_norms() ** 2, coordinates, y),
        _cosines(operator.T @ coordinates, column_squares(data), y, coordinates),
    )


def _cosines(along: Array, squares: Array, own: Array, patterns: Array) -> Array:
    """Between each bump's pattern and each of its rows less the other bumps; 0 for other rows.

    A is about `own @ patterns.T`. `along` is `A @ patterns`, and `squares` those of A's rows.
    """
    overlaps = patterns.T @ patterns
    widths, missed = overlaps.diagonal(), along - own @ overlaps
    errors = squares - np.einsum("ik,ik->i", own, along + missed)
    dots = missed + own * widths
    lengths = np.sqrt(np.maximum(errors[:, None] + own * (dots + missed), 0) * widths)
    cosines = np.divide(dots, lengths, out=np.zeros(dots.shape), where=lengths > 0)
    signed: Array = np.sign(own) * np.clip(np.sign(own) * cosines, _LEAST_COSINE, 1)
    return signed
