"""Scored pairs of nodes."""

from dataclasses import dataclass, field, replace
from typing import Self

import polars as pl

from netcd.core.network import Array, Network
from netcd.results.base import PER_SOURCE, finite, pairs
from netcd.results.pairs import PairResult

EXPLANATION, VIA, SHARES = "explanation", "via", "shares"
"""The columns that explain a score: in words, as nodes, and as what each of those adds to it."""


@dataclass(frozen=True, eq=False, repr=False)
class Links(PairResult):
    """Scored pairs of node positions, best first, stored as new relationships."""

    sources: Array
    targets: Array = field(metadata=PER_SOURCE)
    values: Array = field(metadata=PER_SOURCE)
    """The score of each pair."""
    symmetric: bool = field(default=False, kw_only=True)
    """Whether each pair is listed once and holds both ways."""
    asked_for: Array | None = field(default=None, kw_only=True)
    """The sources whose earlier links a write replaces; by default, all of the network's labels."""
    columns: tuple[pl.Series, ...] = field(default=(), kw_only=True, metadata=PER_SOURCE)
    """More to show about each pair, such as its explanation."""

    @property
    def ranks(self) -> Array:
        """Each pair's place among those of its source, from 1."""
        frame = pl.DataFrame({"source": self.sources})
        return frame.select(pl.int_range(1, pl.len() + 1).over("source")).to_series().to_numpy()

    def where(self, kept: Array) -> Self:
        """The pairs that a mask marks."""
        return replace(
            self,
            sources=self.sources[kept],
            targets=self.targets[kept],
            values=self.values[kept],
            columns=tuple(column.filter(kept) for column in self.columns),
        )

    def to_dict(self) -> dict[tuple[str, str], float]:
        frame = self.to_frame().select("source", "target", "score")
        return {(source, target): score for source, target, score in frame.iter_rows()}

    def to_frame(self) -> pl.DataFrame:
        frame = pairs(self.network, self.sources, self.targets, finite("score", self.values))
        return frame.with_columns(self.columns)

    def to_network(self) -> Network:
        """The same nodes with these links as their only edges, and the scores as strengths."""
        return self._network(self.sources, self.targets, self.values, self.symmetric)

    @property
    def _symmetric(self) -> bool:
        return self.symmetric
