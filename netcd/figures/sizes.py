"""Sizes of the nodes, in points."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from netcd.core.network import Array
from netcd.figures.style import number
from netcd.figures.values import Variable

_COVERED = 0.06
"""The share of the drawing that the nodes cover."""
_LARGEST, _LARGEST_UNIFORM, _SMALLEST = 20.0, 11.0, 0.35


@dataclass(frozen=True)
class Sizing:
    diameters: Array
    missing: Array
    title: str = ""
    entries: Sequence[tuple[str, float]] = ()
    """Round values, and their diameters."""


def uniform(diameter: float, count: int) -> Sizing:
    return Sizing(np.full(count, float(diameter)), np.zeros(count, bool))


def sizing(values: Variable, area: float) -> Sizing:
    """Areas in proportion to the values, down to a size that still prints.

    They count from 0, or from the lowest value if that is negative, and for ranks from the last.
    Where a low score is the best they are in inverse proportion, or count down from the highest
    unless all are positive.
    """
    numbers = values.numbers("A size")
    missing = np.isnan(numbers)
    low, high = np.nanmin(numbers), np.nanmax(numbers)
    zero, full = (high + 1, low) if values.ranks else (min(low, 0), high)
    inverse = values.lowest_first and not values.ranks and low > 0
    if values.lowest_first and not values.ranks:
        zero, full = high, low

    def shares(of: Array) -> Array:
        if inverse:
            return np.nan_to_num(low / of)
        return np.nan_to_num((of - zero) / (full - zero)) if full != zero else np.ones_like(of)

    even = np.sqrt(_COVERED * area / len(numbers))
    largest = min(even / np.sqrt(shares(numbers).mean()), 0.08 * np.sqrt(area), _LARGEST)
    largest = max(min(largest, _LARGEST_UNIFORM) if low == high else largest, 3 * _SMALLEST)
    smallest = np.clip(min(0.6 * even, largest / 3.5), _SMALLEST, 3.5)

    def diameters(of: Array) -> Array:
        return np.maximum(largest * np.sqrt(shares(of)), smallest)

    samples = round_values(numbers[~missing], inverse=inverse)
    drawn = diameters(samples)
    told_apart = (drawn > smallest) | (np.arange(len(drawn)) == drawn.argmin())
    entries = list(zip(map(number, samples[told_apart]), drawn[told_apart], strict=True))
    entries.sort(key=lambda entry: -entry[1])
    sizes = np.where(missing, min(2 * smallest, largest), diameters(numbers))
    return Sizing(sizes, missing, values.name, entries)


def round_values(values: Array, *, inverse: bool = False) -> Array:
    """Up to three that span the values, or their reciprocals, for a legend, the highest first."""
    if len(distinct := np.unique(values)) <= 3:
        return np.unique([float(f"{value:.3g}") if value % 1 else value for value in distinct])[
            ::-1
        ]
    low, high = distinct[[0, -1]]
    shares = np.array([1, 0.35, 0.06])
    aims = (
        low / (low / high + (1 - low / high) * shares) if inverse else low + (high - low) * shares
    )
    steps = 10 ** np.floor(np.log10(np.minimum(np.maximum(np.abs(aims), aims - low), high - low)))
    steps = steps if (distinct % 1).any() else np.maximum(steps, 1)
    rounded = np.floor(aims / steps + 1e-9) * steps
    return np.unique(np.where(rounded < low, rounded + steps, rounded))[::-1]
