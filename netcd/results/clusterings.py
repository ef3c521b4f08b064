"""Clusterings of node vectors that tell more than a partition: centres, a tree, or noise."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from netcd.core.network import Array
from netcd.results.factors import Clusters
from netcd.results.nodes import Partition


@dataclass(frozen=True, eq=False, repr=False)
class CentredPartition(Partition):
    """A community for each node, and the mean vector of each community."""

    features: pl.Series
    """The names of the vectors' parts."""
    means: Array
    """A row for each community that has vectors."""
    nearest: Array
    """For each row of `means`, the position of the member that lies nearest."""

    @property
    def centres(self) -> pl.DataFrame:
        """`community`, `size`, the `nearest` member and a column for each feature."""
        numbers = self.values[self.nearest]
        known, sizes = np.unique(self.values, return_counts=True)
        about = {
            "community": numbers,
            "size": sizes[np.searchsorted(known, numbers)],
            "nearest": self.network.ids.gather(self.nearest),
        }
        names = [f"mean of {name}" if name in about else name for name in self.features]
        return pl.DataFrame(about | dict(zip(names, self.means.T, strict=True))).sort("community")


@dataclass(frozen=True, eq=False, repr=False)
class Dendrogram(Partition):
    """A community for each node, and the tree of merges from which they were cut."""

    linkage: Array
    """The tree, as a linkage matrix for `scipy.cluster.hierarchy`."""
    leaves: Array
    """For each of its leaves, the node's position."""

    @property
    def merges(self) -> pl.DataFrame:
        """A row for each merge. Each of its two sides is a node or an earlier merge."""
        size, columns = len(self.leaves), {}
        for side, branches in zip(("left", "right"), self.linkage[:, :2].T, strict=True):
            places = pl.Series(branches).cast(pl.Int64)
            leaf = pl.select(pl.when(places < size).then(places)).to_series()
            columns[f"{side}_node"] = self.network.ids.gather(self.leaves).gather(leaf)
            columns[f"{side}_merge"] = pl.select(
                pl.when(places >= size).then(places - size)
            ).to_series()
        figures = {"distance": self.linkage[:, 2], "size": self.linkage[:, 3].astype(np.int64)}
        return pl.DataFrame({"merge": np.arange(size - 1), **columns, **figures})


class DensityClusters(Clusters):
    """A community number for each node in a dense region. Noise has null, and is not written."""

    _key_figures = ("communities", "noise")

    def to_dict(self) -> dict[str, Any]:
        return dict(zip(self.network.ids, self.values, strict=True))

    def to_frame(self) -> pl.DataFrame:
        frame = self._beside_nodes(*self.properties("community"))
        return frame.sort("community", nulls_last=True, maintain_order=True)
