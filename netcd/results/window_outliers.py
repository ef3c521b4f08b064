"""How far each window lies from the windows around it: a Hampel filter that lets steps pass."""

from collections import deque
from typing import Literal

import numpy as np

from netcd.core.network import Array

Scale = Literal["count", "share", "number"]

FEWEST_WINDOWS = 4
_EACH_SIDE = 3
_REMEMBERED = 4
"""Enough that the windows after a strange one do not look new in turn."""
_STEP_TO_SD = 1.4826 / 2**0.5
"""From the median step between windows to the standard deviation of normal noise."""
_LEAST_NOISE = 0.05
"""Of a figure's size. A series that hardly moves must not make a small step look unusual."""


class Novelty:
    """Takes sets in turn, and tells the share of each that the last few lacked, from the third."""

    def __init__(self) -> None:
        self._recent = deque[Array](maxlen=_REMEMBERED)

    def of(self, members: Array) -> float:
        share = np.nan
        if len(members) and len(self._recent) > 1:
            share = 1 - np.isin(members, np.concatenate(self._recent)).mean()
        self._recent.append(members)
        return float(share)


def deviations(values: Array, scale: Scale, sizes: Array) -> tuple[Array, Array]:
    """What the neighbours lead one to expect, and the distance in robust standard deviations.

    The distance counts from the nearer of the medians before and after, and is 0 between them, so
    neither a trend nor a lasting step stands out. Small `sizes` make a window's value noisier.
    """
    expected, distances = np.full((2, len(values)), np.nan)
    known = np.flatnonzero(np.isfinite(values))
    if len(known) < FEWEST_WINDOWS:
        return expected, distances
    series = np.log1p(values[known]) if scale == "count" else values[known].astype(np.float64)
    sides, middle = _neighbour_medians(series)
    outside = series - np.clip(series, sides.min(axis=0), sides.max(axis=0))
    if scale == "count":  # Poisson noise, on the scale of logarithms
        least = np.maximum(np.exp(-np.maximum(middle, series) / 2), _LEAST_NOISE)
    elif scale == "share":  # binomial noise, at most
        least = np.maximum(0.5 / np.sqrt(sizes[known]), _LEAST_NOISE / 2)
    else:
        size = np.maximum(np.abs(middle), np.median(np.abs(series)))
        least = np.maximum(_LEAST_NOISE, 1 / np.sqrt(sizes[known])) * size
        least = np.where(least > 0, least, series.std())
    noise = np.maximum(_STEP_TO_SD * np.median(np.abs(np.diff(series))), least)
    expected[known] = np.expm1(middle) if scale == "count" else middle
    distances[known] = np.abs(outside) / np.where(noise > 0, noise, 1)
    return expected, distances


def _neighbour_medians(series: Array) -> tuple[Array, Array]:
    """Those of each side, and of both. At an end, the line through the next two is a side."""
    sides, middle = np.empty((2, len(series))), np.empty(len(series))
    for at in range(len(series)):
        before, after = series[max(at - _EACH_SIDE, 0) : at], series[at + 1 : at + 1 + _EACH_SIDE]
        sides[0, at] = np.median(before) if len(before) else 2 * after[0] - after[1]
        sides[1, at] = np.median(after) if len(after) else 2 * before[-1] - before[-2]
        middle[at] = np.median(np.r_[before, after])
    return sides, middle
