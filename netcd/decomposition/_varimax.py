"""Varimax rotation. Kaiser, The varimax criterion for analytic rotation (1958)."""

from dataclasses import replace

import numpy as np

from netcd.core.network import Array
from netcd.decomposition._components import in_basis
from netcd.decomposition._model_files import BasisChange
from netcd.linalg.eigen import peak_signs
from netcd.linalg.operators import rounded
from netcd.results import Convergence, Factors

_TOLERANCE, _MOST_SWEEPS = 1e-7, 1000


def rotated(result: Factors, method: str) -> Factors:
    """U S V' = (U R)(V S R)', with the R that makes the squares of V S R vary most."""
    [columns], values = result.loadings.values(), result.weights
    if (real := np.count_nonzero(values)) < 2:
        return result
    loadings, turn = columns.values * values, np.eye(len(values))
    turn[:real, :real], ended = _rotation(loadings[:, :real] / values[0])
    weights = np.linalg.norm(loadings @ turn, axis=0)
    order = np.argsort(-rounded(weights.copy()), kind="stable")
    turn, weights = (turn * peak_signs(loadings @ turn))[:, order], weights[order]
    change = BasisChange(
        turn * weights / np.where(values, values, 1)[:, None],
        values[:, None] * turn / np.where(weights, weights, 1),
        weights,
    )
    turned = in_basis(result, method, change)
    details = {**turned.details, "rotation": "varimax"}
    if shares := result.details.get("explained"):
        details["explained"] = (np.array(shares) @ turn**2).tolist()
    return replace(turned, details=details, convergence=result.convergence or ended)


def _rotation(loadings: Array) -> tuple[Array, Convergence]:
    """Each pair of columns in turn gets its best angle, which leaves no saddle point standing."""
    count, rank = loadings.shape
    rows = np.hstack([loadings.T, np.eye(rank)])  # the rotation turns along with the loadings
    sweeps, gain = 0, np.inf
    while sweeps < _MOST_SWEEPS and gain > _TOLERANCE**2:
        size, gain = np.square(np.square(rows[:, :count])).sum(), 0.0
        for first, second in zip(*np.triu_indices(rank, 1), strict=True):
            pair = rows[first] + 1j * rows[second]
            squares = np.square(pair[:count])
            spread = squares @ squares - squares.sum() ** 2 / count
            if (rise := (abs(spread) - spread.real) / size) > _TOLERANCE**2:
                pair *= np.exp(-0.25j * np.angle(spread))
                rows[first], rows[second], gain = pair.real, pair.imag, max(gain, rise)
        sweeps += 1
    return rows[:, count:].T, Convergence(bool(gain <= _TOLERANCE**2), sweeps, float(gain))
