"""Stable ids for the groups of one window after another.

Greene, Doyle and Cunningham, Tracking the evolution of communities in dynamic social networks
(2010).
"""

from typing import NamedTuple

import numpy as np

from netcd.core.network import Array


class Lineage(NamedTuple):
    """Where a community came from or went to. Steps count the windows that were matched."""

    step: int
    community: int
    other: int


class Matcher:
    """Matches each window's groups with the fronts: the members that communities had last.

    A group and a front are linked if their Jaccard similarity reaches `threshold`, or if the
    smaller has `min_size` members and most lie in the larger. Without the second rule, a
    community that joins a far larger one would seem to die. Ids pass along the links, the most
    similar first, and a link that is left over is a merge or a split.
    """

    def __init__(self, node_count: int, threshold: float, min_size: int, max_gap: int) -> None:
        self._node_count, self._threshold = node_count, threshold
        self._min_size, self._max_gap = min_size, max_gap
        self._step = self._next_id = 0
        # An entry for each member of each front, the oldest fronts first.
        self._nodes, self._ids, self._seen = np.empty((3, 0), np.int64)
        self.merges: list[Lineage] = []
        """`other` ended in `community`."""
        self.splits: list[Lineage] = []
        """`other` began as a part of `community`."""

    def latest(self, nodes: Array) -> Array:
        """The community of the latest front that holds each node, or -1."""
        known, last = np.unique(self._nodes[::-1], return_index=True)
        return self._looked_up(nodes, known, self._ids[::-1][last])

    def match(self, nodes: Array, groups: Array) -> Array:
        """The id of each node's community. `groups` are numbered from 0 without gaps."""
        links = self._links(nodes, groups)
        ids, ended = np.full(groups.max() + 1, -1), set()
        for front, group in links:
            if front not in ended and ids[group] < 0:
                ids[group] = front
                ended.add(front)
        fresh = ids < 0
        ids[fresh] = self._next_id + np.arange(fresh.sum())
        self._next_id += int(fresh.sum())
        for front, group in links:
            if front not in ended:
                self.merges.append(Lineage(self._step, int(ids[group]), front))
                ended.add(front)
            elif fresh[group]:
                self.splits.append(Lineage(self._step, front, int(ids[group])))
                fresh[group] = False
        waiting = ~np.isin(self._ids, list(ended)) & (self._step - self._seen <= self._max_gap)
        self._nodes = np.r_[self._nodes[waiting], nodes]
        self._ids = np.r_[self._ids[waiting], ids[groups]]
        self._seen = np.r_[self._seen[waiting], np.full(len(nodes), self._step)]
        self._step += 1
        return ids[groups]

    def _links(self, nodes: Array, groups: Array) -> list[list[int]]:
        """Pairs of a front's id and a group: the most similar first, then the oldest."""
        ids, fronts, front_sizes = np.unique(self._ids, return_inverse=True, return_counts=True)
        sizes, now = np.bincount(groups), self._looked_up(self._nodes, nodes, groups)
        pairs, shared = np.unique((fronts * len(sizes) + now)[now >= 0], return_counts=True)
        front, group = np.divmod(pairs, len(sizes))
        jaccard = shared / (front_sizes[front] + sizes[group] - shared)
        smaller = np.minimum(front_sizes[front], sizes[group])
        contained = (smaller >= self._min_size) & (2 * shared > smaller)
        order = np.argsort(-jaccard, kind="stable")
        order = order[((jaccard >= self._threshold) | contained)[order]]
        return list(np.column_stack([ids[front], group])[order].tolist())

    def _looked_up(self, wanted: Array, nodes: Array, values: Array) -> Array:
        table = np.full(self._node_count, -1)
        table[nodes] = values
        return table[wanted]
