"""A partition that changes a few nodes at a time, and knows which moves keep it connected."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.sparse import csr_array

from netcd.communities._optimizer import as_matrix
from netcd.core.network import Array

if TYPE_CHECKING:
    from netcd.kernels.communities.leiden_aggregation import Level


class Membership:
    """A second level holds negative edges. They count in gains, but connect nothing."""

    def __init__(
        self, levels: "tuple[Level, ...]", labels: Array, pinned: Array, components: Array
    ) -> None:
        self._ties, self._mass, self._pinned = as_matrix(levels[0]), levels[0].mass, pinned
        self._net, self._signed = self._ties, len(levels) > 1
        if self._signed:
            self._net = self._ties - as_matrix(levels[1])
            # A penalty is one mass times another in reverse, so this takes off the negative one.
            (a, b), (c, d) = self._mass.T, levels[1].mass.T
            self._mass = np.column_stack([a, c, -d, b])
        self.labels = labels.astype(np.int64)
        room = len(labels) + 1
        self.sizes = np.bincount(labels, minlength=room)
        self.pins = np.bincount(labels[pinned], minlength=room)
        """The number of pinned members of each community."""
        self.component = np.zeros(room, np.int64)
        self.component[labels] = components
        self.counts = np.bincount(self.component[self.sizes > 0])
        """The number of communities in each component."""
        self._totals = np.column_stack([np.bincount(labels, m, room) for m in self._mass.T])
        ends = self.sizes[: labels.max()].cumsum()
        self._nodes = dict(enumerate(np.split(np.argsort(labels, kind="stable"), ends)))
        self._movable: dict[int, Array] = {}
        self._takers: dict[int, dict[int, None]] = {}
        self._neighbors: dict[int, list[int]] = {}

    def nodes(self, c: int) -> Array:
        return self._nodes[c]

    def by_size(self) -> list[int]:
        """The communities, smallest first."""
        order = np.argsort(self.sizes, kind="stable")
        return list(order[self.sizes[order] > 0].tolist())

    def neighbors(self, c: int) -> list[int]:
        if c not in self._neighbors:
            self._neighbors[c] = self._around(self._nodes[c], c)
        return self._neighbors[c]

    def takers(self, c: int) -> dict[int, None]:
        """The communities that a member could leave for, in order."""
        if c not in self._takers:
            self._takers[c] = dict.fromkeys(self._around(self._free_to_leave(c), c))
        return self._takers[c]

    def givers(self, c: int) -> list[int]:
        return [d for d in self.neighbors(c) if self.sizes[d] > 1 and c in self.takers(d)]

    def merge_gains(self, c: int) -> tuple[Array, Array]:
        """The neighbouring communities, and what merging with each would gain.

        With negative edges it is all of the component, since every neighbour may be an enemy.
        """
        _, targets, weights = _arcs(self._net, self._nodes[c])
        ends = self.labels[targets]
        if self._signed:
            others = np.flatnonzero((self.sizes > 0) & (self.component == self.component[c]))
        else:
            others = np.unique(ends)
        between = np.bincount(others.searchsorted(ends), weights, len(others))
        gains = between - self._totals[others] @ self._totals[c, ::-1]
        return others[others != c], gains[others != c]

    def loosest(self, c: int) -> Array:
        """The members that are not pinned: first those that hold nothing together, by weight."""
        nodes = self._nodes[c][~self._pinned[self._nodes[c]]]
        needed = ~np.isin(nodes, self._free_to_leave(c))
        return nodes[np.lexsort((self._weights_to(nodes, c), needed))]

    def opened(self, c: int) -> int:
        """A new community, of the loosest member of `c`."""
        new = int(self.sizes.argmin())
        self.component[new], self._nodes[new] = self.component[c], np.empty(0, np.int64)
        self.move(self.loosest(c)[:1], c, new)
        return new

    def shift(self, source: int, target: int, most: int) -> int:
        """Move the best nodes on the border that `source` can spare, and count them."""
        nodes = self._free_to_leave(source)
        pull = self._weights_to(nodes, target)
        nodes, pull = nodes[pull > 0], pull[pull > 0]
        penalty = self._mass[nodes] @ (self._totals[target] - self._totals[source])[::-1]
        gains = pull - self._weights_to(nodes, source) - penalty
        nodes = nodes[np.argsort(-gains, kind="stable")[:most]]
        while len(nodes) > 1 and self._would_split(source, nodes):
            nodes = nodes[: len(nodes) // 2]
        if len(nodes):
            self.move(nodes, source, target)
        return len(nodes)

    def move(self, nodes: Array, source: int, target: int) -> None:
        for c in {source, target, *self._around(nodes, source)}:
            self._takers.pop(c, None)
            self._neighbors.pop(c, None)
        self.labels[nodes] = target
        self._nodes[source] = self._nodes[source][self.labels[self._nodes[source]] == source]
        self._nodes[target] = np.concatenate([self._nodes[target], nodes])
        for c, sign in ((source, -1), (target, 1)):
            size = len(self._nodes[c])
            self.counts[self.component[c]] += bool(size) - bool(self.sizes[c])
            self.sizes[c] = size
            self._totals[c] += sign * self._mass[nodes].sum(axis=0)
            self._movable.pop(c, None)

    def _free_to_leave(self, c: int) -> Array:
        """The members that are neither pinned nor articulation points of the community."""
        if c not in self._movable:
            nodes = np.sort(self._nodes[c])
            free = ~self._pinned[nodes]
            if len(nodes) > 2:
                free[self._subgraph(nodes).articulation_points()] = False
            self._movable[c] = nodes[free]
        return self._movable[c]

    def _would_split(self, c: int, leaving: Array) -> bool:
        before, after = np.sort(self._nodes[c]), np.setdiff1d(self._nodes[c], leaving)
        return len(self._subgraph(after).components()) > len(self._subgraph(before).components())

    def _subgraph(self, nodes: Array) -> Any:
        """`nodes` are in ascending order, which is how igraph numbers them."""
        return self._graph.induced_subgraph(nodes.tolist(), "create_from_scratch")

    @cached_property
    def _graph(self) -> Any:
        import igraph

        arcs = self._ties.tocoo()
        ends = np.column_stack([arcs.row, arcs.col])[arcs.row < arcs.col]
        return igraph.Graph(len(self.labels), ends.tolist())

    def _around(self, nodes: Array, own: int) -> list[int]:
        return sorted(set(self.labels[_arcs(self._ties, nodes)[1]].tolist()) - {own})

    def _weights_to(self, nodes: Array, c: int) -> Array:
        places, targets, weights = _arcs(self._net, nodes)
        counted = (self.labels[targets] == c) & (targets != nodes[places])
        return np.bincount(places, weights * counted, len(nodes))


def _arcs(matrix: csr_array, nodes: Array) -> tuple[Array, Array, Array]:
    """For each arc from these nodes: its source's place among them, its target and weight."""
    starts = matrix.indptr[nodes]
    lengths = matrix.indptr[nodes + 1] - starts
    places = np.repeat(np.arange(len(nodes)), lengths)
    arcs = np.arange(len(places)) + (starts - lengths.cumsum() + lengths)[places]
    return places, matrix.indices[arcs], matrix.data[arcs]
