"""SplitMix64, in which the state is a counter: any stream can be entered at any place."""

from typing import Any

import numpy as np
from numba import int64, uint64

from netcd.kernels.inlining import inner

STEP = np.uint64(0x9E3779B97F4A7C15)
"""Add this to a state to get the next."""


@inner
def mixed(state: Any) -> Any:
    """64 random bits."""
    state = (state ^ (state >> uint64(30))) * uint64(0xBF58476D1CE4E5B9)
    state = (state ^ (state >> uint64(27))) * uint64(0x94D049BB133111EB)
    return state ^ (state >> uint64(31))


@inner
def uniform(state: Any) -> Any:
    """In [0, 1)."""
    return int64(mixed(state) >> uint64(11)) * 2.0**-53
