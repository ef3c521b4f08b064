"""Results with a value for each edge."""

from dataclasses import dataclass

import polars as pl

from netcd.network import Array
from netcd.results.base import pairs
from netcd.results.ranking import Rankable
from netcd.tables import TYPE


@dataclass(frozen=True, eq=False, repr=False)
class EdgeScores(Rankable):
    """A number for each row of `network.edges`, stored on the existing relationships."""

    values: Array

    def to_dict(self) -> dict[tuple[str, str], float]:
        """Values by the edge's ends, as they are stored. Of parallel edges, the best counts."""
        rows = self.to_frame().select("source", "target", self.unit).drop_nulls().reverse()
        return {(source, target): value for source, target, value in rows.iter_rows()}

    def to_frame(self) -> pl.DataFrame:
        network, types = self.network, self.network.edges[TYPE]
        about = [types.cast(pl.String).alias("type")] if types.n_unique() > 1 else []
        frame = pairs(network, network.sources, network.targets, self.column(self.unit), *about)
        return self._ordered(frame, self.unit)

    def column(self, name: str) -> pl.Series:
        """What to store under `name`, null where an edge gets nothing."""
        return self._column(name, self.values)
