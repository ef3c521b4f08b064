"""Small subgraphs, in the order found."""

from dataclasses import dataclass, field

import numpy as np
import polars as pl

from netcd.core.network import Array
from netcd.results.base import numbers_in
from netcd.results.nodes import NodeResult

SPECTRUM = {"eigenvalue": pl.Float64, "spread": pl.Float64}


@dataclass(frozen=True, eq=False, repr=False)
class Structures(NodeResult):
    """Subgraphs that share no node. A write stores each one's rank on its nodes alone."""

    positions: tuple[Array, ...]
    """Where each one's nodes are in `network.nodes`."""
    figures: pl.DataFrame
    """A row about each, with the `residual` and `spread` of its eigenvector too."""
    spectrum: pl.DataFrame = field(default_factory=lambda: pl.DataFrame(schema=SPECTRUM))
    """The `eigenvalue` and `spread` of the eigenvectors that the search of the middle computed."""
    whole_spectrum: bool = False
    """Whether those are the network's own, one for each distinct eigenvalue, or local ones."""

    @property
    def nodes(self) -> list[list[str]]:
        """Each one's nodes: keys, or `Label:key` where there are several key spaces."""
        return self._listed(self.network.ids).to_list()

    @property
    def values(self) -> Array:
        """The numbers in `figures`."""
        return numbers_in(self.figures)

    def to_dict(self) -> dict[str, int]:
        """The rank of its structure, from 1, for each node that is in one."""
        return {node: rank for rank, nodes in enumerate(self.nodes, start=1) for node in nodes}

    def to_frame(self) -> pl.DataFrame:
        ids, names = self.network.ids, self.network.names
        lists = [self._listed(ids).alias("nodes")]
        if names is not None:
            lists.append(self._listed(names.fill_null(ids)).alias("names"))
        ranks = pl.Series("rank", np.arange(1, len(self.positions) + 1))
        return pl.DataFrame([ranks, *self.figures.drop("residual", "spread"), *lists])

    def properties(self, name: str) -> list[pl.Series]:
        ranks = np.zeros(self.network.node_count, np.int64)
        for rank, members in enumerate(self.positions, start=1):
            ranks[members] = rank
        return [pl.Series(name, ranks).replace(0, None)]

    def _listed(self, column: pl.Series) -> pl.Series:
        lists = [column.gather(members).to_list() for members in self.positions]
        return pl.Series(lists, dtype=pl.List(pl.String))
