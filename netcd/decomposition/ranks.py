"""Rules that choose how many components to keep."""

from typing import Literal

import numpy as np

from netcd.decomposition.data import Data
from netcd.decomposition.singular import truncated

RankRule = Literal["likelihood"]


def chosen_rank(data: Data, rule: RankRule) -> int:
    values = truncated(data, 100)[1]
    scatter = [
        k * values[:k].var() + (len(values) - k) * values[k:].var() for k in range(1, len(values))
    ]
    return 1 + int(np.argmin(scatter)) if scatter else 1
