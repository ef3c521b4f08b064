"""Statistics beside the values that they take under a null model."""

from dataclasses import dataclass

from netcd.core.network import Array
from netcd.results.table import Table


@dataclass(frozen=True, eq=False, repr=False)
class Significance(Table):
    """A row for each statistic: `observed`, the null's `mean` and `sd`, `z` and `p`."""

    samples: Array
    """A row for each null sample and a column for each statistic. NaN where it is undefined."""
