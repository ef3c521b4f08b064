"""Paths through a network, and distances along them."""

from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np
import polars as pl

from netcd.core.network import Array
from netcd.results.base import PER_NODE, PER_POSITION, finite
from netcd.results.nodes import NodeResult


@dataclass(frozen=True, eq=False, repr=False)
class Paths(NodeResult):
    """One or more paths. A write stores the steps of the first, from 0, and clears other nodes."""

    positions: Array
    """Where the nodes are in `network.nodes`, path by path and in order."""
    steps: Array = field(metadata=PER_POSITION)
    values: Array = field(metadata=PER_POSITION)
    """The distance of each from the start of its path."""
    numbers: Array | None = field(default=None, kw_only=True, metadata=PER_POSITION)
    """The path of each, from 1, if several were asked for."""
    columns: tuple[pl.Series, ...] = field(default=(), kw_only=True, metadata=PER_POSITION)
    """More to show about each."""

    @property
    def rows(self) -> list[Array]:
        """For each path, its rows in `to_frame`."""
        breaks = np.arange(0) if self.numbers is None else np.flatnonzero(np.diff(self.numbers)) + 1
        return np.split(np.arange(len(self.positions)), breaks)

    @property
    def paths(self) -> list[list[str]]:
        """The nodes of each path: keys, or `Label:key` where there are several key spaces."""
        return [self.network.ids.gather(self.positions[rows]).to_list() for rows in self.rows]

    @property
    def nodes(self) -> list[str]:
        """Those of the first path."""
        return self.paths[0]

    def to_dict(self) -> dict[str, int]:
        """Steps by node along the first path, in order."""
        return dict(zip(self.nodes, self.steps[self.rows[0]].tolist(), strict=True))

    def to_frame(self) -> pl.DataFrame:
        numbers = [] if self.numbers is None else [pl.Series("path", self.numbers)]
        node, *about = self._beside_nodes()[self.positions]
        step, distance = pl.Series("step", self.steps), pl.Series("distance", self.values)
        return pl.DataFrame([*numbers, step, node, distance, *self.columns, *about])

    def properties(self, name: str) -> list[pl.Series]:
        first = self.rows[0]
        steps = pl.Series(name, dtype=pl.Int64).clear(self.network.node_count)
        return [steps.scatter(self.positions[first], self.steps[first])]


@dataclass(frozen=True, eq=False, repr=False)
class Distances(NodeResult):
    """Each node's distance from the nearest start. A write stores NAME and NAME_nearest."""

    _suffixes: ClassVar[tuple[str, ...]] = ("", "_nearest")

    values: Array = field(metadata=PER_NODE)
    """Infinite for a node out of reach."""
    nearest: Array = field(metadata=PER_NODE)
    """Where each node's start is in `network.nodes`; -1 for a node out of reach."""

    def to_dict(self) -> dict[str, float | None]:
        """Distances by node, with None for those out of reach."""
        return dict(zip(self.network.ids, self.properties("distance")[0], strict=True))

    def to_frame(self) -> pl.DataFrame:
        distance, nearest = self.properties("distance")
        frame = self._beside_nodes(distance, nearest.alias("nearest"))
        return frame.sort("distance", nulls_last=True, maintain_order=True)

    def properties(self, name: str) -> list[pl.Series]:
        distance = finite(name, self.values)
        starts = pl.Series(self.nearest).scatter(np.flatnonzero(self.nearest < 0), None)
        return [
            distance if self.network.weighted else distance.cast(pl.Int64),
            self.network.ids.gather(starts).alias(f"{name}_nearest"),
        ]


@dataclass(frozen=True, eq=False, repr=False)
class Arrivals(NodeResult):
    """When each node is first reached. A write stores NAME, NAME_steps and NAME_via."""

    _suffixes: ClassVar[tuple[str, ...]] = ("", "_steps", "_via")

    values: Array = field(metadata=PER_NODE)
    """The time since the first edge taken, in `time_unit`; NaN for a start or if out of reach."""
    time_unit: str
    times: pl.Series = field(metadata=PER_NODE)
    """The time of the edge that reaches each node, as the network has it; or null."""
    steps: Array = field(metadata=PER_NODE)
    """The edges on the path there: 0 for a start, and -1 for a node out of reach."""
    via: Array = field(metadata=PER_NODE)
    """Where the node before each is in `network.nodes`; -1 if there is none."""

    def to_dict(self) -> dict[str, Any]:
        """Times by node, with None for the starts and for those out of reach."""
        return dict(zip(self.network.ids, self.times, strict=True))

    def to_frame(self) -> pl.DataFrame:
        arrival, steps, via = self.properties("arrival")
        frame = self._beside_nodes(arrival, steps.alias("steps"), via.alias("via"))
        return frame[np.argsort(np.where(self.steps == 0, -1, self.values), kind="stable")]

    def properties(self, name: str) -> list[pl.Series]:
        steps, via = (
            pl.Series(values).scatter(np.flatnonzero(values < 0), None)
            for values in (self.steps, self.via)
        )
        return [
            self.times.alias(name),
            steps.alias(f"{name}_steps"),
            self.network.ids.gather(via).alias(f"{name}_via"),
        ]
