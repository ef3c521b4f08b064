"""A partition with a confidence for each node."""

from dataclasses import dataclass, field

import polars as pl

from netcd.core.network import Array
from netcd.results.base import PER_NODE
from netcd.results.nodes import Partition


@dataclass(frozen=True, eq=False, repr=False)
class Consensus(Partition):
    """Each node's community, and how far runs agree on it. Stored as NAME and NAME_confidence."""

    _suffixes = ("", "_confidence")

    confidence: Array = field(metadata=PER_NODE)
    """From 0 to 1, for each node."""

    def to_frame(self) -> pl.DataFrame:
        confidence = pl.Series("confidence", self.confidence)
        frame = self._beside_nodes(*super().properties("community"), confidence)
        return frame.sort("community", "confidence", descending=[False, True], maintain_order=True)

    def properties(self, name: str) -> list[pl.Series]:
        return [*super().properties(name), pl.Series(name + self._suffixes[1], self.confidence)]
