"""A soft partition: each node's degree of membership in every community."""

from dataclasses import dataclass, field

import numpy as np
import polars as pl

from netcd.core.network import Array
from netcd.results.base import PER_NODE
from netcd.results.nodes import Partition


@dataclass(frozen=True, eq=False, repr=False)
class SoftPartition(Partition):
    """Each node's main community, and its share in each. A write stores NAME and NAME_memberships.

    Shares follow communities through their members, and so survive a renumbering.
    """

    _suffixes = ("", "_memberships")

    _shares: Array = field(metadata=PER_NODE)
    _main_columns: Array = field(metadata=PER_NODE)
    """For each node, the column of `_shares` that stands for its community."""

    @property
    def memberships(self) -> Array:
        """A row that sums to 1 for each node, with the communities in order of number."""
        members = np.unique(self.values, return_index=True)[1]
        return self._shares[:, self._main_columns[members]]

    def to_frame(self) -> pl.DataFrame:
        shares = zip(np.unique(self.values), self.memberships.T, strict=True)
        columns = [pl.Series(f"membership_{number}", column) for number, column in shares]
        frame = self._beside_nodes(*super().properties("community"), *columns)
        return frame.sort("community", maintain_order=True)

    def properties(self, name: str) -> list[pl.Series]:
        shares = pl.Series(name + self._suffixes[1], self.memberships).arr.to_list()
        return [*super().properties(name), shares]
