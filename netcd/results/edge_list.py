"""Some of a network's edges, such as its bridges or its backbone."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from netcd.core.edge_marks import edges_among
from netcd.core.network import Array, Network
from netcd.core.projection import COMPUTED_EDGES
from netcd.core.tables import RETURNING
from netcd.results.base import PER_SOURCE
from netcd.results.edges import EdgeScores
from netcd.results.links import Links
from netcd.results.pairs import PairResult
from netcd.results.table import Table


@dataclass(frozen=True, eq=False, repr=False)
class EdgeList(PairResult, Table):
    """Pairs of nodes, each listed once.

    Stored as a 1 on their relationships or, where they are computed, as new relationships.
    """

    sources: Array
    targets: Array = field(metadata=PER_SOURCE)
    strengths: Array | None = field(default=None, kw_only=True, metadata=PER_SOURCE)
    directed: bool = field(default=False, kw_only=True)
    """Whether a pair holds only from its source to its target."""
    projected: bool = field(default=False, kw_only=True)
    """Whether the pairs lie within one side of a two-mode network, and so are not its edges."""

    @property
    def values(self) -> Array:
        """The strength of each pair, or else a 1."""
        return np.ones(len(self.sources)) if self.strengths is None else self.strengths

    def to_dict(self) -> dict[tuple[str, str], float]:
        ends = self.frame.select("source", "target").iter_rows()
        return dict(zip(ends, self.values.tolist(), strict=True))

    def to_network(self) -> Network:
        """The same nodes with these pairs as their only edges."""
        return self._network(self.sources, self.targets, self.values, self._symmetric)

    def as_stored(self) -> EdgeScores | Links:
        """The result that a write stores in its place."""
        network, ends = self.network, (self.sources, self.targets)
        about: dict[str, Any] = {"run": self.run, "details": self.details}
        if self.projected or COMPUTED_EDGES.keys() & network.projection.stated:
            return Links(network, *ends, self.values, symmetric=self._symmetric, **about)
        marks = np.where(edges_among(network, *ends, both_ways=self._symmetric), 1.0, np.nan)
        if RETURNING in network.edges.columns:
            # The two rows of an undirected relationship are stored as their sum.
            returning = network.edges[RETURNING]
            either = edges_among(network, *ends, both_ways=True)
            marks[either & returning.eq_missing(False).to_numpy()] = 1
            marks[returning.eq_missing(True).to_numpy()] = 0
        return EdgeScores(network, marks, **about)

    @property
    def _symmetric(self) -> bool:
        return not self.directed


def stored_shape(shape: type, options: Collection[str], arguments: Mapping[str, Any]) -> type:
    """What `as_stored` will give, told before the work from the projection's and method's options.

    Any other shape is stored as it is.
    """
    if shape is not EdgeList:
        return shape
    computed = COMPUTED_EDGES.keys() & options or arguments.get("test") == "hypergeometric"
    return Links if computed else EdgeScores
