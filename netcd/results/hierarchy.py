"""Communities within communities."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import polars as pl

from netcd.core.network import Array
from netcd.core.tables import LABEL
from netcd.errors import UsageError
from netcd.results.base import PER_NODE, Result
from netcd.results.nodes import Partition


@dataclass(frozen=True, eq=False, repr=False)
class Hierarchy(Result):
    """A forest of communities. Each node lies in one leaf, and in all of that leaf's ancestors.

    `leaves` and `parents` hold positions in the arrays about communities, which are ordered by
    level. Users see `ids`, which are unique over all levels.
    """

    _key_figures = ("levels", "communities", "modularity")

    leaves: Array = field(metadata=PER_NODE)
    """For each node, the position of its finest community, or -1 if it is in none."""
    parents: Array
    """For each community, the position of its parent, or -1 at level 0."""
    ids: Array
    _describe: Callable[["Hierarchy"], list[pl.Series]] | None = field(default=None, kw_only=True)
    """Gives the further columns of `communities`, when they are first read."""

    @property
    def values(self) -> Array:
        """The id of each node's finest community."""
        return np.append(self.ids, -1)[self.leaves]

    @cached_property
    def levels(self) -> Array:
        """The level of each community. Level 0 is the coarsest."""
        levels, end = np.zeros(len(self.parents), np.int64), 0
        highest = np.maximum.accumulate(self.parents)
        while (end := int(np.searchsorted(highest, end))) < len(levels):
            levels[end:] += 1
        return levels

    @cached_property
    def memberships(self) -> Array:
        """A row for each level: the position of each node's community, or -1 below its leaf."""
        rows = np.full((self.levels.max(initial=0) + 1, len(self.leaves)), -1)
        nodes, positions = np.arange(len(self.leaves)), self.leaves
        while (placed := positions >= 0).any():
            nodes, positions = nodes[placed], positions[placed]
            rows[self.levels[positions], nodes] = positions
            positions = self.parents[positions]
        return rows

    @cached_property
    def sizes(self) -> Array:
        """The number of nodes in each community."""
        return np.bincount(self.memberships.ravel() + 1, minlength=len(self.ids) + 1)[1:]

    @cached_property
    def communities(self) -> pl.DataFrame:
        """A row for each community: id, level, parent, size, and what describes it."""
        return pl.DataFrame(
            [
                pl.Series("id", self.ids),
                pl.Series("level", self.levels),
                self._parent_ids,
                pl.Series("size", self.sizes),
                *(self._describe(self) if self._describe else ()),
            ]
        )

    def at(self, level: int) -> Partition:
        """The communities of one level. A node whose branch ends above it keeps its leaf."""
        if level < 0:
            raise UsageError(f"The level must be at least 0, not {level}.")
        positions = self.memberships[: level + 1].max(axis=0)
        return Partition(self.network, np.append(self.ids, -1)[positions], run=self.run)

    def to_frame(self) -> pl.DataFrame:
        """A row for each node at each level down to its leaf, by level and community."""
        network = self.network
        levels, nodes = np.nonzero(self.memberships >= 0)
        positions = self.memberships[levels, nodes]
        columns = [
            network.ids.gather(nodes),
            pl.Series("level", levels),
            pl.Series("community", self.ids[positions]),
            self._parent_ids.gather(positions),
        ]
        if len(network.labels) > 1:
            columns.append(network.nodes[LABEL].gather(nodes).alias("label"))
        if network.names is not None:
            columns.append(network.names.gather(nodes).alias("name"))
        return pl.DataFrame(columns).sort("level", "community", maintain_order=True)

    def to_dict(self) -> dict[str, Any]:
        """For each node, the ids of its communities from level 0 to its leaf."""
        paths = self.ids[self.memberships.T].tolist()
        depths = (self.memberships >= 0).sum(axis=0).tolist()
        rows = zip(self.network.ids, paths, depths, strict=True)
        return {node: path[:depth] for node, path, depth in rows if depth}

    @property
    def _parent_ids(self) -> pl.Series:
        roots = np.flatnonzero(self.parents < 0)
        return pl.Series("parent", self.ids[self.parents]).scatter(roots, None)

    def _renumbered(self, ids: Array) -> Self:
        """The same communities under other ids."""
        return replace(self, ids=ids)
