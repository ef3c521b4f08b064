"""The nodes whose removal splits a component."""

from dataclasses import dataclass

import polars as pl

from netcd.core.network import Array
from netcd.results.nodes import NodeScores


@dataclass(frozen=True, eq=False, repr=False)
class ArticulationPoints(NodeScores):
    """How many nodes each node cuts off. Those that cut off none score 0, and have no row."""

    pieces: Array
    """For each node, how many pieces its component has without it."""

    def to_frame(self) -> pl.DataFrame:
        frame = self._beside_nodes(*self.properties(self.unit), pl.Series("pieces", self.pieces))
        return self._ordered(frame.filter(pl.col("pieces") > 1), self.unit)
