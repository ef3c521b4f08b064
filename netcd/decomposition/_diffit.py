"""Choosing a tensor model's size by DIFFIT: where the gains in fit fall off most sharply.

The rule is from Timmerman and Kiers (2000). Reading the fits of all smaller Tucker models off one
core is from Kiers and der Kinderen (2003).
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from netcd.decomposition._sparse_tensor import SparseTensor
from netcd.decomposition._tensor_als import Fitting

_ROUNDING = 1e-6
_ROUGH_TOLERANCE = 1e-4


def most_salient(tensor: SparseTensor, fits: Sequence[float]) -> int:
    """Which of some ever larger models has the highest ratio of its gain to the best later gain.

    A gain counts only if it is above the mean gain on the way to a perfect fit. The smallest model
    wins only where no other counts, since in a network its overall activity dwarfs any group.
    """
    best = np.maximum.accumulate(fits)
    gains = np.diff(best, prepend=0)
    # No model beyond the last could gain more than is left.
    later = np.r_[np.maximum.accumulate(gains[::-1])[::-1][1:], 1 - best[-1]]
    mean_gain = 1 / max(sum(tensor.most_components) - 3, 1)
    counted = (gains > later) & (gains > mean_gain)
    counted[0] = False
    return int(np.where(counted, gains / np.maximum(later, _ROUNDING), 0).argmax())


def cp_fits(fitting: Fitting, most: int) -> list[float]:
    """The fit at each rank from 1, until `most` or a perfect one."""
    rough = _rough(fitting)
    fits = [rough.cp(1).fit]
    while len(fits) < most and fits[-1] < 1 - rough.tol:
        fits.append(rough.cp(len(fits) + 1).fit)
    return fits


def tucker_fits(fitting: Fitting, most: Sequence[int]) -> list[tuple[list[int], float]]:
    """For each total number of components, the sizes whose corner of one core holds the most."""
    fits = np.square(_rough(fitting).tucker(most).core).cumsum(0).cumsum(1).cumsum(2)
    best: dict[int, tuple[list[int], float]] = {}
    for p, q, r in product(*(range(1, size + 1) for size in most)):
        fit, total = float(fits[p - 1, q - 1, r - 1]), p + q + r
        if max(p, q, r) ** 2 <= p * q * r and (total not in best or fit > best[total][1]):
            best[total] = [p, q, r], fit
    tried = []
    for total in sorted(best):
        tried.append(best[total])
        # Once a mode may not grow, the gains drop for a reason that is not in the data.
        limits = zip(best[total][0], most, fitting.tensor.most_components, strict=True)
        if any(size == cap < possible for size, cap, possible in limits):
            break
    return tried


def _rough(fitting: Fitting) -> Fitting:
    """Models with too many components converge slowly, and only their fits are wanted."""
    return replace(fitting, tol=max(fitting.tol, _ROUGH_TOLERANCE))
