"""The sizes that a weight may have, and decay that stays within them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

SMALLEST_WEIGHT, LARGEST_WEIGHT = 1e-30, 1e30


def first_out_of_range(weights: Array) -> int | None:
    sizes = np.abs(weights)
    extreme = (sizes > LARGEST_WEIGHT) | ((sizes < SMALLEST_WEIGHT) & (sizes > 0))
    return int(extreme.argmax()) if extreme.any() else None


def decayed(weights: Array, factors: Array, *, distances: bool) -> Array:
    """Strengths shrink and distances grow. A weight that was out of range stays so."""
    sizes = np.abs(weights)
    if distances:
        after = np.minimum(sizes / factors, LARGEST_WEIGHT)
    else:
        after = np.maximum(sizes * factors, SMALLEST_WEIGHT)
    within = (sizes >= SMALLEST_WEIGHT) & (sizes <= LARGEST_WEIGHT)
    return np.where(within, np.copysign(after, weights), weights)


def raised_into_range(products: Array) -> Array:
    """For the products of decayed strengths along paths."""
    return np.asarray(np.sign(products) * np.maximum(np.abs(products), SMALLEST_WEIGHT))
