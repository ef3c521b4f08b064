"""What the kernels of betweenness add up."""

from typing import NamedTuple

import numpy as np

from netcd.kernels.job import Array, Job


class Ledger(NamedTuple):
    """By default, one sum of dependencies (see `Job`) for each node."""

    by_arc: bool = False
    """Whether to count for each arc the paths that cross it, at their ends too."""
    squares: bool = False
    """Whether each sum is followed by the sum of the squares of its terms, one for each source."""

    def zeros(self, job: Job) -> Array:
        return np.zeros(len(job.indices if self.by_arc else job.mass) * (1 + self.squares))


BY_NODE = Ledger()
