"""The nodes whose removal splits a component."""

from dataclasses import dataclass, field

import numpy as np
import polars as pl

from netcd.core.network import Array
from netcd.results.base import PER_NODE
from netcd.results.nodes import NodeScores


@dataclass(frozen=True, eq=False, repr=False)
class ArticulationPoints(NodeScores):
    """How many nodes each node cuts off. Those that cut off none score 0, and have no row."""

    pieces: Array = field(metadata=PER_NODE)
    """For each node, how many pieces its component has without it."""

    @property
    def positions(self) -> Array:
        """Where the articulation points are in `network.nodes`, the worst first."""
        listed = np.flatnonzero((self.pieces > 1) & np.isfinite(self.values))
        keys = self.values[listed] * (1 if self.unit == "rank" else -1)
        return listed[np.argsort(keys, kind="stable")]

    def to_frame(self) -> pl.DataFrame:
        columns = self._column(self.unit, self.values), pl.Series("pieces", self.pieces)
        return self._beside_nodes(*columns)[self.positions]
