"""What all results about pairs of nodes have: lookup by pair, and the way to a network."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import polars as pl

from netcd.core.network import Array, Network
from netcd.core.projection import Projection
from netcd.core.tables import DEFAULT_TYPE, SOURCE, TARGET, TYPE
from netcd.results.base import Result, finite

Node = str | int

_ABOUT_WEIGHTS = (
    "weight",
    "weight_means",
    "default_weight",
    "parallel",
    "unweighted",
    "sign",
    "half_life",
)


@dataclass(frozen=True, kw_only=True)
class _LinkProjection(Projection):
    """A projection whose edges gave way to computed links, with the run that made those."""

    links: Mapping[str, Any] | None = None


class PairResult(Result):
    """A value for each of some pairs of nodes."""

    @abstractmethod
    def to_network(self) -> Network:
        """The same nodes with these pairs as their only edges, and the values as strengths."""

    def __getitem__(self, key: Node | tuple[Node, Node]) -> Any:
        """A pair's value, or a node's values by the other end. None if there is none."""
        if not isinstance(key, tuple):
            return super().__getitem__(key)
        source, target = key
        values = super().__getitem__(source) or {}
        return values[str(target)] if str(target) in values else values.get(self._id(target))

    @property
    def _symmetric(self) -> bool:
        """Whether each pair is listed once and holds both ways."""
        return not self.network.directed

    @cached_property
    def _by_node(self) -> Mapping[str, Any]:
        found: dict[str, dict[str, Any]] = {}
        symmetric = self._symmetric
        for (source, target), value in self.to_dict().items():
            found.setdefault(source, {})[target] = value
            if symmetric:
                found.setdefault(target, {})[source] = value
        return found

    def _network(self, sources: Array, targets: Array, values: Array, symmetric: bool) -> Network:
        edges = pl.DataFrame({SOURCE: sources, TARGET: targets}).select(
            pl.all().cast(pl.UInt32),
            pl.lit(DEFAULT_TYPE, pl.Enum([DEFAULT_TYPE])).alias(TYPE),
            finite("score", values),
        )
        network, made = self.network, self.run.to_dict() if self.run else {}
        made.pop("seconds", None)
        kept = {k: v for k, v in network.projection.stated.items() if k not in _ABOUT_WEIGHTS}
        kept["links"] = made
        return Network(
            network.nodes,
            edges.drop_nulls().sort(SOURCE, TARGET, "score"),
            not symmetric,
            _LinkProjection(**kept),
            network.origin,
            weight_column=None if (values == 1).all() else "score",
            filtered_out=network.excluded_edges,
            scope=network.scope,
            inputs=self.inputs,
        )
