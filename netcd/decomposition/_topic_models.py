"""Input, initialisation, iteration and topic order for NMF and LDA."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import polars as pl

from netcd.core.memory import check_memory
from netcd.core.network import Array
from netcd.decomposition._data import Data
from netcd.decomposition._data_svd import truncated
from netcd.decomposition._nmf_updates import FLOOR, Cells
from netcd.errors import UndefinedError
from netcd.executor import tracking
from netcd.linalg.operators import rounded
from netcd.mentions import arg
from netcd.results import Convergence
from netcd.results.ranking import first_highest

Pair = tuple[Array, Array]

_ROUNDS_A_CHECK = 5
_NOISE = 0.1


def cells_of(data: Data, purpose: str) -> tuple[Cells, float]:
    """The data in units of its largest value, and that value."""
    data.require_non_negative(purpose)
    values = data.values if data.shift is None else data.dense()
    if not (unit := float(values.max())):
        raise UndefinedError(f"{purpose} finds no parts in data that is all zeros.")
    return Cells(values / unit, data.missing), unit


def start(data: Data, rank: int, unit: float, seed: int) -> Pair:
    """The positive or negative half of each singular pair, whichever is larger, and some noise.

    Boutsidis and Gallopoulos, SVD based initialization (2008).
    """
    rank = min(rank, *data.shape)
    check_memory("The factors", sum(data.shape) * rank, 48, f"Lower {arg('rank')}.")
    u, s, v = truncated(replace(data, missing=False), rank)
    masses = [
        np.linalg.norm((sign * u).clip(min=0), axis=0)
        * np.linalg.norm((sign * v).clip(min=0), axis=0)
        for sign in (1, -1)
    ]
    scales = np.where(masses[0] >= masses[1], 1, -1) * np.sqrt(s / unit)
    random = np.random.default_rng(seed)
    left, right = (
        np.ascontiguousarray(half + _NOISE * half.mean() * random.random(half.shape) + FLOOR)
        for half in ((u * scales).clip(min=0), (v * scales).clip(min=0))
    )
    return left, right


def alternated(
    pair: Pair,
    improve: Callable[[Array, Array], Pair],
    loss: Callable[[Array, Array], float],
    tol: float,
    max_iterations: int,
    at_once: int = _ROUNDS_A_CHECK,
) -> tuple[Pair, Convergence]:
    """Improve until a round changes the loss by less than `tol` of itself, or by next to nothing.

    The loss is given relative to the size of the data, and is read every `at_once` rounds.
    """
    last, done, change = loss(*pair), 0, np.inf
    with tracking("Fitting") as advance:
        while done < max_iterations and change >= tol:
            rounds = min(at_once, max_iterations - done)
            for _ in range(rounds):
                pair = improve(*pair)
            now = loss(*pair)
            change = abs(last - now) / rounds / max(now, 1e-3)
            last, done = now, done + rounds
            advance(rounds)
    return pair, Convergence(bool(change < tol), done, float(change))


def descending(left: Array, weights: Array, right: Array) -> tuple[Array, Array, Array]:
    order = np.argsort(-rounded(weights.copy()), kind="stable")
    return left[:, order], weights[order], right[:, order]


def main_topics(cells: Cells, coordinates: Array) -> pl.Series:
    """The number, from 1, of each row's largest component. A row of zeros has none."""
    empty = (cells.values.sum(axis=1) == 0) | ~coordinates.any(axis=1)
    return pl.Series(first_highest(coordinates) + 1).scatter(np.flatnonzero(empty), None)
