"""An inverted file: k-means cells, of which each query scans the nearest by matrix products.

Jégou, Douze and Schmid, Product quantization for nearest neighbor search (2011), without the codes.
"""

from math import isqrt

import numpy as np
from scipy.sparse import csr_array

from netcd.core.network import Array
from netcd.executor import map_chunks, spans
from netcd.kernels.algebra.neighbor_lists import descend, keep_nearest, link, offsets

_CELLS_PER_ROOT = 2
_TRAINING_PER_CELL, _TRAINING_ROUNDS = 24, 3
_ROWS, _QUERIES, _PRODUCTS = 1024, 8192, 2**17
_LINKS = 16
_SAMPLE = 1024


class InvertedFile:
    """Holds the points in single precision, renumbered cell by cell so that near ones lie together.

    `lists` has the nearest found so far of each point, and `original` each point's row as given.
    """

    def __init__(self, points: Array, queries: Array, pool: Array, count: int) -> None:
        rows = np.union1d(queries, pool)
        middle = np.median(points[pool[:: 1 + len(pool) // _SAMPLE]], axis=0)
        unit = max(points.max() - middle.min(), middle.max() - points.min()) or 1.0

        def singles(chosen: Array) -> Array:
            return ((points[chosen] - middle) / unit).astype(np.float32)

        random, cells = np.random.default_rng(0), _CELLS_PER_ROOT * isqrt(len(pool))
        training = singles(random.permutation(pool)[: cells * _TRAINING_PER_CELL])
        self._centres = training[:cells]
        for _ in range(_TRAINING_ROUNDS):
            places = self._homes(training), np.arange(len(training))
            members = csr_array((np.ones(len(training), np.float32), places))
            sizes = members.sum(axis=1)
            self._centres = (members @ training)[sizes > 0] / sizes[sizes > 0, None]

        self._points = np.empty((len(rows), points.shape[1]), np.float32)

        def fill(start: int, stop: int) -> None:
            self._points[start:stop] = singles(rows[start:stop])

        list(map_chunks(fill, spans(len(rows), _ROWS)))
        homes = self._homes(self._points)
        order = np.argsort(homes, kind="stable")
        self._points, self.original, self._home = self._points[order], rows[order], homes[order]
        self.number = np.full(len(points), -1, np.int32)
        self.number[self.original] = np.arange(len(rows))
        self.queries, members = np.sort(self.number[queries]), np.sort(self.number[pool])
        self._sizes = np.bincount(self._home[members], minlength=len(self._centres))
        self._members = np.split(members, self._sizes.cumsum()[:-1])
        self._allowed = np.zeros(len(rows) + 1, bool)  # the last is for -1, an empty place
        self._allowed[members] = True
        self.lists = np.full((len(rows), max(count, _LINKS)), -1, np.int32)
        self._squares = np.full(self.lists.shape, np.inf, np.float32)
        self._links = np.full((len(rows), 2 * _LINKS), -1, np.int32)

    @property
    def cells(self) -> int:
        return len(self._centres)

    def reach(self, rows: Array, targets: Array) -> tuple[Array, Array]:
        """By the number of cells scanned, less 1: the share of the rows' targets that lies in them,
        and the mean number of their points."""
        order = np.argsort(self._to_centres(self._points[rows]), axis=1, kind="stable")
        ranks = np.take_along_axis(order.argsort(axis=1), self._home[targets], axis=1)
        shares = np.bincount(ranks.ravel(), minlength=self.cells).cumsum() / ranks.size
        return shares, self._sizes[order].mean(axis=0).cumsum()

    def scan(self, queries: Array, done: int, probes: int, hint: str) -> None:
        """Offer each query the points of its nearest `probes` cells, but for the first `done`."""

        def work(start: int, stop: int) -> None:
            rows = queries[start:stop]
            wanted = np.empty((self.cells, len(rows)), bool)
            for first, last in spans(len(rows), _ROWS // 4):
                apart = self._to_centres(self._points[rows[first:last]])
                near = apart <= np.partition(apart, probes - 1, axis=1)[:, [probes - 1]]
                if done:
                    near &= apart > np.partition(apart, done - 1, axis=1)[:, [done - 1]]
                wanted[:, first:last] = near.T
            # The most wanted first: after those, few points are near enough to be inserted.
            counts = np.count_nonzero(wanted, axis=1) * (self._sizes > 0)
            for cell in np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)].tolist():
                self._scan_cell(cell, rows[wanted[cell]])

        chunks = spans(len(queries), _QUERIES)
        list(map_chunks(work, chunks, description="Finding neighbours", hint=hint))

    def descend(self) -> None:
        """Offer each query the neighbours of its neighbours."""
        before, links = self._links, np.full_like(self._links, -1)
        fresh, self._links = np.empty(links.shape, bool), links
        link(self.lists, before, links, fresh, np.zeros(len(links), np.int32))

        def work(start: int, stop: int) -> None:
            seen = np.full(len(self._allowed), -1, np.int32)
            queue = np.empty((links.shape[1] + 1) ** 2, np.int32)
            graph, rows = (self._points, self._allowed, links, fresh), self.queries[start:stop]
            descend(*graph, rows, seen, queue, self.lists, self._squares)

        chunks = spans(len(self.queries), _QUERIES)
        list(map_chunks(work, chunks, description="Refining neighbours"))

    def _scan_cell(self, cell: int, rows: Array) -> None:
        members = self._members[cell]
        others, theirs = self._from_centre(cell, members)
        for start, stop in spans(len(rows), max(_PRODUCTS // len(members), 64)):
            part = rows[start:stop]
            steps, own = self._from_centre(cell, part)
            keep_nearest(steps @ others.T, part, own, members, theirs, self.lists, self._squares)

    def _from_centre(self, cell: int, rows: Array) -> tuple[Array, Array]:
        """From there, the products of a tight cluster keep their digits."""
        steps = np.empty((len(rows), self._points.shape[1]), np.float32)
        lengths = np.empty(len(rows), np.float32)
        offsets(self._points, rows, self._centres[cell], steps, lengths)
        return steps, lengths

    def _to_centres(self, points: Array) -> Array:
        """Half the squared distances, less a constant for each point."""
        halves = np.einsum("ij,ij->i", self._centres, self._centres) / 2
        products = points @ self._centres.T
        return np.subtract(halves, products, out=products)

    def _homes(self, points: Array) -> Array:
        def work(start: int, stop: int) -> Array:
            return self._to_centres(points[start:stop]).argmin(axis=1)

        return np.concatenate(list(map_chunks(work, spans(len(points), _ROWS // 2))))
