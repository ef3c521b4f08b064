"""From a guess at a localised eigenvector to the eigenvector, computed on its surroundings.

Vectors are those of N = D^-1/2 A D^-1/2. Divided by the roots of the degrees, they are the walk
Laplacian's, with the eigenvalue 1 - value.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from netcd.core.network import Array

_SURROUNDINGS = 300
_ROUNDING = 1e-9


class Candidate(NamedTuple):
    """Nodes that may hold an eigenvector, and a guess at it, which is 0 outside `support`."""

    members: Array
    score: float
    support: Array
    guess: Array
    kind: str | None = None
    """What the nodes are, where their own edges do not say."""
    proven: bool = False
    """Whether the guess is known to be nearly an eigenvector, so that it needs no localisation."""


class Eigenvector(NamedTuple):
    eigenvalue: float
    localisation: float
    """The share of the vector's squared length that lies on the members."""
    residual: float
    """The length of N v - value v in the whole network, where an eigenvalue lies that near."""
    spread: float


def spread_of(vector: Array) -> float:
    """The squared sum of a unit vector's absolute entries: k, if it is even on k nodes."""
    return float(np.abs(vector).sum() ** 2)


def mode_of(matrix: csr_array, candidate: Candidate) -> Eigenvector:
    """The eigenvector of `matrix`, which is N, that is most like the candidate's guess."""
    members, support, guess = candidate.members, candidate.support, candidate.guess
    exact = _mode_within(matrix, support, guess, members)
    if exact.residual < _ROUNDING:
        return exact
    patch = surroundings(matrix, support, np.abs(guess), _SURROUNDINGS, _SURROUNDINGS // 8)
    return _mode_within(matrix, patch, np.pad(guess, (0, len(patch) - len(guess))), members)


def _mode_within(matrix: csr_array, patch: Array, guess: Array, members: Array) -> Eigenvector:
    rows = matrix[patch]
    values, vectors = np.linalg.eigh(rows[:, patch].toarray())
    # The basis of a repeated eigenvalue is arbitrary, but the guess's projection on it is not.
    spaces = np.cumsum(np.diff(values, prepend=values[0]) > _ROUNDING)
    parts = guess @ vectors / np.linalg.norm(guess)
    if len(patch) > len(members):  # a component's own eigenvalue of 0 says nothing of a part
        parts[values > 1 - _ROUNDING] = 0
    chosen = spaces == np.bincount(spaces, parts**2).round(9).argmax()
    vector = vectors[:, chosen] @ parts[chosen] / np.linalg.norm(parts[chosen])
    value, error = values[chosen].mean(), vector @ rows
    error[patch] -= value * vector
    figures = 1 - value, np.sum(vector[np.isin(patch, members)] ** 2), np.linalg.norm(error)
    return Eigenvector(
        *(round(float(figure), 12) + 0.0 for figure in (*figures, spread_of(vector)))
    )


def surroundings(matrix: csr_array, patch: Array, sizes: Array, count: int, step: int) -> Array:
    """`patch`, then the `count` nodes that entries of these sizes leak to most, `step` a time."""
    limit = len(patch) + count
    while len(patch) < limit:
        rows = matrix[patch].tocoo()
        outside = ~np.isin(rows.col, patch)
        if not outside.any():
            break
        border, places = np.unique(rows.col[outside], return_inverse=True)
        leaks = np.bincount(places, (rows.data * sizes[rows.row])[outside])
        most = np.argsort(-leaks, kind="stable")[: min(step, limit - len(patch))]
        patch, sizes = np.r_[patch, border[most]], np.r_[sizes, leaks[most]]
    return patch
