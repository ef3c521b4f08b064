"""Communities that may overlap, and need not hold every node."""

from dataclasses import dataclass, field

import polars as pl

from netcd.core.network import Array
from netcd.results.base import PER_POSITION
from netcd.results.nodes import NodeResult


@dataclass(frozen=True, eq=False, repr=False)
class Cover(NodeResult):
    """A row for each membership. Stored as the lists NAME and NAME_strengths, strongest first."""

    _suffixes = ("", "_strengths")

    positions: Array
    """Where each membership's node is in `network.nodes`."""
    values: Array = field(metadata=PER_POSITION)
    """The community of each membership."""
    strengths: Array = field(metadata=PER_POSITION)

    def to_dict(self) -> dict[str, dict[int, float]]:
        """For each node that is in a community, its strength in each."""
        lists = zip(self.network.ids, *(c.to_list() for c in self.properties("")), strict=True)
        return {node: dict(zip(its, held, strict=True)) for node, its, held in lists if its}

    def to_frame(self) -> pl.DataFrame:
        rows = self._rows().sort("community", "strength", "at", descending=[False, True, False])
        about = self._beside_nodes()[rows["at"]]
        return about.select("node", rows["community"], rows["strength"], pl.exclude("node"))

    def properties(self, name: str) -> list[pl.Series]:
        rows = self._rows().sort("strength", "community", descending=[True, False])
        nodes = pl.DataFrame({"at": pl.int_range(self.network.node_count, eager=True)})
        lists = nodes.join(rows.group_by("at").all(), "at", "left", maintain_order="left")
        return [lists["community"].alias(name), lists["strength"].alias(name + self._suffixes[1])]

    def _rows(self) -> pl.DataFrame:
        columns = {"at": self.positions, "community": self.values, "strength": self.strengths}
        return pl.DataFrame(columns).cast({"at": pl.Int64, "community": pl.Int64})
