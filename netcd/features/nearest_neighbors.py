"""Nearest-neighbour search over the rows of a matrix: exact, unless the caller allows otherwise.

A fast search, whose rounding may vary, only proposes candidates, with a margin. Their distances are
then worked out pair by pair, and those that agree to 12 digits tie, in favour of the earlier row.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import chain
from typing import Literal, Self

import numpy as np
from scipy.sparse import csr_array

from netcd.core.memory import check_memory
from netcd.core.network import Array
from netcd.errors import UndefinedError
from netcd.executor import map_chunks, spans
from netcd.features.approximate_neighbors import approximate_nearest, pays, squared_distances
from netcd.features.minkowski import Minkowski, lengths
from netcd.features.rows import Values, squared_lengths
from netcd.mentions import arg

Metric = Literal["euclidean", "cosine"]

_TREE_DIMENSIONS = 10
_TREE_QUERIES = 4096
_CELLS = 2**21
_SAMPLE = 16
_MARGIN = 1e-11
_COSINE_DECIMALS = 14
_SAFE_IN_POWERS = 1e18
_QUICKER = f"Select fewer nodes, or vectors of at most {_TREE_DIMENSIONS} dimensions."


@dataclass(frozen=True)
class Pairs:
    """Rows and their neighbours, by source and then nearest first."""

    sources: Array
    targets: Array
    distances: Array

    def __getitem__(self, chosen: Array) -> Self:
        return type(self)(self.sources[chosen], self.targets[chosen], self.distances[chosen])

    @property
    def arrays(self) -> tuple[Array, Array, Array]:
        return self.sources, self.targets, self.distances

    def without(self, excluded: csr_array) -> Self:
        return self[~excluded[self.sources, self.targets]] if len(self.sources) else self

    @property
    def places(self) -> Array:
        """Each pair's place among those of its source, from 0."""
        return np.arange(len(self.sources)) - np.searchsorted(self.sources, self.sources)


Found = tuple[Array, Array, Array]


def nearest_allowed(
    search: Callable[[Array, int], Found], queries: Array, count: int, excluded: csr_array
) -> Found:
    """`count` neighbours for each query, of those that are not excluded for it.

    `search` gives sources, targets and values: for each of some rows in turn, so many of its best.
    """
    blocked = np.diff(excluded.indptr)[queries]
    if not blocked.any():
        return search(queries, count)
    # Rounded up to powers of two, so that few searches serve all, and none is much too long.
    extra = np.where(blocked > 0, 2 ** np.frexp(blocked)[1], 0)
    parts = [search(queries[extra == more], count + int(more)) for more in np.unique(extra)]
    pairs = Pairs(*map(np.concatenate, zip(*parts, strict=True))).without(excluded)
    pairs = pairs[np.argsort(pairs.sources, kind="stable")]
    return pairs[pairs.places < count].arrays


class NearestNeighbors:
    """Rows as points. Under the cosine they get length 1, and rows of zeros take no part.

    Unless `exact`, large searches of dense rows are approximate, and each adds to `recalls`.
    A `power` other than 2 turns the Euclidean distance into Minkowski's, whose search is exact.
    """

    def __init__(
        self, values: Values, metric: Metric, *, exact: bool = True, power: float = 2
    ) -> None:
        if not isinstance(values, np.ndarray) and values.shape[1] <= _TREE_DIMENSIONS:
            values = values.toarray()
        self._power, self._largest = power, max(values.max(), -values.min())
        if self._largest > 1e150:
            raise UndefinedError(
                "The attributes are too large to square.", f"Add {arg('scale', 'log')}."
            )
        self._cosine = metric == "cosine"
        self._exact = (
            exact
            or power != 2
            or not isinstance(values, np.ndarray)
            or values.shape[1] <= _TREE_DIMENSIONS
        )
        self.recalls: list[float] = []
        self.members = np.arange(values.shape[0])
        if self._cosine:
            norms = np.sqrt(squared_lengths(values))
            self.members = np.flatnonzero(norms)
            values = values * (1 / np.where(norms > 0, norms, 1))[:, None]
        dense = isinstance(values, np.ndarray)
        self._points = np.ascontiguousarray(values, np.float64) if dense else csr_array(values)

    def nearest(self, count: int, excluded: csr_array) -> Pairs:
        """The `count` nearest of each row, or all the others if there are fewer."""
        count = min(count, len(self.members) - 1)
        check_memory(
            "The affinity graph", count * len(self.members), 100, f"Lower {arg('neighbors')}."
        )
        return self.nearest_among(self.members, self.members, count, excluded)

    def nearest_among(self, queries: Array, pool: Array, count: int, excluded: csr_array) -> Pairs:
        """The `count` nearest in `pool` for each of `queries`. Both are members, in order."""

        def search(rows: Array, most: int) -> Found:
            distinct = self._first_of_equals(pool, most + 1)
            large = not self._exact and pays(len(rows), len(distinct), most)
            if large and (found := approximate_nearest(self._points, rows, distinct, most)):
                self.recalls.append(found[1])
                return self._listed(rows, found[0], most)
            return self._search(rows, distinct, most, 0).arrays

        return Pairs(*nearest_allowed(search, queries, count, excluded))

    def within(self, radius: float) -> Pairs:
        sample = self.members[:: max(1, len(self.members) // _SAMPLE)]
        mean = len(self._search(sample, self.members, None, radius).sources) / max(len(sample), 1)
        hint = f"Lower {arg('radius')}, or use {arg('neighbors')}."
        check_memory("The affinity graph", mean * len(self.members), 100, hint)
        return self._search(self.members, self.members, None, radius)

    def _first_of_equals(self, pool: Array, most: int) -> Array:
        """Later copies of a point lose every tie, and would make the search quadratic."""
        points, kept = self._points, np.ones(len(pool), bool)
        suspects = np.arange(len(pool))
        if isinstance(points, np.ndarray):
            sums = np.einsum("ij,j->i", points, np.random.default_rng(0).random(points.shape[1]))
            _, groups, sizes = np.unique(sums[pool], return_inverse=True, return_counts=True)
            suspects = suspects[sizes[groups] > most]
            contents = (points[row].tobytes() for row in pool[suspects])
        else:
            rows = (slice(*points.indptr[row : row + 2]) for row in pool)
            contents = (points.indices[row].tobytes() + points.data[row].tobytes() for row in rows)
        seen: dict[bytes, int] = {}
        for position, content in zip(suspects.tolist(), contents, strict=True):
            seen[content] = copies = seen.get(content, 0) + 1
            kept[position] = copies <= most
        return pool[kept]

    def _search(self, queries: Array, pool: Array, count: int | None, radius: float) -> Pairs:
        if not len(pool) or not len(queries) or count == 0:
            return Pairs(np.empty(0, int), np.empty(0, int), np.empty(0))
        low = self._points.shape[1] <= _TREE_DIMENSIONS
        index: _Tree | _Scan | Minkowski
        if low and self._power >= 1 and (self._power <= 2 or self._largest < _SAFE_IN_POWERS):
            index = _Tree(self._points[pool], self._power)
        elif self._power == 2:
            index = _Scan(self._points[pool])
        else:
            index = Minkowski(self._points[pool], self._power, self._largest)
        # Between points of length 1, the cosine distance is half the squared Euclidean one.
        slack = 4 * 10.0**-_COSINE_DECIMALS if self._cosine else 0
        reach = np.sqrt(2 * radius + slack) if self._cosine else radius

        def search(start: int, stop: int) -> Pairs:
            rows = queries[start:stop]
            points = self._points[rows]
            asked, found = (
                index.within(points, reach)
                if count is None
                else index.nearest(points, min(count + 1, len(pool)), slack)
            )
            pairs = self._measured(rows[asked], pool[found])
            if count is None:
                return pairs[pairs.distances <= radius * (1 + 1e-12)]
            return pairs[pairs.places < count]

        chunks = spans(len(queries), index.queries_at_once)
        parts = list(map_chunks(search, chunks, description="Finding neighbours", hint=_QUICKER))
        return Pairs(*map(np.concatenate, zip(*(vars(p).values() for p in parts), strict=True)))

    def _measured(self, sources: Array, targets: Array) -> Pairs:
        points, other = self._points, sources != targets
        sources, targets = sources[other], targets[other]
        squares = np.empty(len(sources))  # under other powers, the distances themselves
        for start, stop in spans(len(sources), 1 + _CELLS * points.shape[0] // (1 + points.size)):
            steps = points[sources[start:stop]] - points[targets[start:stop]]
            squares[start:stop] = (
                squared_lengths(steps) if self._power == 2 else lengths(steps, self._power)
            )
        distances, rounded = self._distances(squares)
        return Pairs(sources, targets, distances)[np.lexsort((targets, rounded, sources))]

    def _listed(self, rows: Array, lists: Array, count: int) -> Found:
        """The `count` nearest from a list for each row, which may be in any order."""

        def measured(start: int, stop: int) -> Found:
            sources, targets = rows[start:stop], lists[start:stop]
            distances, rounded = self._distances(squared_distances(self._points, sources, targets))
            order = np.lexsort((targets, rounded))[:, :count]
            targets, distances = (np.take_along_axis(a, order, 1) for a in (targets, distances))
            return sources.repeat(count), targets.ravel(), distances.ravel()

        parts = map_chunks(measured, spans(len(rows), _TREE_QUERIES))
        return Pairs(*map(np.concatenate, zip(*parts, strict=True))).arrays

    def _distances(self, squares: Array) -> tuple[Array, Array]:
        """As they are shown, and as they are compared."""
        if self._cosine:
            distances = np.round(squares / 2, _COSINE_DECIMALS)
        else:
            distances = np.sqrt(squares) if self._power == 2 else squares
        fractions, exponents = np.frexp(distances)
        return distances, np.ldexp(np.rint(fractions * 2**40), exponents)


class _Tree:
    """Candidates from a k-d tree, which pays in few dimensions."""

    queries_at_once = _TREE_QUERIES

    def __init__(self, points: Array, power: float) -> None:
        from scipy.spatial import KDTree

        self._tree, self._power = KDTree(points), power

    def nearest(self, points: Array, count: int, slack: float) -> tuple[Array, Array]:
        farthest, _ = self._tree.query(points, [count], p=self._power)
        return self.within(points, np.sqrt(farthest[:, 0] ** 2 + slack))

    def within(self, points: Array, reach: Array | float) -> tuple[Array, Array]:
        found = self._tree.query_ball_point(
            points, reach * (1 + _MARGIN), self._power, return_sorted=False
        )
        asked = np.repeat(np.arange(len(found)), list(map(len, found)))
        return asked, np.fromiter(chain.from_iterable(found), int, len(asked))


class _Scan:
    """Candidates from |x|² + |y|² - 2 x·y, a block of rows at a time."""

    def __init__(self, points: Values) -> None:
        dense = isinstance(points, np.ndarray)
        # Far from the origin, the formula would cancel its own digits.
        self._centre = np.median(points, axis=0) if dense else None
        points = points - self._centre if dense else points
        self._doubled = -2 * points.T if dense else csr_array(-2 * points.T)
        self._squares = squared_lengths(points)
        self.queries_at_once = max(16, _CELLS // points.shape[0])

    def nearest(self, points: Values, count: int, slack: float) -> tuple[Array, Array]:
        squares, own = self._estimates(points)
        farthest = np.partition(squares, count - 1, axis=1)[:, count - 1] + own
        return _up_to(squares, own, farthest + slack)

    def within(self, points: Values, reach: float) -> tuple[Array, Array]:
        return _up_to(*self._estimates(points), reach * reach)

    def _estimates(self, points: Values) -> tuple[Array, Array]:
        """|y|² - 2 x·y for each pair, and |x|² for each query."""
        if self._centre is None:
            squares = (points @ self._doubled).toarray()
        else:
            points = points - self._centre
            squares = points @ self._doubled
        squares += self._squares
        return squares, squared_lengths(points)


def _up_to(squares: Array, own: Array, limits: Array | float) -> tuple[Array, Array]:
    bounds = limits - own + _MARGIN * (np.abs(limits) + own)
    asked, found = np.divmod(np.flatnonzero(squares <= bounds[:, None]), squares.shape[1])
    return asked, found
