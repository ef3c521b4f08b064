"""Named clusters of a few nodes each."""

from dataclasses import dataclass

import polars as pl

from netcd.core.network import Array
from netcd.results.nodes import NodeResult


@dataclass(frozen=True, eq=False, repr=False)
class Topics(NodeResult):
    """A write stores the terms of each listed node's cluster, and clears them on the others."""

    members: pl.DataFrame
    """A row for each listed node: its `position`, `cluster`, `terms`, `rank` and `score`."""

    @property
    def values(self) -> Array:
        """The score of each listed node."""
        return self.members["score"].to_numpy()

    def to_dict(self) -> dict[str, int]:
        """The cluster of each listed node."""
        return dict(self.to_frame().select("node", "cluster").iter_rows())

    def to_frame(self) -> pl.DataFrame:
        nodes = self._beside_nodes()[self.members["position"]]
        frame = self.members.drop("position").hstack(nodes)
        leading = ["cluster", "terms", "node"]
        return frame.select(*leading, pl.exclude(leading))

    def properties(self, name: str) -> list[pl.Series]:
        everyone = pl.int_range(self.network.node_count, eager=True)
        positions, names = self.members["position"], self.members["terms"].list.join(", ")
        return [everyone.replace_strict(positions, names, default=None).cast(str).alias(name)]
