"""Euclidean distances between node vectors, a block at a time."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from netcd.core.network import Array
from netcd.executor import spans
from netcd.features.rows import Values, squared_lengths

_CELLS = 2**18
_NOISE = 1e-13
_SINGLE_NOISE, _UNDERFLOW = 1e-6, 1e-30
_LEAST_ROWS = 64
_CANDIDATES = 128
_ROUNDS = 30


class Points:
    def __init__(self, values: Values) -> None:
        # Far from the origin, |x|² + |y|² - 2 x·y would cancel its own digits.
        if isinstance(values, np.ndarray):
            values = np.ascontiguousarray(values - np.median(values[:1024], axis=0))
        self._values, self._squares = values, squared_lengths(values)

    def squares(self, others: Array, nodes: Array | None = None) -> Iterator[tuple[slice, Array]]:
        """Blocks of squared distances: a row for each of `nodes`, by default all, and its place."""
        values, squares = self._values, self._squares
        dense = isinstance(values, np.ndarray)
        across = -2 * values[others].T if dense else csr_array(-2 * values[others].T)
        count = len(squares) if nodes is None else len(nodes)
        for start, stop in spans(count, 1 + _CELLS // len(others)):
            place = slice(start, stop)
            rows = place if nodes is None else nodes[place]
            block = values[rows] @ across if dense else (values[rows] @ across).toarray()
            block += squares[others]
            block += squares[rows, None]
            block[block <= _NOISE * squares[rows, None]] = 0
            yield place, block

    def reached(self, others: Array, nodes: Array, limits: Array) -> Array:
        """The nodes whose squared distance to one of `others` may be within their limit.

        A quick look in single precision, whose margin covers its rounding.
        """
        if not isinstance(self._values, np.ndarray):
            return nodes
        rows, unit = self._singles
        across, least = -2 * rows[others], np.empty(len(nodes))
        across[:, -1] = self._squares[others] / unit
        for start, stop in spans(len(nodes), max(_CELLS // 2 // len(others), _LEAST_ROWS)):
            least[start:stop] = (across @ rows.take(nodes[start:stop], axis=0).T).min(axis=0)
        own, margin = self._squares[nodes], _SINGLE_NOISE * (rows.shape[1] + 4)
        return nodes[least * unit + own <= limits + margin * (limits + own) + _UNDERFLOW * unit]

    @cached_property
    def _singles(self) -> tuple[Array, float]:
        """The rows, scaled to lengths of at most 1 and followed by a 1, and the scale's square."""
        unit = float(self._squares.max()) or 1.0
        rows = np.ones((len(self._squares), self._values.shape[1] + 1), np.float32)
        rows[:, :-1] = self._values / np.sqrt(unit)
        return rows, unit

    def between(self, ends: Array) -> Array:
        """The squared distance of each pair, of which `ends` has a column."""
        values, squares = self._values, np.empty(ends.shape[1])
        for start, stop in spans(len(squares), 1 + _CELLS * values.shape[0] // (1 + values.size)):
            tails, heads = ends[:, start:stop]
            squares[start:stop] = squared_lengths(values[tails] - values[heads])
        squares[squares <= _NOISE * self._squares[ends].max(axis=0)] = 0
        return squares

    def distances(self, node: int) -> Array:
        return np.sqrt(np.concatenate([block[:, 0] for _, block in self.squares(np.array([node]))]))

    def from_mean(self, members: Array, nodes: Array) -> tuple[Array, float]:
        """The nodes' squared distances from the members' mean, and the size of their terms."""
        rows = self._values[members]
        mean = np.ones(len(members)) @ rows / len(members)
        terms = self._squares[nodes] + mean @ mean
        rows = rows if np.array_equal(members, nodes) else self._values[nodes]
        return terms - 2 * (rows @ mean), float(terms.max())

    def medoids(
        self, start: Array, worth: Array, free: Array, fixed: int = 0, groups: Array | None = None
    ) -> tuple[Array, Array]:
        """k-medoids by alternation. Gives the medoids, and each node's nearest.

        The first `fixed` stay, and the others go only to `free` nodes. A distance counts times its
        node's `worth`. `groups` stands in for the nearest in the first round.
        """
        chosen, nearest = start.copy(), self._nearest(start) if groups is None else groups
        for _ in range(_ROUNDS):
            for place in range(fixed, len(chosen)):
                members = np.flatnonzero(nearest == place)
                chosen[place] = self._middle(worth, members, free, chosen[place])
            before, nearest = nearest, self._nearest(chosen)
            if (nearest == before).all():
                break
        return chosen, nearest

    def _nearest(self, chosen: Array) -> Array:
        nearest = np.concatenate([squares.argmin(axis=1) for _, squares in self.squares(chosen)])
        nearest[chosen] = np.arange(len(chosen))
        return nearest

    def _middle(self, worth: Array, members: Array, free: Array, current: int) -> int:
        """The eligible member with the least sum of distances, of the 128 nearest to the mean."""
        candidates = members[free[members]]
        closest = np.argsort(self.from_mean(members, candidates)[0], kind="stable")[:_CANDIDATES]
        candidates = np.r_[current, np.sort(candidates[closest])]
        costs = np.zeros(len(candidates))
        for place, squares in self.squares(candidates, members):
            costs += worth[members[place]] @ np.sqrt(squares)
        return int(candidates[(costs <= costs.min() * (1 + 1e-12)).argmax()])
