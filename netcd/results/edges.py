"""Results with a value for each edge."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import polars as pl

from netcd.core.network import Array, Network
from netcd.core.tables import RETURNING, TYPE
from netcd.errors import InputError, UsageError
from netcd.results.base import PER_EDGE, pairs
from netcd.results.pairs import PairResult
from netcd.results.ranking import Rankable, Unit, places


@dataclass(frozen=True, eq=False, repr=False)
class EdgeScores(PairResult, Rankable):
    """A number for each row of `network.edges`, stored on the existing relationships.

    An undirected edge of a directed network has a row for each way. It is shown, ranked and stored
    once, with the sum of the two.
    """

    values: Array = field(metadata=PER_EDGE)

    def to_dict(self) -> dict[tuple[str, str], float]:
        """Values by the edge's ends, as they are stored. Of parallel edges, the best counts."""
        rows = self.to_frame().select("source", "target", self.unit).drop_nulls().reverse()
        return {(source, target): value for source, target, value in rows.iter_rows()}

    def to_frame(self) -> pl.DataFrame:
        network, types = self.network, self.network.edges[TYPE]
        about = [types.cast(pl.String).alias("type")] if types.n_unique() > 1 else []
        frame = pairs(network, network.sources, network.targets, self.column(self.unit), *about)
        shown = ~self._returning(True) & self._between(self.chosen)
        return self._ordered(frame.filter(shown), self.unit)

    def to_network(self) -> Network:
        """The same nodes and edges, with the scores as strengths."""
        if self.unit == "rank":
            raise UsageError("A rank is no strength.", "Use the scores or their percentiles.")
        network = self.network
        values = self.values if network.directed else self._both_ways()
        kept = self._between(self.chosen)
        ends = network.sources[kept], network.targets[kept]
        return self._network(*ends, values[kept], not network.directed)

    def column(self, name: str) -> pl.Series:
        """What to store under `name`, null where a row gets nothing."""
        return self._column(name, self._both_ways() if self.unit == "score" else self.values)

    def _with_places(self, unit: Unit) -> Self:
        return replace(self, values=places(self._both_ways(), unit))

    def _limited(self, chosen: Array) -> Self:
        if not (kept := self._between(chosen)).any():
            raise InputError("No edge joins two of the chosen nodes.", "Choose both its ends.")
        return replace(self, values=np.where(kept, self.values, np.nan), chosen=chosen)

    def _between(self, chosen: Array | None) -> Array:
        if chosen is None:
            return np.ones(len(self.values), bool)
        return np.asarray(chosen[self.network.sources] & chosen[self.network.targets])

    def _returning(self, mark: bool) -> Array:
        edges = self.network.edges
        if RETURNING not in edges.columns:
            return np.zeros(edges.height, bool)
        return edges[RETURNING].eq_missing(mark).to_numpy()

    def _both_ways(self) -> Array:
        network, back = self.network, np.flatnonzero(self._returning(True))
        if not len(back):
            return self.values
        values = self.values.astype(np.float64)
        if network.directed:
            # Sorted by their swapped ends, the copies lie in the order of their originals.
            back = back[np.lexsort((network.sources[back], network.targets[back]))]
            values[self._returning(False) & (network.sources != network.targets)] += values[back]
        values[back] = np.nan
        return values
