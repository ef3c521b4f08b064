"""Brings a partition to a minimum size and an exact count, keeping its maximum and its pins.

Neighbouring communities merge while there is room. Where there is none, nodes pass along a chain
of communities, each of which stays connected. Only if no chain is found does a node join a
community that it has no edge to.
"""

import heapq
from collections import deque
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from netcd.communities._limits import Limits
from netcd.communities._membership import Membership
from netcd.core.network import Array

if TYPE_CHECKING:
    from netcd.kernels.communities.leiden_aggregation import Level

_SEARCHED = 300
"""The most communities that the search for one chain looks beyond."""
_SETBACKS = 8
"""The most chains that may break before a community's size is set by force."""


def resized(levels: "tuple[Level, ...]", labels: Array, limits: Limits) -> Array:
    """`labels` run from 0 without gaps, and keep the maximum and the pins.

    `levels` are as in `Membership`.
    """
    sizes = np.bincount(labels)
    smallest = np.minimum(limits.min_size, np.bincount(limits.components)[limits.components])
    if limits.k in (None, len(sizes)) and (sizes[labels] >= smallest).all():
        return labels
    return _Resizer(levels, labels, limits).labels()


class _Resizer:
    def __init__(self, levels: "tuple[Level, ...]", labels: Array, limits: Limits) -> None:
        self._limits = limits
        self._groups = Membership(levels, labels, limits.pinned, limits.components)
        self._lows = np.minimum(limits.min_size, np.bincount(limits.components))
        self._closing = -1
        """The community that is being dissolved."""

    def labels(self) -> Array:
        groups, k = self._groups, self._limits.k
        self._merge_small()
        if k is not None:
            self._merge_best(k)
        for c in groups.by_size():
            if self._excess(c) < 0 and not self._too_many(c):
                self._balance(c, force=not self._may_go(c))
            if self._excess(c) < 0:
                self._dissolve(c)
        for c in groups.by_size():
            if k is not None and groups.counts.sum() > k and self._may_go(c):
                self._dissolve(c)
        while k is not None and groups.counts.sum() < k:
            self._split()
        return np.unique_inverse(groups.labels)[1]

    def _excess(self, c: int) -> int:
        """The members above the maximum, or as a negative number those short of the minimum."""
        size = int(self._groups.sizes[c])
        if c == self._closing or not size:
            return size
        low = int(self._lows[self._groups.component[c]])
        return max(size - self._limits.max_size, 0) + min(size - low, 0)

    def _slack(self, c: Array | int, *, giving: bool) -> Array:
        """How many nodes communities can give, or take, and stay within the limits."""
        groups, limits = self._groups, self._limits
        sizes = groups.sizes[c]
        spare = sizes - np.maximum(groups.pins[c], limits.min_size)
        slack: Array = spare if giving else limits.max_size - sizes
        return slack * (sizes > 0) * (c != self._closing)

    def _too_many(self, c: int) -> bool:
        component = self._groups.component[c]
        return bool(self._groups.counts[component] > self._limits.most[component])

    def _may_go(self, c: int) -> bool:
        groups, component = self._groups, self._groups.component[c]
        enough = groups.counts[component] > self._limits.fewest[component]
        return bool(enough and groups.sizes[c] and not groups.pins[c])

    def _best_merge(self, c: int) -> tuple[float, int] | None:
        """The least loss of quality from merging into a neighbour with room, and the neighbour."""
        if not self._may_go(c):
            return None
        others, gains = self._groups.merge_gains(c)
        fits = self._slack(others, giving=False) >= self._groups.sizes[c]
        return (-gains[fits].max(), others[fits][gains[fits].argmax()]) if fits.any() else None

    def _merge_small(self) -> None:
        groups = self._groups
        queue = [(groups.sizes[c], c) for c in groups.by_size() if self._excess(c) < 0]
        while queue:
            size, c = heapq.heappop(queue)
            if size == groups.sizes[c] and (best := self._best_merge(c)):
                groups.move(groups.nodes(c), c, other := best[1])
                if self._excess(other) < 0:
                    heapq.heappush(queue, (groups.sizes[other], other))

    def _merge_best(self, k: int) -> None:
        groups = self._groups
        queue = [(-np.inf, c) for c in sorted(groups.by_size())]
        while queue and groups.counts.sum() > k:
            expected, c = heapq.heappop(queue)
            if (best := self._best_merge(c)) is None:
                continue
            if best[0] > expected:
                heapq.heappush(queue, (best[0], c))
            else:
                groups.move(groups.nodes(c), c, best[1])
                heapq.heappush(queue, (-np.inf, best[1]))

    def _dissolve(self, c: int) -> None:
        self._closing = c
        self._balance(c, force=True)
        self._closing = -1

    def _split(self) -> None:
        """Grow a new community from the rim of the one with most free members, to half of them."""
        groups = self._groups
        free = groups.sizes - np.maximum(groups.pins, 1)
        c = int((free * (groups.counts < self._limits.most)[groups.component]).argmax())
        half = min(groups.sizes[c] // 2, free[c])
        new = groups.opened(c)
        while groups.sizes[new] < half:
            if not groups.shift(c, new, min(groups.sizes[new], half - groups.sizes[new])):
                break
        self._balance(c, force=True)
        self._balance(new, force=True)

    def _balance(self, first: int, *, force: bool) -> None:
        """Bring a community within the limits. Without `force`, only as far as chains allow."""
        waiting, setbacks = [first], 0
        # Others on a chain may be too small already. They only have to get back what they give.
        short = {first: 0}
        while waiting:
            c = waiting.pop()
            excess = self._excess(c)
            if not (excess := excess if excess > 0 else min(excess - short[c], 0)):
                continue
            chain, seen = self._chain(c, giving=excess > 0)
            if chain and setbacks < _SETBACKS:
                short |= {d: min(self._excess(d), 0) for d in chain if d not in short}
                setbacks += not self._pass_along(chain, excess)
                waiting += chain
            elif force or c != first:
                self._force(c, excess, seen)
                waiting.append(c)

    def _chain(self, first: int, *, giving: bool) -> tuple[list[int], list[int]]:
        """The shortest chain to a community with slack, if any, and the communities on the way."""
        groups, before, queue = self._groups, {first: first}, deque([first])
        for _ in range(_SEARCHED):
            if not queue:
                break
            c = queue.popleft()
            for other in groups.takers(c) if giving else groups.givers(c):
                if other in before or other == self._closing or not groups.sizes[other]:
                    continue
                before[other] = c
                queue.append(other)
                if self._slack(other, giving=not giving) > 0:
                    chain = [other]
                    while chain[-1] != first:
                        chain.append(before[chain[-1]])
                    return chain[::-1], list(before)
        return [], list(before)

    def _pass_along(self, chain: list[int], excess: int) -> bool:
        """Whether any node got through to the end."""
        groups = self._groups
        count = min(abs(excess), int(self._slack(chain[-1], giving=excess < 0)))
        for near, far in pairwise(chain):
            source, target = (near, far) if excess > 0 else (far, near)
            count = min(count, groups.sizes[source] - (source != self._closing))
            if not (count := groups.shift(source, target, count)):
                return False
        return True

    def _force(self, c: int, excess: int, seen: list[int]) -> None:
        """Trade with the community of most slack: nearby if possible, or else in the component."""
        groups = self._groups
        others = np.array([far for near in seen[:3] for far in groups.neighbors(near)], np.int64)
        if not (self._slack(others, giving=excess < 0) > 0).any():
            others = np.flatnonzero(groups.component == groups.component[c])
        slack = self._slack(others, giving=excess < 0)
        other, count = int(others[slack.argmax()]), min(abs(excess), slack.max())
        source, target = (c, other) if excess > 0 else (other, c)
        groups.move(groups.loosest(source)[:count], source, target)
