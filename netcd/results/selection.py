"""A ranked selection of nodes."""

from dataclasses import dataclass, field

import numpy as np
import polars as pl

from netcd.core.network import Array
from netcd.results.base import PER_POSITION, finite
from netcd.results.nodes import NodeResult


@dataclass(frozen=True, eq=False, repr=False)
class Selection(NodeResult):
    """Chosen nodes. A write stores each one's rank, from 1, and clears it on the others."""

    positions: Array
    """Where the chosen are in `network.nodes`, the first choice first."""
    values: Array = field(metadata=PER_POSITION)
    """What the method made of each when it was chosen."""
    columns: tuple[pl.Series, ...] = field(default=(), kw_only=True, metadata=PER_POSITION)
    """More to show about each, such as its group."""

    @property
    def nodes(self) -> list[str]:
        """The chosen: each a key, or `Label:key` where there are several key spaces."""
        return self.network.ids.gather(self.positions).to_list()

    def to_dict(self) -> dict[str, int]:
        """Ranks by node, in order."""
        return {node: rank for rank, node in enumerate(self.nodes, start=1)}

    def to_frame(self) -> pl.DataFrame:
        frame = self._beside_nodes(*self.properties("rank"))[self.positions]
        shown = [finite("score", self.values), *self.columns]
        return frame.select("node", "rank", *shown, pl.exclude("node", "rank"))

    def properties(self, name: str) -> list[pl.Series]:
        ranks = pl.Series(name, dtype=pl.Int64).clear(self.network.node_count)
        return [ranks.scatter(self.positions, np.arange(1, len(self.positions) + 1))]
