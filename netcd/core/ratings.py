"""A weighted network read as ratings: who rates whom, and how well."""

from dataclasses import dataclass, replace

import numpy as np

from netcd.core.network import Array, Network
from netcd.core.sparse_entries import rows_of
from netcd.core.tables import LABEL
from netcd.errors import UndefinedError
from netcd.mentions import arg


@dataclass(frozen=True)
class Ratings:
    """One for each ordered pair that an edge joins, ordered by rater. No node rates itself."""

    raters: Array
    rated: Array
    values: Array
    node_count: int
    mutual: bool
    """Whether each edge gives two ratings, one from each end."""

    @classmethod
    def of(cls, network: Network, purpose: str) -> "Ratings":
        if not network.weighted:
            raise UndefinedError(
                f"{purpose} needs ratings, and the network has no weights.",
                f"Name the property that holds them with {arg('weight', 'COLUMN')}.",
            )
        if not network.directed and _has_two_modes(network):  # films do not rate their viewers
            network = replace(network, directed=True)
        distances = network.projection.weight_means == "distance"
        matrix = network.adjacency if distances else network.merged  # in which 0 is a rating
        raters = rows_of(matrix).astype(np.int64)
        rated = matrix.indices.astype(np.int64)
        every = cls(raters, rated, matrix.data, network.node_count, not network.directed)
        return every.where(raters != rated)

    def where(self, kept: Array) -> "Ratings":
        return replace(
            self, raters=self.raters[kept], rated=self.rated[kept], values=self.values[kept]
        )

    @property
    def scale(self) -> float:
        """The largest magnitude, or 1 if there is none."""
        return float(np.abs(self.values).max(initial=0)) or 1.0

    @property
    def given(self) -> Array:
        return np.bincount(self.raters, minlength=self.node_count)

    @property
    def received(self) -> Array:
        return np.bincount(self.rated, minlength=self.node_count)


def _has_two_modes(network: Network) -> bool:
    labels = network.nodes[LABEL]
    starts, ends = (set(labels.gather(end).unique()) for end in (network.sources, network.targets))
    return starts.isdisjoint(ends)
