"""Reverse-reachable sets: each holds the nodes that one random cascade leads to one random root.

The share of the sets that some seeds touch estimates the share of all value that they reach.
"""

import numpy as np
from scipy.sparse import csr_array

from netcd.executor import map_chunks, spans
from netcd.network import Array
from netcd.selection.cascade import Cascade
from netcd.selection.lazy import greedy
from netcd.selection.pool import Pool

MOST_ENTRIES = 50_000_000
"""Sets and their members together. The same on all machines, so that results are too."""

_PILOT = 256
_ENTRIES_IN_CHUNK = 250_000
_MOST_SETS_IN_CHUNK = 16_384


class ReverseSets:
    def __init__(self, cascade: Cascade, values: Array, stream: np.uint64) -> None:
        self._shared = cascade.backwards, values.cumsum(), stream
        self._sizes: list[Array] = []
        self._members: list[Array] = []
        self._entries = self.count = 0

    @property
    def full(self) -> bool:
        return self._entries >= MOST_ENTRIES

    def grow(self, count: float) -> None:
        """Draw until there are `count` sets, or they fill the memory allowed."""
        self._draw(_PILOT, _PILOT // 16, None)
        fitting = max(_ENTRIES_IN_CHUNK * self.count // self._entries, 1)
        room = self.count + (MOST_ENTRIES - self._entries) // 2 + 1
        self._draw(int(min(count + 1, room)), min(fitting, _MOST_SETS_IN_CHUNK), "Sampling")

    def best_cover(self, pool: Pool) -> tuple[Array, float]:
        """The nodes that greedily touch most sets, and the share that they touch."""
        pointers, sets = self._by_node(len(pool.free))
        untouched, chosen = np.ones(self.count, bool), []
        for node, row, _ in greedy(pointers, sets, untouched, np.diff(pointers), pool):
            chosen.append(node)
            untouched[row] = False
        return np.array(chosen), 1 - float(untouched.mean())

    def _draw(self, count: int, in_chunk: int, description: str | None) -> None:
        from netcd.kernels.cascades import reverse_sets

        if self.full or count <= self.count:
            return
        chunks = [(self.count + a, self.count + b) for a, b in spans(count - self.count, in_chunk)]
        drawn = map_chunks(reverse_sets, chunks, *self._shared, description=description)
        for sizes, members in drawn:
            self._sizes.append(sizes)
            self._members.append(members)
            self.count += len(sizes)
            self._entries += len(sizes) + len(members)
            if self.full:
                return

    def _by_node(self, nodes: int) -> tuple[Array, Array]:
        self._members = [np.concatenate(self._members)]
        members = self._members[0].view(np.int32)
        pointers = np.concatenate([np.zeros(1, np.uint32), *self._sizes]).cumsum(dtype=np.int32)
        marks = np.ones(len(members), bool)
        holders = csr_array((marks, members, pointers), shape=(self.count, nodes)).tocsc()
        return holders.indptr, holders.indices
